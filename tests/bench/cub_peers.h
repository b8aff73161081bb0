/* CUB's kernels, and the data for the contest. All of these only launch, on the default stream. */
#ifndef VECSCALE_BENCH_CUB_PEERS_H
#define VECSCALE_BENCH_CUB_PEERS_H

#include "gpu/launch.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Normally distributed, and if `wide` scaled by any power of two that the type can hold. */
cudaError_t fill_random(ElementType type, void *vector, size_t count, unsigned seed, bool wide);

extern const int cub_version;

cudaError_t cub_add(ElementType type, DeviceVectors vectors, size_t count);

/* `total` has the element type, but 64 bits for integers. With no scratch, sets its size. */
cudaError_t cub_sum(ElementType type, const void *vector, size_t count, void *total, void *scratch,
                    size_t *scratch_bytes);

#ifdef __cplusplus
}
#endif

#endif
