// A thread's exact running sum, in registers. docs/exact-sum.md gives the argument.
//
// Each kind names the Total of its block, takes batches with add(), and moves its sum to that
// total with flush(). A batch that the registers cannot take goes to the total term by term.
// A warp takes as long for that with one lane as with all, so once any lane's batch of doubles has
// failed, all of them go that way for the few tiles that the block has left.
#pragma once

#include "exact/cuda/block_total.cuh"
#include "exact/estimate.h"

#include <type_traits>

namespace
{

// high + low, with bounds on what rounding took from low.
class TwoDoubles
{
    double high = 0;
    double low = 0;
    double low_rounded_down = 0;

  public:
    // TwoSum gives the addition's error. The errors are summed rounding up and rounding down: if
    // both agree, nothing was lost. Overflow, infinity and NaN all make them disagree.
    __device__ void add(double term)
    {
        const double error = error_of_sum(high, term);
        high += term;
        add_to_low(error, error);
    }

    // Adds a small term that is known to lie between two bounds.
    __device__ void add_to_low(double upper, double lower)
    {
        low = __dadd_ru(low, upper);
        low_rounded_down = __dadd_rd(low_rounded_down, lower);
    }

    __device__ void add(const TwoDoubles &other)
    {
        add(other.high);
        add_to_low(other.low, other.low_rounded_down);
    }

    __device__ bool is_finite() const
    {
        return isfinite(high);
    }

    __device__ Estimate estimate(double special) const
    {
        return {high, low, low - low_rounded_down, special};
    }

    __device__ bool is_exact() const
    {
        return low - low_rounded_down == 0;
    }

    // A copy to add a batch to, which replaces this one if it is still exact then.
    __device__ TwoDoubles attempt() const
    {
        TwoDoubles copy = *this;
        copy.low_rounded_down = low; // They are equal, which spares a register between batches.
        return copy;
    }

    template <class Total>
    __device__ void flush(Total &total) const
    {
        if (high != 0)
            total.add_finite(high);
        if (low != 0)
            total.add_finite(low);
    }
};

template <class BlockTotalType>
class SumOfDoubles
{
    TwoDoubles sum;
    bool has_given_up = false;

    template <int N>
    __device__ bool try_add(const double (&terms)[N])
    {
        TwoDoubles next = sum.attempt();
#pragma unroll
        for (int i = 0; i < N; i++)
            next.add(terms[i]);
        if (next.is_exact())
            sum = next;
        return next.is_exact();
    }

  public:
    using Total = BlockTotalType;

    template <int N>
    __device__ void add(Total &total, const double (&terms)[N])
    {
        const bool failed = has_given_up || !try_add(terms);
        has_given_up = __any_sync(WHOLE_WARP, failed);
        if (failed)
            total.add_each(terms);
    }

    __device__ void flush(Total &total)
    {
        sum.flush(total);
    }
};

struct Bounds {
    double upper;
    double lower;
};

// A double has 29 bits to spare, so a few floats nearly always add up exactly without TwoSum.
template <int N>
__device__ Bounds bounds_of_sum(const float (&terms)[N])
{
    Bounds sum = {terms[0], terms[0]};
#pragma unroll
    for (int i = 1; i < N; i++)
        sum = {__dadd_ru(sum.upper, terms[i]), __dadd_rd(sum.lower, terms[i])};
    return sum;
}

class SumOfFloats
{
    TwoDoubles sum;

  public:
    using Total = FloatTotal;

    template <int N>
    __device__ void add(Total &total, const float (&terms)[N])
    {
        const auto [upper, lower] = bounds_of_sum(terms);
        TwoDoubles next = sum.attempt();
        next.add(upper);
        if (upper == lower && next.is_exact())
            sum = next;
        else if (isfinite(upper))
            total.add_finite_floats(terms);
        else
            total.add_special(upper);
    }

    __device__ void flush(Total &total)
    {
        sum.flush(total);
    }
};

// A product of two floats is exact in a double.
class SumOfFloatProducts : public SumOfDoubles<FloatProductTotal>
{
  public:
    template <int N>
    __device__ void add_products(Total &total, const float (&x)[N], const float (&y)[N])
    {
        double products[N];
#pragma unroll
        for (int i = 0; i < N; i++)
            products[i] = double{x[i]} * double{y[i]};
        add(total, products);
    }
};

// A product of two doubles is its rounded value plus an error, unless it underflows or overflows.
class SumOfDoubleProducts
{
    TwoDoubles rounded;
    TwoDoubles errors;
    bool has_given_up = false;

    template <int N>
    __device__ bool try_add(const double (&x)[N], const double (&y)[N])
    {
        TwoDoubles next_rounded = rounded.attempt();
        TwoDoubles next_errors = errors.attempt();
        bool split_exactly = true;
#pragma unroll
        for (int i = 0; i < N; i++) {
            const double product = x[i] * y[i];
            const double error = __fma_ru(x[i], y[i], -product);
            split_exactly &= error == __fma_rd(x[i], y[i], -product);
            next_rounded.add(product);
            next_errors.add(error);
        }
        if (!split_exactly || !next_rounded.is_exact() || !next_errors.is_exact())
            return false;
        rounded = next_rounded;
        errors = next_errors;
        return true;
    }

  public:
    using Total = DoubleProductTotal;

    template <int N>
    __device__ void add_products(Total &total, const double (&x)[N], const double (&y)[N])
    {
        const bool failed = has_given_up || !try_add(x, y);
        has_given_up = __any_sync(WHOLE_WARP, failed);
        if (!failed)
            return;
        bool all_finite = true;
#pragma unroll
        for (int i = 0; i < N; i++)
            all_finite &= isfinite(x[i]) & isfinite(y[i]);
        if (!all_finite) {
            total.add_special(sum_of_non_finite_products(x, y));
            return;
        }
#pragma unroll
        for (int i = 0; i < N; i++)
            total.add_finite_product(x[i], y[i]);
    }

    __device__ void flush(Total &total)
    {
        rounded.flush(total);
        errors.flush(total);
    }
};

template <class T>
using ExactSum =
    std::conditional_t<sizeof(T) == sizeof(float), SumOfFloats, SumOfDoubles<DoubleTotal>>;

template <class T>
using ExactSumOfProducts =
    std::conditional_t<sizeof(T) == sizeof(float), SumOfFloatProducts, SumOfDoubleProducts>;

} // namespace
