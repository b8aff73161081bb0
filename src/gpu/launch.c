#include "gpu/launch.h"

#include "core/bits.h"
#include "gpu/check.h"

/* A summing block pays to hand in its total, so it walks several tiles. With many more, the blocks
 * drift apart in memory and the last ones leave the card half idle. */
enum { TILES_PER_SUMMING_BLOCK = 16 };

static Status count_resident_blocks(const void *function, uint64_t *blocks)
{
    int device;
    int multiprocessors;
    int blocks_each;
    CUDA_TRY(cudaGetDevice(&device));
    CUDA_TRY(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, device));
    CUDA_TRY(
        cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks_each, function, BLOCK_THREADS, 0));
    *blocks = (uint64_t)multiprocessors * (uint64_t)blocks_each;
    return STATUS_OK;
}

Status launcher_create(Launcher *launcher, Operation op, ElementType type, SumKind kind)
{
    const OperationFacts *facts = operation_facts(op);
    const uint64_t packs = !facts->sums ? ADD_PACKS : facts->adds ? ADDSUM_PACKS : SUM_PACKS;
    *launcher = (Launcher){
        .function = kernel_function(facts->adds, facts->sums, type, kind),
        .element_size = type_size(type),
        .packs_per_tile = packs * BLOCK_THREADS,
        .tiles_per_block = facts->sums ? TILES_PER_SUMMING_BLOCK : 1,
    };
    TRY(count_resident_blocks(launcher->function, &launcher->resident_blocks));
    if (!facts->sums)
        return STATUS_OK;

    CUDA_TRY(cudaMalloc((void **)&launcher->total, sizeof *launcher->total));
    CUDA_TRY(cudaMemset(launcher->total, 0, sizeof *launcher->total));
    CUDA_TRY(cudaHostAlloc((void **)&launcher->result, sizeof(Accumulator), cudaHostAllocMapped));
    CUDA_TRY(cudaHostGetDevicePointer((void **)&launcher->result_on_device, launcher->result, 0));
    return CUDA_STATUS(cudaDeviceSynchronize());
}

Status launcher_destroy(Launcher *launcher)
{
    CUDA_TRY(cudaFree(launcher->total));
    return launcher->result ? CUDA_STATUS(cudaFreeHost(launcher->result)) : STATUS_OK;
}

/* Vectors that are misaligned by different amounts share no pack, and go element by element. */
static uint64_t head_length(DeviceVectors vectors, size_t element_size, uint64_t count)
{
    const uintptr_t skew = (uintptr_t)vectors.a % PACK_BYTES;
    if (vectors.c &&
        ((uintptr_t)vectors.b % PACK_BYTES != skew || (uintptr_t)vectors.c % PACK_BYTES != skew))
        return count;
    return min_u64(count, (PACK_BYTES - skew) % PACK_BYTES / element_size);
}

Status launch(const Launcher *launcher, DeviceVectors vectors, uint64_t count, bool delivers,
              cudaStream_t stream)
{
    const uint64_t per_pack = PACK_BYTES / launcher->element_size;
    const uint64_t head = head_length(vectors, launcher->element_size, count);
    KernelArguments job = {
        .a = vectors.a,
        .b = vectors.b,
        .c = vectors.c,
        .count = count,
        .head = head,
        .packs = (count - head) / per_pack,
        .total = launcher->total,
        .result = delivers ? launcher->result_on_device : NULL,
    };
    const uint64_t tiles = divide_up(count, per_pack * launcher->packs_per_tile);
    const uint64_t blocks = max_u64(divide_up(tiles, launcher->tiles_per_block),
                                    min_u64(tiles, launcher->resident_blocks));
    const dim3 grid = {(unsigned)max_u64(1, min_u64(blocks, INT32_MAX)), 1, 1};
    const dim3 block = {BLOCK_THREADS, 1, 1};
    void *arguments[] = {&job};
    return CUDA_STATUS(cudaLaunchKernel(launcher->function, grid, block, arguments, 0, stream));
}
