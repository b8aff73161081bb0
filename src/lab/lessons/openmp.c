#include "lab/lessons/openmp.h"

#include "backends/cpu/cpu.h"
#include "base/memory.h"
#include "cluster/binding.h"
#include "machine/host_memory.h"
#include "machine/node_layout.h"
#include "measure/stopwatch.h"
#include "measure/verify.h"
#include "text/listing.h"

#include <errno.h>
#include <sched.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { ROUNDS = 7, MOST_SETTINGS = 24 };

#define IS_TRIAL "VECSCALE_LAB_TRIAL"

static const char *const variables[] = {"OMP_NUM_THREADS", "OMP_PLACES", "OMP_PROC_BIND",
                                        "GOMP_CPU_AFFINITY"};

/* A value for each of the variables, or NULL. */
typedef struct {
    char *value[LENGTH(variables)];
} Setting;

typedef struct {
    CpuSet ran_on;
    double seconds;
    int threads;
    bool verified;
} Trial;

typedef struct {
    int64_t threads;
    const char *setting;
    const char *ran_on_cpus;
    double gb_per_s;
    double speedup;
} SettingRow;

static const Field fields[] = {
    FIELD_OF(SettingRow, threads, COUNT),    FIELD_OF(SettingRow, setting, TEXT),
    FIELD_OF(SettingRow, ran_on_cpus, TEXT), FIELD_OF(SettingRow, gb_per_s, REAL),
    FIELD_OF(SettingRow, speedup, REAL),     {0},
};

static Status time_add(const Options *options, Trial *trial)
{
    Vectors vectors;
    TRY(vectors_allocate(&vectors, (ElementType)options->types.value[0],
                         (Slice){0, options->sizes.value[0]}, true, true));
    vectors_generate(&vectors, options->seed);
    const Task task = vectors_add_task(&vectors);
    const Status status = median_time_of_task(cpu_backend(), &task, ROUNDS, &trial->seconds);
#pragma omp parallel
#pragma omp critical
    {
        trial->threads++;
        cpuset_add(&trial->ran_on, sched_getcpu());
    }
    trial->verified = check_elements(FORMULA_ADD, &vectors).wrong == 0;
    return first_failure(status, vectors_free(&vectors));
}

static _Noreturn void be_trial(const Options *options)
{
    Trial trial = {0};
    const Status status = time_add(options, &trial);
    if (status == STATUS_OK)
        fwrite(&trial, sizeof trial, 1, stdout);
    else
        fprintf(stderr, "vecscale: error: %s\n", failure_text());
    exit((int)status);
}

