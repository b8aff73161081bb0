#include "lab/check/launch_plan.h"

#include "base/bits.h"
#include "lab/check/source/constants.h"

#include <inttypes.h>

enum {
    MOST_KEPT_THREADS = 1 << 16, /* A larger grid is kept only if no other will do. */
    MOST_WHOLE = 1 << 22,        /* threads or elements */
    AMPLE_SHARED = 32 << 10,     /* With static arrays beside it, a block may have 48 KiB. */
    USUAL_SHARED = 48 << 10,
    LARGEST_SHARED = 227 << 10, /* for a kernel whose file asks for it */
};

static const CardLimits SMALL_CARD = {.multiprocessors = 3,
                                      .warp_size = 32,
                                      .threads_per_block = LARGEST_BLOCK,
                                      .blocks_in_x = INT32_MAX,
                                      .blocks_in_y = 65535,
                                      .resident_blocks = 2,
                                      .resident_threads = 2048};

static void copy_extent(unsigned to[3], const int64_t from[3])
{
    set_extent(to, (uint64_t)from[0], (uint64_t)from[1], (uint64_t)from[2]);
}

static uint64_t largest_element(const Subject *subject)
{
    uint64_t size = 0;
    for (int i = 0; i < subject->note.count; i++)
        size = max_u64(size, is_vector(subject, i) ? element_size(subject, i) : 0);
    return size;
}

/* Where a launch works its size out at run time, the kernel gets the benefit of the doubt. */
static uint64_t shared_bytes_for(const Subject *subject, uint64_t threads)
{
    const uint64_t own_threads = constant_size(subject->note.block);
    const uint64_t bytes = (uint64_t)subject->note.shared_bytes;
    if (!subject->launch)
        return threads * largest_element(subject);
    if (subject->note.shared_bytes == NOT_CONSTANT)
        return AMPLE_SHARED;
    return own_threads && threads > own_threads ? divide_up(bytes * threads, own_threads) : bytes;
}

/* The elements of the largest allocation; 0 unless all are constant and its input's is clear. */
static uint64_t allocated_length(const Subject *subject)
{
    const Program *program = subject->program;
    int64_t largest = 0;
    int as_large = 0;
    int vectors = 0;
    for (const Note *note = program->notes; note < program->notes + program->note_count; note++) {
        if (note->kernel != AN_ALLOCATION)
            continue;
        if (note->values[0] == NOT_CONSTANT)
            return 0;
        as_large = note->values[0] > largest ? 1 : as_large + (note->values[0] == largest);
        largest = note->values[0] > largest ? note->values[0] : largest;
    }
    uint64_t size = UINT64_MAX;
    for (int i = 0; i < subject->note.count; i++)
        if (is_vector(subject, i)) {
            vectors++;
            size = min_u64(size, element_size(subject, i));
        }
    return vectors == 3 && as_large < 3 ? 0 : (uint64_t)largest / size;
}

/* A grid that is not known is left at 0, so that it covers the length. */
static void fix_at_own_length(const Subject *subject, LaunchPlan *plan)
{
    plan->shortest = plan->longest = min_u64(plan->own_length, MOST_WHOLE);
    if (plan->own_blocks)
        copy_extent(plan->call.grid, subject->note.grid);
}

static Mark keep_whole_launch(const Subject *subject, LaunchPlan *plan)
{
    const uint64_t threads = plan->own_blocks * size_of(plan->call.block);
    plan->own_length = allocated_length(subject);
    if (!plan->own_length || !subject->launch)
        return JUDGE(MARK_UNUSABLE,
                     "it takes no length, and its file does not fix one by a launch "
                     "and cudaMallocs whose sizes are constant and agree; " GIVE_LENGTH);
    plan->is_cut_short = threads > MOST_WHOLE || plan->own_length > MOST_WHOLE;
    fix_at_own_length(subject, plan);
    return MARK_RIGHT;
}

/* It takes n, and guards with the constant that its launch passes as n. */
static bool has_constant_for_length(const Subject *subject, const LaunchPlan *plan)
{
    const Token *name = argument_token(subject, subject->length);
    return plan->own_length && !(name && mentions(subject->kernel->body, name)) &&
           compares_with_passed(&subject->program->outline, subject->kernel, subject->launch,
                                subject->length, plan->own_length);
}

static Mark keep_own_length(const Subject *subject, LaunchPlan *plan)
{
    if (plan->own_length > MOST_WHOLE || plan->own_blocks * plan->per_block > 2 * MOST_WHOLE)
        return JUDGE(MARK_UNUSABLE,
                     "its bounds check is for %" PRIu64 " elements alone, and that launch is too "
                     "large to be run whole; compare with its argument %s instead",
                     plan->own_length, argument_name(subject, subject->length).text);
    fix_at_own_length(subject, plan);
    return MARK_RIGHT;
}

bool has_block_per_element(const Subject *subject, const LaunchPlan *plan)
{
    return subject->launch && subject->length != NO_ARGUMENT &&
           (setting_is_argument(subject->launch, 0, subject->length) ||
            (plan->own_blocks > 1 && plan->own_blocks == plan->own_length));
}

