#include "lessons/lessons.h"

#include "capacity.h"
#include "core/bits.h"
#include "core/listing.h"
#include "core/memory.h"
#include "lessons/ladder.h"
#include "lessons/openmp.h"
#include "run.h"
#include "vectors.h"

#include <string.h>

enum { TRACED_SIZE = 32, LARGEST_TRACED_SIZE = 4096 };

typedef enum { DEMONSTRATION, LADDER, ON_CPU } LessonKind;

typedef struct {
    const char *lesson;
    const char *about;
    const char *shows;
    const char *takes; /* of the options that set what is run */
    LessonKind kind;
    Demonstration demonstration;
    KernelId rungs[KERNEL_COUNT]; /* up to the tuned kernel, which is 0 */
    bool with_cpu;
    bool with_integers;
    bool sweeps_block;
} Lesson;

#define LADDER_OPTIONS "--size --type --block --reps"

// clang-format off
static const Lesson lessons[] = {
    {"hello", "host and device, arguments, and a thread's ids",
     "Every thread runs the same code with the same arguments; its ids tell it which part is its own.",
     "", .demonstration = DEMONSTRATE_HELLO},
    {"indexing", "which thread adds which element",
     "Each scheme reaches every element. They differ in which thread takes which.",
     "--size --kernel --block --grid", .demonstration = DEMONSTRATE_INDEXING},
    {"memory", "register, local, shared, constant and global variables",
     "Where a variable lives sets who can see it, and how long a thread waits to read it.",
     "", .demonstration = DEMONSTRATE_MEMORY},
    {"blocking", "how long the host waits in each call",
     "A launch returns at once, and so does an asynchronous copy, but only from pinned memory.",
     "--size --type", .demonstration = DEMONSTRATE_BLOCKING},
    {"openmp", "thread counts and affinity, on the CPU",
     "Threads help until the memory is saturated, and only if each has a core of its own.",
     "--size --type", .kind = ON_CPU},
    {"add", "from the CPU and one block to the tuned add",
     "An add waits for memory, so it is fast once every multiprocessor has enough loads in flight.",
     LADDER_OPTIONS " --grid", LADDER, .with_cpu = true,
     .rungs = {KERNEL_SINGLE_BLOCK, KERNEL_BLOCK_PER_ELEMENT, KERNEL_SHARED_STAGED, KERNEL_GRID_2D,
               KERNEL_THREAD_PER_ELEMENT, KERNEL_GRID_STRIDE, KERNEL_TWO_ADJACENT,
               KERNEL_TWO_SECTIONS}},
    {"blocksize", "one add with blocks of 8 to 1024 threads",
     "Small blocks leave a multiprocessor short of threads, and take longer to start than to run.",
     LADDER_OPTIONS, LADDER, .sweeps_block = true, .rungs = {KERNEL_THREAD_PER_ELEMENT}},
    {"coalescing", "neighbouring threads, neighbouring elements",
     "Memory is moved in 32-byte sectors. A warp that scatters its accesses asks for many more.",
     LADDER_OPTIONS, LADDER, .rungs = {KERNEL_STRIDED, KERNEL_COALESCED}},
    {"divergence", "branches within a warp and between warps",
     "A warp whose threads disagree runs both branches. Both twins do the same extra arithmetic.",
     LADDER_OPTIONS, LADDER, .rungs = {KERNEL_DIVERGENT, KERNEL_UNIFORM}},
    {"reduction", "from one atomic total to the tuned, exact sum",
     "Integers add exactly in any order. Floats round each time, and drift the more, the longer "
     "their chain of additions.",
     LADDER_OPTIONS " --grid", LADDER, .with_integers = true,
     .rungs = {KERNEL_ATOMIC, KERNEL_TREE_DIVERGENT, KERNEL_TREE, KERNEL_WARP_SHUFFLE}},
    {"streams", "pageable, pinned and overlapped copies",
     "Pinned memory spares the driver a copy of its own. Chunks let c come out while a and b go in.",
     "--size --type", .demonstration = DEMONSTRATE_STREAMS},
};
// clang-format on

static const char *lesson_name(int index)
{
    return (size_t)index < LENGTH(lessons) ? lessons[index].lesson : NULL;
}

static const Lesson *lesson_of(const Options *options)
{
    return &lessons[value_named(lesson_name, options->lesson)];
}

void list_lessons(Format format)
{
    static const Field fields[] = {
        FIELD_OF(Lesson, lesson, TEXT), FIELD_OF(Lesson, about, TEXT), {0}};
    listing_print(format, "lessons", fields, lessons, LENGTH(lessons), sizeof *lessons);
}

