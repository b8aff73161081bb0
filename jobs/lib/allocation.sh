# shellcheck shell=bash disable=SC2034
# What a job was given: its nodes, and the ranks and cores on each.

nodes=()
ranks_on_node=() # in the same order
ranks=0          # in all
cores_per_rank=0

# SLURM's "8(x2),4" becomes the lines 8, 8, 4.
expand_counts() {
    local item repeats
    for item in ${1//,/ }; do
        repeats=1
        if [[ $item =~ \(x([0-9]+)\) ]]; then repeats=${BASH_REMATCH[1]}; fi
        while ((repeats-- > 0)); do echo "${item%%(*}"; done
    done
}

# Steps inherit these as requests, and they would contradict the ones we make. Recent srun aborts
# if one of the CPU variables changes without the other, so they go together.
forget_task_requests() {
    if [[ -n ${SLURM_GPUS:-} ]]; then
        # After --gpus=N a step must span the whole job, but mpirun's leaves out the first node.
        export OMPI_MCA_ras_base_launch_orted_on_hn=1 PRTE_MCA_ras_base_launch_orted_on_hn=1
    fi
    unset SLURM_NTASKS SLURM_NPROCS SLURM_NTASKS_PER_NODE SLURM_NTASKS_PER_SOCKET \
        SLURM_NTASKS_PER_GPU SLURM_CPUS_PER_GPU SLURM_CPUS_PER_TASK SLURM_TRES_PER_TASK \
        SRUN_CPUS_PER_TASK SLURM_GPUS SLURM_GPUS_PER_NODE SLURM_GPUS_PER_TASK
    export SLURM_EXPORT_ENV=ALL # or sbatch --export=NONE would starve the steps too
}

# Asks every node, since they need not all have the same number of GPUs.
survey_gpus() {
    local answers index node gpus cpus asked=${SLURM_GPUS_PER_NODE:-0} most=${VECSCALE_RANKS_PER_NODE:-}
    [[ $most =~ ^([1-9][0-9]{0,5})?$ ]] || die "VECSCALE_RANKS_PER_NODE is '$most'; give a count"
    forget_task_requests
    mapfile -t cpus < <(expand_counts "$SLURM_JOB_CPUS_PER_NODE")
    # shellcheck disable=SC2016 # expanded on each node
    answers=$(srun --mpi=none --nodes="${#cpus[@]}" --ntasks="${#cpus[@]}" --ntasks-per-node=1 \
        /bin/bash -c 'IFS=, read -ra ids <<<"${SLURM_STEP_GPUS:-}"
            echo "survey $SLURM_NODEID $SLURMD_NODENAME ${SLURM_GPUS_ON_NODE:-${#ids[@]}}"' </dev/null) ||
        die "srun cannot start a task on every node; see its message above"
    while read -r _ index node gpus; do
        # Older SLURM lets the header's --gres quietly win over --gpus-per-node.
        ((gpus >= ${asked##*:})) ||
            die "$node gave $gpus GPU(s) for --gpus-per-node=$asked; ask with --gres=gpu:$asked"
        ((gpus > 0)) || gpus=1 # vecscale itself says so if it needs a GPU
        ((cpus[index] >= gpus)) ||
            die "$node has ${cpus[index]} CPU(s) for $gpus GPUs; ask for more with --cpus-per-gpu"
        if ((cores_per_rank == 0 || cpus[index] / gpus < cores_per_rank)); then
            cores_per_rank=$((cpus[index] / gpus))
        fi
        ((gpus >= ${most:-0})) || die "$node gave $gpus GPU(s) for $most ranks; ask for more GPUs"
        gpus=${most:-$gpus}
        nodes[index]=$node
        ranks_on_node[index]=$gpus
        ranks=$((ranks + gpus))
    done < <(grep '^survey ' <<<"$answers") # a site's prolog may print too
    ((${#nodes[@]} == ${#cpus[@]})) ||
        die "only ${#nodes[@]} of ${#cpus[@]} nodes answered srun; submit the job again"
}

# An exclusive job holds all its nodes' GPUs, but its steps get only as many as it asked for.
claim_held_gpus() {
    local fewest
    fewest=$(scontrol --details show job "$SLURM_JOB_ID" 2>/dev/null |
        sed -nE 's/^ *Nodes=.* GRES=(.*,)?gpu(:[^:(,]+)?:([0-9]+)\(IDX.*/\3/p' | sort -n | sed -n 1p) || true
    if [[ -n $fewest ]]; then export SLURM_GRES=gpu:$fewest; fi
}

# As where the nodes differ, or a site does not give out whole ones.
warn_of_unused_gpus() {
    local present
    present=$(sinfo --noheader --Node --nodes="$SLURM_JOB_NODELIST" --format='%N %G' 2>/dev/null | sort -u |
        sed 's/([^)]*)//g' | tr ' ,' '\n' | awk -F: '$1 == "gpu" {sum += $NF} END {print sum + 0}') || return 0
    ((ranks >= present)) ||
        say "warning: only $ranks of the nodes' $present GPUs are checked; check each kind of node apart, with --gres=gpu:N"
}

# One rank a node, with as many CPUs as the smallest node gave.
survey_cpus() {
    local cpus
    if [[ -z ${SLURM_JOB_ID:-} ]]; then
        nodes=("$HOSTNAME") ranks_on_node=(1) ranks=1 cores_per_rank=$(nproc)
        return
    fi
    forget_task_requests
    mapfile -t nodes < <(scontrol show hostnames "$SLURM_JOB_NODELIST")
    mapfile -t cpus < <(expand_counts "$SLURM_JOB_CPUS_PER_NODE" | sort -n)
    mapfile -t ranks_on_node < <(printf '1\n%.0s' "${nodes[@]}")
    ranks=${#nodes[@]} cores_per_rank=${cpus[0]}
}

survey_this_machine() {
    local visible
    ranks=$(nvidia-smi -L 2>/dev/null | grep -c '^GPU ') || true
    if [[ -v CUDA_VISIBLE_DEVICES ]]; then
        IFS=, read -ra visible <<<"$CUDA_VISIBLE_DEVICES"
        ((${#visible[@]} >= ranks)) || ranks=${#visible[@]}
    fi
    ((ranks > 0)) || ranks=1
    nodes=("$HOSTNAME")
    ranks_on_node=("$ranks")
}
