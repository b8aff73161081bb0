#include "measure/stopwatch.h"

#include "base/clock.h"
#include "base/memory.h"
#include "base/statistics.h"

#include <stdlib.h>

Status add_time_of_execution(const Backend *backend, void *state, double *seconds)
{
    Accumulator unused;
    const int64_t start = nanoseconds_now();
    TRY(backend->execute(state, &unused));
    TRY(backend->finish(state));
    *seconds += seconds_between(start, nanoseconds_now());
    return STATUS_OK;
}

Status median_time_of_task(const Backend *backend, const Task *task, size_t rounds, double *seconds)
{
    double *times = allocate_zeroed(rounds, sizeof *times);
    void *state;
    Status status = backend->prepare(task, &state);
    for (size_t round = 0; round < rounds && status == STATUS_OK; round++)
        status = add_time_of_execution(backend, state, &times[round]);
    *seconds = summarise(times, rounds).median;
    free(times);
    return first_failure(status, backend->release(state));
}
