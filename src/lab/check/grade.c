#include "lab/check/grade.h"

#include "base/memory.h"
#include "lab/check/compile.h"
#include "lab/check/exam.h"
#include "text/utf8.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <regex.h>
#include <stdarg.h>
#include <stdlib.h>
#include <unistd.h>

enum { LARGEST_FILE = 1 << 20 };

typedef struct {
    Mark mark;
    char *reason;
    ExamRecord record;
} Result;

/* `*text` has room for the largest file, and may be replaced. */
static Mark read_source(const char *path, char **text)
{
    FILE *file = fopen(path, "r");
    if (!file)
        return JUDGE(MARK_UNUSABLE, "it cannot be opened: %s; check the path and its permissions",
                     strerror(errno));
    char *bytes = *text;
    size_t count = fread(bytes, 1, LARGEST_FILE, file);
    fclose(file);
    if (count < LARGEST_FILE && starts_utf16((unsigned char)*bytes)) {
        *text = utf8_from_utf16(bytes, &count);
        free(bytes);
    }
    if (!*text || count >= LARGEST_FILE || count != strlen(*text))
        return JUDGE(MARK_UNUSABLE,
                     "it is not a source file of under 1 MiB; save it as plain text, in UTF-8");
    if (strncmp(*text, "%%", 2) == 0) /* A notebook's cell starts so, as with %%writefile. */
        memset(*text, '/', 2);
    /* nvcc refuses a string in an older encoding, and no verdict depends on what it says. */
    for (char *at = *text; *at; at += utf8_length(at))
        if (utf8_length(at) == 1 && (unsigned char)*at >= 0x80)
            *at = '_';
    return MARK_RIGHT;
}

/* A comment that holds "launch:" and a teaching kernel's name, and nothing else. */
static KernelId launch_in_comment(const char *text)
{
    regex_t pattern;
    regmatch_t match[2];
    int id = KERNEL_TUNED;
    if (regcomp(&pattern, "//[ \t]*launch:[ \t]*([-a-z0-9]+)[ \t\r]*$", REG_EXTENDED | REG_NEWLINE))
        return KERNEL_TUNED;
    for (; id <= KERNEL_TUNED && regexec(&pattern, text, 2, match, 0) == 0; text += match->rm_eo) {
        char *name = allocate_text("%.*s", match[1].rm_eo - match[1].rm_so, text + match[1].rm_so);
        id = value_named(kernel_name, name);
        free(name);
    }
    regfree(&pattern);
    return id > KERNEL_TUNED ? (KernelId)id : KERNEL_TUNED;
}

__attribute__((format(printf, 3, 4))) static void append(char *text, size_t capacity,
                                                         const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text + strlen(text), capacity - strlen(text), format, arguments);
    va_end(arguments);
}

static void note_speed(Grade *grade, const Subject *subject, double seconds)
{
    const int64_t type = subject->note.types[subject->inputs[0]];
    const bool is_wide = element_size(subject, subject->inputs[0]) == sizeof(double);
    if (!isfinite(seconds) || seconds >= grade->seconds || (is_wide && !(type & NUMBER_IS_REAL)))
        return;
    grade->seconds = seconds;
    grade->op = subject->op;
    grade->type = is_wide ? TYPE_F64 : type & NUMBER_IS_REAL ? TYPE_F32 : TYPE_I32;
}

static void note_limits(Grade *grade, const ExamRecord *record)
{
    char limit[128] = "";
    if (record->is_cut_short)
        append(limit, sizeof limit,
               "Its launch is for one great length, and was tried on the first %" PRIu64
               " elements.",
               record->longest);
    else if (record->longest != ANY_LENGTH)
        append(limit, sizeof limit, "Its launch is for n = %" PRIu64 ", so no %s length was tried.",
               record->longest, record->shortest == record->longest ? "other" : "greater");
    if (!strstr(grade->message, limit))
        append(grade->message, sizeof grade->message, "%s%s", *grade->message ? " " : "", limit);
}

static void sum_up_right(Grade *grade, const Subject *subjects, const Result *results, int count)
{
    grade->sanitized = true;
    for (int i = 0; i < count; i++) {
        const Name name = name_of_token(subjects[i].kernel->name);
        const bool is_new =
            i == 0 || !same_name(subjects[i].kernel->name, subjects[i - 1].kernel->name);
        if (results[i].mark != MARK_RIGHT) {
            append(grade->message, sizeof grade->message, "%s%s was not graded: %s.",
                   *grade->message ? " " : "", name.text, results[i].reason);
            continue;
        }
        if (is_new || results[i - 1].mark != MARK_RIGHT) {
            append(grade->kernel, sizeof grade->kernel, "%s%s", *grade->kernel ? " " : "",
                   name.text);
        }
        note_limits(grade, &results[i].record);
        grade->sanitized &= results[i].record.sanitized;
        note_speed(grade, &subjects[i], results[i].record.seconds);
    }
}

