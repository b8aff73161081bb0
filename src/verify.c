#include "verify.h"

#include "core/bits.h"
#include "cpu/cpu.h"

#include <inttypes.h>

Expectation expect_sums(const Vectors *vectors, bool added)
{
    ReferenceTally tally = {0};
#pragma omp parallel
    {
        ReferenceTally part = {0};
        reference_tally(&part, vectors->type, vectors->a, added ? vectors->b : NULL,
                        my_thread_slice(vectors->slice.count));
#pragma omp critical
        for (int k = 0; k < REFERENCE_TALLY_WORDS; k++)
            ((uint64_t *)&tally)[k] += ((const uint64_t *)&part)[k];
    }
    Expectation expected = {.mine = reference_sum(&tally)};
    cluster_add_words((uint64_t *)&tally, REFERENCE_TALLY_WORDS);
    expected.total = reference_sum(&tally);
    return expected;
}

/* Spells the sum in `found`, and notes the first one that is wrong. */
static bool sum_is_right(Verdict *verdict, const Case *item, const char *which,
                         const ExpectedSum *expected, const Accumulator *sum, NumberText *found)
{
    const bool integers = item->type == TYPE_I32;
    const int64_t integer = (int64_t)sum->word[WORD_INTEGER];
    const double real = accumulator_round(sum);
    *found = integers ? format_integer(integer) : format_double(real);
    if (integers ? integer == expected->integer : reference_accepts(expected, item->sum_kind, real))
        return true;
    const NumberText due =
        integers ? format_integer(expected->integer) : format_double(expected->rounded);
    if (!*verdict->reason)
        snprintf(verdict->reason, sizeof verdict->reason, "%s is %s, and should be %s", which,
                 found->text, due.text);
    return false;
}

void verify_sums(Verdict *verdict, const Case *item, const Expectation *expected,
                 const Accumulator *mine, const Accumulator *total)
{
    NumberText found;
    verdict->mine_wrong |=
        !sum_is_right(verdict, item, "the sum of its slice", &expected->mine, mine, &found);
    if (!verdict->total_wrong) /* keep the wrong sum for the record */
        verdict->total_wrong =
            !sum_is_right(verdict, item, "the total sum", &expected->total, total, &verdict->sum);
}

void verify_elements(Verdict *verdict, Formula formula, const Vectors *vectors)
{
    uint64_t wrong = 0;
    uint64_t first_wrong = UINT64_MAX;
    uint64_t digest = 0;
#pragma omp parallel reduction(+ : wrong, digest) reduction(min : first_wrong)
    {
        const ElementCheck check =
            reference_check_elements(formula, vectors->type, vectors->a, vectors->b, vectors->c,
                                     my_thread_slice(vectors->slice.count), vectors->slice.offset);
        wrong += check.wrong;
        digest += check.digest;
        first_wrong = min_u64(first_wrong, check.first_wrong);
    }
    cluster_add_words(&digest, 1);
    verdict->digest = digest;
    if (wrong == 0)
        return;
    verdict->mine_wrong = true;
    snprintf(verdict->reason, sizeof verdict->reason,
             "c[%" PRIu64 "] is not %s (%" PRIu64 " of its %" PRIu64 " elements wrong)",
             vectors->slice.offset + first_wrong, formula_text(formula), wrong,
             vectors->slice.count);
}

bool verdict_agree(const Verdict *verdict, const Cluster *cluster, const Case *item)
{
    /* A wrong total is wrong everywhere, so a rank with a fault of its own speaks first. */
    const uint64_t ranks = (uint64_t)cluster->size;
    const uint64_t turn = (verdict->mine_wrong    ? 0
                           : verdict->total_wrong ? ranks
                                                  : 2 * ranks) +
                          (uint64_t)cluster->rank;
    const uint64_t first = cluster_least(turn);
    if (first >= 2 * ranks)
        return true;
    if (first == turn)
        fprintf(stderr, "vecscale: error: wrong answer in %s: rank %d on %s: %s\n",
                case_name(item).text, cluster->rank, cluster->host, verdict->reason);
    return false;
}
