#!/usr/bin/env bats
# Standard output and the record.
# shellcheck source=tests/support/helpers.bash
source "$BATS_TEST_DIRNAME/../support/helpers.bash"

@test "JSON has the fixed fields, and rates follow from times" {
    succeeds "${mpirun[@]}" -np 2 vecscale --backend cpu --size 1e5 --type f32 --reps 7 --format json
    json_is '[.results[] | [.op, .type, .backend, .mode, .n, .ranks, .nodes, .verified, .reps]][0]' \
        '["add","f32","cpu","host",100000,2,1,true,7]'
    json_is '[.results[] | [.sum, .digest] | map(type)]' \
        '[["null","string"],["string","null"],["string","string"]]'
    json_is '[.results[] | .gb_per_s * .seconds * 1e9 | round]' '[1200000,400000,1200000]'
    json_is '[.results[] | [.seconds_min, .seconds_q1, .seconds, .seconds_q3, .seconds_max] | . == sort]' \
        '[true,true,true]'
    json_is '[.results[] | .seconds >= ([.per_rank[].seconds] | max)]' '[true,true,true]'
    json_is '[.results[] | .seconds_mpi > 0]' '[false,true,true]'
    said "[3/3] addsum f32 n=100000 cpu host exact"
}

@test "the table shows timings and answers" {
    numpy "np.save('a.npy', np.array([0.5, 0.25]))"
    succeeds vecscale --backend cpu --a a.npy
    grep -E '^sum +f64 +2 +cpu +host +exact +[0-9.]+ [um]?s .* ok' out
    grep -E '^sum +f64 +2 +exact +0.75$' out
}

@test "the record has a row for each case and rank, and one for all" {
    succeeds "${mpirun[@]}" -np 3 vecscale --backend cpu --size 10 --format csv --results a/b
    numpy "
import csv, glob
(path,) = glob.glob('a/b/*')
rows = list(csv.DictReader(open(path, newline='', encoding='utf-8'), strict=True))
assert [r['rank'] for r in rows] == ['all', '0', '1', '2'] * 3
assert [(r['offset'], r['elements']) for r in rows[1:4]] == [('0', '4'), ('4', '3'), ('7', '3')]
assert {(r['format'], r['cases']) for r in rows} == {('1', '3')}
assert all(r['host'] and r['cores'] for r in rows if r['rank'] != 'all')
assert 'gb_per_s' not in rows[0]
printed = list(csv.DictReader(open('out')))
assert [{k: p[k] for k in rows[0]} for p in printed] == rows[::4]"
}

@test "the record keeps every column of format 1, and the manual explains each" {
    succeeds vecscale --backend cpu --size 1
    local column now
    now=,$(head -n 1 results/*.csv | tr -d '\r'),
    for column in $(head -n 1 "$root/tests/fixtures/format-1/1-node.csv" | tr ',\r' '  '); do
        contains "$now" ",$column,"
    done
    for column in ${now//,/ }; do grep -q "\`$column\`" "$root/docs/record.md"; done
}

@test "odd file names and job ids stay text" {
    local name=$'=1+1,"x"\n\xff.npy'
    numpy "np.save('a.npy', np.ones(3))"
    mv a.npy "$name"
    SLURM_JOB_ID='=HYPERLINK("x")' succeeds vecscale --backend cpu --a "$name" --format json
    json_is '.results[0].input_a | split("/")[-1]' '"=1+1,\"x\"\n�.npy"'
    grep -F ",\"'=HYPERLINK(\"\"x\"\")\"," results/*.csv
    succeeds vecscale-report results --format json
    json_is '.series[0].name | endswith("\"x\"\n�.npy")' true
}

@test "runs in the same second keep separate records" {
    for n in 1 2 3; do
        mkdir $n
        OMPI_MCA_orte_tmpdir_base=$PWD/$n vecscale --backend cpu --size 1 --reps 1 >$n/log 2>&1 3>&- &
    done
    wait
    [[ $(find results -type f | wc -l) == 3 ]]
}

@test "data that fits in a cache is flagged" {
    succeeds vecscale --backend cpu --size 1000,2^28 --op sum --reps 1 --format json
    json_is '[.results[].in_cache]' '[true,false]'
    said "in 1 of 2 cases the data fits in a cache"
}

@test "under mpirun, results wait until the messages before them have been read" {
    # A launcher that is slow to read: it notes what had reached standard output by then.
    OMPI_COMM_WORLD_SIZE=1 "$PYTHON" - vecscale --backend cpu --size 1000 --reps 1 <<'EOF'
import glob, select, subprocess, sys, time
run = subprocess.Popen(sys.argv[1:], stdout=subprocess.PIPE, stderr=subprocess.PIPE)
while run.poll() is None and not glob.glob("results/*.csv"):
    time.sleep(0.01)
assert not select.select([run.stdout], [], [], 0.3)[0]
output, messages = run.communicate()
assert run.returncode == 0 and b"addsum" in output and b"record:" in messages
EOF
}
