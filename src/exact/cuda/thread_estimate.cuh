// A thread's estimate of one output, and how a block's threads join theirs.
#pragma once

#include "exact/cuda/axis_job.h"
#include "exact/cuda/thread_sums.cuh"

namespace
{

class ThreadEstimate
{
    TwoDoubles sum;
    double special = 0;

  public:
    // One double nearly always holds a batch of floats, or enough of it to decide a float.
    template <int N>
    __device__ void add(const float (&terms)[N])
    {
        const Bounds all = bounds_of_sum(terms);
        sum.add(all.upper);
        sum.add_to_low(0, __dadd_rd(all.lower, -all.upper));
        special += isfinite(all.upper) ? 0 : all.upper;
    }

    template <int N>
    __device__ void add(const double (&terms)[N])
    {
#pragma unroll
        for (int i = 0; i < N; i++)
            sum.add(terms[i]);
        if (!sum.is_finite())
            special = add_non_finite(special, terms);
    }

    template <class T, int N>
    __device__ void add_products(const T (&x)[N], const T (&y)[N])
    {
#pragma unroll
        for (int i = 0; i < N; i++) {
            const double product = double{x[i]} * double{y[i]};
            sum.add(product);
            if (std::is_same_v<T, double>)
                sum.add_to_low(__fma_ru(x[i], y[i], -product), __fma_rd(x[i], y[i], -product));
        }
        if (!sum.is_finite())
            special += sum_of_non_finite_products(x, y);
    }

    __device__ void add(const ThreadEstimate &other)
    {
        sum.add(other.sum);
        special += other.special;
    }

    __device__ Estimate estimate() const
    {
        return sum.estimate(special);
    }

    // Joins 2^log2_count threads that lie `spacing` apart; the first of them gets the whole.
    // Every thread of the block must call it.
    __device__ void join(unsigned spacing, unsigned log2_count)
    {
        constexpr int WORDS = PARTIAL_BYTES / sizeof(double);
        __shared__ double offered[WORDS][BLOCK_THREADS];
        for (unsigned distance = spacing << log2_count >> 1; distance >= spacing; distance /= 2) {
            double words[WORDS];
            memcpy(words, this, sizeof words);
            if (distance < WARP_LANES) {
                for (double &word : words)
                    word = __shfl_down_sync(WHOLE_WARP, word, distance);
            } else {
                __syncthreads();
                for (int k = 0; k < WORDS; k++)
                    offered[k][threadIdx.x] = words[k];
                __syncthreads();
                for (int k = 0; k < WORDS; k++)
                    words[k] = offered[k][(threadIdx.x + distance) % BLOCK_THREADS];
            }
            ThreadEstimate other;
            memcpy(static_cast<void *>(&other), words, sizeof words);
            add(other);
        }
    }
};

static_assert(sizeof(ThreadEstimate) == PARTIAL_BYTES, "the workspace is planned for this size");

} // namespace
