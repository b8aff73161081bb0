#include "model/point_doubts.h"

#include "base/memory.h"
#include "model/names.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_PLACES_NAMED = 4 };

static const struct {
    Doubt doubt;
    const char *label;
    const char *clause;
} kinds[] = {
    {DOUBT_NOISY, "noisy", "the times are noisy"},
    {DOUBT_CROWDED, "crowded cores", "a rank had more threads than cores"},
    {DOUBT_REMOTE_CORES, "remote cores", "a rank had remote cores, on another socket than its GPU"},
    {DOUBT_UNLOCATED, "GPU's socket unknown",
     "it is not known whether the cores were near the GPUs"},
    {DOUBT_BUSY_GPU, "busy GPU", "another process was on a GPU"},
    {DOUBT_SHARED_NODE, "shared node",
     "the nodes were not exclusive, so other jobs could use them"},
    {DOUBT_SLOW_NODE, "slow node", "the check before the run found a slow node"},
};

/* "at 1 GPU and at 2 GPUs"; NULL if no point has the doubt. */
static const char *places_with(Samples *pool, Doubt doubt, const Evidence *evidence, size_t count)
{
    const char *places = NULL;
    size_t found = 0;
    size_t points = 0;
    for (const Evidence *item = evidence; item < evidence + count; item++) {
        points += item->point != NULL;
        if (item->point && item->point->doubts & doubt && found++ < MOST_PLACES_NAMED)
            places = places ? samples_text(pool, "%s and %s", places, item->where) : item->where;
    }
    if (found == points && found > 1)
        return "at every point";
    return found > MOST_PLACES_NAMED
               ? samples_text(pool, "%s and at %zu more", places, found - MOST_PLACES_NAMED)
               : places;
}

static const char *worst_noise(Samples *pool, const Evidence *evidence, size_t count)
{
    double within = 0;
    double between = 0;
    for (const Evidence *item = evidence; item < evidence + count; item++)
        if (item->point) {
            within = fmax(within, item->point->spread_within);
            between = fmax(between, item->point->spread_between);
        }
    return samples_text(pool, " (%s %.0f%% of the median)",
                        within >= between ? "the IQR reaches" : "repeats differ by up to",
                        100 * fmax(within, between));
}

const char *doubts_sentence(Samples *pool, const Evidence *evidence, size_t count)
{
    const char *text = "";
    for (size_t i = 0; i < LENGTH(kinds); i++) {
        const char *places = places_with(pool, kinds[i].doubt, evidence, count);
        if (places)
            text = samples_text(
                pool, "%s%s%s %s%s", text, *text ? "; " : "", places, kinds[i].clause,
                kinds[i].doubt == DOUBT_NOISY ? worst_noise(pool, evidence, count) : "");
    }
    return *text ? samples_text(pool, " In doubt: %s.", text) : "";
}

const char *series_doubts_sentence(Samples *pool, const Series *series)
{
    Evidence *evidence = allocate_zeroed(series->point_count, sizeof *evidence);
    FOR_EACH_POINT (point, series)
        evidence[point - series->points] =
            (Evidence){point, point->doubts ? samples_text(pool, "at %s",
                                                           amount_name(pool, series, point->count))
                                            : ""};
    const char *text = doubts_sentence(pool, evidence, series->point_count);
    free(evidence);
    if (!series->threads_vary)
        return text;
    return samples_text(pool, "%s %s", text,
                        "Threads for each rank differ between these points, and are not counted.");
}

const char *doubt_labels(Samples *pool, unsigned doubts)
{
    const char *text = "";
    for (size_t i = 0; i < LENGTH(kinds); i++)
        if (doubts & kinds[i].doubt)
            text = samples_text(pool, "%s%s%s", text, *text ? ", " : "", kinds[i].label);
    return text;
}
