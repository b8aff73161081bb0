# shellcheck shell=bash
# What the job scripts share. They set `root` first.

command_name=job
# shellcheck disable=SC2154
root=$(realpath "$root")
# shellcheck source=env/lib/site.sh
source "$root/env/lib/site.sh"
# shellcheck source=jobs/lib/allocation.sh
source "$root/jobs/lib/allocation.sh"
# shellcheck source=jobs/lib/launcher.sh
source "$root/jobs/lib/launcher.sh"

program= # set by find_program

# Without a site, the job has what the submitting shell had loaded.
enter_site() {
    local settings
    [[ -n ${VECSCALE_SITE:-} ]] || return 0
    read_profile "$VECSCALE_SITE"
    load_site_modules
    read -ra settings <<<"${site[environment]}"
    if ((${#settings[@]})); then export "${settings[@]}"; fi
}

find_program() {
    local complaint
    program=$(programs_folder)/$1
    [[ -x $program ]] || die "$program is not built; run make in $root first"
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
