/* Applies the placement decisions to this process. */
#ifndef VECSCALE_CLUSTER_BINDING_H
#define VECSCALE_CLUSTER_BINDING_H

#include "cluster/cluster.h"
#include "core/placement.h"
#include "gpu/gpu.h"

typedef enum {
    BOUND_BY_HWLOC,    /* we pinned each thread to a core */
    BOUND_BY_OPENMP,   /* the user's OMP_PLACES or the like stands */
    BOUND_BY_LAUNCHER, /* no hwloc, or too few cores: the launcher's mask stands */
} Binder;

typedef struct {
    Placement placement;
    Binder binder;
    int threads;
    int gpu_numa;
    CpuSet numa;          /* of its cores */
    uint64_t cache_bytes; /* its share of the node's last-level cache */
    bool squeezed;        /* mpirun gave it one core of a node with many to spare */
} Binding;

const char *binder_name(Binder binder);

/* Adds the CPUs that this process was started with. */
Status read_grant(CpuSet *granted);

bool confine_thread(const CpuSet *cpus);

/* Collective. Chooses this rank's GPU among `gpus`, and its cores, at most `most_cores` unless
 * that is 0. Opens the GPU if `open_gpu`, and pins the OpenMP threads. */
Status bind_rank(const Cluster *cluster, const GpuFacts *gpus, int gpu_count, int most_cores,
                 bool open_gpu, Binding *binding);

#endif
