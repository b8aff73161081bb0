#!/usr/bin/env bats
# Sweeps, batches, the copy ceiling and the profiler's ranges.
# shellcheck source=tests/support/helpers.bash
source "$BATS_TEST_DIRNAME/../support/helpers.bash"

@test "a range of sizes grows by its factor and ends on its end" {
    succeeds vecscale --backend cpu --op sum --reps 1 --size 2^3:2^5,1e2:2500:10,7:7 --format json
    json_is '[.results[].n]' '[8,16,32,100,1000,2500,7]'
    succeeds "${mpirun[@]}" -np 2 vecscale --backend cpu --op sum --reps 1 --size-per-rank 1:9:3 --format json
    json_is '[.results[].n]' '[2,6,18]'
}

@test "a range that would not end, or is not one, is refused" {
    local range
    for range in 8:2 0:8 1:8:1; do fails_with 2 "FROM:TO:FACTOR" vecscale --size "$range"; done
    for range in 1: :4 1:2:3:4; do fails_with 2 "the range 2^10:2^20" vecscale --size "$range"; done
    fails_with 2 "at most 256 values" vecscale --size 1:2^53,3:2^53,5:2^53,7:2^53,9:2^53,11:2^53
}

@test "a quick case is timed in batches, and its time is that of one execution" {
    OMP_NUM_THREADS=1 succeeds vecscale --backend cpu --op add --size 8,2^25 --reps 3 --format json
    json_is '[.results[].batch > 1]' '[true,false]'
    # One execution of the planted fault sleeps, so the time cannot be below the sleep's.
    FAULT=slow succeeds "$VECSCALE_BUILD/tests/vecscale-faulty" --backend cpu --op add --size 8 --reps 1 --format json
    json_is '.results[0] | [.batch, .seconds >= 0.3]' '[1,true]'
}

@test "bare copies need a GPU" {
    fails_with 2 "use --backend cuda" vecscale --op h2d --backend cpu
    CUDA_VISIBLE_DEVICES='' fails_with 1 "need a GPU for every rank" vecscale --op add,duplex
}

@test "a host-to-host case states its share of the copy ceiling and its gain over serial" {
    use_emulator
    succeeds "$emulated" --size 3000 --reps 1 --format json
    json_is '[.results[] | select(.mode == "link") | [.op, (.gb_per_s * .seconds * 1e9 | round)]]' \
        '[["h2d",24000],["d2h",24000],["duplex",48000]]'
    json_is '[.results[] | select(.percent_of_copy_ceiling and .speedup_over_serial) | .mode] | unique' \
        '["mapped","serial","streamed"]'
    numpy "
import json
cases = {(r['op'], r['mode']): r for r in json.load(open('out'))['results']}
h2d, duplex = (cases[op, 'link']['seconds'] for op in ('h2d', 'duplex'))
for op, copies in [('add', duplex + h2d), ('addsum', duplex + h2d), ('sum', h2d)]:
    case, serial = cases[op, 'streamed'], cases[op, 'serial']
    assert np.isclose(case['percent_of_copy_ceiling'], 100 * copies / case['seconds'], atol=0)
    assert np.isclose(case['speedup_over_serial'], serial['seconds'] / case['seconds'], atol=0)"
}

@test "no ceiling or gain is stated that the run did not measure" {
    use_emulator
    succeeds "$emulated" --size 3000 --reps 1 --op add,h2d --mode streamed --format json
    json_is '[.results[] | .percent_of_copy_ceiling, .speedup_over_serial] | unique' '[null]'
}

@test "the record holds the streams and chunk that were used, and those asked for" {
    use_emulator
    local streamed=("$emulated" --backend cuda --mode streamed --op add --size 3000 --reps 1 --format json)
    local fields='.results[0] | [.streams, .streams_asked, .chunk_bytes, .chunk_bytes_asked]'
    succeeds "${streamed[@]}" --chunk 4000
    json_is "$fields" '[4,null,4000,4000]'
    succeeds "${streamed[@]}" --streams 8
    json_is "$fields" '[1,8,24000,null]'
}

@test "a profiler sees each phase as a closed NVTX range" {
    use_emulator
    NVTX_INJECTION64_PATH=$VECSCALE_BUILD/tests/nvtx_listener.so \
        succeeds "$emulated" --backend cuda --mode serial --op add --size 9 --output c.npy
    local case="add f64 n=9 cuda serial"
    run sed -n 's/^nvtx: //p' err
    [[ ${output//$'\n'/} == "[generate][pin][reference][prepare: $case][warm up: $case][time: $case][verify: $case][record][output]" ]]
}
