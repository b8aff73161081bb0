#include "samples.h"

#include "core/memory.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

static int by_text(const void *left, const void *right)
{
    return strcmp(left, right);
}

const char *samples_keep_text(Samples *samples, const char *text)
{
    const char *const *kept = tfind(text, &samples->texts, by_text);
    if (kept)
        return *kept;
    char *copy = allocate_text("%s", text);
    or_out_of_memory(tsearch(copy, &samples->texts, by_text));
    return copy;
}

void samples_add(Samples *samples, const Sample *sample)
{
    samples->items = grow_by_one(samples->items, samples->count, sizeof *sample);
    samples->items[samples->count++] = *sample;
}

static int by_origin(const void *left, const void *right)
{
    const Sample *x = left;
    const Sample *y = right;
    ORDER_BY_TEXT(x->run, y->run);
    ORDER_BY(x->case_number, y->case_number);
    return 0;
}

void samples_drop_repeats(Samples *samples)
{
    if (samples->count == 0)
        return;
    qsort(samples->items, samples->count, sizeof(Sample), by_origin);
    size_t kept = 1;
    for (size_t i = 1; i < samples->count; i++)
        if (by_origin(&samples->items[kept - 1], &samples->items[i]) != 0)
            samples->items[kept++] = samples->items[i];
    samples->count = kept;
}

void samples_free(Samples *samples)
{
    tdestroy(samples->texts, free);
    free(samples->items);
}
