description="TRUBA ARF-ACC, palamut-cuda: 8 A100 a node; submit from cuda-ui"
# From TRUBA's documentation.
cuda_arch=80
gpus_per_node=8
gpu_memory_gb=80
cores_per_gpu=16
host_memory_gb=120
partition=palamut-cuda
account=$USER
scratch=/arf/scratch/$USER
most_nodes=9
most_hours=72
# Assumed to be as on kolyoz-cuda.
modules="lib/cuda/12.4 lib/openmpi/5.0.4-cuda-12.4"
launcher=srun
