/* The overlapping modes beside `serial`, and `streamed` beside its own copies with no kernel. */
#include "backends/backend.h"
#include "base/memory.h"
#include "duel.h"
#include "machine/cuda_check.h"
#include "machine/gpu.h"
#include "problem/generator.h"
#include "problem/reference.h"

#include <stdio.h>

#define VECTOR_BYTES ((size_t)1 << 30)

enum { ROUNDS = 9, MOST_SLOTS = 8 };

typedef struct {
    Task tasks[GPU_MODE_COUNT];
    void *states[GPU_MODE_COUNT];
    struct {
        cudaStream_t stream;
        char *buffers; /* a chunk each of a, b and c */
    } slots[MOST_SLOTS];
    Ring ring;
} Arena;

static Status run_mode(Arena *arena, Mode mode)
{
    Accumulator sum;
    return cuda_backend()->execute(arena->states[mode], &sum);
}

static Status run_serial(void *arena)
{
    return run_mode(arena, MODE_SERIAL);
}

static Status run_streamed(void *arena)
{
    return run_mode(arena, MODE_STREAMED);
}

static Status run_mapped(void *arena)
{
    return run_mode(arena, MODE_MAPPED);
}

static Status run_copies(void *context)
{
    const Arena *arena = context;
    const Task *task = &arena->tasks[MODE_STREAMED];
    const size_t bytes = arena->ring.chunk_elements * type_size(task->type);
    for (uint64_t k = 0; k < arena->ring.chunks; k++) {
        cudaStream_t stream = arena->slots[k % (uint64_t)arena->ring.slots].stream;
        char *buffers = arena->slots[k % (uint64_t)arena->ring.slots].buffers;
        CUDA_TRY(cudaMemcpyAsync(buffers, (const char *)task->a + k * bytes, bytes,
                                 cudaMemcpyHostToDevice, stream));
        CUDA_TRY(cudaMemcpyAsync(buffers + bytes, (const char *)task->b + k * bytes, bytes,
                                 cudaMemcpyHostToDevice, stream));
        CUDA_TRY(cudaMemcpyAsync((char *)task->c + k * bytes, buffers + 2 * bytes, bytes,
                                 cudaMemcpyDeviceToHost, stream));
    }
    return CUDA_STATUS(cudaDeviceSynchronize());
}

static Status open_arena(Arena *arena, Task task)
{
    for (task.mode = MODE_SERIAL; task.mode < MODE_HOST; task.mode++) {
        arena->tasks[task.mode] = task;
        TRY(cuda_backend()->prepare(&arena->tasks[task.mode], &arena->states[task.mode]));
    }
    arena->ring = ring_plan(task.op, task.type, task.count, 0, 0);
    if (arena->ring.slots > MOST_SLOTS || task.count % arena->ring.chunk_elements)
        return FAIL(STATUS_CANNOT_RUN, "run_copies does not match the default ring; update it");
    for (int i = 0; i < arena->ring.slots; i++) {
        CUDA_TRY(cudaStreamCreateWithFlags(&arena->slots[i].stream, cudaStreamNonBlocking));
        CUDA_TRY(cudaMalloc((void **)&arena->slots[i].buffers,
                            bytes_moved(task.op, task.type, arena->ring.chunk_elements)));
    }
    return STATUS_OK;
}

static Status close_arena(const Arena *arena)
{
    for (Mode mode = MODE_SERIAL; mode < MODE_HOST; mode++)
        TRY(cuda_backend()->release(arena->states[mode]));
    for (int i = 0; i < arena->ring.slots; i++) {
        CUDA_TRY(cudaFree(arena->slots[i].buffers));
        CUDA_TRY(cudaStreamDestroy(arena->slots[i].stream));
    }
    return STATUS_OK;
}

/* The modes and the bare copies write the same vector, so each runs once more into a spoilt one. */
static Status check_add(Arena *arena, Mode mode)
{
    const Task *task = &arena->tasks[mode];
    memset(task->c, POISON_BYTE, VECTOR_BYTES);
    TRY(cuda_backend()->poison(arena->states[mode]));
    TRY(run_mode(arena, mode));
    const ElementCheck check = reference_check_elements(FORMULA_ADD, task->type, task->a, task->b,
                                                        task->c, (Slice){0, task->count}, 0);
    return check.wrong ? FAIL(STATUS_WRONG_ANSWER, "the %s add is wrong", mode_name((int)mode))
                       : STATUS_OK;
}

static Status compare(Arena *arena, ElementType type)
{
    const uint64_t bytes = 3 * VECTOR_BYTES;
    TRY(duel_run(&(Duel){"streamed add", type, bytes, "copies alone", run_streamed, run_copies,
                         ROUNDS, .target = 0.98},
                 arena));
    Duel duels[] = {
        {"streamed add", type, bytes, "serial", run_streamed, run_serial, .rounds = ROUNDS},
        {"mapped add", type, bytes, "serial", run_mapped, run_serial, .rounds = ROUNDS}};
    Score scores[LENGTH(duels)];
    for (size_t i = 0; i < LENGTH(duels); i++)
        TRY(duel_score(&duels[i], arena, &scores[i]));
    duels[scores[1].ratio.median > scores[0].ratio.median].target = 1.30; /* for the better one */
    for (size_t i = 0; i < LENGTH(duels); i++)
        duel_print(&duels[i], &scores[i]);
    for (Mode mode = MODE_SERIAL; mode < MODE_HOST; mode++)
        TRY(check_add(arena, mode));
    return STATUS_OK;
}

static Status bench(void)
{
    char *host;
    CUDA_TRY(cudaHostAlloc((void **)&host, 3 * VECTOR_BYTES, cudaHostAllocMapped));
    puts("From and to pinned host memory, 1 GiB a vector");
    duel_print_heading();
    for (ElementType type = 0; type < TYPE_COUNT; type++) {
        const Task task = {.op = OP_ADD,
                           .type = type,
                           .count = VECTOR_BYTES / type_size(type),
                           .a = host,
                           .b = host + VECTOR_BYTES,
                           .c = host + 2 * VECTOR_BYTES};
        generate(host, type, 1, VECTOR_A, (Slice){0, 2 * task.count});
        Arena arena;
        TRY(open_arena(&arena, task));
        TRY(compare(&arena, type));
        TRY(close_arena(&arena));
    }
    return CUDA_STATUS(cudaFreeHost(host));
}

int main(void)
{
    return bench_exit_status(bench());
}
