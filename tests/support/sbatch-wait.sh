#!/usr/bin/env bash
# sbatch --wait, without its pauses of up to half a minute. With no arguments, waits for all jobs.
set -euo pipefail

if (($#)); then job=$(sbatch --parsable "$@"); fi
while [[ -n $(squeue -h) ]]; do sleep 0.1; done
if (($#)); then
    IFS=: read -r status signal < <(scontrol show job "$job" | sed -n 's/.* ExitCode=//p')
    exit $((signal ? 128 + signal : status))
fi
