description="any SLURM cluster, with the modules that you have loaded"
# To describe your own cluster, copy this file anywhere and give its path as the site.
# docs/sites.md lists every key.
modules=
cuda_arch=
gpus_per_node=2
gpu_memory_gb=
cores_per_gpu=4
partition=
qos=
gpu_option=gres
launcher=srun
