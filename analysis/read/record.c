#include "core/csv.h"
#include "core/memory.h"
#include "core/problem.h"
#include "core/record.h"
#include "read.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *path;
    Samples *samples;
    CsvReader csv;
    size_t columns;
    const Field *field_of[CSV_MOST_CELLS]; /* NULL for a column that we do not know */
    int64_t cases_found;
    int64_t cases_planned;
} RecordReader;

static bool has_column(const RecordReader *reader, const char *name)
{
    for (size_t i = 0; i < reader->columns; i++)
        if (reader->field_of[i] && strcmp(reader->field_of[i]->name, name) == 0)
            return true;
    return false;
}

static Status read_header(RecordReader *reader, bool *is_record)
{
    static const char *const needed[] = {"run",      "case",    "cases",  "op",    "type",
                                         "backend",  "mode",    "n",      "ranks", "nodes",
                                         "verified", "seconds", "scaling"};
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    *is_record = false;
    TRY(csv_read_row(&reader->csv));
    if (strncmp(reader->csv.cells[0], byte_order_mark, strlen(byte_order_mark)) == 0)
        reader->csv.cells[0] += strlen(byte_order_mark);
    for (; reader->columns < reader->csv.count; reader->columns++)
        for (const Field *field = record_fields; field->name; field++)
            if (strcmp(field->name, reader->csv.cells[reader->columns]) == 0) {
                *is_record = has_column(reader, field->name);
                if (*is_record)
                    return FAIL(STATUS_BAD_INPUT, "two columns are named %s; rename one",
                                field->name);
                reader->field_of[reader->columns] = field;
            }
    *is_record = has_column(reader, "format") && has_column(reader, "rank");
    if (!*is_record)
        return FAIL(STATUS_BAD_INPUT, "not a vecscale record, which is comma-separated and has the "
                                      "columns format and rank");
    for (size_t i = 0; i < LENGTH(needed); i++)
        if (!has_column(reader, needed[i]))
            return FAIL(STATUS_BAD_INPUT,
                        "the column %s is missing; use the file as vecscale wrote it", needed[i]);
    return STATUS_OK;
}

static Status parse_row(const RecordReader *reader, RecordRow *row)
{
    if (reader->csv.count != reader->columns)
        return FAIL(STATUS_BAD_INPUT, "%zu cells under %zu columns; the file may be cut short",
                    reader->csv.count, reader->columns);
    fields_clear(record_fields, row);
    Status status = STATUS_OK;
    for (size_t i = 0; i < reader->columns; i++)
        if (reader->field_of[i])
            status =
                first_failure(status, field_parse(reader->field_of[i], reader->csv.cells[i], row));
    if (row->format > RECORD_FORMAT) /* explains any cell that made no sense */
        return FAIL(STATUS_BAD_INPUT, "record format %" PRId64 " needs a newer vecscale-report",
                    row->format);
    return status;
}

static Status check_case(const RecordRow *row)
{
    const struct {
        const char *column;
        bool fine;
    } checks[] = {
        {"format", row->format >= 1},
        {"run", *row->run != '\0'},
        {"case", row->case_number >= 1},
        {"op", value_named(operation_name, row->op) >= 0},
        {"type", value_named(type_name, row->type) >= 0},
        {"scaling", strcmp(row->scaling, "weak") == 0 || strcmp(row->scaling, "strong") == 0},
        {"n", row->n >= 0},
        {"ranks", row->ranks >= 1 && row->ranks <= INT32_MAX},
        {"nodes", row->nodes >= 1 && row->nodes <= row->ranks},
        {"threads", row->threads <= INT32_MAX},
        {"seconds", row->seconds.median > 0},
    };
    for (size_t i = 0; i < LENGTH(checks); i++)
        if (!checks[i].fine)
            return FAIL(STATUS_BAD_INPUT,
                        "column %s is empty or impossible; use the file as vecscale wrote it",
                        checks[i].column);
    return STATUS_OK;
}

