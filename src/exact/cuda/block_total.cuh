// A block's exact accumulator, in shared memory.
#pragma once

#include "exact/cuda/job.h"

namespace
{

using AtomicWord = unsigned long long;

constexpr unsigned WARP_LANES = 32;
constexpr unsigned WHOLE_WARP = 0xffffffffU;

__device__ unsigned lane()
{
    return threadIdx.x % WARP_LANES;
}

// Adds only the infinities and NaNs, since finite terms could overflow and pass for one.
template <class T, int N>
__device__ T add_non_finite(T sum, const T (&terms)[N])
{
#pragma unroll
    for (int i = 0; i < N; i++)
        sum += isfinite(terms[i]) ? 0 : terms[i];
    return sum;
}

template <class T, int N>
__device__ T sum_of_non_finite_products(const T (&x)[N], const T (&y)[N])
{
    T sum = 0;
#pragma unroll
    for (int i = 0; i < N; i++)
        sum += isfinite(x[i]) && isfinite(y[i]) ? 0 : x[i] * y[i];
    return sum;
}

// Rows of 32-bit words. Each lane has its own column, in its own bank, so a warp's atomics never
// wait for each other, whatever the data. A word starts halfway, so that it can go down as well.
template <unsigned ROWS>
struct LaneRows {
    static constexpr unsigned ZERO = 1U << (DIGIT_BITS - 1);
    static constexpr unsigned QUADS_PER_ROW = WARP_LANES / 4;

    alignas(uint4) unsigned word[ROWS][WARP_LANES];

    __device__ void clear()
    {
#pragma unroll
        for (unsigned first = 0; first < ROWS * QUADS_PER_ROW; first += BLOCK_THREADS)
            if (first + threadIdx.x < ROWS * QUADS_PER_ROW)
                reinterpret_cast<uint4 *>(word)[first + threadIdx.x] = {ZERO, ZERO, ZERO, ZERO};
    }

    __device__ uint64_t sum_of_row(unsigned row) const
    {
        uint64_t sum = 0;
#pragma unroll
        for (unsigned k = 0; k < QUADS_PER_ROW; k++) { // neighbours start in different banks
            const uint4 quad =
                reinterpret_cast<const uint4 *>(word[row])[(row + k) % QUADS_PER_ROW];
            sum += uint64_t{quad.x} + quad.y + quad.z + quad.w;
        }
        return sum - uint64_t{ZERO} * WARP_LANES;
    }
};

// A finite double as a whole number of units, each 2^(above_least - 1074).
struct Unpacked {
    unsigned low;
    unsigned high;
    unsigned sign; // all ones if it is negative
    unsigned above_least;

    // Any exponent field below `least` must be that of a zero or, if `least` is 1, a subnormal.
    __device__ explicit Unpacked(double value, unsigned least = 1)
    {
        const auto upper = static_cast<unsigned>(__double2hiint(value));
        const unsigned exponent = upper >> 20 & 0x7ff;
        low = static_cast<unsigned>(__double2loint(value));
        high = (upper & 0xfffff) | (exponent ? 0x100000 : 0);
        sign = static_cast<unsigned>(__double2hiint(value) >> 31);
        above_least = (exponent > least ? exponent : least) - 1;
    }
};

// It has the digits for terms that are multiples of 2^LOWEST, and below 2^HIGHEST.
// Shared memory has native atomics for 32 bits only, so digits carry at once.
template <int LOWEST, int HIGHEST>
struct BlockTotal {
    // A mantissa's last bit may lie 52 places below the term's lowest one that is set.
    static constexpr unsigned FIRST = unsigned(ONE_POSITION + LOWEST - 52) / DIGIT_BITS;
    static constexpr unsigned DIGITS =
        unsigned(ONE_POSITION + HIGHEST - 53) / DIGIT_BITS + 4 - FIRST;
    static constexpr unsigned LEAST_EXPONENT = LOWEST < -1022 ? 1 : unsigned(LOWEST + 1023);
    static_assert(FIRST + DIGITS <= DIGIT_COUNT, "the accumulator has no such digits");

    LaneRows<DIGITS> digits;
    int carries[DIGITS]; // into each digit, from any lane's term that ends below it
    unsigned specials;   // bit k: a term for word WORD_NAN + k was seen

    __device__ void clear()
    {
        digits.clear();
        if (threadIdx.x < DIGITS)
            carries[threadIdx.x] = 0;
        if (threadIdx.x == 0)
            specials = 0;
    }

    // Adds a magnitude, given as N words from the lowest up, at a bit's position. The last word is
    // below 2^30. With a sign of all ones it is subtracted, by adding its complement and 1.
    template <unsigned N>
    __device__ void add_words(const unsigned (&words)[N], unsigned sign, unsigned position)
    {
        const unsigned digit = position / DIGIT_BITS - FIRST;
        unsigned *const column = &digits.word[digit][lane()];
        uint64_t carry = sign & 1;
#pragma unroll
        for (unsigned k = 0; k < N; k++) {
            carry += __funnelshift_l(k ? words[k - 1] : 0, words[k], position) ^ sign;
            carry += atomicAdd(column + k * WARP_LANES, static_cast<unsigned>(carry));
            carry >>= DIGIT_BITS;
        }
        const unsigned top =
            (__funnelshift_l(words[N - 1], 0, position) ^ sign) + static_cast<unsigned>(carry);
        const unsigned before = atomicAdd(column + N * WARP_LANES, top);
        // This carry is rare. A loop that passed it on would split the warp.
        if (const auto last =
                static_cast<int>((int64_t{static_cast<int>(top)} + before) >> DIGIT_BITS))
            atomicAdd(&carries[digit + N + 1], last);
    }

