/* Times the shipped kernels beside CUB's, interleaved in one process, on the same data.
 * Each time is the host's, from the launch until it has the result. */
#include "core/clock.h"
#include "core/memory.h"
#include "core/statistics.h"
#include "cub_peers.h"
#include "gpu/check.h"

#include <math.h>
#include <stdio.h>

enum { WARM_UPS = 3, REPS = 41 };

static const size_t VECTOR_BYTES = (size_t)2 << 30;

typedef struct {
    Operation op;
    SumKind kind;
    bool wide;
} Contest;

typedef struct {
    ElementType type;
    size_t count;
    DeviceVectors vectors;
    void *cub_total; /* mapped, like ours, so that neither pays for a copy */
    void *scratch;
    size_t scratch_bytes;
} Arena;

static Status run_ours(const Arena *arena, const Launcher *launcher, Operation op, double *sum)
{
    const DeviceVectors only_a = {.a = arena->vectors.a};
    TRY(launch(launcher, op == OP_SUM ? only_a : arena->vectors, arena->count, true, NULL));
    CUDA_TRY(cudaStreamSynchronize(NULL));
    if (op != OP_ADD)
        *sum = arena->type == TYPE_I32 ? (double)(int64_t)launcher->result->word[WORD_INTEGER]
                                       : accumulator_round(launcher->result);
    return STATUS_OK;
}

static Status run_cub(Arena *arena, Operation op, double *sum)
{
    if (op != OP_SUM)
        CUDA_TRY(cub_add(arena->type, arena->vectors, arena->count));
    if (op != OP_ADD)
        CUDA_TRY(cub_sum(arena->type, op == OP_SUM ? arena->vectors.a : arena->vectors.c,
                         arena->count, arena->cub_total, arena->scratch, &arena->scratch_bytes));
    CUDA_TRY(cudaStreamSynchronize(NULL));
    if (op != OP_ADD)
        *sum = arena->type == TYPE_I32   ? (double)*(int64_t *)arena->cub_total
               : arena->type == TYPE_F32 ? *(float *)arena->cub_total
                                         : *(double *)arena->cub_total;
    return STATUS_OK;
}

static Status compare(Arena *arena, Contest contest)
{
    double ours[WARM_UPS + REPS];
    double theirs[WARM_UPS + REPS];
    double our_sum = 0;
    double their_sum = 0;
    Launcher launcher;
    CUDA_TRY(fill_random(arena->type, arena->vectors.a, arena->count, 1, contest.wide));
    CUDA_TRY(fill_random(arena->type, arena->vectors.b, arena->count, 2, contest.wide));
    TRY(launcher_create(&launcher, contest.op, arena->type, contest.kind));
    for (int rep = 0; rep < WARM_UPS + REPS; rep++) {
        const int64_t start = nanoseconds_now();
        TRY(run_ours(arena, &launcher, contest.op, &our_sum));
        const int64_t middle = nanoseconds_now();
        TRY(run_cub(arena, contest.op, &their_sum));
        theirs[rep] = seconds_between(middle, nanoseconds_now());
        ours[rep] = seconds_between(start, middle);
    }
    TRY(launcher_destroy(&launcher));
    /* The sums are about 1e4. On wide data CUB's overflows, so there is nothing to compare. */
    if (!contest.wide && !(fabs(our_sum - their_sum) < (arena->type == TYPE_F32 ? 1 : 1e-6)))
        return FAIL(STATUS_WRONG_ANSWER, "our sum is %.17g and CUB's %.17g", our_sum, their_sum);

    const double gigabytes = (double)bytes_moved(contest.op, arena->type, arena->count) / 1e9;
    const double our_seconds = summarise(ours + WARM_UPS, REPS).median;
    const double their_seconds = summarise(theirs + WARM_UPS, REPS).median;
    printf("%-7s %-4s %-6s %-7s %8.0f %8.0f %7.3f\n", operation_name((int)contest.op),
           type_name((int)arena->type),
           contest.op == OP_ADD ? "" : sum_kind_name((int)contest.kind),
           contest.wide ? "wide" : "normal", gigabytes / our_seconds, gigabytes / their_seconds,
           their_seconds / our_seconds);
    return STATUS_OK;
}

static Status compare_all(Arena *arena)
{
    static const Contest contests[] = {{OP_ADD, SUM_EXACT, false},
                                       {OP_SUM, SUM_EXACT, false},
                                       {OP_SUM, SUM_FAST, false},
                                       {OP_ADDSUM, SUM_EXACT, false},
                                       {OP_SUM, SUM_EXACT, true}};
    arena->count = VECTOR_BYTES / type_size(arena->type);
    CUDA_TRY(cub_sum(arena->type, NULL, arena->count, NULL, NULL, &arena->scratch_bytes));
    CUDA_TRY(cudaMalloc(&arena->scratch, arena->scratch_bytes));
    for (size_t i = 0; i < LENGTH(contests); i++)
        if (arena->type != TYPE_I32 || (contests[i].kind == SUM_EXACT && !contests[i].wide))
            TRY(compare(arena, contests[i]));
    return CUDA_STATUS(cudaFree(arena->scratch));
}

static Status bench(void)
{
    struct cudaDeviceProp card;
    Arena arena = {0};
    CUDA_TRY(cudaGetDeviceProperties(&card, 0));
    CUDA_TRY(cudaMalloc(&arena.vectors.a, VECTOR_BYTES));
    CUDA_TRY(cudaMalloc(&arena.vectors.b, VECTOR_BYTES));
    CUDA_TRY(cudaMalloc(&arena.vectors.c, VECTOR_BYTES));
    CUDA_TRY(cudaHostAlloc(&arena.cub_total, sizeof(double), cudaHostAllocMapped));
    printf("%s, CUB %d.%d, 2 GiB a vector, GB/s from the median of %d\n", card.name,
           cub_version / 100000, cub_version / 100 % 1000, REPS);
    printf("%-7s %-4s %-6s %-7s %8s %8s %7s\n", "op", "type", "sum", "data", "vecscale", "CUB",
           "ratio");
    for (arena.type = 0; arena.type < TYPE_COUNT; arena.type++)
        TRY(compare_all(&arena));
    return STATUS_OK;
}

int main(void)
{
    const Status status = bench();
    if (status != STATUS_OK)
        fprintf(stderr, "bench: error: %s\n", failure_text());
    return (int)status;
}
