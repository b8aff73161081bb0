#!/usr/bin/env bats
# make dist and make install, used as a user would once the source is gone.
# shellcheck disable=SC2016 # expanded inside the cluster
# shellcheck source=tests/support/cluster.bash
source "$BATS_TEST_DIRNAME/../support/cluster.bash"
# shellcheck source=tests/support/modules.bash
source "$BATS_TEST_DIRNAME/../support/modules.bash"

# Builds quickly, and as if the tests' own make were not there.
become_user() {
    unset MAKEFLAGS VECSCALE_BIN
    export NVCC='' CFLAGS=-O0 VECSCALE_CUDA_ARCH='' prefix="$PWD/my apps"
    PATH=${PATH#*:}
}

unpack_tarball() {
    succeeds make -C "$root" dist BUILD="$PWD/build"
    mkdir "my source"
    tar -xzf build/vecscale-*.tar.gz -C "my source" --strip-components=1
}

installed_job_runs() {
    rm -rf "my source"
    mkdir elsewhere
    cd elsewhere || return
    succeeds "$cluster" bash -ec 'source "$MODULESHOME/init/bash"
        module use "$prefix/share/modulefiles"; module load vecscale; echo "$STAND_INS" >loaded
        sbatch -N 2 "$VECSCALE_ROOT/jobs/multigpu.slurm" "$@"
        vecscale-submit --site local --nodes 1 --gpus 4 --folder c -- "$@"; "$sbatch_wait"
        vecscale-doctor local; vecscale-report results c/points --format json >report' - "${small[@]}"
    [[ $(<loaded) == mpi/1 ]]
    mv report out
    json_is '[.series[].points[].nodes]' '[1,2]'
}

@test "from the tarball, staged through DESTDIR, under Lmod" {
    use_lmod
    become_user
    add_module mpi/1
    unpack_tarball
    LOADEDMODULES=mpi/1 succeeds make -C "my source" -j2 install PREFIX="$prefix" DESTDIR="$PWD/stage"
    [[ ! -e $prefix ]]
    mv "stage$prefix" "$prefix"
    installed_job_runs
    if [[ -e $root/.git ]]; then grep "$(git -C "$root" rev-parse --short=7 HEAD)" results/*.csv; fi
    command -v man >/dev/null || skip "man is not installed"
    for name in vecscale{,-report,-submit,-doctor}; do
        MANPATH='' PATH=$prefix/bin:$PATH succeeds man --warnings "$name"
        grep -A 1 "EXIT STATUS" out | grep "0 fine"
        [[ ! -s err ]]
    done
}

@test "from a clone, under Environment Modules" {
    [[ -e $root/.git ]] || skip "this source is not a git checkout"
    command -v git >/dev/null || skip "needs git"
    git clone -q "$root" "my source"
    use_environment_modules
    become_user
    add_module mpi/1
    succeeds make -C "my source" -j2 install PREFIX="$prefix" MODULES=mpi/1
    installed_job_runs
}

@test "where only jobs have modules, one command builds, runs and reports" {
    use_lmod
    become_user
    unpack_tarball
    add_modules_of meluxina
    mv modules hidden
    succeeds "$cluster" --site meluxina bash -ec 'scontrol update partition=gpu state=down
        source "my source/env/activate.sh" meluxina
        "my source/jobs/submit.sh" --account p --nodes 2 --folder c -- "$@"
        mv hidden modules; scontrol update partition=gpu state=up; "$sbatch_wait"' - "${small[@]}"
    grep "link build/bin/vecscale" c/build/*.out
    grep -E '^ +2 +8 ' c/report.txt
}
