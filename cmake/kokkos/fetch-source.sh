#!/usr/bin/env bash
# Usage: fetch-source.sh FOLDER
# Unpacks Kokkos and Kokkos Kernels 3.4.01 from Debian's trilinos source package into the new FOLDER.
# apt works in a private state folder, so this needs no root and leaves the system's lists as they are.
set -euo pipefail

readonly archive=trilinos_13.2.0.orig.tar.gz
readonly sha256=0ddb47784ba7b8a6b9a07a4822b33be508feb4ccd54301b2a5d10c9e54524b90
readonly destination=$1

work=$(mktemp -d "$destination.XXXXXX")
trap 'rm -rf "$work"' EXIT
cd "$work"
mkdir -p parts lists/partial cache/archives/partial unpacked

# shellcheck disable=SC2016 # apt expands these fields itself.
apt-get indextargets --no-release-info --format 'deb-src $(REPO_URI) $(RELEASE) main' 'Identifier: Packages' |
    grep -E ' (bookworm|oldstable|stable) main$' | sort -u >sources.list

apt=(apt-get -qq -oDir::Etc::SourceList="$work/sources.list" -oDir::Etc::SourceParts="$work/parts"
    -oDir::State::Lists="$work/lists" -oDir::Cache="$work/cache")
"${apt[@]}" update
"${apt[@]}" source --download-only trilinos
sha256sum --check --quiet <<<"$sha256  $archive"

tar -xzf $archive -C unpacked --no-same-owner --strip-components=2 --wildcards --no-wildcards-match-slash \
    '*/packages/kokkos' '*/packages/kokkos-kernels'
mv unpacked "$destination"
