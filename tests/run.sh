#!/usr/bin/env bash
# Runs test programs, .bats files and .py files, all of which speak TAP, and counts the results.
set -uo pipefail
cd "$(dirname "$0")/.." || exit 1

# A site may be activated, or an installation loaded.
eval "${VECSCALE_UNDO:-}"
for name in "${!VECSCALE_@}" "${!SBATCH_@}"; do
    [[ $name == VECSCALE_BUILD || $name == VECSCALE_TEST_* ]] || unset "$name"
done

export VECSCALE_BUILD=${VECSCALE_BUILD:-$PWD/build}
export VECSCALE_BIN=$VECSCALE_BUILD/bin
export PYTHONPATH=$PWD/tests/support PYTHONDONTWRITEBYTECODE=1 CMOCKA_MESSAGE_OUTPUT=TAP
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
# One host needs no fabric, and looking for one slows every start.
export OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader OMPI_MCA_mpi_yield_when_idle=1
unset OMP_NUM_THREADS OMP_PLACES OMP_PROC_BIND GOMP_CPU_AFFINITY SLURM_CPUS_PER_TASK

PYTHON=${PYTHON:-python3}
"$PYTHON" -c 'import numpy' 2>/dev/null || PYTHON=/usr/bin/python3
export PYTHON

run_suite() {
    case $1 in
    *.bats) bats --tap "$1" ;;
    *.py) "$PYTHON" -u tests/support/tap.py "$1" ;;
    *) "$1" ;;
    esac
}

log=$(mktemp)
trap 'rm -f "$log"' EXIT
passed=0 failed=0 skipped=0
for suite; do
    echo "# $suite"
    started=$SECONDS
    # Some versions of cmocka mark a skipped test "not ok".
    run_suite "$suite" </dev/null 2>&1 | sed -uE 's/^not (ok [0-9]+ # SKIP)/\1/' | tee "$log"
    status=$?
    skips=$(grep -ciE '^ok [0-9].*# skip' "$log")
    passes=$(($(grep -cE '^ok [0-9]' "$log") - skips))
    failures=$(grep -cE '^not ok [0-9]' "$log")
    if ((failures == 0 && (status != 0 || passes + skips == 0))); then
        echo "not ok - $suite ran no test, or ended with status $status"
        failures=1
    fi
    echo "# $((SECONDS - started)) s"
    passed=$((passed + passes)) failed=$((failed + failures)) skipped=$((skipped + skips))
done
echo "$passed passed, $failed failed, $skipped skipped"
((failed == 0))
