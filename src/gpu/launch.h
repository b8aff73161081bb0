/* Launching one operation's kernel on vectors that the GPU can address. */
#ifndef VECSCALE_GPU_LAUNCH_H
#define VECSCALE_GPU_LAUNCH_H

#include "gpu/kernels.h"

#include <cuda_runtime_api.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Aligned to the element type; b and c are NULL unless the operation adds. */
typedef struct {
    void *a;
    void *b;
    void *c;
} DeviceVectors;

typedef struct {
    const void *function;
    size_t element_size;
    uint64_t packs_per_tile;
    uint64_t tiles_per_block;
    uint64_t resident_blocks; /* as many as fill the card */
    DeviceTotal *total;
    Accumulator *result; /* pinned host memory; NULL unless the operation sums */
    Accumulator *result_on_device;
} Launcher;

/* The launcher must be destroyed even if this fails. */
Status launcher_create(Launcher *launcher, Operation op, ElementType type, SumKind kind);
Status launcher_destroy(Launcher *launcher);

/* Sums gather on the GPU, from any streams, until a launch that `delivers` moves their total to
 * launcher->result. That launch must start after the others have ended. */
Status launch(const Launcher *launcher, DeviceVectors vectors, uint64_t count, bool delivers,
              cudaStream_t stream);

#ifdef __cplusplus
}
#endif

#endif
