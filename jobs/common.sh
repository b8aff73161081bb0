# shellcheck shell=bash
# What the job scripts share: reading the allocation, and finding a launcher that works.

program=          # set by find_program
nodes=()          # set by the survey functions
ranks_on_node=()  # in the same order
ranks=0           # in all
cores_per_rank=0  # under SLURM only
launcher=         # set by choose_launcher
launch=()         # the words that go before the program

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
survey_allocation() {
    local answers index node gpus cpus asked=${SLURM_GPUS_PER_NODE:-0}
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
        nodes[index]=$node
        ranks_on_node[index]=$gpus
        ranks=$((ranks + gpus))
    done < <(grep '^survey ' <<<"$answers") # a site's prolog may print too
    ((${#nodes[@]} == ${#cpus[@]})) ||
        die "only ${#nodes[@]} of ${#cpus[@]} nodes answered srun; submit the job again"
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

prepare_srun() {
    local index count hosts=()
    # SLURM 22.05 and 23.02 do not pass the job's CPUs for each task on to srun.
    launch=(srun --mpi=pmix --kill-on-bad-exit=1 --ntasks="$ranks" --cpus-per-task="$cores_per_rank")
    if [[ $(printf '%s\n' "${ranks_on_node[@]}" | sort -u) == "${ranks_on_node[0]}" ]]; then
        launch+=(--nodes="${#nodes[@]}" --ntasks-per-node="${ranks_on_node[0]}")
        return
    fi
    for index in "${!nodes[@]}"; do
        for ((count = 0; count < ranks_on_node[index]; count++)); do hosts+=("${nodes[index]}"); done
    done
    launch+=(--distribution=arbitrary --nodelist="$(join_with_commas "${hosts[@]}")")
}

# Unbound, since mpirun would squeeze a rank's threads onto one core; vecscale binds them itself.
prepare_mpirun() {
    launch=(mpirun -np "$ranks" --map-by slot --bind-to none)
    if [[ -n ${SLURM_JOB_ID:-} ]]; then # Open MPI reads each node's slots from this variable
        launch=(env SLURM_TASKS_PER_NODE="$(join_with_commas "${ranks_on_node[@]}")" "${launch[@]}")
    else
        launch+=(--host "localhost:$ranks")
    fi
}

# A launcher can be there and yet start N one-rank programs, or hang, so each is tried for real.
choose_launcher() {
    local candidates=(mpirun) seconds=${VECSCALE_LAUNCH_TIMEOUT:-60} output status
    if [[ -n ${SLURM_JOB_ID:-} ]]; then candidates=(srun mpirun); fi
    if [[ -n ${VECSCALE_LAUNCHER:-} ]]; then
        [[ " ${candidates[*]} " == *" $VECSCALE_LAUNCHER "* ]] ||
            die "VECSCALE_LAUNCHER is '$VECSCALE_LAUNCHER'; here it can be: ${candidates[*]}"
        candidates=("$VECSCALE_LAUNCHER")
    fi
    for launcher in "${candidates[@]}"; do
        "prepare_$launcher"
        status=0
        output=$(timeout --kill-after=5 "$seconds" "${launch[@]}" "$program" topo --backend cpu \
            --expect-ranks "$ranks" 2>&1 </dev/null) || status=$?
        if ((status == 0)); then return; fi
        if ((status == 124)); then output="no answer in $seconds s (VECSCALE_LAUNCH_TIMEOUT)"; fi
        say "$launcher could not start $ranks MPI rank(s):"
        awk '!seen[$0]++ && ++shown <= 8 {print "    " $0}' <<<"$output" >&2
    done
    die "no launcher works; load the MPI module that vecscale was built with before sbatch"
}
