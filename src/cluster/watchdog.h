/* A thread that ends the job, with one message, if the ranks stop meeting in collectives. */
#ifndef VECSCALE_CLUSTER_WATCHDOG_H
#define VECSCALE_CLUSTER_WATCHDOG_H

#include "cluster/cluster.h"

/* Collective. It watches only once it has a limit, and lasts as long as the process. */
void watchdog_start(const Cluster *cluster);

/* The longest time between two meetings; 0 for any. */
void watchdog_allow(uint64_t seconds);

/* Collective. If every rank sees this folder, even a rank that no longer runs can be named. */
void watchdog_use_folder(const Cluster *cluster, const char *folder);

/* For the message: what this rank is doing. */
void watchdog_note(const char *phase);

/* Around a call that waits for other ranks. The second ends one that all of them have joined.
 * Both cost next to nothing. */
void watchdog_waiting(bool waiting);
void watchdog_met(void);

#endif
