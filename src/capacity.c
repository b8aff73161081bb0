#include "capacity.h"

#include "core/bits.h"
#include "core/memory.h"

#include <stdlib.h>
#include <string.h>

/* For the kernels' code, and for allocations being rounded up to 2 MiB. */
enum { GPU_RESERVE_BYTES = 256 << 20 };

/* The number after `label` at the start of a line, times `unit`; `absent` if there is none. */
static uint64_t read_figure(const char *path, const char *label, uint64_t unit, uint64_t absent)
{
    FILE *file = fopen(path, "r");
    if (!file)
        return absent;
    uint64_t figure = absent;
    char line[256];
    while (figure == absent && fgets(line, sizeof line, file))
        if (strncmp(line, label, strlen(label)) == 0) {
            char *end;
            const uint64_t value = strtoull(line + strlen(label), &end, 10);
            figure = end == line + strlen(label) ? absent : value * unit;
        }
    fclose(file);
    return figure;
}

/* SLURM sets the limit on the job, some levels above the task's own group. */
static uint64_t tightest_limit(const char *mount, char *group, const char *file)
{
    uint64_t limit = UINT64_MAX;
    for (char *end = group + strcspn(group, "\n"); end; end = strrchr(group, '/')) {
        *end = '\0';
        char *path = allocate_text("%s%s/%s", mount, group, file);
        limit = min_u64(limit, read_figure(path, "", 1, UINT64_MAX));
        free(path);
    }
    return limit;
}

static uint64_t cgroup_limit(void)
{
    uint64_t limit = UINT64_MAX;
    FILE *groups = fopen("/proc/self/cgroup", "r");
    if (!groups)
        return limit;
    char line[4096];
    while (fgets(line, sizeof line, groups)) {
        char *version_1 = strstr(line, ":memory:");
        if (version_1)
            limit = min_u64(limit,
                            tightest_limit("/sys/fs/cgroup/memory", version_1 + strlen(":memory:"),
                                           "memory.limit_in_bytes"));
        else if (strncmp(line, "0::", 3) == 0)
            limit = min_u64(limit, tightest_limit("/sys/fs/cgroup", line + 3, "memory.max"));
    }
    fclose(groups);
    return limit;
}

static uint64_t less(uint64_t total, uint64_t part)
{
    return total - min_u64(total, part);
}

/* The nodes of a local cluster, or containers, draw on one kernel's memory. */
static uint64_t ranks_on_this_kernel(const Session *session)
{
    const RankFacts *me = session->me;
    uint64_t others = 0;
    for (const RankFacts *rank = session->ranks; rank < session->ranks + session->cluster->size;
         rank++)
        others += rank != me && strcmp(rank->boot_id, me->boot_id) == 0;
    return *me->boot_id ? 1 + others : (uint64_t)session->cluster->local_size;
}

Status capacity_measure(const Session *session, Capacity *capacity)
{
    const uint64_t neighbours = (uint64_t)session->cluster->local_size;
    const uint64_t available = read_figure("/proc/meminfo", "MemAvailable:", 1024, UINT64_MAX);
    const uint64_t in_use = read_figure("/proc/self/status", "RssAnon:", 1024, 0);
    const uint64_t host = min_u64(available / ranks_on_this_kernel(session),
                                  less(cgroup_limit() / neighbours, in_use));
    *capacity = (Capacity){.host = cluster_least(host)};
    if (!session->uses_gpu)
        return STATUS_OK;

    uint64_t free_bytes = 0;
    TOGETHER(session->cluster, gpu_free_bytes(&free_bytes));
    capacity->gpu =
        cluster_least(less(free_bytes, GPU_RESERVE_BYTES) / (uint64_t)session->me->gpu_users);
    return STATUS_OK;
}
