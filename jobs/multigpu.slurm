#!/bin/bash
#SBATCH --job-name=vecscale
#SBATCH --nodes=1
#SBATCH --gres=gpu:2
#SBATCH --cpus-per-gpu=4
#SBATCH --time=00:15:00
#SBATCH --no-requeue
#
# One rank for each allocated GPU runs the GPU cases and the CPU baseline. See docs/jobs.md.
#
#   sbatch [sbatch options] jobs/multigpu.slurm [vecscale options]
#   bash jobs/multigpu.slurm [vecscale options]       without SLURM: on this machine
set -euo pipefail

# SLURM runs a spool copy of this script, so $0 may say nothing of where the repository is.
find_root() {
    local submitted=$0 folder
    if [[ -n ${SLURM_JOB_ID:-} ]]; then
        submitted=$(scontrol show job "$SLURM_JOB_ID" 2>/dev/null | sed -n 's/^ *Command=//p') || true
    fi
    for folder in "${submitted%/multigpu.slurm*}/.." "$(dirname "$0")/.." "${SLURM_SUBMIT_DIR:-.}"; do
        if [[ -f $folder/jobs/common.sh ]]; then
            (cd "$folder" && pwd)
            return
        fi
    done
}

root=${VECSCALE_ROOT:-$(find_root)}
if [[ ! -f $root/jobs/common.sh ]]; then
    echo "job: error: cannot find vecscale; submit from its folder, or set VECSCALE_ROOT to it" >&2
    exit 1
fi
# shellcheck source=jobs/common.sh
source "$root/jobs/common.sh"

find_program "$root"
check_options "$@"

if [[ -n ${SLURM_JOB_ID:-} ]]; then
    survey_allocation
    # A job that was given GPUs and cannot use them must fail, not quietly time the CPU.
    options=(--backend "${VECSCALE_BACKEND:-cuda,cpu}" --cores "$cores_per_rank")
else
    survey_this_machine
    options=(--backend "${VECSCALE_BACKEND:-auto}")
fi
if [[ ${VECSCALE_SHARE_GPUS:-0} == 1 ]]; then options+=(--share-gpus); fi

run_ranks "${options[@]}" "$@"
