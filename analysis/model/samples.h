/* What the readers hand to the model: one sample for each finished case. */
#ifndef VECSCALE_ANALYSIS_SAMPLES_H
#define VECSCALE_ANALYSIS_SAMPLES_H

#include "core/status.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Its texts belong to the Samples, which keeps one copy of each: equal texts are equal pointers. */
typedef struct {
    const char *run;
    int64_t case_number;

    const char *op;
    const char *type;
    const char *sum_kind;
    const char *backend;
    const char *mode;
    const char *hardware; /* the GPU's model, or for the CPU back end the CPU's */
    const char *input;    /* the files; empty for generated vectors */
    const char *tuning;   /* the CPU's instruction set, or the streams and chunk asked for */
    bool on_cpu;
    bool weak;
    bool gpu_shared;
    int64_t n;

    int64_t nodes;
    int64_t ranks;
    int64_t threads;
    double seconds;
    double gb_per_s;
    double percent_of_peak;
    bool in_cache;
} Sample;

typedef struct {
    Sample *items;
    size_t count;
    void *texts;  /* a tsearch tree */
    size_t wrong; /* cases that were left out because they failed verification */
} Samples;

const char *samples_keep_text(Samples *samples, const char *text);
void samples_add(Samples *samples, const Sample *sample);

/* Drops cases that were read twice, from a copied record or overlapping paths. */
void samples_drop_repeats(Samples *samples);

void samples_free(Samples *samples);

/* For comparison functions: returns from the caller if the two differ. */
#define ORDER_BY(x, y)                                                                             \
    do {                                                                                           \
        if ((x) != (y))                                                                            \
            return (x) < (y) ? -1 : 1;                                                             \
    } while (0)

#define ORDER_BY_TEXT(x, y)                                                                        \
    do {                                                                                           \
        if ((x) != (y))                                                                            \
            return strcmp((x), (y));                                                               \
    } while (0)

#endif
