#include "lab/check/grade.h"

#include "base/bits.h"
#include "base/memory.h"
#include "lab/check/diagnosis.h"
#include "machine/gpu.h"
#include "measure/stopwatch.h"
#include "measure/vectors.h"

#include <inttypes.h>
#include <math.h>
#include <signal.h>
#include <stdio.h>

enum { PRIME = 30011 };

/* So small that a grid-stride loop goes round many times at these lengths. */
static const CardLimits SMALL_CARD = {.multiprocessors = 3,
                                      .warp_size = 32,
                                      .threads_per_block = LARGEST_BLOCK,
                                      .blocks_in_x = INT32_MAX,
                                      .blocks_in_y = 65535,
                                      .resident_blocks = 2,
                                      .resident_threads = 2048};

typedef struct {
    const Examiner *examiner;
    KernelChoice launch;
    Grade *grade;
} Exam;

/* Takes the message from the latest failure. */
static void mark_as(Grade *grade, Mark mark)
{
    grade->mark = mark;
    grade->message = allocate_text("%s", failure_text());
    failure_clear();
}

static Status choose_launch(Exam *exam)
{
    const Submission *submission = &exam->grade->submission;
    exam->launch = exam->examiner->launch;
    int id = submission->op == OP_ADD ? KERNEL_THREAD_PER_ELEMENT : KERNEL_TREE;
    if (exam->launch.id != KERNEL_TUNED)
        id = (int)exam->launch.id;
    else if (*submission->launch)
        id = value_named(kernel_name, submission->launch);
    if (id <= KERNEL_TUNED)
        return FAIL(STATUS_BAD_INPUT,
                    "its comment asks for the launch '%s'; name a teaching kernel that vecscale "
                    "kernels lists",
                    submission->launch);
    exam->launch.id = (KernelId)id;
    if (!kernel_does(exam->launch.id, submission->op))
        return FAIL(STATUS_BAD_INPUT,
                    "its arguments are those of %s, and the launch %s is for %s; add takes (a, b, "
                    "c, n), and sum (a, partial, n)",
                    operation_name((int)submission->op), kernel_name(id),
                    operation_name((int)kernel_facts(exam->launch.id)->op));
    return check_shape(exam->launch, PRIME, &SMALL_CARD);
}

static void explain_ending(const Exam *exam, const Trials *trials, const Ending *ending, uint64_t n)
{
    const char *error = trials->file->error;
    if (ending->timed_out) {
        failure_set("With n = %" PRIu64 ", it did not end within %" PRIu64
                    " s. Does a loop never reach its end, or does every block do all the work?",
                    n, exam->examiner->timeout);
        mark_as(exam->grade, MARK_HANG);
        return;
    }
    const bool is_address = ending->signal == SIGSEGV || ending->signal == SIGBUS ||
                            strstr(error, "illegal memory") || strstr(error, "address");
    failure_set("With n = %" PRIu64 ", it crashed: %.200s.%s", n,
                *error           ? error
                : ending->signal ? strsignal(ending->signal)
                                 : "it ended the program",
                is_address ? " An index is far outside its array." : "");
    mark_as(exam->grade, MARK_CRASH);
}

static const Trial *first_undone(const Trials *trials)
{
    for (int i = 0; i < trials->file->count; i++)
        if (!trials->file->trials[i].done)
            return &trials->file->trials[i];
    return NULL;
}

/* Leaves a mark if the kernel fails. `seconds` are those of the first trial. */
static Status try_kernel(const Exam *exam, const TrialPlan *plans, int count, double *seconds)
{
    const Submission *submission = &exam->grade->submission;
    Trials trials;
    Status status = trials_open(&trials, submission->op, submission->type, plans, count);
    if (status == STATUS_OK) {
        const Ending ending =
            run_program(exam->examiner->shop.folder,
                        (const char *const[]){RUNNER, trials.path, NULL}, exam->examiner->timeout);
        const Trial *undone = first_undone(&trials);
        *seconds = trials.file->trials->seconds;
        if (*trials.file->error && !exam->examiner->card)
            status = FAIL(STATUS_CANNOT_RUN,
                          "the emulator is %.200s; raise ulimit -v to 4 GiB, or use jobs/lab.slurm",
                          trials.file->error);
        else if (strstr(trials.file->error, "out of memory") ||
                 strstr(trials.file->error, "busy or unavailable"))
            status = FAIL(STATUS_CANNOT_RUN, "CUDA: %.200s; use a GPU that others leave free",
                          trials.file->error);
        else if (diagnose(&trials) != STATUS_OK)
            mark_as(exam->grade, MARK_WRONG);
        else if (undone)
            explain_ending(exam, &trials, &ending, undone->n);
    }
    trials_close(&trials);
    return status;
}

