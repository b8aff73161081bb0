/* The formats for other programs to read. */
#include "core/fields.h"
#include "render.h"

// clang-format off
#define OF(type, member, kind) {#member, FIELD_##kind, offsetof(type, member)}

static const Field series_fields[] = {
    OF(Series, name, TEXT),
    OF(Series, unit, TEXT),
    {0},
};

static const Field kind_fields[] = {
    OF(Sample, op, TEXT),
    OF(Sample, type, TEXT),
    OF(Sample, sum_kind, TEXT),
    OF(Sample, backend, TEXT),
    OF(Sample, mode, TEXT),
    OF(Sample, hardware, TEXT),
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
    OF(Point, in_cache, FLAG),
    {0},
};
// clang-format on

void render_csv(const Scaling *scaling, FILE *out)
{
    fields_put_csv_names(out, series_fields);
    fputc(',', out);
    fields_put_csv_names(out, kind_fields);
    fputc(',', out);
    fields_put_csv_names(out, point_fields);
    fputc('\n', out);
    for (const Series *series = scaling->series; series < scaling->series + scaling->count;
         series++)
        for (size_t k = 0; k < series->point_count; k++) {
            fields_put_csv(out, series_fields, series);
            fputc(',', out);
            fields_put_csv(out, kind_fields, series->kind);
            fputc(',', out);
            fields_put_csv(out, point_fields, &series->points[k]);
            fputc('\n', out);
        }
}

void render_json(const Scaling *scaling, FILE *out)
{
    Json json = {.out = out};
    json_open_object(&json, NULL);
    json_open_array(&json, "series");
    for (const Series *series = scaling->series; series < scaling->series + scaling->count;
         series++) {
        json_open_object(&json, NULL);
        fields_put_json(&json, series_fields, series);
        fields_put_json(&json, kind_fields, series->kind);
        json_open_array(&json, "points");
        for (size_t k = 0; k < series->point_count; k++) {
            json_open_object(&json, NULL);
            fields_put_json(&json, point_fields, &series->points[k]);
            json_close(&json);
        }
        json_close(&json);
        json_close(&json);
    }
    json_close(&json);
    json_close(&json);
}
