/* The model: samples grouped into like-for-like series, with speed-up and efficiency. */
#ifndef VECSCALE_ANALYSIS_SCALING_H
#define VECSCALE_ANALYSIS_SCALING_H

#include "samples.h"

typedef struct {
    int64_t count; /* in the series' unit */
    int64_t nodes;
    int64_t ranks;
    int64_t threads;
    int64_t n;
    int64_t runs;
    double seconds; /* the median of the runs */
    double gb_per_s;
    double percent_of_peak;
    double speedup;
    double efficiency;
    double gpu_over_cpu; /* NaN without a CPU run of the same problem on as many nodes and ranks */
    bool in_cache;
} Point;

/* Points ascend, and the first is the baseline. */
typedef struct {
    const Sample *kind; /* any of its samples */
    char *name;
    const char *unit;  /* nodes, ranks or threads */
    bool threads_vary; /* a CPU series whose ranks do not all have the same number */
    Point *points;
    size_t point_count;
} Series;

typedef struct {
    Series *series;
    size_t count;
} Scaling;

/* Sorts the samples, which must outlive the result. */
Scaling scaling_build(Samples *samples);
void scaling_free(Scaling *scaling);

#endif
