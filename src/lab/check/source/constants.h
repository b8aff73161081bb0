/* The little that has to be read off the text, because the compiler keeps no trace of it. */
#pragma once

#include "lab/check/source/outline.h"

enum { MOST_BLOCK_GUESSES = 6 };

typedef struct {
    uint64_t threads[MOST_BLOCK_GUESSES];
    int count;
} BlockSizes;

/* The block sizes that a kernel may have been written for, from the constants that it names and the
 * default. The likeliest comes first. `launch` may be NULL. */
BlockSizes likely_blocks(const Outline *outline, const Declaration *kernel, const Launch *launch);

/* Whether a launch's grid comes from a division, and so grows with the length. */
bool grid_is_computed(const Outline *outline, const Launch *launch);

/* Whether its grid (0) or block (1) is written just as that argument is. */
bool setting_is_argument(const Launch *launch, int setting, int argument);

/* Whether the kernel compares with the very constant that is passed as that argument, as in
 * if (i < N). `value` is what the compiler found it to be. */
bool compares_with_passed(const Outline *outline, const Declaration *kernel, const Launch *launch,
                          int argument, uint64_t value);

/* A variable in device memory that the kernel uses and host code sets, or NULL. */
const Token *variable_set_by_host(const Outline *outline, const Declaration *kernel);