    // `units` is within 2^62.
    __device__ void add_units(int64_t units, unsigned position)
    {
        const auto magnitude = static_cast<uint64_t>(units < 0 ? -units : units);
        add_words({static_cast<unsigned>(magnitude), static_cast<unsigned>(magnitude >> 32)},
                  units < 0 ? ~0U : 0, position);
    }

    __device__ void add_finite(double value)
    {
        const Unpacked term(value, LEAST_EXPONENT);
        add_words({term.low, term.high}, term.sign, LEAST_DOUBLE_POSITION + term.above_least);
    }

    // The high words have 21 bits, so no partial product carries out of 64.
    __device__ void add_finite_product(double x, double y)
    {
        const Unpacked a(x);
        const Unpacked b(y);
        const uint64_t low = uint64_t{a.low} * b.low;
        const uint64_t middle = uint64_t{a.low} * b.high + (uint64_t{a.high} * b.low + (low >> 32));
        const uint64_t high = uint64_t{a.high} * b.high + (middle >> 32);
        add_words({static_cast<unsigned>(low), static_cast<unsigned>(middle),
                   static_cast<unsigned>(high), static_cast<unsigned>(high >> 32)},
                  a.sign ^ b.sign, ONE_POSITION - 2 * 1074 + a.above_least + b.above_least);
    }

    // Once an infinity or a NaN is noted, the other terms no longer matter.
    __device__ void add_special(double value)
    {
        const unsigned word = isnan(value) ? WORD_NAN
                              : value > 0  ? WORD_PLUS_INFINITY
                                           : WORD_MINUS_INFINITY;
        atomicOr(&specials, 1U << (word - WORD_NAN));
    }

    template <class T, int N>
    __device__ void add_each(const T (&terms)[N])
    {
        bool all_finite = true;
#pragma unroll
        for (int i = 0; i < N; i++)
            all_finite &= isfinite(terms[i]);
        if (!all_finite) {
            add_special(add_non_finite(T{0}, terms));
            return;
        }
#pragma unroll
        for (int i = 0; i < N; i++)
            add_finite(terms[i]);
    }

    // After a barrier. A kind of total may have more to do here, which all threads must call.
    __device__ void settle()
    {
    }

    __device__ uint64_t word(unsigned index) const
    {
        if (index - FIRST < DIGITS)
            return digits.sum_of_row(index - FIRST) +
                   static_cast<uint64_t>(int64_t{carries[index - FIRST]});
        return index - WORD_NAN < 3 ? specials >> (index - WORD_NAN) & 1 : 0;
    }
};

// Floats have so few exponents that every 16 of them can have two rows of their own. A term is cut
// into two 20-bit pieces for these, which need no carry: a row has room for 4096 pieces in each
// column, and a block that walks 6 tiles of 16 floats a thread brings it 768.
struct FloatTotal : BlockTotal<-149, 128 + 32> {
    static constexpr unsigned BINS = 16;
    static constexpr unsigned PIECE_BITS = 20;

    LaneRows<2 * BINS> pieces;
    bool has_pieces;

    __device__ void clear()
    {
        BlockTotal::clear();
        pieces.clear();
        if (threadIdx.x == 0)
            has_pieces = false;
    }

    template <int N>
    __device__ void add_finite_floats(const float (&terms)[N])
    {
        constexpr unsigned BIN_BITS = 0x78000000;
        constexpr float COARSE = 0x1.8p20F; // Adding it rounds to a multiple of 2^-3.
        constexpr float FINE = 1.5F;
        has_pieces = true;
#pragma unroll
        for (int i = 0; i < N; i++) {
            // Scaled, any term of the bin is a multiple of 2^-23, and below 2^16.
            const unsigned bits = __float_as_uint(terms[i]);
            const float scale = __uint_as_float((~bits & BIN_BITS) | 14U << 23);
            const float coarse = __fmaf_rn(terms[i], scale, COARSE);
            const float fine = __fmaf_rn(terms[i], scale, COARSE - coarse) + FINE;
            unsigned *const column = &pieces.word[(bits & BIN_BITS) >> 26][lane()];
            atomicAdd(column, __float_as_uint(fine) - __float_as_uint(FINE));
            atomicAdd(column + WARP_LANES, __float_as_uint(coarse) - __float_as_uint(COARSE));
        }
    }

    __device__ void settle()
    {
        if (!has_pieces)
            return;
        const unsigned row = threadIdx.x;
        if (row < 2 * BINS)
            add_units(static_cast<int64_t>(pieces.sum_of_row(row)),
                      ONE_POSITION - 150 + row / 2 * 16 + row % 2 * PIECE_BITS);
        __syncthreads();
    }
};

using DoubleTotal = BlockTotal<-1074, 1024>;
using FloatProductTotal = BlockTotal<-2 * 149, 2 * 128 + 32>;
using DoubleProductTotal = BlockTotal<-2 * 1074, 2 * 1024 + 11>;

} // namespace
