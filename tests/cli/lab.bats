#!/usr/bin/env bats
# What of the lab needs no GPU. tests/oracle has the kernels and the other lessons.
# shellcheck source=tests/support/helpers.bash
source "$BATS_TEST_DIRNAME/../support/helpers.bash"
export CUDA_VISIBLE_DEVICES=

@test "kernels and lessons are listed without a GPU, and the manual has each" {
    succeeds vecscale kernels --format json
    json_is '[.kernels[].op] | group_by(.) | map([.[0], length])' '[["add",12],["any",1],["sum",4]]'
    names=$(jq -r '.kernels[].kernel' out)
    succeeds vecscale lab --format json
    json_is '.lessons | length' 11
    for name in $names $(jq -r '.lessons[].lesson' out); do grep -qE "[\` ]$name\`" "$root/docs/lab.md"; done
}

@test "devices lists each card's limits, or says why there is none" {
    DESCRIBED_GPUS=ab succeeds "$described" devices --format json
    json_is '.devices | map([.uuid, .threads_per_block, .peak_gb_per_s])' '[["GPU-a",1024,1000],["GPU-b",1024,1000]]'
    DESCRIBED_GPUS=a succeeds "$described" devices
    grep -E '^warp_size +32$' out
    fails_with 1 "error: " vecscale devices
}

@test "kernels and shapes that do not go together are refused" {
    fails_with 2 "choose from tuned, block-per-element" vecscale --kernel fastest
    fails_with 2 "tree does sum, and this run does not" vecscale --kernel tree --op add
    fails_with 2 "no --kernel does triad; add tuned" vecscale --kernel tree --op sum,triad
    fails_with 2 "choose their own --block" vecscale --block 64
    fails_with 2 "choose their own --grid" vecscale --kernel tree --block 64 --grid 2
    fails_with 2 "run on a GPU" vecscale --kernel tree --backend cpu
    fails_with 2 "leave out" vecscale health --kernel tree
    numpy "np.save('a.npy', np.ones(3))"
    fails_with 2 "give --b FILE" vecscale --kernel grid-stride --a a.npy
    fails_with 2 "give --b FILE" vecscale --kernel grid-stride,tree --a a.npy
    DESCRIBED_GPUS=a fails_with 2 "limit of 5000 blocks a grid" "$described" --kernel block-per-element --size 5001
    DESCRIBED_GPUS=a fails_with 1 "for its partial sums" "$described" --kernel warp-shuffle --grid 5000 \
        --size 3145728
}

@test "without a GPU, teaching kernels and lessons fail, and do not quietly time the CPU" {
    fails_with 1 "teaching kernels need a GPU" vecscale --kernel tree --size 10
    fails_with 1 "or try lab openmp" vecscale lab add
}

@test "a lesson refuses what it would ignore" {
    fails_with 2 "'stream' is not a lesson" vecscale lab stream
    fails_with 2 "lab hello does not take --size" vecscale lab hello --size 5
    fails_with 2 "lab add does not take --kernel" vecscale lab add --kernel tree
    fails_with 2 "takes one value for --size" vecscale lab streams --size 5,6
    fails_with 2 "raise --size" vecscale lab openmp --size 0
    fails_with 2 "at most --size 4096" vecscale lab indexing --size 1e6
    fails_with 2 "kernels that add" vecscale lab indexing --kernel tree
    fails_with 1 "use at most --size" vecscale lab openmp --size 2^50
    fails_with 2 "runs on one rank" "${mpirun[@]}" -np 2 vecscale lab hello
}

@test "the OpenMP lesson's threads run where each setting says, whatever the user has set" {
    (($(nproc) >= 2)) || skip "needs two CPUs"
    OMP_PLACES=cores OMP_PROC_BIND=close OMP_NUM_THREADS=3 succeeds vecscale lab openmp --size 1e5 --cores 2 --format json
    json_is '.rows[0] | [.threads, .speedup]' '[1,1]'
    json_is '.rows[-1] | [.threads, .setting]' '[3,"OMP_PLACES=cores OMP_PROC_BIND=close"]'
    json_is '[.rows[] | select(.setting | startswith("GOMP")) | .setting == "GOMP_CPU_AFFINITY=" + .ran_on_cpus] | unique' '[true]'
    [[ $(jq '.rows | length' out) == 6 || $(lscpu -p=core | sort -u | grep -c '^[0-9]') == 1 ]]
}

@test "the lab job checks every lesson before it runs one" {
    fails_with 2 "name a lesson first: hello indexing" bash "$root/jobs/lab.slurm"
    fails_with 2 "'nope' is not a lesson" bash "$root/jobs/lab.slurm" openmp,nope
}
