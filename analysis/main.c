/* vecscale-report: read, model, render. */
#include "core/arguments.h"
#include "core/memory.h"
#include "core/staged_file.h"
#include "core/version.h"
#include "read.h"
#include "render.h"

#include <stdlib.h>
#include <string.h>

static const struct {
    const char *name;
    void (*render)(const Scaling *scaling, FILE *out);
} formats[] = {{"text", render_text}, {"csv", render_csv}, {"json", render_json}};

static const char *format_name(int format)
{
    return format < (int)LENGTH(formats) ? formats[format].name : NULL;
}

typedef struct {
    int format;
    const char *output;
    bool help;
    bool version;
} Settings;

// clang-format off
#define AT(kind, member) OPTION_##kind, offsetof(Settings, member)

static const Option options[] = {
    {"--format", "NAME", AT(NAME, format), .names = format_name,
     .help = "text (default), csv, json"},
    {"--output", "FILE", AT(TEXT, output), .help = "in place of standard output"},
    {"--version", "", AT(FLAG, version), .help = "print the version"},
    {"--help", "", AT(FLAG, help), .help = "print this text"},
    {0},
};
// clang-format on

static void print_help(void)
{
    fputs("Usage: vecscale-report [scaling] [options] PATH...\n\n"
          "Prints time, GB/s, speed-up, efficiency and GPU over CPU for each node count.\n"
          "A PATH is a record of vecscale, or a folder of them such as results/.\n\n",
          stdout);
    arguments_print_help(stdout, options);
    fputs("\nExit status: 0 fine, 1 could not run, 2 wrong usage or input,\n"
          "3 a record holds a wrong answer (the report covers the rest).\n",
          stdout);
}

/* A record costs queue time, and a slip of the shell can put one after --output. */
static Status refuse_to_overwrite_record(const char *path)
{
    Samples samples = {0};
    bool is_record = false;
    TRY(check_replaceable(path));
    read_record(path, &samples, &is_record);
    samples_free(&samples);
    if (is_record)
        return FAIL(STATUS_BAD_INPUT, "%s is a record; give --output another name", path);
    return STATUS_OK;
}

static Status write_report(const Settings *settings, Samples *samples)
{
    char *text = NULL;
    size_t length = 0;
    FILE *out = settings->output ? or_out_of_memory(open_memstream(&text, &length)) : stdout;
    Scaling scaling = scaling_build(samples);
    formats[settings->format].render(&scaling, out);
    scaling_free(&scaling);
    if (!settings->output)
        return STATUS_OK;
    const bool lost = ferror(out);
    const Status status = fclose(out) != 0 || lost
                              ? FAIL(STATUS_CANNOT_RUN, "out of memory; report on fewer records")
                              : replace_file(settings->output, text, length);
    free(text);
    return status;
}

static Status report(const Settings *settings, char **paths, int count, Samples *samples)
{
    if (count == 0)
        return FAIL(STATUS_BAD_INPUT, "no records given; try vecscale-report results/");
    if (settings->output)
        TRY(refuse_to_overwrite_record(settings->output));
    for (int i = 0; i < count; i++)
        TRY(read_path(paths[i], samples));
    samples_drop_repeats(samples);
    if (samples->count > 0)
        TRY(write_report(settings, samples));
    if (samples->wrong > 0)
        return FAIL(STATUS_WRONG_ANSWER,
                    "cases with a wrong answer were left out (%zu); run them again",
                    samples->wrong);
    if (samples->count == 0)
        return FAIL(STATUS_BAD_INPUT, "no cases in %s%s; run sbatch jobs/multigpu.slurm first",
                    paths[0], count > 1 ? " or the other paths" : "");
    return STATUS_OK;
}

static Status obey(int count, char **words)
{
    Settings settings = {0};
    int operands;
    TRY(arguments_parse(options, count, words, &settings, &operands));
    if (settings.help) {
        print_help();
        return STATUS_OK;
    }
    if (settings.version) {
        print_version("vecscale-report");
        return STATUS_OK;
    }
    const int command = operands > 0 && strcmp(words[0], "scaling") == 0;
    Samples samples = {0};
    const Status status = report(&settings, words + command, operands - command, &samples);
    samples_free(&samples);
    return status;
}

int main(int argc, char **argv)
{
    Status status = obey(argc - 1, argv + 1);
    if (status == STATUS_OK)
        status = flush_standard_output();
    if (status != STATUS_OK)
        fprintf(stderr, "vecscale-report: error: %s\n", failure_text());
    return (int)status;
}
