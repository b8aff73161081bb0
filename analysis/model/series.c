#include "scaling.h"

#include "core/memory.h"
#include "core/problem.h"
#include "core/statistics.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* What stays the same along a series: the whole size, or each rank's. */
static int64_t fixed_size(const Sample *sample)
{
    return sample->weak ? sample->n / sample->ranks : sample->n;
}

static int compare_problems(const Sample *x, const Sample *y)
{
    ORDER_BY_TEXT(x->input, y->input);
    ORDER_BY(x->weak, y->weak);
    ORDER_BY_TEXT(x->type, y->type);
    ORDER_BY(fixed_size(x), fixed_size(y));
    ORDER_BY_TEXT(x->op, y->op);
    ORDER_BY_TEXT(x->sum_kind, y->sum_kind);
    return 0;
}

static int compare_series(const Sample *x, const Sample *y)
{
    const int problems = compare_problems(x, y);
    if (problems)
        return problems;
    ORDER_BY_TEXT(x->backend, y->backend);
    ORDER_BY(value_named(gpu_mode_name, x->mode), value_named(gpu_mode_name, y->mode));
    ORDER_BY_TEXT(x->mode, y->mode);
    ORDER_BY_TEXT(x->hardware, y->hardware);
    ORDER_BY_TEXT(x->tuning, y->tuning);
    ORDER_BY(x->gpu_shared, y->gpu_shared);
    return 0;
}

static int compare_points(const void *left, const void *right)
{
    const Sample *x = left;
    const Sample *y = right;
    const int series = compare_series(x, y);
    if (series)
        return series;
    ORDER_BY(x->ranks, y->ranks);
    ORDER_BY(x->nodes, y->nodes);
    if (x->on_cpu)
        ORDER_BY(x->threads, y->threads);
    return 0;
}

static char *name_series(const Sample *kind)
{
    char *name = NULL;
    size_t length;
    FILE *out = or_out_of_memory(open_memstream(&name, &length));
    fprintf(out, "%s %s%s%s, n=%" PRId64 "%s, %s", kind->op, kind->type, *kind->sum_kind ? " " : "",
            kind->sum_kind, fixed_size(kind), kind->weak ? " a rank (weak)" : "", kind->backend);
    if (!kind->on_cpu)
        fprintf(out, " %s", kind->mode);
    const char *const details[] = {kind->tuning, kind->hardware,
                                   kind->gpu_shared ? "shared GPUs" : "", kind->input};
    for (size_t i = 0; i < LENGTH(details); i++)
        if (*details[i])
            fprintf(out, ", %s", details[i]);
    fclose(out);
    return or_out_of_memory(name);
}

static Point make_point(const Sample *runs, size_t count)
{
    Point point = {.nodes = runs->nodes,
                   .ranks = runs->ranks,
                   .threads = runs->threads,
                   .n = runs->n,
                   .runs = (int64_t)count,
                   .gpu_over_cpu = NAN};
    double *seconds = allocate_zeroed(count, sizeof *seconds);
    for (size_t i = 0; i < count; i++) {
        seconds[i] = runs[i].seconds;
        point.in_cache |= runs[i].in_cache;
    }
    point.seconds = summarise(seconds, count).median;
    free(seconds);
    const double to_median = runs->seconds / point.seconds;
    point.gb_per_s = runs->gb_per_s * to_median;
    point.percent_of_peak = runs->percent_of_peak * to_median;
    return point;
}

/* Counts nodes where they are filled alike, threads where only they differ, and else ranks. */
static void count_resources(Series *series)
{
    const Point *base = series->points;
    bool filled_alike = true;
    bool same_layout = true;
    for (const Point *point = base; point < base + series->point_count; point++) {
        filled_alike &= point->ranks * base->nodes == base->ranks * point->nodes;
        same_layout &= point->ranks == base->ranks && point->nodes == base->nodes;
        series->threads_vary |=
            series->kind->on_cpu && point->threads * base->ranks != base->threads * point->ranks;
    }
    const bool by_threads = same_layout && series->threads_vary;
    series->unit = by_threads ? "threads" : filled_alike ? "nodes" : "ranks";
    series->threads_vary &= !by_threads;
    for (Point *point = series->points; point < base + series->point_count; point++)
        point->count = by_threads ? point->threads : filled_alike ? point->nodes : point->ranks;
}

/* In weak scaling the work grows with the ranks, and the speed-up is scaled by it. */
static void rate_points(Series *series)
{
    const Point *base = series->points;
    for (Point *point = series->points; point < base + series->point_count; point++) {
        const double work = series->kind->weak ? (double)point->ranks / (double)base->ranks : 1;
        point->speedup = work * base->seconds / point->seconds;
        point->efficiency = point->speedup * (double)base->count / (double)point->count;
    }
}

static Series make_series(const Sample *samples, size_t count)
{
    Series series = {.kind = samples, .name = name_series(samples)};
    series.points = allocate_zeroed(count, sizeof(Point));
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && compare_points(&samples[first], &samples[end]) == 0)
            end++;
        series.points[series.point_count++] = make_point(&samples[first], end - first);
    }
    count_resources(&series);
    rate_points(&series);
    return series;
}

/* Keeps the least ratio, which is the one against the CPU's fastest variant. */
static void compare_with_cpu(Series *gpu, const Series *cpu)
{
    for (Point *point = gpu->points; point < gpu->points + gpu->point_count; point++)
        for (const Point *rival = cpu->points; rival < cpu->points + cpu->point_count; rival++)
            if (rival->nodes == point->nodes && rival->ranks == point->ranks)
                point->gpu_over_cpu = fmin(point->gpu_over_cpu, rival->seconds / point->seconds);
}

Scaling scaling_build(Samples *samples)
{
    const Sample *items = samples->items;
    qsort(samples->items, samples->count, sizeof(Sample), compare_points);
    Scaling scaling = {.series = allocate_zeroed(samples->count, sizeof(Series))};
    for (size_t first = 0, end = 0; first < samples->count; first = end) {
        while (end < samples->count && compare_series(&items[first], &items[end]) == 0)
            end++;
        Series *series = &scaling.series[scaling.count++];
        *series = make_series(&items[first], end - first);
        /* A problem's series lie together, and "cpu" sorts before "cuda". */
        for (const Series *earlier = series; !series->kind->on_cpu && earlier > scaling.series &&
                                             compare_problems(earlier[-1].kind, series->kind) == 0;
             earlier--)
            if (earlier[-1].kind->on_cpu)
                compare_with_cpu(series, &earlier[-1]);
    }
    return scaling;
}

void scaling_free(Scaling *scaling)
{
    for (size_t i = 0; i < scaling->count; i++) {
        free(scaling->series[i].name);
        free(scaling->series[i].points);
    }
    free(scaling->series);
}
