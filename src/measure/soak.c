#include "measure/soak.h"

#include "base/bits.h"
#include "base/clock.h"
#include "base/memory.h"
#include "measure/phases.h"
#include "measure/stopwatch.h"
#include "measure/task_output.h"
#include "plan/free_memory.h"

#include <math.h>
#include <stdlib.h>

/* An interval is timed in this many parts, so that its memory does not grow with the duration. */
enum { PARTS = 16 };
static const double FILLED_SHARE = 0.96;

struct Soak {
    const Session *session;
    Task task;
    Vectors vectors; /* Its offset is that of the tile in hand, among this rank's. */
    TaskOutput *tiles;
    uint64_t tile_count;
    uint64_t executions;
    uint64_t free_bytes;
    int64_t start;
    Verdict verdict; /* of the interval in hand */
};

static TaskOutput *take_tile(Soak *soak, uint64_t index)
{
    soak->vectors.slice.offset = index * soak->vectors.slice.count;
    return &soak->tiles[index];
}

/* Every tile has other values, so that two addresses which reach the same cells show. */
static void generate_tile(const Soak *soak)
{
    vectors_generate(&soak->vectors, soak->session->options->seed);
}

static Status fill_card(Soak *soak, uint64_t tiles)
{
    soak->tiles = allocate_zeroed(tiles, sizeof *soak->tiles);
    while (soak->tile_count < tiles) {
        TaskOutput *tile = take_tile(soak, soak->tile_count++);
        double unused = 0;
        *tile =
            (TaskOutput){backend_for(MODE_RESIDENT), NULL, &soak->task, .vectors = &soak->vectors};
        generate_tile(soak);
        TRY(tile->backend->prepare(&soak->task, &tile->state));
        TRY(add_time_of_execution(tile->backend, tile->state, &unused));
        TRY(output_verify(tile, &soak->verdict));
        TRY(output_poison(tile));
    }
    return STATUS_OK;
}

Status soak_open(Soak **soak, const Session *session, const Case *item, const Vectors *vectors)
{
    const Cluster *cluster = session->cluster;
    Soak *mine = *soak = allocate_zeroed(1, sizeof *mine);
    *mine = (Soak){session, make_task(session, item, vectors), .vectors = *vectors};
    phase_begin("fill the card", case_name(item).text);
    TOGETHER(cluster, gpu_free_bytes(&mine->free_bytes));
    mine->free_bytes /= (uint64_t)session->me->gpu_users;
    const uint64_t room = min_u64((uint64_t)(FILLED_SHARE * (double)mine->free_bytes),
                                  less_u64(mine->free_bytes, GPU_RESERVE_BYTES));
    watchdog_allow(options_timeout(session->options, room));
    TOGETHER(cluster, fill_card(mine, max_u64(1, room / bytes_moved(item->op, item->type,
                                                                    mine->task.count))));
    mine->start = nanoseconds_now();
    return STATUS_OK;
}

/* A tile is copied to the host and verified only if its digest differs, and only until the
 * interval's first error. */
static Status soak_next_tile(Soak *soak, double *seconds)
{
    TaskOutput *tile = take_tile(soak, soak->executions++ % soak->tile_count);
    bool same;
    TRY(add_time_of_execution(tile->backend, tile->state, seconds));
    TRY(output_is_as_before(tile, &same));
    if (!same && !soak->verdict.mine_wrong) {
        generate_tile(soak);
        TRY(output_verify_difference(tile, &soak->verdict));
    }
    return output_poison(tile);
}

static Status soak_until(Soak *soak, double end, double part_seconds[PARTS])
{
    const double begin = seconds_between(soak->start, nanoseconds_now());
    for (int part = 0; part < PARTS; part++) {
        const uint64_t before = soak->executions;
        do
            TRY(soak_next_tile(soak, &part_seconds[part]));
        while (seconds_between(soak->start, nanoseconds_now()) <
               begin + (end - begin) * (part + 1) / PARTS);
        part_seconds[part] /= (double)(soak->executions - before);
    }
    return STATUS_OK;
}

Status soak_interval(Soak *soak, const Case *item, size_t intervals, Outcome *outcome)
{
    const Session *session = soak->session;
    const Cluster *cluster = session->cluster;
    const uint64_t duration = session->options->duration;
    const uint64_t before = soak->executions;
    const uint64_t timeout = options_timeout(session->options, 0);
    double own[PARTS] = {0};
    double slowest[PARTS];
    *outcome = (Outcome){.item = *item, .reps = PARTS};
    phase_begin("soak", case_name(item).text);
    watchdog_allow(timeout ? timeout + duration / intervals : 0);
    const Status status =
        soak_until(soak, (double)duration * (item->round + 1) / (double)intervals, own);
    outcome->soak_seconds = seconds_between(soak->start, nanoseconds_now());
    Timing mine = {
        .seen = session->sensors.device ? sensors_read(&session->sensors, outcome->soak_seconds)
                                        : (CardSnapshot){.card = unknown_card_state()},
        .core_wait_share = NAN,
        .wrong_elements = soak->verdict.wrong_elements,
        .soak_bytes = soak->tile_count * bytes_moved(item->op, item->type, soak->task.count),
        .free_bytes = soak->free_bytes,
        .verified = !soak->verdict.mine_wrong,
    };
    TOGETHER(cluster, status);
    memcpy(slowest, own, sizeof slowest);
    cluster_greatest_each(slowest, PARTS);
    mine.seconds = summarise(own, PARTS);
    outcome->batch = (int)cluster_least((soak->executions - before) / PARTS);
    outcome->whole = (Timing){summarise(slowest, PARTS),
                              .verified = verdict_agree(&soak->verdict, cluster, item)};
    outcome->ranks = cluster_gather(cluster, &mine, sizeof mine);
    soak->verdict = (Verdict){0};
    return STATUS_OK;
}

Status soak_close(Soak *soak)
{
    Status status = STATUS_OK;
    for (uint64_t i = 0; soak && i < soak->tile_count; i++)
        status = first_failure(status, soak->tiles[i].backend->release(soak->tiles[i].state));
    if (soak)
        free(soak->tiles);
    free(soak);
    return status;
}
