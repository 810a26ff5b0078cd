#!/usr/bin/env bash
# Usage: run.sh [PATTERN]
# Runs Krene's kernel tests and benchmarks, or the programs whose names match, and prints one table. It needs only an
# NVIDIA driver. Each program's own output goes to logs/, and GTEST_FILTER and BENCHMARK_FILTER choose among its cases.
set -uo pipefail
cd "$(dirname "$0")" || exit
export LD_LIBRARY_PATH=$PWD/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
mkdir -p logs

row() { printf '| %-48s | %-28s | %10s |\n' "$@"; }

# Usage: report_benchmark CSV
report_benchmark() {
    awk -F, '/^"/ { gsub(/"|\/iterations:[0-9]+|\/real_time/, "", $1)
                    printf "%s\t%s\t%.3g %s\n", $1, $7 == "" ? "" : sprintf("%.4g items/s", $7), $3, $5 }' "$1" |
        tr '\t' ';' | while IFS=';' read -r name rate time; do row "$name" "$rate" "$time"; done
}

nvidia-smi --query-gpu=name,driver_version --format=csv,noheader || exit
row Case Result Time
row --- --- ---:
status=0
for program in bin/*; do
    name=${program#bin/} start=$SECONDS
    [[ $name =~ ${1:-} ]] || continue
    if ! BENCHMARK_FORMAT=csv "$program" >"logs/$name" 2>&1; then
        row "$name" "FAILED: see logs/" "$((SECONDS - start)) s"
        status=1
    elif [[ $name == *_benchmark ]]; then
        report_benchmark "logs/$name"
    else
        row "$name" "passed $(grep -o '[0-9]* tests\?\.$' "logs/$name" | head -1 | tr -d .)" "$((SECONDS - start)) s"
    fi
done
exit $status
