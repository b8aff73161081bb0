#!/usr/bin/env bats
# Runs alone: 64 ranks leave the cores no time for other tests.
# shellcheck source=tests/support/cluster.bash
source "$BATS_TEST_DIRNAME/../support/cluster.bash"

@test "64 ranks give the sums and digests of one" {
    local options=(--size 100003 --type "f32,f64" --op addsum --reps 1 --format json)
    { cat "$root/env/sites/local.sh" && printf '%s\n' partition=wide gpus_per_node=16 cores_per_gpu=1; } >wide.sh
    VECSCALE_LAUNCH_TIMEOUT=200 succeeds timeout 600 "$cluster" --site "$PWD/wide.sh" "$sbatch_wait" -p wide -N 4 \
        --gres=gpu:16 --cpus-per-gpu=1 -o many.json -e log "$job" "${options[@]}" || { cat log; return 1; }
    vecscale --backend cpu "${options[@]}" >one.json
    jq -s '[.[].results[]]' many.json one.json >out
    json_is 'map(.ranks)' '[64,64,1,1]'
    json_is 'map([.sum, .digest, .verified]) | .[:2] == .[2:]' true
}
