/* Who takes part in a run: the back ends that the ranks agreed on, and where each rank sits. */
#ifndef VECSCALE_SESSION_H
#define VECSCALE_SESSION_H

#include "cluster/binding.h"
#include "options.h"

typedef struct {
    char host[HOST_LENGTH];
    char cpu_model[96];
    Simd simd;
    GpuFacts gpu;  /* all zero without one */
    int gpu_users; /* ranks on that GPU, this one included */
    Binding binding;
} RankFacts;

typedef struct {
    const Cluster *cluster;
    const Options *options;
    bool uses_gpu;
    bool uses_cpu;
    int gpus; /* distinct ones */
    RankFacts *ranks;
    const RankFacts *me;
} Session;

/* Collective. The session must be closed even if this fails. */
Status session_open(Session *session, const Cluster *cluster, const Options *options);
void session_close(Session *session);

#endif
