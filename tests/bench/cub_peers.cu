#include "cub_peers.h"

#include <cub/cub.cuh>
#include <curand_kernel.h>

#if CUB_VERSION < 200800
#error "make bench needs cub::DeviceTransform: load CUDA 12.9 or later, or set CCCL"
#endif
// CUB 3.1 has it too, but its sum of 2^29 floats is wrong.
#define HAS_REPRODUCIBLE_SUM (CUB_VERSION >= 300200)

namespace
{

template <class T>
__global__ void fill_kernel(T *vector, size_t count, unsigned seed)
{
    const size_t thread = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
    curandStatePhilox4_32_10_t state;
    curand_init(seed, thread, 0, &state);
    for (size_t i = thread; i < count; i += size_t{gridDim.x} * blockDim.x) {
        const int exponent = std::is_integral_v<T> ? 20 : 0;
        vector[i] = static_cast<T>(ldexp(curand_normal_double(&state), exponent));
    }
}

// Calls work(element, total) with values of the two types.
template <class Work>
cudaError_t with_types(ElementType type, Work work)
{
    if (type == TYPE_I32)
        return work(int32_t{}, int64_t{});
    return type == TYPE_F32 ? work(float{}, float{}) : work(double{}, double{});
}

} // namespace

cudaError_t fill_random(ElementType type, void *vector, size_t count, unsigned seed)
{
    return with_types(type, [&](auto element, auto) {
        fill_kernel<<<1024, 256>>>(static_cast<decltype(element) *>(vector), count, seed);
        return cudaGetLastError();
    });
}

cudaError_t cub_add(ElementType type, void *a, void *b, void *c, size_t count)
{
    return with_types(type, [&](auto element, auto) {
        using T = decltype(element);
        return cub::DeviceTransform::Transform(
            cuda::std::make_tuple(static_cast<T *>(a), static_cast<T *>(b)), static_cast<T *>(c),
            count, cuda::std::plus<T>{});
    });
}

cudaError_t cub_sum(ElementType type, const void *vector, size_t count, void *total, void *scratch,
                    size_t *scratch_bytes)
{
    return with_types(type, [&](auto element, auto sum) {
        return cub::DeviceReduce::Sum(scratch, *scratch_bytes,
                                      static_cast<const decltype(element) *>(vector),
                                      static_cast<decltype(sum) *>(total), count);
    });
}

cudaError_t cub_reproducible_sum(ElementType type, const void *vector, size_t count, void *total)
{
    return with_types(type, [&]([[maybe_unused]] auto element, auto) {
#if HAS_REPRODUCIBLE_SUM
        using T = decltype(element);
        if constexpr (std::is_floating_point_v<T>)
            return cub::DeviceReduce::Sum(
                static_cast<const T *>(vector), static_cast<T *>(total), static_cast<int>(count),
                cuda::execution::require(cuda::execution::determinism::gpu_to_gpu));
        else
#endif
            return vector && total && count ? cudaErrorNotSupported : cudaErrorInvalidValue;
    });
}

const int cub_version = CUB_VERSION;
const bool cub_has_reproducible_sum = HAS_REPRODUCIBLE_SUM;
