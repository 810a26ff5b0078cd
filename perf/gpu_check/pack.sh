#!/usr/bin/env bash
# Usage: pack.sh BUILD_TREE
# Leaves krene-gpu-check.tar.xz in the tree: its programs, run.sh, and every library but the driver's and the C library.
set -euo pipefail

tree=$(realpath "$1")
readonly tree bundle=$tree/krene-gpu-check most_bytes=50000000

rm -rf "$bundle"
mkdir -p "$bundle"/{bin,lib}
for program in "$tree"/bin/*; do
    strip -o "$bundle/bin/${program##*/}" "$program"
done
ldd "$bundle"/bin/* | awk '$2 == "=>" && $3 ~ /^\// && $1 !~ /^lib(c|m|dl|rt|pthread|cuda)\.so/ { print $3 }' | sort -u |
    xargs cp --dereference --target-directory "$bundle/lib"
cp "$(dirname "$0")/run.sh" "$bundle"

# The programs hold the same kernels, which only a long dictionary sees.
tar -C "$tree" -c krene-gpu-check | xz --threads=1 --lzma2=preset=2,dict=256MiB >"$bundle.tar.xz"
bytes=$(stat -c %s "$bundle.tar.xz")
echo "$bundle.tar.xz: $((bytes / 1000000)) MB. On a GPU node, unpack it and start krene-gpu-check/run.sh"
((bytes < most_bytes))
