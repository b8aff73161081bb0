#include "lab/check/check.h"

#include "base/memory.h"
#include "lab/check/grade.h"
#include "lab/check/marks.h"
#include "lab/lessons/lessons.h"

#include <errno.h>
#include <fts.h>
#include <math.h>
#include <stdlib.h>

enum { DEFAULT_TIMEOUT = 20 };

static int by_name(const FTSENT **left, const FTSENT **right)
{
    return strverscmp((*left)->fts_name, (*right)->fts_name);
}

static Status add_entry(Marks *marks, FTS *walk, FTSENT *entry)
{
    const bool named = entry->fts_level == FTS_ROOTLEVEL;
    const char *ending = strrchr(entry->fts_name, '.');
    marks->is_class |= entry->fts_info == FTS_D;
    if (!named && entry->fts_name[0] == '.') {
        fts_set(walk, entry, FTS_SKIP);
        return STATUS_OK;
    }
    if (entry->fts_info == FTS_NS || entry->fts_info == FTS_DNR || entry->fts_info == FTS_ERR)
        return FAIL(STATUS_BAD_INPUT, "cannot read %s: %s; check the path and its permissions",
                    entry->fts_path, strerror(entry->fts_errno));
    if ((entry->fts_info == FTS_F || entry->fts_info == FTS_SLNONE) &&
        (named || (ending && strcmp(ending, ".cu") == 0))) {
        marks->items = grow_by_one(marks->items, marks->count, sizeof *marks->items);
        marks->items[marks->count++] = (MarkedFile){.path = allocate_text("%s", entry->fts_path)};
    }
    return STATUS_OK;
}

static Status find_files(const Options *options, Marks *marks)
{
    Status status = STATUS_OK;
    for (int i = 0; i < options->file_count && status == STATUS_OK; i++) {
        FTS *walk = fts_open((char *const[]){options->files[i], NULL}, FTS_LOGICAL, by_name);
        if (!walk)
            return FAIL(STATUS_BAD_INPUT, "cannot read '%s': %s; check the path", options->files[i],
                        strerror(errno));
        for (FTSENT *entry; status == STATUS_OK && (entry = fts_read(walk));)
            status = add_entry(marks, walk, entry);
        fts_close(walk);
    }
    marks->is_class |= marks->count > 1;
    if (status == STATUS_OK && marks->count == 0)
        return FAIL(STATUS_BAD_INPUT, "there is no .cu file to check; name one, or a folder of "
                                      "them: vecscale lab check my.cu");
    return status;
}

static Status check_options(const Options *options)
{
    static const Lesson check = {.lesson = "check", .takes = "--kernel --block --backend"};
    TRY(lesson_check_options(&check, options));
    if (options->kernels.count &&
        (options->kernels.value[0] == KERNEL_TUNED || options->kernels.value[0] == KERNEL_COUNT))
        return FAIL(
            STATUS_BAD_INPUT,
            "--kernel names the launch to use; give a teaching kernel that vecscale kernels lists");
    if (options->blocks.value[0] > LARGEST_BLOCK)
        return FAIL(STATUS_BAD_INPUT, "a block has at most %d threads; lower --block",
                    LARGEST_BLOCK);
    return STATUS_OK;
}

static Status find_gpu(Examiner *examiner, GpuFacts gpus[MOST_GPUS])
{
    int count;
    TRY(gpu_list(gpus, &count));
    if (!run_program(examiner->shop.folder, (const char *const[]){"nvcc", "--version", NULL}, 0)
             .started)
        return FAIL(STATUS_CANNOT_RUN, "nvcc is not on PATH; load a CUDA module");
    const char *minor = strchr(gpus->capability, '.') + 1;
    snprintf(examiner->shop.architecture, sizeof examiner->shop.architecture, "-arch=sm_%.*s%.2s",
             (int)(minor - 1 - gpus->capability) % 4, gpus->capability, minor);
    examiner->card = &gpus->limits;
    return STATUS_OK;
}

static Status time_tuned_kernels(Marks *marks)
{
    for (size_t i = 0; i < marks->count; i++) {
        const Grade *grade = &marks->items[i].grade;
        double *seconds = &marks->tuned_seconds[grade->submission.op][grade->submission.type];
        if (isfinite(grade->seconds) && *seconds == 0)
            TRY(time_tuned_kernel(grade->submission.op, grade->submission.type, seconds));
    }
    return STATUS_OK;
}

static Status grade_all(const Options *options, Examiner *examiner, Marks *marks)
{
    static GpuFacts gpus[MOST_GPUS]; /* The examiner and the marks point into it. */
    TRY(workshop_open(&examiner->shop));
    if (!list_has(&options->backends, BACKEND_CPU) && find_gpu(examiner, gpus) != STATUS_OK) {
        if (list_has(&options->backends, BACKEND_CUDA))
            return FAIL(STATUS_CANNOT_RUN,
                        "no usable GPU: %s, or use --backend cpu for the emulator", failure_text());
        fprintf(stderr, "vecscale: using the emulator: %s\n", failure_text());
    }
    marks->gpu_model = examiner->card ? gpus->model : NULL;
    for (size_t i = 0; i < marks->count; i++) {
        TRY(grade_file(examiner, marks->items[i].path, &marks->items[i].grade));
        if (marks->is_class)
            fprintf(stderr, "vecscale: graded %zu of %zu\n", i + 1, marks->count);
    }
    TRY(time_tuned_kernels(marks));
    return marks_print(marks, (Format)options->format);
}

Status lab_check(const Options *options)
{
    Marks marks = {0};
    Examiner examiner = {
        .launch = {(KernelId)options->kernels.value[0], options->blocks.value[0], 0},
        .timeout = options->timeout == UINT64_MAX ? DEFAULT_TIMEOUT : options->timeout};
    TRY(check_options(options));
    Status status = find_files(options, &marks);
    if (status == STATUS_OK && !options->dry_run)
        status = grade_all(options, &examiner, &marks);
    workshop_close(&examiner.shop);
    for (size_t i = 0; i < marks.count; i++) {
        free(marks.items[i].path);
        free(marks.items[i].grade.message);
    }
    free(marks.items);
    return status;
}
