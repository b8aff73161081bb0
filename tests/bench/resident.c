/* The shipped kernels beside CUB's and cuBLAS's, on data that is on the card.
 * Each time is the host's, from the launch until it has the result. */
#include "agreement.h"
#include "backends/cuda/launch.h"
#include "base/memory.h"
#include "cub_peers.h"
#include "cublas_peers.h"
#include "duel.h"
#include "machine/cuda_check.h"

#include <stdio.h>

#define KIB ((size_t)1 << 10)
#define MIB ((size_t)1 << 20)
#define FULL_SIZE ((size_t)2 << 30)

enum { ROUNDS = 61, SCRATCH_BYTES = 16 << 20 };

typedef enum { PEER_CUB, PEER_REPRODUCIBLE, PEER_CUBLAS } Peer;

typedef struct {
    const char *name;
    Operation op;
    SumKind kind;
    size_t bytes;
    Peer peer;
    const char *peer_name;
    double target;
} Contest;

static const Contest contests[] = {
    {"add", OP_ADD, SUM_EXACT, FULL_SIZE, PEER_CUB, "DeviceTransform", 1.00},
    {"add", OP_ADD, SUM_EXACT, FULL_SIZE, PEER_CUBLAS, "cuBLAS axpy", 0},
    {"fast sum", OP_SUM, SUM_FAST, FULL_SIZE, PEER_CUB, "DeviceReduce", 1.01},
    {"exact sum", OP_SUM, SUM_EXACT, FULL_SIZE, PEER_CUB, "DeviceReduce", 1.00},
    {"exact sum", OP_SUM, SUM_EXACT, FULL_SIZE, PEER_REPRODUCIBLE, "CUB gpu_to_gpu", 0},
    {"exact sum", OP_SUM, SUM_EXACT, FULL_SIZE, PEER_CUBLAS, "cuBLAS asum", 0},
    {"exact addsum", OP_ADDSUM, SUM_EXACT, FULL_SIZE, PEER_CUB, "CUB, two passes", 1.30},
    {"exact sum, 4 KiB", OP_SUM, SUM_EXACT, 4 * KIB, PEER_CUB, "DeviceReduce", 1 / 1.10},
    {"exact sum, 1 MiB", OP_SUM, SUM_EXACT, MIB, PEER_CUB, "DeviceReduce", 1 / 1.10},
    {"exact sum, 256 MiB", OP_SUM, SUM_EXACT, 256 * MIB, PEER_CUB, "DeviceReduce", 1 / 1.10},
};

typedef struct {
    const Contest *contest;
    ElementType type;
    size_t count;
    DeviceVectors vectors;
    Launcher launcher;
    void *peer_total; /* mapped, like ours, so that neither pays for a copy */
    void *scratch;
    bool has_cublas;
    double our_sum;
    double peer_sum;
} Arena;

static Status run_ours(void *context)
{
    Arena *arena = context;
    const DeviceVectors only_a = {.a = arena->vectors.a};
    TRY(launch(&arena->launcher, arena->contest->op == OP_SUM ? only_a : arena->vectors,
               arena->count, NULL));
    CUDA_TRY(cudaStreamSynchronize(NULL));
    if (arena->launcher.result)
        arena->our_sum = sum_value(arena->type, arena->launcher.result);
    return STATUS_OK;
}

static Status start_cub_sum(const Arena *arena, const void *vector)
{
    size_t scratch_bytes = SCRATCH_BYTES;
    return CUDA_STATUS(cub_sum(arena->type, vector, arena->count, arena->peer_total, arena->scratch,
                               &scratch_bytes));
}

static Status start_peer(const Arena *arena)
{
    const DeviceVectors *vectors = &arena->vectors;
    const Operation op = arena->contest->op;
    if (arena->contest->peer == PEER_CUBLAS)
        return op == OP_ADD
                   ? blas_axpy(arena->type, vectors->a, vectors->c, (int)arena->count)
                   : blas_asum(arena->type, vectors->a, (int)arena->count, arena->peer_total);
    if (arena->contest->peer == PEER_REPRODUCIBLE)
        return CUDA_STATUS(
            cub_reproducible_sum(arena->type, vectors->a, arena->count, arena->peer_total));
    if (op != OP_SUM)
        CUDA_TRY(cub_add(arena->type, vectors->a, vectors->b, vectors->c, arena->count));
    return op == OP_ADD ? STATUS_OK : start_cub_sum(arena, op == OP_SUM ? vectors->a : vectors->c);
}

