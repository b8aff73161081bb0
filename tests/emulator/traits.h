/* EMULATED lists what the emulated node has or lacks: no-ipc, aware-mpi, mpi-switched-off and
 * mpi-without-transport. */
#pragma once

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

static inline bool has(const char *trait)
{
    const char *traits = getenv("EMULATED");
    return traits && strstr(traits, trait);
}
