#ifndef VECSCALE_TESTS_MERGE_H
#define VECSCALE_TESTS_MERGE_H

#include "core/accumulator.h"

static inline void merge_as_ranks_do(Accumulator *total, Accumulator *part)
{
    accumulator_carry(part);
    for (int k = 0; k < ACCUMULATOR_WORDS; k++)
        total->word[k] += part->word[k];
}

#endif
