#include "measure.h"

#include "core/clock.h"
#include "core/memory.h"
#include "cpu/cpu.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_WARM_UPS = 3, MOST_DEFAULT_REPS = 100 };

static const double WARM_UP_SECONDS = 0.1;
static const double DEFAULT_TIMED_SECONDS = 0.5;

typedef struct {
    const Cluster *cluster;
    const Case *item;
    const Vectors *vectors;
    const Expectation *expected;
    const Backend *backend;
    void *state;
    Verdict verdict;
} Trial;

typedef struct {
    double own;
    double mpi;
    double whole;
} Lap;

/* Collective. A rank whose back end failed still joins the reduction, or the others would hang. */
static Status run_once(Trial *trial, Lap *lap)
{
    const bool sums = operation_facts(trial->item->op)->sums;
    Accumulator mine = {{0}};
    Accumulator total;
    cluster_barrier();
    const int64_t start = nanoseconds_now();
    const Status status = trial->backend->execute(trial->state, &mine);
    const int64_t computed = nanoseconds_now();
    int64_t reduced = computed;
    int64_t end = computed;
    if (sums) {
        total = mine;
        accumulator_carry(&total);
        cluster_add_words(total.word, ACCUMULATOR_WORDS);
        reduced = nanoseconds_now();
        accumulator_round(&total); /* the time runs until the host has a double */
        end = nanoseconds_now();
    }
    TOGETHER(trial->cluster, status);
    *lap = (Lap){seconds_between(start, computed), seconds_between(computed, reduced),
                 seconds_between(start, end)};
    if (sums)
        verify_sums(&trial->verdict, trial->item, trial->expected, &mine, &total);
    return STATUS_OK;
}

/* Collective. Also works out how many repetitions fill the default time. */
static Status warm_up(Trial *trial, int *default_reps)
{
    double spent = 0;
    double latest = 0;
    for (int round = 0; round < MOST_WARM_UPS && spent < WARM_UP_SECONDS; round++) {
        const int64_t start = nanoseconds_now();
        Lap lap;
        TRY(run_once(trial, &lap));
        latest = seconds_between(start, nanoseconds_now());
        cluster_greatest_each(&latest, 1);
        spent += latest;
    }
    *default_reps = (int)fmax(FEWEST_SAMPLES_FOR_INTERVAL,
                              fmin(MOST_DEFAULT_REPS, DEFAULT_TIMED_SECONDS / latest));
    return STATUS_OK;
}

/* Collective. */
static Status time_repetitions(Trial *trial, int reps, Timing *mine, Timing *whole)
{
    const size_t count = (size_t)reps;
    double *own = allocate_zeroed(3 * count, sizeof *own);
    double *mpi = own + count;
    double *slowest = mpi + count;
    Status status = STATUS_OK;
    for (size_t rep = 0; rep < count && status == STATUS_OK; rep++) {
        Lap lap = {0};
        status = run_once(trial, &lap);
        own[rep] = lap.own;
        mpi[rep] = lap.mpi;
        slowest[rep] = lap.whole;
    }
    cluster_greatest_each(slowest, reps);
    whole->seconds = summarise(slowest, count);
    mine->seconds = summarise(own, count);

    /* The last rank to arrive waits for nobody, so the least MPI time is the reduction's cost. */
    double *least_mpi = own;
    for (size_t rep = 0; rep < count; rep++)
        least_mpi[rep] = mpi[rep];
    cluster_least_each(least_mpi, reps);
    whole->seconds_mpi = summarise(least_mpi, count).median;
    mine->seconds_mpi = summarise(mpi, count).median;
    free(own);
    return status;
}

/* Collective. */
static Status run_trial(Trial *trial, const Task *task, int asked_reps, Outcome *outcome)
{
    const Cluster *cluster = trial->cluster;
    const bool adds = operation_facts(task->op)->adds;
    TOGETHER(cluster, trial->backend->prepare(task, &trial->state));
    TRY(warm_up(trial, &outcome->reps));
    if (asked_reps)
        outcome->reps = asked_reps;

    /* After the warm-up, so that what is verified is the timed work's. */
    if (adds)
        vectors_poison_output(trial->vectors);
    TOGETHER(cluster, trial->backend->poison(trial->state));
    Timing mine = {.in_cache = task->in_cache};
    TRY(time_repetitions(trial, outcome->reps, &mine, &outcome->whole));

    TOGETHER(cluster, trial->backend->collect(trial->state));
    if (adds)
        verify_elements(&trial->verdict, trial->vectors);
    mine.verified = !trial->verdict.mine_wrong;
    outcome->sum = trial->verdict.sum;
    outcome->digest = trial->verdict.digest;
    outcome->whole.verified = verdict_agree(&trial->verdict, cluster, trial->item);
    outcome->whole.in_cache = cluster_least(!task->in_cache) == 0;
    outcome->ranks = cluster_gather(cluster, &mine, sizeof mine);
    return STATUS_OK;
}

/* Up to twice its size, a cache still serves enough of the data to flatter the figure. */
static bool fits_in_cache(const RankFacts *me, const Case *item, uint64_t count)
{
    const uint64_t cache = item->mode == MODE_HOST       ? me->binding.cache_bytes
                           : item->mode == MODE_RESIDENT ? me->gpu.cache_bytes
                                                         : 0;
    return count > 0 && bytes_moved(item->op, item->type, count) < 2 * cache;
}

Status measure_case(const Session *session, const Case *item, const Vectors *vectors,
                    const Expectation *expected, Outcome *outcome)
{
    const Task task = {
        .op = item->op,
        .type = item->type,
        .mode = item->mode,
        .sum_kind = item->sum_kind,
        .count = vectors->slice.count,
        .a = vectors->a,
        .b = vectors->b,
        .c = vectors->c,
        .streams = (int)session->options->streams,
        .chunk_bytes = session->options->chunk_bytes,
        .in_cache = fits_in_cache(session->me, item, vectors->slice.count),
    };
    Trial trial = {
        .cluster = session->cluster,
        .item = item,
        .vectors = vectors,
        .expected = expected,
        .backend = item->backend == BACKEND_CUDA ? cuda_backend() : cpu_backend(),
    };
    *outcome = (Outcome){.item = *item};
    const Status status = run_trial(&trial, &task, (int)session->options->reps, outcome);
    const Status released = trial.backend->release(trial.state);
    return status != STATUS_OK ? status : cluster_agree(session->cluster, released);
}
