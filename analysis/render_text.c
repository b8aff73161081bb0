#include "core/memory.h"
#include "core/number.h"
#include "core/table.h"
#include "render.h"

static void add_point(Table *table, const Series *series, const Point *point)
{
    const bool threads_matter = series->kind->on_cpu && point->threads > 0;
    table_cell(table, format_integer(point->nodes).text);
    table_cell(table, format_integer(point->ranks).text);
    table_cell(table, threads_matter ? format_integer(point->threads).text : "");
    table_cell(table, format_integer(point->runs).text);
    table_cell(table, format_seconds(point->seconds).text);
    table_number(table, point->gb_per_s, 1, "");
    table_number(table, point->percent_of_peak, 1, "%");
    table_number(table, point->speedup, 2, "");
    table_number(table, 100 * point->efficiency, 1, "%");
    table_number(table, point->gpu_over_cpu, 2, "x");
    table_cell(table, point->in_cache ? "in cache" : "");
}

void render_text(const Scaling *scaling, FILE *out)
{
    static const char *const heading[] = {"nodes",      "ranks",   "threads", "runs",
                                          "time",       "GB/s",    "of peak", "speed-up",
                                          "efficiency", "GPU/CPU", "note"};
    for (size_t i = 0; i < scaling->count; i++) {
        const Series *series = &scaling->series[i];
        fputs(i ? "\n" : "", out);
        put_printable(out, series->name);
        fputc('\n', out);
        Table table = {.layout = "rrrrrrrrrrl"};
        table_cells(&table, heading, LENGTH(heading));
        for (size_t k = 0; k < series->point_count; k++)
            add_point(&table, series, &series->points[k]);
        table_print(&table, out);
        if (series->threads_vary)
            fprintf(out,
                    "Threads for each rank differ between these points; efficiency counts %s.\n",
                    series->unit);
    }
}
