#!/usr/bin/env bash
# A real four-node SLURM on this host, for the length of one command.
#
# SLURM runs without authentication, so it gets a network of its own. Its files are on a private
# tmpfs and its processes in a private PID namespace: however this script ends, nothing stays.
set -euo pipefail

# No command substitution: inside, the first child process becomes init.
root=${0%local-cluster.sh}.. command_name=local-cluster
# shellcheck source=env/lib/site.sh
source "$root/env/lib/site.sh"

readonly NODES=(n1 n2 n3 n4)
readonly STATE=/var/spool
readonly FIRST_NODE_PORT=17001
readonly SOCKETS=2 MEGABYTES_A_CPU=3000
readonly NAMESPACES=(--net --uts --ipc --mount --pid)
PATH=$PATH:/usr/sbin:/sbin

usage() {
    cat <<EOF
Usage: env/local-cluster.sh [--site NAME] [COMMAND [ARGUMENT...]]
       env/local-cluster.sh --check

Starts SLURM with ${#NODES[@]} nodes, runs COMMAND or a shell, and removes it all. A node has 16 CPUs and
4 GPUs on $SOCKETS sockets; with --site, it has that site's cores and GPUs, in that site's partitions.
The partition "whole" has the same nodes, and gives each job all of a node.
Jobs share this host's GPU if it has one, and otherwise use the CPU back end. Needs root.
Jobs end with COMMAND, so use sbatch --wait. --check only says whether the cluster can start.

Example: env/local-cluster.sh sbatch --wait -N 2 jobs/multigpu.slurm --size 1e7
EOF
}

check_host() {
    local tool
    ((EUID == 0)) || die "it needs root to create namespaces; run it with sudo"
    for tool in slurmctld slurmd sbatch ip unshare setpriv cc; do
        command -v "$tool" >/dev/null ||
            die "$tool is missing; install slurmctld, slurmd, slurm-client, iproute2, util-linux and gcc"
    done
    unshare "${NAMESPACES[@]}" --fork --mount-proc true 2>/dev/null ||
        die "this host does not allow namespaces; in a container, it must be a privileged one"
}

write_partitions() {
    local name default=NO sharing=NO
    # At the sites, a job that names no partition gets no GPU.
    if [[ ${site[name]} == local || -z ${site[partition]} ]]; then default=YES; fi
    if [[ ${site[whole_nodes]} == yes ]]; then sharing=EXCLUSIVE; fi
    for name in "${site[partition]:-local}" ${site[short_partition]} ${site[cpu_partition]}; do
        echo "PartitionName=$name Nodes=ALL Default=$default OverSubscribe=$sharing State=UP"
    done
    echo "PartitionName=whole Nodes=ALL OverSubscribe=EXCLUSIVE State=UP"
}

cores_per_socket() {
    echo $(((site[gpus_per_node] * site[cores_per_gpu] + SOCKETS - 1) / SOCKETS))
}

# The first half of the GPUs is on the first socket.
write_gpus() {
    local index socket cores
    cores=$(cores_per_socket)
    for ((index = 0; index < site[gpus_per_node]; index++)); do
        socket=$((index * SOCKETS / site[gpus_per_node]))
        ln -s /dev/null "$STATE/gpu$index" # any character device does
        # The stand-ins' numbers must not reach CUDA_VISIBLE_DEVICES: they would hide the real GPU.
        echo "Name=gpu File=$STATE/gpu$index Cores=$((socket * cores))-$(((socket + 1) * cores - 1)) Flags=no_gpu_env"
    done
}

# Left to detect cgroup v2, slurmd dies where there is no D-Bus. From 23.11 it can do without any.
cgroup_plugin() {
    if [[ $(slurmd -V) =~ \ (2[0-2]\.|23\.02) ]]; then echo cgroup/v1; else echo disabled; fi
}

write_configuration() {
    local index gpus=${site[gpus_per_node]} features=${site[constraint]:-${site[short_constraint]}}
    cat >"$SLURM_CONF" <<EOF
ClusterName=local
SlurmctldHost=localhost(127.0.0.1)
SlurmUser=root
AuthType=auth/none
CredType=cred/none
MailProg=/bin/true
StateSaveLocation=$STATE/controller
SlurmctldPidFile=$STATE/controller.pid
SlurmdSpoolDir=$STATE/%n/spool
SlurmdPidFile=$STATE/%n/pid
TmpFS=$STATE/%n/tmp
MpiDefault=$([[ ${site[launcher]} == srun-default ]] && echo pmix || echo none)
ProctrackType=proctrack/linuxproc
TaskPlugin=task/affinity
SelectType=select/cons_tres
SelectTypeParameters=CR_Core_Memory
DefMemPerCPU=$MEGABYTES_A_CPU
# For the first three seconds only the backfill scheduler starts jobs.
SchedulerParameters=batch_sched_delay=0,sched_min_interval=0,sched_interval=1,bf_interval=1
SlurmdParameters=config_overrides
ReturnToService=2
KillWait=5
GresTypes=gpu
$(write_partitions)
EOF
    for index in "${!NODES[@]}"; do
        mkdir -p "$STATE/${NODES[index]}"/{spool,tmp}
        echo "NodeName=${NODES[index]} NodeAddr=127.0.0.1 Port=$((FIRST_NODE_PORT + index))" \
            "Sockets=$SOCKETS CoresPerSocket=$(cores_per_socket) ThreadsPerCore=${site[cpus_per_core]}" \
            "RealMemory=1000000 Gres=gpu:$gpus ${features:+Features=$features}"
    done >>"$SLURM_CONF"
    write_gpus >"$STATE/gres.conf"
    echo "CgroupPlugin=$(cgroup_plugin)" >"$STATE/cgroup.conf"
    mkdir "$STATE/controller"
}

# A node's own part of the host's CPUs, or all of them if there are too few to divide.
cpus_of_node() {
    local ranges range allowed=() each IFS=,
    read -ra ranges <<<"$(sed -n 's/^Cpus_allowed_list:\s*//p' /proc/self/status)"
    for range in "${ranges[@]}"; do
        mapfile -t -O "${#allowed[@]}" allowed <<<"$(seq "${range%-*}" "${range#*-}")"
    done
    each=$((${#allowed[@]} / ${#NODES[@]}))
    if ((each > 0)); then allowed=("${allowed[@]:$1*each:each}"); fi
    echo "${allowed[*]}"
}

start_daemons() {
    local index node attempt
    # This host lacks the nodes' cores. SLURM works out each task's mask and shows it in
    # SLURM_CPU_BIND_LIST, but must not apply it.
    cc -shared -fPIC -x c -o "$STATE/unbound.so" - <<<'int sched_setaffinity(void) { return 0; }'
    setsid --fork slurmctld -D </dev/null >"$STATE/controller.log" 2>&1
    for index in "${!NODES[@]}"; do
        node=${NODES[index]}
        # A host name of its own makes MPI treat it as a separate node.
        # shellcheck disable=SC2016 # $0 is the inner shell's
        setsid --fork taskset -c "$(cpus_of_node "$index")" unshare --uts env LD_PRELOAD=$STATE/unbound.so \
            HWLOC_SYNTHETIC="pack:$SOCKETS numa:1 core:$(cores_per_socket) pu:${site[cpus_per_core]}" \
            sh -c 'hostname "$0" && exec slurmd -D -N "$0"' "$node" </dev/null >"$STATE/$node.log" 2>&1
    done
    for ((attempt = 0; attempt < 150; attempt++)); do
        sleep 0.2
        if [[ $(sinfo -h -t idle -r -o %D 2>/dev/null) == "${#NODES[@]}" ]]; then return; fi
    done
    tail -n 10 "$STATE"/*.log >&2
    die "the nodes did not come up; the daemons' last words are above"
}

set_job_environment() {
    export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
    export OMPI_MCA_btl_tcp_if_include=lo OMPI_MCA_oob_tcp_if_include=lo
    export OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader,tcp OMPI_MCA_orte_tmpdir_base=$STATE
    export OMPI_MCA_plm=slurm,isolated # a lone host may allow only the second, which sees no other node
    export OMPI_MCA_btl_vader_backing_directory=$STATE
    export OMPI_MCA_mpi_yield_when_idle=1 # there may be more ranks than real cores
    if [[ $(nvidia-smi -L 2>/dev/null) == GPU* ]]; then
        export VECSCALE_SHARE_GPUS=${VECSCALE_SHARE_GPUS:-1}
        say "${#NODES[@]} nodes share this host's GPU"
    else
        export VECSCALE_BACKEND=${VECSCALE_BACKEND:-cpu}
        say "${#NODES[@]} nodes; no GPU here, so jobs use the CPU back end"
    fi
}

run_inside() {
    # The first child is the PID namespace's init. It adopts orphans, and takes all with it.
    setpriv --pdeathsig KILL bash -c 'while :; do sleep 1000; done' </dev/null >/dev/null 2>&1 &
    init=$!
    trap '{ kill -KILL "$init" && wait "$init"; } 2>/dev/null || true' EXIT
    # Never mount over the host's folders or serve on its network, whoever passed --inside.
    [[ $(sh -c 'echo $PPID') == 0 && $(ip -o link show up) == "" ]] ||
        die "--inside is for this script's own use"
    mount -t proc proc /proc
    mount -t tmpfs tmpfs "$STATE"
    hostname localhost
    ip link set lo up
    ip address add 127.0.0.2/8 dev lo # with one address alone, SLURM's look-ups fail
    # Open MPI 5's daemons will not use a loopback interface. This one leads nowhere.
    { ip link add inner type bridge && ip address add 192.0.2.1/24 dev inner && ip link set inner up; } \
        2>/dev/null || say "this kernel has no bridges, so Open MPI 5's mpirun will not reach other nodes"

    forget_activation
    unset "${!SLURM_@}" "${!SBATCH_@}" "${!SRUN_@}" "${!SALLOC_@}"
    export SLURM_CONF=$STATE/slurm.conf
    read_profile "$1"
    shift
    write_configuration
    start_daemons
    set_job_environment
    (($#)) || set -- "${SHELL:-bash}"
    "$@"
}

shape=local
if [[ ${1:-} == --site ]]; then
    shape=${2:-}
    failure_status=2 read_profile "$shape"
    shift 2
fi
case ${1:-} in
-h | --help) usage ;;
--check) check_host ;;
--inside) run_inside "${@:2}" ;;
-*)
    failure_status=2 die "unknown option '$1'; see --help"
    ;;
*)
    check_host
    exec unshare "${NAMESPACES[@]}" bash "$0" --inside "$shape" "$@"
    ;;
esac
