#ifndef VECSCALE_ANALYSIS_READ_H
#define VECSCALE_ANALYSIS_READ_H

#include "samples.h"

/* A record, or a folder with records at any depth. Warns of whatever it leaves out. */
Status read_path(const char *path, Samples *samples);

/* If the file is no record at all, fails and clears `is_record`. */
Status read_record(const char *path, Samples *samples, bool *is_record);

#endif
