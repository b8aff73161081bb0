# shellcheck shell=bash
# What the job scripts share. They set `root` first.
# shellcheck disable=SC2154

# shellcheck source=jobs/lib/allocation.sh
source "$root/jobs/lib/allocation.sh"
# shellcheck source=jobs/lib/launcher.sh
source "$root/jobs/lib/launcher.sh"

program= # set by find_program

say() {
    echo "job: $*" >&2
}

die() {
    say "error: $*"
    exit 1
}

join_with_commas() {
    local IFS=,
    echo "$*"
}

find_program() {
    local complaint
    program=${VECSCALE_BIN:-$1/build/bin}/vecscale
    [[ -x $program ]] || die "$program is not built; run make in $1 first"
    complaint=$("$program" --version 2>&1) ||
        die "$program does not start ($complaint); load the modules it was built with before sbatch"
}

# Ends the job at once, with vecscale's own status, if the options or files are wrong.
check_options() {
    local answer status=0
    answer=$("$program" --dry-run "$@" 2>&1) || status=$?
    if ((status != 0)); then
        echo "$answer" >&2
        exit "$status"
    fi
    if [[ " $* " =~ \ (-h|--help|--version|--dry-run)\  ]]; then
        echo "$answer"
        exit 0
    fi
}
