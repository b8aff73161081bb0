/* One thread's share of an operation, block by block. */
#include "core/bits.h"
#include "cpu/kernels.h"
#include "cpu/simd/sum.h"

SPECIALISED VectorU64 add_vectors(ElementType type, VectorU64 x, VectorU64 y)
{
    if (type == TYPE_I32)
        return (VectorU64)((VectorU32)x + (VectorU32)y);
    if (type == TYPE_F32)
        return (VectorU64)((VectorF32)x + (VectorF32)y);
    return (VectorU64)((VectorF64)x + (VectorF64)y);
}

/* Also leaves the result in `copy`, if not NULL, since c may have bypassed the cache. */
SPECIALISED void add_block(ElementType type, const Task *task, size_t start, size_t bytes,
                           VectorU64 *copy)
{
    const char *a = (const char *)task->a + start;
    const char *b = (const char *)task->b + start;
    char *c = (char *)task->c + start;
    const bool past_cache = !task->in_cache && (uintptr_t)c % VECTOR_BYTES == 0;
    size_t at = 0;
    for (; at + VECTOR_BYTES <= bytes; at += VECTOR_BYTES) {
        const VectorU64 sum = add_vectors(type, load_vector(a + at), load_vector(b + at));
        if (past_cache)
            store_past_cache(c + at, sum);
        else
            memcpy(c + at, &sum, sizeof sum);
        if (copy)
            *copy++ = sum;
    }
    if (at < bytes) {
        VectorU64 x = {0};
        VectorU64 y = {0};
        memcpy(&x, a + at, bytes - at);
        memcpy(&y, b + at, bytes - at);
        const VectorU64 sum = add_vectors(type, x, y);
        memcpy(c + at, &sum, bytes - at);
        if (copy)
            *copy = sum;
    }
}

SPECIALISED void run_typed(ElementType type, const Task *task, Slice part, Accumulator *total)
{
    const OperationFacts *op = operation_facts(task->op);
    const size_t size = type_size(type);
    if (!op->sums) {
        add_block(type, task, part.offset * size, part.count * size, NULL);
        return;
    }
    VectorU64 added[BLOCK_ELEMENTS / F64_LANES];
    BlockSummer summer = {.type = type, .kind = task->sum_kind, .total = total};
    for (uint64_t done = 0; done < part.count; done += BLOCK_ELEMENTS) {
        const size_t count = min_u64(BLOCK_ELEMENTS, part.count - done);
        const size_t start = (part.offset + done) * size;
        if (op->adds)
            add_block(type, task, start, count * size, added);
        const void *terms = op->adds ? (const void *)added : (const char *)task->a + start;
        FOR_THIS_SIMD(sum_block)(&summer, terms, count);
    }
}

void FOR_THIS_SIMD(cpu_kernel)(const Task *task, Slice part, Accumulator *total)
{
    if (task->type == TYPE_I32)
        run_typed(TYPE_I32, task, part, total);
    else if (task->type == TYPE_F32)
        run_typed(TYPE_F32, task, part, total);
    else
        run_typed(TYPE_F64, task, part, total);
    finish_stores_past_cache();
}