static Mark follow_own_grid(const Subject *subject, LaunchPlan *plan)
{
    const int64_t *grid = subject->note.grid;
    const uint64_t threads = size_of(plan->call.block);
    const uint64_t all_threads = plan->own_blocks * threads;
    const bool has_rows = (grid[1] != 1 || grid[2] != 1) && kernel_uses(subject, "y z");
    if (has_rows && (!all_threads || all_threads > MOST_WHOLE))
        return JUDGE(MARK_UNUSABLE, "its grid has rows and columns, and is too large or not "
                                    "constant; if it covers a vector, use --kernel grid-2d");
    if (!has_rows && !sums_in_place(subject) &&
        (!all_threads || all_threads > MOST_KEPT_THREADS || has_block_per_element(subject, plan) ||
         grid_is_computed(&subject->program->outline, subject->launch)))
        return MARK_RIGHT;
    copy_extent(plan->call.grid, grid);
    plan->longest = plan->own_length ? plan->own_length : ANY_LENGTH;
    /* Made to measure: one block with a thread for each element or pair, or a block for each. */
    if (plan->own_blocks == 1 ? plan->own_length == threads || plan->own_length == 2 * threads
                              : has_block_per_element(subject, plan))
        plan->shortest = plan->own_length;
    else if (plan->own_blocks == 1 && setting_is_argument(subject->launch, 1, subject->length))
        plan->shortest = plan->longest = threads;
    return MARK_RIGHT;
}

static Mark check_own_launch(const Subject *subject)
{
    const Note *note = &subject->note;
    const bool opts_in = span_find(subject->program->outline.all, "cudaFuncSetAttribute");
    const int most_shared = opts_in ? LARGEST_SHARED : USUAL_SHARED;
    if (constant_size(note->block) > LARGEST_BLOCK)
        failure_set("%" PRIu64 " threads in a block, which has at most %d",
                    constant_size(note->block), LARGEST_BLOCK);
    else if (note->shared_bytes > most_shared)
        failure_set("%" PRId64 " bytes of shared memory for each block, which has at most %d",
                    note->shared_bytes, most_shared);
    else if (note->grid[0] == 0)
        failure_set("no blocks at all; round the grid up");
    else
        return MARK_RIGHT;
    return JUDGE(MARK_WRONG, "its launch in line %d never runs: it asks for %s.",
                 subject->launch->opening->line, failure_text());
}

/* A file that passes the size of its vectors in bytes is taken to mean their elements. */
static uint64_t passed_length(const Subject *subject)
{
    const int64_t value =
        subject->length == NO_ARGUMENT ? 0 : subject->note.values[subject->length];
    const uint64_t allocated = allocated_length(subject);
    if (value <= 0)
        return 0;
    return (uint64_t)value == allocated * largest_element(subject) ? allocated : (uint64_t)value;
}

Mark plan_from_file(const Subject *subject, KernelChoice choice, LaunchPlan *plan)
{
    const Note *note = &subject->note;
    const uint64_t own_threads = constant_size(note->block);
    const bool is_own =
        subject->launch && (!own_threads || !choice.block || choice.block == own_threads);
    *plan = (LaunchPlan){choice, .outputs_per_block = 1, .shortest = 1, .longest = ANY_LENGTH};
    if (choice.block && choice.block != own_threads)
        set_extent(plan->call.block, choice.block, 1, 1);
    else
        copy_extent(plan->call.block, note->block);
    plan->named.block = plan->per_block = size_of(plan->call.block);
    plan->call.shared_bytes = shared_bytes_for(subject, plan->per_block);
    if (is_own) {
        REQUIRE(check_own_launch(subject));
        plan->own_blocks = constant_size(note->grid);
        plan->own_length = passed_length(subject);
    }
    if (subject->length == NO_ARGUMENT)
        return keep_whole_launch(subject, plan);
    if (choice.id != KERNEL_TUNED)
        return mark_of(check_shape(plan->named, 1, &SMALL_CARD));
    if (has_constant_for_length(subject, plan))
        return keep_own_length(subject, plan);
    return is_own ? follow_own_grid(subject, plan) : MARK_RIGHT;
}

static Call shape_at(const LaunchPlan *plan, uint64_t n, const CardLimits *card)
{
    Call call = plan->call;
    if (call.grid[0])
        return call;
    if (plan->named.id == KERNEL_TUNED && !plan->strides) {
        set_extent(call.grid, divide_up(n, plan->per_block), 1, 1);
        return call;
    }
    const KernelChoice choice = {plan->strides ? KERNEL_GRID_STRIDE : plan->named.id,
                                 plan->named.block, 0};
    const Shape shape = shape_for(choice, n, card ? card : &SMALL_CARD);
    set_extent(call.grid, shape.grid.x, shape.grid.y, 1);
    if (!plan->strides)
        set_extent(call.block, shape.block.x, shape.block.y, 1);
    return call;
}

TrialPlan plan_trial(const Subject *subject, const LaunchPlan *plan, uint64_t n,
                     const CardLimits *card)
{
    const Call call = shape_at(plan, n, card);
    return (TrialPlan){n, call, n,
                       subject->op == OP_ADD || sums_in_place(subject)
                           ? n
                           : size_of(call.grid) * plan->outputs_per_block,
                       .data = DATA_POSITIVE};
}

TrialPlan plan_probe(const LaunchPlan *plan, uint64_t n, unsigned blocks, DataKind data)
{
    n = min_u64(max_u64(n, plan->shortest), plan->longest);
    const uint64_t length = max_u64(n, 64 * size_of(plan->call.block));
    TrialPlan probe = {n, shape_at(plan, n, NULL), length, length, .data = data};
    set_extent(probe.call.grid, plan->call.grid[0] == 1 ? 1 : blocks, 1, 1);
    return probe;
}
