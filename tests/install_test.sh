#!/usr/bin/env bash
# Usage: install_test.sh CMAKE BUILD_TREE PREFIX_PATH COMPILER
# Installs Krene and moves it. It must then run a shipped scene from any folder, and serve an outside project.
set -euo pipefail

readonly cmake=$1 tree=$2
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

"$cmake" --install "$tree" --prefix first >/dev/null
readonly prefix="$work/moved here"
mv first "$prefix"
checkout=$(dirname "$(dirname "$(readlink -f "$0")")")
if grep -rlF "$checkout/" "$prefix/lib/cmake"; then exit 1; fi

"$prefix/bin/krene" run "$prefix/share/krene/scenes/dam_break_2d.toml" --set time.end=0.002
grep -q '"complete": true' out/dam_break_2d-001/summary.json

# The Debian package's chooser must start the widest build that the system's loader says is supported.
if [[ -x $tree/bin/krene_chooser ]]; then
    mkdir bin libexec
    cp "$tree/bin/krene_chooser" bin/krene
    for level in x86-64 x86-64-v3 x86-64-v4; do
        printf '#!/bin/sh\necho %s "$@"\n' $level >libexec/krene-$level
        chmod +x libexec/krene-$level
    done
    widest=$(/lib64/ld-linux-x86-64.so.2 --help | awk '/x86-64-v[34] \(supported/ && !seen++ { print $1 }')
    [[ $(bin/krene run 'a b') == "${widest:-x86-64} run a b" ]]
fi

"$cmake" -S "$prefix/share/doc/krene/docs/examples" -B examples -DCMAKE_PREFIX_PATH="$prefix;$3" \
    -DCMAKE_CXX_COMPILER="$4" -DCMAKE_CXX_FLAGS=-O1
"$cmake" --build examples --parallel 2
"$cmake" --build examples --target test
