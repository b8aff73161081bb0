/* Times a back end on this rank alone, with no barrier, reduction or check. */
#pragma once

#include "backends/backend.h"

/* Executes once, and adds the time to `seconds`. */
Status add_time_of_execution(const Backend *backend, void *state, double *seconds);

/* Prepares the task, executes it `rounds` times, and releases it. */
Status median_time_of_task(const Backend *backend, const Task *task, size_t rounds,
                           double *seconds);
