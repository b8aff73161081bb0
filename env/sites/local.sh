description="the four nodes of env/local-cluster.sh"
gpus_per_node=4
cores_per_gpu=4
# All sixteen ranks share one host.
host_memory_gb=1
partition=local
launcher=srun
most_nodes=4