static Status check_options(const Lesson *lesson, const Options *options)
{
    const struct {
        const char *name;
        int values;
    } given[] = {
        {"--op", options->ops.count},
        {"--type", options->types.count},
        {"--mode", options->modes.count},
        {"--sum", options->sum_kinds.count},
        {"--kernel", options->kernels.count},
        {"--block", options->blocks.count},
        {"--grid", options->grids.count},
        {"--size", options->sizes.count},
        {"--size-per-rank", options->sizes_per_rank.count},
        {"--a, --b or --output", options->a || options->b || options->output},
        {"--streams or --chunk", options->streams || options->chunk_bytes},
        {"--backend", !list_has(&options->backends, BACKEND_AUTO)},
        {"--reps", options->reps > 0},
    };
    for (size_t i = 0; i < LENGTH(given); i++) {
        if (given[i].values > 0 && !strstr(lesson->takes, given[i].name))
            return FAIL(STATUS_BAD_INPUT, "lab %s does not take %s; leave it out%s%s",
                        lesson->lesson, given[i].name, *lesson->takes ? ", or use " : "",
                        lesson->takes);
        if (given[i].values > 1 && lesson->kind != LADDER)
            return FAIL(STATUS_BAD_INPUT, "lab %s takes one value for %s; run it once for each",
                        lesson->lesson, given[i].name);
    }
    if (list_has(&options->sizes, 0))
        return FAIL(STATUS_BAD_INPUT, "a lesson needs some elements; raise --size");
    return STATUS_OK;
}

static bool traces(const Lesson *lesson)
{
    return lesson->kind == DEMONSTRATION && lesson->demonstration == DEMONSTRATE_INDEXING;
}

static Status prepare_tracing(Options *options)
{
    const KernelId kernel = (KernelId)options->kernels.value[0];
    if (options->kernels.count == 0 || kernel == KERNEL_COUNT)
        options->kernels = (List){1, {KERNEL_COUNT}};
    else if (kernel_facts(kernel)->op != OP_ADD)
        return FAIL(STATUS_BAD_INPUT, "lab indexing traces the teaching kernels that add; "
                                      "vecscale kernels lists them");
    if (options->sizes.count == 0)
        list_add(&options->sizes, TRACED_SIZE);
    if (options->sizes.value[0] > LARGEST_TRACED_SIZE)
        return FAIL(STATUS_BAD_INPUT, "lab indexing prints every element; use at most --size %d",
                    LARGEST_TRACED_SIZE);
    return STATUS_OK;
}

static void prepare_ladder(const Lesson *lesson, Options *options)
{
    for (const KernelId *rung = lesson->rungs; *rung != KERNEL_TUNED; rung++)
        list_add(&options->kernels, *rung);
    list_add(&options->kernels, KERNEL_TUNED);
    if (lesson->with_cpu)
        list_add(&options->backends, BACKEND_CPU);
    if (lesson->sweeps_block && options->blocks.count == 0)
        for (uint64_t threads = 8; threads <= LARGEST_BLOCK; threads *= 2)
            list_add(&options->blocks, threads);
}

Status lesson_prepare(Options *options)
{
    if (value_named(lesson_name, options->lesson) < 0)
        return FAIL(STATUS_BAD_INPUT, "'%s' is not a lesson; vecscale lab lists them",
                    options->lesson);
    const Lesson *lesson = lesson_of(options);
    TRY(check_options(lesson, options));
    options->backends = (List){1, {BACKEND_CUDA}};
    if (options->types.count == 0)
        options->types =
            lesson->with_integers ? (List){2, {TYPE_I32, TYPE_F32}} : (List){1, {TYPE_F32}};
    if (lesson->kind == LADDER)
        prepare_ladder(lesson, options);
    else if (traces(lesson))
        TRY(prepare_tracing(options));
    else if (options->sizes.count == 0)
        list_add(&options->sizes, strstr(lesson->takes, "--size") ? MODEST_SIZE : 1);
    return STATUS_OK;
}

bool lesson_needs_gpu(const Options *options)
{
    return lesson_of(options)->kind != ON_CPU;
}

static Status demonstrate(const Session *session, Demonstration which)
{
    const Options *options = session->options;
    const ElementType type = (ElementType)options->types.value[0];
    const uint64_t count = options->sizes.value[0];
    const KernelId kernel = list_has(&options->kernels, KERNEL_COUNT)
                                ? KERNEL_TUNED
                                : (KernelId)options->kernels.value[0];
    Capacity capacity;
    Vectors vectors;
    TRY(capacity_measure(session, &capacity));
    TRY(check_add_fits(type, count, min_u64(capacity.gpu.bytes, capacity.host.bytes)));
    Status status = vectors_allocate(&vectors, type, (Slice){0, count}, true, true);
    if (status == STATUS_OK) {
        vectors_generate(&vectors, options->seed);
        Classroom room = {(Format)options->format, &session->me->gpu, vectors_add_task(&vectors)};
        room.task.kernel =
            (KernelChoice){kernel, options->blocks.value[0], options->grids.value[0]};
        cluster_begin_output(session->cluster);
        status = gpu_demonstrate(which, &room);
    }
    return first_failure(status, vectors_free(&vectors));
}

Status lesson_run(const Options *options, const Session *session, const Request *request)
{
    const Lesson *lesson = lesson_of(options);
    if (lesson->kind == ON_CPU)
        TRY(openmp_lesson(options));
    else if (lesson->kind == LADDER)
        TRY(run(session, request, print_ladder));
    else
        TOGETHER(session->cluster, demonstrate(session, lesson->demonstration));
    if (options->format == FORMAT_TEXT)
        printf("\n%s\n", lesson->shows);
    return STATUS_OK;
}
