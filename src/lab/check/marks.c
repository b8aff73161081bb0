#include "lab/check/marks.h"

#include "base/memory.h"
#include "base/standard_output.h"
#include "text/listing.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>

typedef struct {
    const char *file;
    const char *kernel;
    const char *verdict;
    double gb_per_s;
    double percent_of_tuned;
    const char *checked_on;
    bool sanitized;
    const char *message;
} Row;

static Row row_of(const Marks *marks, const MarkedFile *file)
{
    static const char *const verdicts[] = {"right", "wrong", "race", "crash", "hang", "unusable"};
    const Grade *grade = &file->grade;
    const Submission *submission = &grade->submission;
    const double bytes = (double)bytes_moved(submission->op, submission->type, TIMED_SIZE);
    const double tuned = marks->tuned_seconds[submission->op][submission->type];
    return (Row){file->path,
                 submission->kernel,
                 verdicts[grade->mark],
                 rounded(bytes / grade->seconds / 1e9, 1),
                 rounded(100 * tuned / grade->seconds, 1),
                 marks->gpu_model ? marks->gpu_model : "emulator",
                 grade->sanitized,
                 grade->message};
}

static void print_sentences(const Row *row)
{
    put_printable(stdout, row->file);
    printf(": %s. ", row->verdict);
    if (row->message) {
        char *first_line = allocate_text("%c%.*s", toupper(*row->message),
                                         (int)strcspn(row->message + 1, "\n"), row->message + 1);
        put_printable(stdout, first_line);
        free(first_line);
    } else {
        fputs("It passed at every length, wrote nothing outside its output, and left its inputs "
              "alone.",
              stdout);
    }
    if (isfinite(row->gb_per_s))
        printf(" It ran at %.0f GB/s, %.0f%% of the tuned kernel's speed.", row->gb_per_s,
               row->percent_of_tuned);
    putchar('\n');
}

static void print_limits(const Marks *marks, FILE *out)
{
    bool unsanitized = false;
    for (size_t i = 0; i < marks->count; i++)
        unsanitized |= marks->items[i].grade.mark == MARK_RIGHT && !marks->items[i].grade.sanitized;
    if (!marks->gpu_model)
        fputs("This was the CPU emulator. It runs one thread at a time, so it cannot show speed, "
              "most races, or a read outside an array that changes no result. Check on a GPU too: "
              "sbatch jobs/lab.slurm check FILE\n",
              out);
    else if (unsanitized)
        fputs("compute-sanitizer is not on PATH, or could not run, so races and stray reads were "
              "not looked for.\n",
              out);
}

static Status verdict_on_all(const Marks *marks)
{
    size_t failed = 0;
    for (size_t i = 0; i < marks->count; i++)
        failed += marks->items[i].grade.mark != MARK_RIGHT;
    TRY(standard_output_flush());
    return failed ? FAIL(STATUS_WRONG_ANSWER, "%zu of %zu kernel(s) did not pass", failed,
                         marks->count)
                  : STATUS_OK;
}

Status marks_print(const Marks *marks, Format format)
{
    static const Field fields[] = {FIELD_OF(Row, file, TEXT),
                                   FIELD_OF(Row, kernel, TEXT),
                                   FIELD_OF(Row, verdict, TEXT),
                                   FIELD_OF(Row, gb_per_s, REAL),
                                   FIELD_OF(Row, percent_of_tuned, REAL),
                                   FIELD_OF(Row, checked_on, TEXT),
                                   FIELD_OF(Row, sanitized, FLAG),
                                   FIELD_OF(Row, message, TEXT),
                                   {0}};
    Listing listing;
    if (!marks->is_class && marks->items->grade.mark == MARK_UNUSABLE)
        return FAIL(STATUS_BAD_INPUT, "%s: %s", marks->items->path, marks->items->grade.message);
    if (format != FORMAT_TEXT)
        listing_begin(&listing, stdout, format, "files", fields);
    for (size_t i = 0; i < marks->count; i++) {
        const Row row = row_of(marks, &marks->items[i]);
        if (format == FORMAT_TEXT)
            print_sentences(&row);
        else
            listing_add(&listing, &row);
    }
    if (format != FORMAT_TEXT)
        listing_end(&listing);
    print_limits(marks, format == FORMAT_TEXT ? stdout : stderr);
    return verdict_on_all(marks);
}