/* Lengths near one block and two, where bounds checks fail, and a prime that needs many blocks. */
static Status try_awkward_lengths(const Exam *exam)
{
    const uint64_t block = extent_size(shape_for(exam->launch, 1, &SMALL_CARD).block);
    const uint64_t lengths[] = {1,     2,    max_u64(1, block - 1), block, block + 1, 2 * block + 1,
                                PRIME, PRIME};
    TrialPlan plans[LENGTH(lengths)];
    double unused;
    for (size_t i = 0; i < LENGTH(lengths); i++)
        plans[i] = (TrialPlan){lengths[i], shape_for(exam->launch, lengths[i], &SMALL_CARD), true,
                               .backwards = i % 2 == 0};
    return try_kernel(exam, plans, LENGTH(plans), &unused);
}

/* With the first line of the student's file that the sanitizer names. */
static void explain_sanitizer(Grade *grade, const char *output, bool is_race)
{
    const char *line = strstr(output, "your-file.cu:");
    char place[32] = "";
    if (line)
        snprintf(place, sizeof place, " in line %.*s",
                 (int)strspn(line + strlen("your-file.cu:"), "0123456789") % 10,
                 line + strlen("your-file.cu:"));
    if (is_race)
        failure_set("Its answers were right by luck: compute-sanitizer finds a race on shared "
                    "memory%s. Is a __syncthreads() missing there?",
                    place);
    else
        failure_set("Its answers were right, but compute-sanitizer finds an access outside an "
                    "array%s. Does a load come before its bounds check?",
                    place);
    mark_as(grade, is_race ? MARK_RACE : MARK_WRONG);
}

/* Without guard zones, so that the sanitizer sees the buffers' true ends. */
static Status sanitize(const Exam *exam, const char *tool)
{
    const Submission *submission = &exam->grade->submission;
    const uint64_t n = 3 * extent_size(shape_for(exam->launch, 1, &SMALL_CARD).block) + 1;
    const TrialPlan plan = {n, shape_for(exam->launch, n, &SMALL_CARD), .guarded = false};
    Trials trials;
    const Status status = trials_open(&trials, submission->op, submission->type, &plan, 1);
    if (status == STATUS_OK) {
        const char *const words[] = {
            "compute-sanitizer", "--tool", tool, "--print-limit", "1", RUNNER, trials.path, NULL};
        const Ending ending =
            run_program(exam->examiner->shop.folder, words, 3 * exam->examiner->timeout);
        const bool is_race = strstr(ending.output, "Race reported") != NULL;
        exam->grade->sanitized &=
            ended_well(&ending) && !first_undone(&trials) && strstr(ending.output, "SUMMARY: 0 ");
        if (is_race || strstr(ending.output, "Invalid __")) {
            exam->grade->sanitized = true;
            explain_sanitizer(exam->grade, ending.output, is_race);
        }
    }
    trials_close(&trials);
    return status;
}

static Status examine_on_gpu(const Exam *exam)
{
    Grade *grade = exam->grade;
    grade->sanitized = true;
    TRY(sanitize(exam, "memcheck"));
    if (grade->mark == MARK_RIGHT && grade->submission.uses_shared)
        TRY(sanitize(exam, "racecheck"));
    const TrialPlan plan = {TIMED_SIZE, shape_for(exam->launch, TIMED_SIZE, exam->examiner->card),
                            true, .repetitions = TIMED_REPETITIONS};
    double seconds = NAN;
    if (grade->mark == MARK_RIGHT)
        TRY(try_kernel(exam, &plan, 1, &seconds));
    grade->seconds = grade->mark == MARK_RIGHT ? seconds : NAN;
    return STATUS_OK;
}

Status grade_file(const Examiner *examiner, const char *path, Grade *grade)
{
    Exam exam = {examiner, .grade = grade};
    *grade = (Grade){.seconds = NAN};
    Status status = workshop_build(&examiner->shop, path, &grade->submission);
    if (status == STATUS_OK)
        status = choose_launch(&exam);
    if (status == STATUS_BAD_INPUT) {
        mark_as(grade, MARK_UNUSABLE);
        return STATUS_OK;
    }
    TRY(status);
    TRY(try_awkward_lengths(&exam));
    return grade->mark == MARK_RIGHT && examiner->card ? examine_on_gpu(&exam) : STATUS_OK;
}

Status time_tuned_kernel(Operation op, ElementType type, double *seconds)
{
    Vectors vectors;
    TRY(gpu_open(0));
    Status status = vectors_allocate(&vectors, type, (Slice){0, TIMED_SIZE}, op == OP_ADD, false);
    if (status == STATUS_OK) {
        Task task = vectors_add_task(&vectors);
        task.op = op;
        vectors_generate(&vectors, 1);
        status = median_time_of_task(backend_for(MODE_RESIDENT), &task, TIMED_REPETITIONS, seconds);
    }
    return first_failure(status, vectors_free(&vectors));
}
