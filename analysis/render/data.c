/* The formats for other programs to read. */
#include "render/data.h"

#include "core/listing.h"
#include "render/render.h"

// clang-format off
#define OF(type, member, kind) {#member, FIELD_##kind, offsetof(type, member)}

static const Field series_fields[] = {
    OF(Series, name, TEXT),
    OF(Series, unit, TEXT),
    OF(Series, baseline_count, COUNT),
    OF(Series, baseline_seconds, REAL),
    OF(Series, scales_to, COUNT),
    {"amdahl", FIELD_TEXT, offsetof(Series, amdahl.verdict)},
    {"amdahl_serial_fraction", FIELD_REAL, offsetof(Series, amdahl.serial_fraction)},
    {0},
};

static const Field kind_fields[] = {
    OF(Sample, op, TEXT),
    OF(Sample, type, TEXT),
    OF(Sample, sum_kind, TEXT),
    OF(Sample, backend, TEXT),
    OF(Sample, mode, TEXT),
    OF(Sample, hardware, TEXT),
    OF(Sample, input, TEXT),
    OF(Sample, weak, FLAG),
    OF(Sample, gpu_shared, FLAG),
    {0},
};

static const Field point_fields[] = {
    OF(Point, count, COUNT),
    OF(Point, nodes, COUNT),
    OF(Point, ranks, COUNT),
    OF(Point, threads, COUNT),
    OF(Point, n, COUNT),
    OF(Point, runs, COUNT),
    OF(Point, seconds, REAL),
    OF(Point, gb_per_s, REAL),
    OF(Point, percent_of_peak, REAL),
    OF(Point, speedup, REAL),
    OF(Point, efficiency, REAL),
    OF(Point, gpu_over_cpu, REAL),
    OF(Point, step_efficiency, REAL),
    OF(Point, serial_fraction, REAL),
    OF(Point, gpu_hours, REAL),
    OF(Point, node_hours, REAL),
    OF(Point, core_hours, REAL),
    OF(Point, imbalance, REAL),
    OF(Point, mpi_share, REAL),
    OF(Point, seconds_min, REAL),
    OF(Point, seconds_max, REAL),
    OF(Point, seconds_ci_low, REAL),
    OF(Point, seconds_ci_high, REAL),
    OF(Point, interval_over, TEXT),
    OF(Point, spread_within, REAL),
    OF(Point, spread_between, REAL),
    OF(Point, in_cache, FLAG),
    OF(Point, unfinished, FLAG),
    OF(Point, disputed, FLAG),
    OF(Point, straggler, TEXT),
    OF(Point, straggler_lag, REAL),
    {0},
};

static const Field crossover_fields[] = {
    OF(Sweep, name, TEXT),
    OF(Sweep, layout, TEXT),
    OF(Sweep, wins_from, COUNT),
    OF(Sweep, loses_at, COUNT),
    {0},
};

static const Field change_fields[] = {
    OF(Change, verdict, TEXT),
    OF(Change, name, TEXT),
    OF(Change, layout, TEXT),
    OF(Change, old_seconds, REAL),
    OF(Change, new_seconds, REAL),
    OF(Change, change, REAL),
    OF(Change, noise_from, TEXT),
    {0},
};
// clang-format on

void scaling_put_csv(const Scaling *scaling, FILE *out)
{
    fields_put_csv_names(out, series_fields);
    fputc(',', out);
    fields_put_csv_names(out, kind_fields);
    fputc(',', out);
    fields_put_csv_names(out, point_fields);
    fputc('\n', out);
    FOR_EACH_SERIES (series, &scaling->series)
        for (size_t k = 0; k < series->point_count; k++) {
            fields_put_csv(out, series_fields, series);
            fputc(',', out);
            fields_put_csv(out, kind_fields, series->kind);
            fputc(',', out);
            fields_put_csv(out, point_fields, &series->points[k]);
            fputc('\n', out);
        }
}

void put_sentences(Json *json, const char *key, const Sentences *sentences)
{
    json_open_array(json, key);
    for (size_t i = 0; i < sentences->count; i++)
        json_string(json, NULL, sentences->items[i]);
    json_close(json);
}

void scaling_put_json(const Scaling *scaling, FILE *out)
{
    Json json = {.out = out};
    json_open_object(&json, NULL);
    json_open_array(&json, "series");
    FOR_EACH_SERIES (series, &scaling->series) {
        json_open_object(&json, NULL);
        fields_put_json(&json, series_fields, series);
        fields_put_json(&json, kind_fields, series->kind);
        json_open_array(&json, "points");
        FOR_EACH_POINT (point, series)
            fields_put_json_object(&json, point_fields, point);
        json_close(&json);
        json_close(&json);
    }
    json_close(&json);
    json_open_array(&json, "crossovers");
    for (size_t i = 0; i < scaling->sweeps.count; i++)
        if (scaling->sweeps.items[i].verdict)
            fields_put_json_object(&json, crossover_fields, &scaling->sweeps.items[i]);
    json_close(&json);
    put_sentences(&json, "findings", &scaling->findings);
    put_sentences(&json, "cautions", &scaling->cautions);
    put_sentences(&json, "mismatches", &scaling->mismatches);
    put_sentences(&json, "warnings", &scaling->samples->warnings);
    put_sentences(&json, "notes", &scaling->samples->notes);
    json_close(&json);
}

void comparison_put_csv(const Comparison *comparison, FILE *out)
{
    Listing listing;
    listing_begin(&listing, out, FORMAT_CSV, NULL, change_fields);
    for (size_t i = 0; i < comparison->count; i++)
        listing_add(&listing, &comparison->changes[i]);
    listing_end(&listing);
}

void comparison_put_json(const Comparison *comparison, FILE *out)
{
    Json json = {.out = out};
    json_open_object(&json, NULL);
    json_literal(&json, "threshold", format_double(comparison->threshold).text);
    json_literal(&json, "regressions", format_integer((int64_t)comparison->tally[SLOWER]).text);
    json_open_array(&json, "changes");
    for (size_t i = 0; i < comparison->count; i++)
        fields_put_json_object(&json, change_fields, &comparison->changes[i]);
    json_close(&json);
    put_sentences(&json, "mismatches", &comparison->mismatches);
    put_sentences(&json, "warnings", &comparison->samples->warnings);
    json_close(&json);
}
