/* How a vector is divided among ranks, threads and streams. */
#ifndef VECSCALE_CORE_SLICE_H
#define VECSCALE_CORE_SLICE_H

#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint64_t offset;
    uint64_t count;
} Slice;

/* Contiguous parts whose lengths differ by at most one, the longer ones first. */
Slice slice_of_rank(uint64_t total, int ranks, int rank);

/* Parts that start on a page, so that first touch and the kernels agree on each page's owner. */
Slice slice_of_thread(uint64_t total, int threads, int thread);

/* The streamed mode's ring: chunk k goes through slot k % slots. */
typedef struct {
    uint64_t chunk_elements;
    uint64_t chunks;
    int slots;
} Ring;

/* With `chunk_bytes` 0 the chunk is chosen from the length. */
Ring ring_plan(uint64_t count, size_t element_size, uint64_t chunk_bytes, int streams);
Slice ring_chunk(const Ring *ring, uint64_t count, uint64_t chunk);

#endif
