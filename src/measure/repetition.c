#include "measure/repetition.h"

#include "base/clock.h"
#include "measure/stopwatch.h"

#include <string.h>

/* Collective. Returns the nanoseconds that it took, of which `in_mpi` gains its part. */
static int64_t reduce(Operation op, Sums *sums, int64_t *in_mpi)
{
    const int64_t start = nanoseconds_now();
    cluster_merge_sums(&sums->mine, &sums->total);
    *in_mpi += nanoseconds_now() - start;
    result_of(op, &sums->total); /* the time runs until the host has a double */
    return nanoseconds_now() - start;
}

static void check_sums(Measurement *current, const Sums *sums)
{
    verify_sums(&current->verdict, current->item, current->expected, &sums->mine, &sums->total);
    current->checked = *sums;
}

/* Ranks would wait in the exchange for one that has left it. */
static Status end_if_stranding(const Measurement *current, Status status)
{
    const ModeFacts *mode = mode_facts(current->item->mode);
    if (status != STATUS_OK && (mode->exchanges || mode->paired))
        cluster_give_up(current->cluster,
                        FAIL(status, "%s, in '%s'", failure_text(), case_name(current->item).text));
    return status;
}

/* Collective. A rank whose back end failed still joins the reductions, or the others would hang. */
static Status run_batch(Measurement *current, Lap *lap)
{
    const bool has_sum = operation_facts(current->item->op)->sums;
    Sums sums = {0};
    Status status = STATUS_OK;
    int64_t reducing = 0;
    int64_t in_mpi = 0;
    const int64_t start = nanoseconds_now();
    for (int done = 0; done < current->batch; done++) {
        /* On the clock, so only a sum that differs from one already checked is looked into. */
        if (has_sum && done > 0 && memcmp(&sums, &current->checked, sizeof sums) != 0)
            check_sums(current, &sums);
        if (status == STATUS_OK)
            status = current->output.backend->execute(current->output.state, &sums.mine);
        if (has_sum)
            reducing += reduce(current->item->op, &sums, &in_mpi);
    }
    if (status == STATUS_OK)
        status = current->output.backend->finish(current->output.state);
    const int64_t end = nanoseconds_now();
    *lap = (Lap){seconds_between(start + reducing, end) / current->batch,
                 seconds_between(0, in_mpi) / current->batch,
                 seconds_between(start, end) / current->batch,
                 seconds_between(start, end) / current->batch};
    if (has_sum && status == STATUS_OK)
        check_sums(current, &sums);
    return end_if_stranding(current, status);
}

Status execute_and_check(Measurement *current, double *seconds)
{
    TaskOutput *output = &current->output;
    TRY(add_time_of_execution(output->backend, output->state, seconds));
    return checks_each(current) ? output_check(output, &current->verdict) : STATUS_OK;
}

/* Collective. Checks take some ranks longer than others, so ranks that work together meet again
 * before each execution. A barrier would swamp the latency between two nodes. */
static Status run_checked_batch(Measurement *current, Lap *lap)
{
    const Probe probe = current->item->probe;
    Status status = STATUS_OK;
    double seconds = 0;
    const int64_t start = nanoseconds_now();
    for (int done = 0; done < current->batch; done++) {
        if (done > 0 && probe != PROBE_ALONE && probe != PROBE_LATENCY)
            cluster_barrier();
        if (status == STATUS_OK)
            status = end_if_stranding(current, execute_and_check(current, &seconds));
    }
    *lap = (Lap){seconds / current->batch, 0, seconds / current->batch,
                 seconds_between(start, nanoseconds_now()) / current->batch};
    return status;
}

Status repeat_once(Measurement *current, Lap *lap)
{
    cluster_barrier();
    if (current->item->probe == PROBE_ALONE)
        cluster_await_turn(current->cluster);
    const Status status =
        checks_each(current) ? run_checked_batch(current, lap) : run_batch(current, lap);
    if (current->item->probe == PROBE_ALONE)
        cluster_pass_turn(current->cluster);
    return cluster_agree(current->cluster, status);
}
