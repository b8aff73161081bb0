description="Discoverer+ (Sofia Tech Park): 8 H200 a node"
# From the site's documentation.
build_in_job=yes
# Second-hand. One node may offer only 7 GPUs: then set VECSCALE_GPUS_PER_NODE=7.
modules="gcc/14.3.0 nvidia/cuda/12/12.8 openmpi/gcc/5/5.0.7"
cuda_arch=90
gpus_per_node=8
gpu_memory_gb=141
cores_per_gpu=13
partition=common
needs_account=yes
qos=$ACCOUNT
needs_task_count=yes
launcher=mpirun
environment="UCX_NET_DEVICES=mlx5_0:1"
scratch=/valhalla/projects
most_nodes=4
