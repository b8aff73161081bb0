/* The options with their defaults filled in, checked against each other and the input files.
 * Needs neither MPI nor a GPU. */
#ifndef VECSCALE_REQUEST_H
#define VECSCALE_REQUEST_H

#include "core/npy.h"
#include "options.h"

/* Holds no pointers, so that rank 0 can broadcast it. */
typedef struct {
    List ops;
    List types;
    List modes;
    List sum_kinds;
    List sizes;
    List sizes_per_rank;
    bool size_is_default;
    NpyHeader a;
    NpyHeader b;
} Request;

Status request_resolve(const Options *options, Request *request);

/* Whether any operation needs b and c. */
bool request_adds(const Request *request);

#endif