/* The worst mark counts. Among kernels that nothing launches, a wrong one may be a draft. */
static Mark sum_up(Grade *grade, const Subject *subjects, const Result *results, int count)
{
    int worst = 0;
    int right = -1;
    for (int i = 0; i < count; i++) {
        worst = results[i].mark > results[worst].mark ? i : worst;
        right = results[i].mark == MARK_RIGHT ? i : right;
    }
    const Mark mark = results[worst].mark;
    const Name name = name_of_token(subjects[worst].kernel->name);
    if (mark == MARK_RIGHT) {
        sum_up_right(grade, subjects, results, count);
        return mark;
    }
    append(grade->kernel, sizeof grade->kernel, "%s", name.text);
    if (mark == MARK_NONE || same_name(subjects->kernel->name, subjects[count - 1].kernel->name))
        return JUDGE(mark, "%s", results[worst].reason);
    if (mark > MARK_UNCHECKED && right >= 0 && !subjects[worst].launch)
        return JUDGE(MARK_UNUSABLE,
                     "it has several kernels and launches none: %s is right, and %s is not; choose "
                     "one with --entry, or call it add or sum",
                     name_of_token(subjects[right].kernel->name).text, name.text);
    return JUDGE(mark, "of its several kernels, this is about %s (--entry picks another). %c%s",
                 name.text, toupper((unsigned char)*results[worst].reason),
                 results[worst].reason + 1);
}

/* Where some kernels are launched, the others are left over. */
static int drop_unlaunched(Subject *subjects, int count)
{
    int kept = 0;
    for (int i = 0; i < count; i++)
        if (subjects[i].launch)
            subjects[kept++] = subjects[i];
    return kept ? kept : count;
}

static Mark examine_all(const Examiner *examiner, KernelId named, const Program *program,
                        Grade *grade)
{
    Subject subjects[MOST_SUBJECTS];
    Result results[MOST_SUBJECTS];
    const int count = drop_unlaunched(subjects, list_subjects(program, subjects));
    if (count == 0)
        return JUDGE(MARK_UNUSABLE, "its kernel is a template that no code which main reaches "
                                    "launches; add a launch of it to main");
    const int turn = program->on_gpu ? build_dir_take_gpu(&examiner->dir) : -1;
    int done = 0;
    do {
        Result *result = &results[done];
        result->mark = examine(examiner, named, &subjects[done], &result->record);
        result->reason = allocate_text("%s", failure_text());
    } while (results[done++].mark != MARK_HANG && done < count);
    if (turn >= 0)
        close(turn);
    const Mark mark = sum_up(grade, subjects, results, done);
    for (int i = 0; i < done; i++)
        free(results[i].reason);
    return mark;
}

/* A slip of syntax can hide a kernel, so the compiler's error comes before the lack of one. */
static Mark build_kernels(const Examiner *examiner, Program *program)
{
    const bool has_kernel = choose_kernels(&program->outline, examiner->entry);
    const uint64_t block = examiner->launch.block ? examiner->launch.block : DEFAULT_BLOCK;
    const Mark mark =
        has_kernel || !program->nvcc_agrees ? program_build(program, block) : MARK_RIGHT;
    if (has_kernel || (mark != MARK_RIGHT && mark != MARK_UNCHECKED))
        return mark;
    if (examiner->entry)
        return JUDGE(MARK_UNUSABLE, "it has no kernel called %s; check --entry", examiner->entry);
    return JUDGE(MARK_UNUSABLE, "it has no kernel; write one like __global__ void add(const float "
                                "*a, const float *b, float *c, size_t n)");
}

static Mark grade_with(const Examiner *examiner, KernelId named, Program program, Grade *grade)
{
    *grade = (Grade){.on_gpu = program.on_gpu, .seconds = NAN};
    Mark mark = program_read(&program);
    if (mark == MARK_RIGHT)
        mark = build_kernels(examiner, &program);
    if (mark == MARK_RIGHT)
        mark = examine_all(examiner, named, &program, grade);
    program_free(&program);
    return mark;
}

/* The emulator always goes first, so that the verdict does not depend on having a GPU. It sees
 * faults that a GPU lets pass by luck. */
static Mark grade_text(const Examiner *examiner, Program *program, const char *text, Grade *grade)
{
    REQUIRE(mark_of(build_dir_add(program->folder, program->path, text)));
    REQUIRE(program_ask_nvcc(program));
    const KernelId named =
        examiner->launch.id != KERNEL_TUNED ? examiner->launch.id : launch_in_comment(text);
    const Mark mark = grade_with(examiner, named, *program, grade);
    if (!examiner->card || (mark != MARK_RIGHT && mark != MARK_UNCHECKED))
        return mark;
    const Grade emulated = *grade;
    program->on_gpu = true;
    const Mark on_gpu = grade_with(examiner, named, *program, grade);
    /* A kernel that has ended in the emulator is more likely waiting for a busy card. */
    if (mark != MARK_RIGHT ||
        (on_gpu != MARK_UNUSABLE && on_gpu != MARK_UNCHECKED && on_gpu != MARK_HANG))
        return on_gpu;
    *grade = emulated;
    append(grade->message, sizeof grade->message, "%sIt could not be run on the GPU: %s",
           *grade->message ? " " : "",
           on_gpu == MARK_HANG ? "it ran out of time there. Is other work on the card?"
                               : failure_text());
    return MARK_RIGHT;
}

void grade_file(const Examiner *examiner, const char *path, size_t number, Grade *grade)
{
    char *folder = allocate_text("%s/%zu", examiner->dir.folder, number);
    char *text = allocate_zeroed(LARGEST_FILE + 1, 1);
    Program program = {&examiner->dir, folder, path, .on_gpu = false};
    Grade found = {.seconds = NAN};
    found.mark = read_source(path, &text);
    if (found.mark == MARK_RIGHT)
        found.mark = grade_text(examiner, &program, text, &found);
    if (found.mark != MARK_RIGHT)
        snprintf(found.message, sizeof found.message, "%s", failure_text());
    remove_folder(folder);
    *grade = found;
    free(text);
    free(folder);
}