static const char *keep_and_free(Samples *samples, char *text)
{
    const char *kept = samples_keep_text(samples, text);
    free(text);
    return kept;
}

/* What the program chose for streams and chunk follows the slice, so it must not split a series. */
static char *describe_tuning(const RecordRow *row)
{
    const bool streams = row->streams_asked != NO_COUNT;
    const bool chunk = row->chunk_bytes_asked != NO_COUNT;
    return allocate_text(
        "%s%s%s%s%s%s", row->simd, streams ? format_integer(row->streams_asked).text : "",
        streams ? " streams" : "", streams && chunk ? ", " : "",
        chunk ? format_integer(row->chunk_bytes_asked).text : "", chunk ? "-byte chunks" : "");
}

static void add_sample(Samples *samples, const RecordRow *row)
{
    const bool on_cpu = strcmp(row->backend, backend_name(BACKEND_CPU)) == 0;
    const bool reads_b =
        *row->input_b && operation_reads_b((Operation)value_named(operation_name, row->op));
    const Sample sample = {
        .run = samples_keep_text(samples, row->run),
        .case_number = row->case_number,
        .op = samples_keep_text(samples, row->op),
        .type = samples_keep_text(samples, row->type),
        .sum_kind = samples_keep_text(samples, row->sum_kind),
        .backend = samples_keep_text(samples, row->backend),
        .mode = samples_keep_text(samples, row->mode),
        .hardware = samples_keep_text(samples, on_cpu ? row->cpu_model : row->gpu_model),
        .input = keep_and_free(samples, allocate_text("%s%s%s", row->input_a, reads_b ? " + " : "",
                                                      reads_b ? row->input_b : "")),
        .tuning = keep_and_free(samples, describe_tuning(row)),
        .on_cpu = on_cpu,
        .weak = strcmp(row->scaling, "weak") == 0,
        .gpu_shared = row->gpu_shared,
        .n = row->n,
        .nodes = row->nodes,
        .ranks = row->ranks,
        .threads = row->threads,
        .seconds = row->seconds.median,
        .gb_per_s = record_gb_per_s(row),
        .percent_of_peak = record_percent_of_peak(row),
        .in_cache = row->in_cache,
    };
    samples_add(samples, &sample);
}

static Status read_rows(RecordReader *reader)
{
    for (;;) {
        RecordRow row;
        TRY(csv_read_row(&reader->csv));
        if (reader->csv.count == 0)
            return STATUS_OK;
        TRY(parse_row(reader, &row));
        if (strcmp(row.rank, RANK_ALL) != 0)
            continue;
        TRY(check_case(&row));
        row.elements = row.n;
        reader->cases_found++;
        reader->cases_planned = row.cases;
        if (row.verified) {
            add_sample(reader->samples, &row);
        } else {
            reader->samples->wrong++;
            fprintf(stderr, "vecscale-report: warning: left out %s:%ld: it gave a wrong answer\n",
                    reader->path, reader->csv.line);
        }
    }
}

Status read_record(const char *path, Samples *samples, bool *is_record)
{
    FILE *file = fopen(path, "r");
    if (!file)
        return FAIL(STATUS_BAD_INPUT, "cannot open %s: %s; check the path and its permissions",
                    path, strerror(errno));
    RecordReader *reader = allocate_zeroed(1, sizeof *reader);
    reader->path = path;
    reader->samples = samples;
    reader->csv.in = file;
    Status status = read_header(reader, is_record);
    if (status == STATUS_OK)
        status = read_rows(reader);
    if (status != STATUS_OK)
        failure_set("%s:%ld: %s", path, reader->csv.line, failure_text());
    else if (reader->cases_found < reader->cases_planned)
        fprintf(stderr,
                "vecscale-report: warning: %s: the run did not finish; using %" PRId64
                " of its %" PRId64 " cases\n",
                path, reader->cases_found, reader->cases_planned);
    free(reader);
    fclose(file);
    return status;
}
