#!/usr/bin/env bash
# Usage: gpu-compile.sh HOST_ONLY_FLAG COMMAND... -c SOURCE
# Runs a compile command of a GPU build, adding HOST_ONLY_FLAG if SOURCE includes no Kokkos header. Such a file
# holds no kernel, so it can skip the device passes and use whatever the host compiler accepts.
set -euo pipefail

readonly host_only_flag=$1 source=${*: -1}
shift

includes=()
for argument; do
    [[ $argument != -I* ]] || includes+=("$argument")
done

# Only Krene's own headers are opened. The others are listed by name, so this takes milliseconds.
# If the scan fails, the full compiler runs and reports why.
if headers=$(c++ -std=c++20 -nostdinc -M -MG "${includes[@]}" "$source" 2>/dev/null) &&
    [[ ! $headers =~ Kokkos[[:alnum:]_]*\.hpp ]]; then
    exec "${@:1:$#-2}" "$host_only_flag" -c "$source"
fi
exec "$@"
