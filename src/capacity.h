/* How much memory a rank may use, so that a size that cannot fit is refused before the work. */
#ifndef VECSCALE_CAPACITY_H
#define VECSCALE_CAPACITY_H

#include "session.h"

/* The least of any rank, in bytes. */
typedef struct {
    uint64_t host;
    uint64_t gpu;
} Capacity;

/* Collective. */
Status capacity_measure(const Session *session, Capacity *capacity);

#endif