static Status read_peer_total(const Arena *arena, double *sum)
{
    CUDA_TRY(cudaStreamSynchronize(NULL));
    *sum = arena->type == TYPE_I32   ? (double)*(int64_t *)arena->peer_total
           : arena->type == TYPE_F32 ? *(float *)arena->peer_total
                                     : *(double *)arena->peer_total;
    return STATUS_OK;
}

static Status run_peer(void *context)
{
    Arena *arena = context;
    TRY(start_peer(arena));
    return read_peer_total(arena, &arena->peer_sum);
}

/* An add is compared by the sum of what it writes. */
static Status sum_of_output(Arena *arena, Work *work, double *sum)
{
    CUDA_TRY(cudaMemset(arena->vectors.c, 0, FULL_SIZE));
    TRY(work(arena));
    TRY(start_cub_sum(arena, arena->vectors.c));
    return read_peer_total(arena, sum);
}

static Status compare(Arena *arena, const Contest *contest)
{
    arena->contest = contest;
    arena->count = contest->bytes / type_size(arena->type);
    CUDA_TRY(fill_random(arena->type, arena->vectors.a, arena->count, 1));
    if (operation_reads_b(contest->op))
        CUDA_TRY(fill_random(arena->type, arena->vectors.b, arena->count, 2));
    TRY(launcher_create(&arena->launcher, contest->op, arena->type, contest->kind));
    TRY(duel_run(&(Duel){contest->name, arena->type,
                         bytes_moved(contest->op, arena->type, arena->count), contest->peer_name,
                         run_ours, run_peer, ROUNDS, .target = contest->target},
                 arena));
    if (contest->op == OP_ADD) {
        TRY(sum_of_output(arena, run_ours, &arena->our_sum));
        TRY(sum_of_output(arena, run_peer, &arena->peer_sum));
    }
    /* cuBLAS computes something else. */
    if (contest->peer != PEER_CUBLAS)
        TRY(check_agreement(arena->type, arena->count, arena->our_sum, arena->peer_sum));
    return launcher_destroy(&arena->launcher);
}

static bool applies(const Arena *arena, const Contest *contest)
{
    if (arena->type == TYPE_I32)
        return contest->peer == PEER_CUB;
    return contest->peer == PEER_CUBLAS         ? arena->has_cublas
           : contest->peer == PEER_REPRODUCIBLE ? cub_has_reproducible_sum
                                                : true;
}

static Status open_arena(Arena *arena)
{
    cudaMemPool_t pool;
    CUDA_TRY(cudaMalloc(&arena->vectors.a, FULL_SIZE));
    CUDA_TRY(cudaMalloc(&arena->vectors.b, FULL_SIZE));
    CUDA_TRY(cudaMalloc(&arena->vectors.c, FULL_SIZE));
    CUDA_TRY(cudaMalloc(&arena->scratch, SCRATCH_BYTES));
    CUDA_TRY(cudaHostAlloc(&arena->peer_total, sizeof(double), cudaHostAllocMapped));
    /* Or CUB's reproducible sum would pay for new scratch in every call. */
    CUDA_TRY(cudaDeviceGetDefaultMemPool(&pool, 0));
    return CUDA_STATUS(
        cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &(uint64_t){UINT64_MAX}));
}

static Status bench(void)
{
    struct cudaDeviceProp card;
    Arena arena = {0};
    CUDA_TRY(cudaGetDeviceProperties(&card, 0));
    TRY(open_arena(&arena));
    printf("%s, CUB %d.%d: resident, 2 GiB a vector unless stated\n", card.name,
           cub_version / 100000, cub_version / 100 % 1000);
    arena.has_cublas = blas_open() == STATUS_OK;
    if (!arena.has_cublas)
        printf("skipped: axpy and asum: %s\n", failure_text());
    if (!cub_has_reproducible_sum)
        puts("skipped: gpu_to_gpu needs CCCL 3.2 or later; run make bench CCCL=its/include/folder");
    duel_print_heading();
    for (const Contest *contest = contests; contest < contests + LENGTH(contests); contest++)
        for (arena.type = 0; arena.type < TYPE_COUNT; arena.type++)
            if (applies(&arena, contest))
                TRY(compare(&arena, contest));
    return STATUS_OK;
}

int main(void)
{
    return bench_exit_status(bench());
}