static int spawn_trial(const Options *options, int output, pid_t *child)
{
    NumberText size = format_integer((int64_t)options->sizes.value[0]);
    NumberText seed = format_integer((int64_t)options->seed);
    char *const words[] = {"vecscale", "lab",     "openmp",
                           "--size",   size.text, "--seed",
                           seed.text,  "--type",  (char *)type_name((int)options->types.value[0]),
                           NULL};
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    const int error = posix_spawn(child, "/proc/self/exe", &actions, NULL, words, environ);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

static Status run_trial(const Options *options, const Setting *setting, Trial *trial)
{
    for (size_t i = 0; i < LENGTH(variables); i++)
        if (setting->value[i])
            setenv(variables[i], setting->value[i], 1);
        else
            unsetenv(variables[i]);
    int ends[2];
    if (pipe(ends) != 0)
        return FAIL(STATUS_CANNOT_RUN, "cannot make a pipe: %s", strerror(errno));
    pid_t child;
    const int error = spawn_trial(options, ends[1], &child);
    close(ends[1]);
    /* One write of less than PIPE_BUF arrives whole. */
    const bool answered = !error && read(ends[0], trial, sizeof *trial) == sizeof *trial;
    close(ends[0]);
    if (error)
        return FAIL(STATUS_CANNOT_RUN, "cannot start vecscale again: %s", strerror(error));
    waitpid(child, NULL, 0);
    if (!answered)
        return FAIL(STATUS_CANNOT_RUN, "a trial ended early; check OMP_ settings, or lower --size");
    return trial->verified ? STATUS_OK : FAIL(STATUS_WRONG_ANSWER, "wrong answer: c is not a + b");
}

static char *copy_of(const char *text)
{
    return text ? allocate_text("%s", text) : NULL;
}

static Setting setting_of(int threads, const char *binding, const char *affinity)
{
    return (Setting){{allocate_text("%d", threads), copy_of(binding ? "cores" : NULL),
                      copy_of(binding), copy_of(affinity)}};
}

static size_t choose_settings(const CpuSet *cores, Setting *settings)
{
    const int all = cpuset_count(cores);
    size_t count = 0;
    for (int threads = 1; threads < all; threads *= 2)
        settings[count++] = setting_of(threads, "spread", NULL);
    settings[count++] = setting_of(all, "spread", NULL);
    if (all >= 4)
        settings[count++] = setting_of(all / 2, "close", NULL);
    settings[count++] = setting_of(all, NULL, NULL);
    settings[count++] = setting_of(all, NULL, cpuset_format(cores).text);
    if (all > 1)
        settings[count++] = setting_of(all, NULL, format_integer(cpuset_next(cores, -1)).text);

    bool user_has_one = false;
    for (size_t i = 0; i < LENGTH(variables); i++) {
        settings[count].value[i] = copy_of(getenv(variables[i]));
        user_has_one |= settings[count].value[i] != NULL;
    }
    return count + user_has_one;
}

/* Also undoes the binding of this thread, which the trials would inherit. */
static Status find_cores(const Options *options, CpuSet *cores)
{
    CpuSet granted = {{0}};
    TRY(read_grant(&granted));
    NodeLayout *node = allocate_zeroed(1, sizeof *node);
    node_layout_read(node, NULL, 0, NULL);
    CpuSet taken = {{0}};
    CpuSet allowed = {{0}};
    *cores = (CpuSet){{0}};
    FOR_EACH_CPU (cpu, &granted) {
        const int core = node->cpu[cpu].core;
        if (!cpuset_has(&taken, core) &&
            (!options->cores || (uint64_t)cpuset_count(cores) < options->cores)) {
            cpuset_add(&taken, core);
            cpuset_add(cores, cpu);
        }
        if (cpuset_has(&taken, core))
            cpuset_add(&allowed, cpu);
    }
    free(node);
    if (!confine_thread(&allowed))
        return FAIL(STATUS_CANNOT_RUN, "cannot use CPUs %s; check the launcher's binding",
                    cpuset_format(&allowed).text);
    return STATUS_OK;
}

static char *describe(const Setting *setting)
{
    char *text = copy_of("");
    for (size_t i = 1; i < LENGTH(variables); i++)
        if (setting->value[i]) {
            char *longer =
                allocate_text("%s%s%s=%s", text, *text ? " " : "", variables[i], setting->value[i]);
            free(text);
            text = longer;
        }
    return text;
}

static void print_trials(const Options *options, const Setting *settings, const Trial *trials,
                         size_t count)
{
    const double bytes =
        (double)bytes_moved(OP_ADD, (ElementType)options->types.value[0], options->sizes.value[0]);
    Listing listing;
    listing_begin(&listing, stdout, (Format)options->format, "rows", fields);
    for (size_t i = 0; i < count; i++) {
        char *setting = describe(&settings[i]);
        listing_add(&listing, &(SettingRow){trials[i].threads, *setting ? setting : "unbound",
                                            cpuset_format(&trials[i].ran_on).text,
                                            rounded(bytes / trials[i].seconds / 1e9, 1),
                                            rounded(trials->seconds / trials[i].seconds, 2)});
        free(setting);
    }
    listing_end(&listing);
}

Status openmp_lesson(const Options *options)
{
    if (getenv(IS_TRIAL))
        be_trial(options);
    CpuSet cores;
    TRY(find_cores(options, &cores));
    TRY(check_add_fits((ElementType)options->types.value[0], options->sizes.value[0],
                       host_memory_share(1, 1)));
    setenv(IS_TRIAL, "1", 1);
    Setting settings[MOST_SETTINGS] = {0};
    Trial trials[MOST_SETTINGS];
    const size_t count = choose_settings(&cores, settings);
    Status status = STATUS_OK;
    for (size_t i = 0; i < count && status == STATUS_OK; i++)
        status = run_trial(options, &settings[i], &trials[i]);
    if (status == STATUS_OK)
        print_trials(options, settings, trials, count);
    for (size_t i = 0; i < count; i++)
        for (size_t k = 0; k < LENGTH(variables); k++)
            free(settings[i].value[k]);
    return status;
}
