#include "read.h"

#include <errno.h>
#include <fts.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

static int by_name(const FTSENT **left, const FTSENT **right)
{
    return strcmp((*left)->fts_name, (*right)->fts_name);
}

static Status read_entry(FTS *walk, FTSENT *entry, Samples *samples)
{
    const bool named = entry->fts_level == FTS_ROOTLEVEL;
    const char *extension = strrchr(entry->fts_name, '.');
    if (!named && entry->fts_name[0] == '.') {
        fts_set(walk, entry, FTS_SKIP);
        return STATUS_OK;
    }
    if (entry->fts_info == FTS_DNR || entry->fts_info == FTS_ERR || entry->fts_info == FTS_NS)
        return FAIL(STATUS_BAD_INPUT, "cannot read %s: %s; check the path and its permissions",
                    entry->fts_path, strerror(entry->fts_errno));
    if (entry->fts_info == FTS_D || entry->fts_info == FTS_DP || entry->fts_info == FTS_DC)
        return STATUS_OK;
    if (!named && (entry->fts_info != FTS_F || !extension || strcasecmp(extension, ".csv") != 0))
        return STATUS_OK;

    bool is_record = true;
    const Status status = read_record(entry->fts_path, samples, &is_record);
    if (named || is_record)
        return status;
    /* A results folder may well hold a saved report, or other tables. */
    fprintf(stderr, "vecscale-report: warning: left out %s\n", failure_text());
    return STATUS_OK;
}

Status read_path(const char *path, Samples *samples)
{
    char *const roots[] = {(char *)path, NULL};
    FTS *walk = fts_open(roots, FTS_LOGICAL, by_name);
    if (!walk)
        return FAIL(STATUS_BAD_INPUT, "cannot read '%s': %s; check the path", path,
                    strerror(errno));
    Status status = STATUS_OK;
    for (FTSENT *entry; status == STATUS_OK && (entry = fts_read(walk));)
        status = read_entry(walk, entry, samples);
    fts_close(walk);
    return status;
}
