// A block's exact accumulator, in shared memory, and its way to the host.
#ifndef VECSCALE_GPU_BLOCK_TOTAL_CUH
#define VECSCALE_GPU_BLOCK_TOTAL_CUH

#include "gpu/kernels.h"

namespace
{

using AtomicWord = unsigned long long;

// Shared memory has native atomics for 32 bits only, so digits carry at once. Each sign has its
// own, since a borrow could run the whole length.
struct BlockTotal {
    unsigned digit[2][DIGIT_COUNT];
    unsigned specials; // bit k: a term for word WORD_NAN + k was seen
    AtomicWord integer;
    bool is_last; // this block finished after all the others
};

__shared__ BlockTotal block_total;

static_assert(int{BLOCK_THREADS} >= int{ACCUMULATOR_WORDS}, "one thread handles each word");

__device__ void clear_block_total()
{
    if (threadIdx.x < DIGIT_COUNT) {
        block_total.digit[0][threadIdx.x] = 0;
        block_total.digit[1][threadIdx.x] = 0;
    }
    if (threadIdx.x == 0) {
        block_total.specials = 0;
        block_total.integer = 0;
    }
    __syncthreads();
}

// Not inlined: ordinary data rarely comes here, and the main loop needs the registers.
__device__ __noinline__ void deposit(double value)
{
    const auto bits = static_cast<uint64_t>(__double_as_longlong(value));
    const auto negative = static_cast<unsigned>(bits >> 63);
    const auto exponent = static_cast<unsigned>(bits << 1 >> 53);
    const uint64_t fraction = bits << 12 >> 12;
    if (exponent == 0x7ff) {
        const unsigned word = fraction ? unsigned{WORD_NAN} : WORD_PLUS_INFINITY + negative;
        atomicOr(&block_total.specials, 1U << (word - WORD_NAN));
        return;
    }
    const uint64_t mantissa = exponent ? fraction | uint64_t{1} << 52 : fraction;
    const unsigned position = exponent ? exponent - 1 : 0;
    const unsigned shift = position % DIGIT_BITS;
    unsigned *digit = &block_total.digit[negative][position / DIGIT_BITS];
    auto piece = static_cast<unsigned>(mantissa << shift);
    uint64_t rest = mantissa >> (DIGIT_BITS - shift);
    while (piece || rest) {
        rest += atomicAdd(digit++, piece) + piece < piece;
        piece = static_cast<unsigned>(rest);
        rest >>= DIGIT_BITS;
    }
}

__device__ AtomicWord block_word(unsigned word)
{
    if (word < DIGIT_COUNT)
        return AtomicWord{block_total.digit[0][word]} - block_total.digit[1][word];
    if (word == WORD_INTEGER)
        return block_total.integer;
    return block_total.specials >> (word - WORD_NAN) & 1;
}

// Integer additions commute, so the order in which blocks finish cannot change the total.
__device__ void hand_in_block_total(DeviceTotal *total, Accumulator *result)
{
    auto *words = reinterpret_cast<AtomicWord *>(total->sum.word);
    const bool has_word = threadIdx.x < ACCUMULATOR_WORDS;
    __syncthreads();
    if (const AtomicWord value = has_word ? block_word(threadIdx.x) : 0) {
        atomicAdd(&words[threadIdx.x], value);
        __threadfence();
    }
    if (!result)
        return;
    __syncthreads();
    if (threadIdx.x == 0) {
        block_total.is_last = atomicInc(&total->finished_blocks, gridDim.x - 1) == gridDim.x - 1;
        __threadfence();
    }
    __syncthreads();
    if (block_total.is_last && has_word)
        result->word[threadIdx.x] = atomicExch(&words[threadIdx.x], AtomicWord{0});
}

} // namespace

#endif
