#!/usr/bin/env bash
# The host-to-host modes beside `serial`. Each of several runs times all three on the same
# vectors; the ratios are taken within a run, since the link's speed drifts.
set -euo pipefail
vecscale=${1:?usage: modes.sh VECSCALE}
results=$(mktemp -d)
trap 'rm -rf "$results"' EXIT

echo "f64, 1 GiB a vector, median of 5 runs"
for _ in 1 2 3 4 5; do
    "$vecscale" --backend cuda --mode serial,streamed,mapped --op add,sum --size 2^27 \
        --results "$results" --format json 2>"$results/log" || { cat "$results/log" >&2 && exit 1; }
done | jq -rs '
    def median: sort | .[length / 2 | floor];
    [.[].results | group_by(.op)[] | (.[] | select(.mode == "serial").seconds) as $serial
        | .[] | .ratio = $serial / .seconds]
    | group_by(.op, .mode)[]
    | [.[0].op, .[0].mode, (map(.gb_per_s) | median), (map(.ratio) | median)] | @tsv' |
    LC_ALL=C awk '{printf "%-7s %-9s %6.1f GB/s %7.3f x serial\n", $1, $2, $3, $4}'
