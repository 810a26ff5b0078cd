#!/usr/bin/env bash
# Usage: gpu-compile.sh cuda|hip COMMAND... -c SOURCE
# Runs a compile command of a GPU build, on the host compiler alone if SOURCE includes no Kokkos header. Such a file
# holds no kernel, so it can skip the device passes and use whatever the host compiler accepts.
set -euo pipefail

readonly backend=$1 source=${*: -1}
shift

includes=()
for argument; do
    [[ $argument != -I* ]] || includes+=("$argument")
done

# Only Krene's own headers are opened. The others are listed by name, so this takes milliseconds.
# If the scan fails, or cannot open an installed Krene's headers, the full compiler runs.
if ! headers=$(c++ -std=c++20 -nostdinc -M -MG "${includes[@]}" "$source" 2>/dev/null) ||
    [[ $headers =~ Kokkos[[:alnum:]_]*\.hpp|[[:space:]]krene/ ]]; then
    exec "$@"
fi

if [[ $backend == hip ]]; then
    exec "${@:1:$#-2}" -Wno-unused-command-line-argument -xc++ -c "$source"
fi

# nvcc_wrapper has a --host-only flag, but it garbles definitions that hold quotes.
host_command=()
while (($#)); do
    case $1 in
    -Xcudafe) shift ;;
    */nvcc_wrapper | -ccbin | -arch=* | -expt-* | -extended-lambda | -Wext-lambda-* | --relocatable-* | -lineinfo) ;;
    *) host_command+=("$1") ;;
    esac
    shift
done
exec "${host_command[@]}"
