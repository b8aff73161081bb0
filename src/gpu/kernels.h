/* What the kernels and the C code that launches them agree on. */
#ifndef VECSCALE_GPU_KERNELS_H
#define VECSCALE_GPU_KERNELS_H

#ifdef __cplusplus
extern "C" {
#endif

#include "core/backend.h"

enum {
    BLOCK_THREADS = 256,
    PACK_BYTES = 16, /* the widest access of one thread */
    /* Packs that a thread loads from each input before it uses any, to keep the memory busy. */
    ADD_PACKS = 1,
    SUM_PACKS = 4,
    ADDSUM_PACKS = 2,
};

/* In device memory; all zero between sums. */
typedef struct {
    Accumulator sum;
    unsigned finished_blocks;
} DeviceTotal;

typedef struct {
    const void *a;
    const void *b;
    void *c;
    uint64_t count;
    uint64_t head;  /* elements before the first pack */
    uint64_t packs; /* aligned in every vector; the tail follows them */
    DeviceTotal *total;
    Accumulator *result; /* if not NULL, the last block moves the total to this mapped memory */
} KernelArguments;

/* For cudaLaunchKernel, with BLOCK_THREADS threads in each of any number of blocks. */
const void *kernel_function(bool adds, bool sums, ElementType type, SumKind kind);

#ifdef __cplusplus
}
#endif

#endif
