#!/usr/bin/env bash
# Prints the shell code with which env/activate.sh enters a site.
set -euo pipefail
root=$(realpath "$(dirname "$0")/../..") command_name=activate
# shellcheck source=env/lib/site.sh
source "$root/env/lib/site.sh"

declare -A before=()
undo='unset VECSCALE_UNDO VECSCALE_SITE'

list_sites() {
    local name
    echo "Usage: source env/activate.sh SITE|PROFILE|off"
    for name in $(site_names); do
        printf '  %-14s %s\n' "$name" "$(sed -n 's/^description="\(.*\)"/\1/p' "$root/env/sites/$name.sh")"
    done
}

remember_environment() {
    local name
    for name in $(compgen -e); do before[$name]=${!name}; done
}

print_changes() {
    local name
    for name in "${!before[@]}"; do
        if [[ ! -v $name ]]; then echo "unset $name"; fi
    done
    for name in $(compgen -e); do
        if [[ -z ${before[$name]+set} || ${before[$name]} != "${!name}" ]]; then
            echo "export $name=$(quoted "${!name}")"
        fi
    done
}

set_until_undone() {
    local name=${1%%=*} value=${1#*=} restore
    restore="unset $name"
    if [[ -v $name ]]; then restore="export $name=$(quoted "${!name}")"; fi
    undo+="; if [ \"\${$name-}\" = $(quoted "$value") ]; then $restore; fi"
    export "$name=$value"
}

print_sbatch_function() {
    [[ -n ${site[scratch]}${site[sbatch_options]} || ${site[needs_task_count]} == yes ]] || return 0
    echo "function sbatch { $(quoted bash "$root/env/lib/site-sbatch.sh") \"\$@\"; }"
    # shellcheck disable=SC2016 # for the user's shell
    echo 'if [ -n "${BASH_VERSION:-}" ]; then export -f sbatch; fi'
    undo+='; unset -f sbatch 2>/dev/null || true'
}

advise() {
    local fault one_gpu=--gres=gpu:1
    if [[ ${site[gpu_option]} == gpus-per-node ]]; then one_gpu=--gpus-per-node=1; fi
    say "${site[name]}: ${site[description]}"
    say "every sbatch in this shell now asks for ${site[gpus_per_node]} GPUs a node" \
        "${site[partition]:+in ${site[partition]} }unless told otherwise; to undo it, activate 'off'"
    if [[ ${site[build_in_job]} == yes && -f $root/Makefile ]]; then
        say "do not compile on the login node: jobs/submit.sh builds in a job, and so does" \
            "sbatch $one_gpu jobs/build.slurm"
    fi
    fault=$(account_fault)
    if [[ -n $fault ]]; then say "warning: $fault, and activate again"; fi
    work_folder >/dev/null || say "warning: $(scratch_fault)"
}

enter_site() {
    local settings setting
    failure_status=2
    read_profile "$1"
    failure_status=1
    if [[ ${site[modules_in_jobs_only]} == no || -n ${SLURM_JOB_ID:-} ]]; then load_site_modules; fi
    mapfile -t settings < <(site_build_variables && site_sbatch_variables)
    for setting in "${settings[@]}"; do set_until_undone "$setting"; done
    print_sbatch_function
    VECSCALE_ACTIVATED_WITH=$(echo "# ${site[file]}" && print_profile "${overridden[@]}")
    export VECSCALE_ACTIVATED_WITH VECSCALE_SITE=${site[file]} VECSCALE_UNDO=$undo
    advise
}

if (($# != 1)) || [[ $1 == -* ]]; then
    list_sites >&2
    [[ ${1:-} == -h || ${1:-} == --help ]] || exit 2
    exit 0
fi
echo "${VECSCALE_UNDO:-}"
forget_activation
remember_environment
unset VECSCALE_ACTIVATED_WITH
if [[ $1 != off ]]; then enter_site "$1"; fi
print_changes
