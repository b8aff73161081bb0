description="TRUBA ARF-ACC, kolyoz-cuda: 4 H100 a node; submit from cuda-ui"
# From TRUBA's documentation. The queue mixes models: for its 48 H200 nodes, set
# VECSCALE_CONSTRAINT=H200 VECSCALE_GPU_MEMORY_GB=141 VECSCALE_MOST_NODES=48.
modules="lib/cuda/12.4 lib/openmpi/5.0.4-cuda-12.4"
cuda_arch=90
gpus_per_node=4
gpu_memory_gb=80
cores_per_gpu=16
host_memory_gb=224
partition=kolyoz-cuda
constraint=H100
account=$USER
launcher=srun
scratch=/arf/scratch/$USER
most_nodes=24
most_hours=72
