// The kernels: one walk over the vectors, specialised by type, operation and kind of sum.
// Integers are unsigned here, so that their addition wraps.
#include "gpu/thread_sums.cuh"

#include <cstring>

namespace
{

struct NoSum {
    template <class T, int N>
    __device__ void add(const T (&)[N])
    {
    }
};

template <class T>
constexpr int PER_PACK = PACK_BYTES / sizeof(T);

// Loads PACKS packs that lie a block's width apart, so that each warp's access is contiguous.
template <int PACKS, class T>
__device__ void load_packs(const void *vector, uint64_t head, uint64_t first, T *values)
{
    const auto *packs = reinterpret_cast<const uint4 *>(static_cast<const T *>(vector) + head);
#pragma unroll
    for (int k = 0; k < PACKS; k++) {
        const uint4 pack = __ldg(packs + first + uint64_t{BLOCK_THREADS} * unsigned(k));
        memcpy(values + k * PER_PACK<T>, &pack, sizeof pack);
    }
}

template <int PACKS, class T>
__device__ void store_packs(void *vector, uint64_t head, uint64_t first, const T *values)
{
    auto *packs = reinterpret_cast<uint4 *>(static_cast<T *>(vector) + head);
#pragma unroll
    for (int k = 0; k < PACKS; k++) {
        uint4 pack;
        memcpy(&pack, values + k * PER_PACK<T>, sizeof pack);
        __stwb(packs + first + uint64_t{BLOCK_THREADS} * unsigned(k), pack);
    }
}

template <class T, bool ADDS, int PACKS, class Sum>
__device__ void process_packs(const KernelArguments &job, uint64_t first, Sum &sum)
{
    constexpr int COUNT = PACKS * PER_PACK<T>;
    T values[COUNT];
    load_packs<PACKS>(job.a, job.head, first, values);
    if (ADDS) {
        T addends[COUNT];
        load_packs<PACKS>(job.b, job.head, first, addends);
#pragma unroll
        for (int i = 0; i < COUNT; i++)
            values[i] += addends[i];
        store_packs<PACKS>(job.c, job.head, first, values);
    }
    sum.add(values);
}

template <class T, bool ADDS, class Sum>
__device__ void process_element(const KernelArguments &job, uint64_t i, Sum &sum)
{
    T value[] = {static_cast<const T *>(job.a)[i]};
    if (ADDS) {
        value[0] += static_cast<const T *>(job.b)[i];
        static_cast<T *>(job.c)[i] = value[0];
    }
    sum.add(value);
}

// Whole tiles without bounds checks, then the packs past the last tile, then the head and tail.
template <class T, bool ADDS, int PACKS, class Sum>
__device__ void walk(const KernelArguments &job, Sum &sum)
{
    constexpr uint64_t TILE = uint64_t{BLOCK_THREADS} * PACKS;
    const uint64_t tiles = job.packs / TILE;
    for (uint64_t tile = blockIdx.x; tile < tiles; tile += gridDim.x)
        process_packs<T, ADDS, PACKS>(job, tile * TILE + threadIdx.x, sum);

    const uint64_t thread = uint64_t{blockIdx.x} * BLOCK_THREADS + threadIdx.x;
    const uint64_t threads = uint64_t{gridDim.x} * BLOCK_THREADS;
#pragma unroll 1
    for (uint64_t pack = tiles * TILE + thread; pack < job.packs; pack += threads)
        process_packs<T, ADDS, 1>(job, pack, sum);

    const uint64_t packed = job.packs * PER_PACK<T>;
#pragma unroll 1
    for (uint64_t loose = thread; loose < job.count - packed; loose += threads)
        process_element<T, ADDS>(job, loose < job.head ? loose : loose + packed, sum);
}

template <class T>
__global__ void __launch_bounds__(BLOCK_THREADS) add_kernel(const KernelArguments job)
{
    NoSum nothing;
    walk<T, true, ADD_PACKS>(job, nothing);
}

template <class T, bool ADDS, class Sum>
__global__ void __launch_bounds__(BLOCK_THREADS) sum_kernel(const KernelArguments job)
{
    clear_block_total();
    Sum sum;
    walk<T, ADDS, ADDS ? ADDSUM_PACKS : SUM_PACKS>(job, sum);
    flush_warp(sum);
    hand_in_block_total(job.total, job.result);
}

template <class T, class Sum>
const void *kernel_for(bool adds, bool sums)
{
    void (*const kernel)(KernelArguments) = !sums  ? add_kernel<T>
                                            : adds ? sum_kernel<T, true, Sum>
                                                   : sum_kernel<T, false, Sum>;
    return reinterpret_cast<const void *>(kernel);
}

template <class T>
const void *real_kernel_for(bool adds, bool sums, SumKind kind)
{
    return kind == SUM_EXACT ? kernel_for<T, ExactSum>(adds, sums)
                             : kernel_for<T, FastSum>(adds, sums);
}

} // namespace

const void *kernel_function(bool adds, bool sums, ElementType type, SumKind kind)
{
    if (type == TYPE_I32)
        return kernel_for<uint32_t, IntegerSum>(adds, sums);
    return type == TYPE_F32 ? real_kernel_for<float>(adds, sums, kind)
                            : real_kernel_for<double>(adds, sums, kind);
}
