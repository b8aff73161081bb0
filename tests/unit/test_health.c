/* A short form of make bench-health. */
#include "../support/fleet.h"
#include "../support/unit.h"

static const struct {
    int gpus;
    int cases;
    size_t fleets;
} sizes[] = {{8, 1, 2000}, {8, 6, 2000}, {64, 6, 300}, {512, 1, 100}, {4096, 1, 100}};

TEST(it_finds_99_in_100_cards_that_are_a_tenth_slower)
{
    for (size_t i = 0; i < LENGTH(sizes); i++) {
        const FleetPlan plan = {sizes[i].gpus, sizes[i].cases, 0.01, 1 + sizes[i].gpus / 32};
        const Score score = score_fleets(plan, plan.gpus > 64 ? 10 : sizes[i].fleets);
        assert_in_range(100 * score.found, 99 * score.planted, 100 * score.planted);
    }
}

TEST(it_passes_99_in_100_healthy_fleets)
{
    for (size_t i = 0; i < LENGTH(sizes); i++) {
        const size_t fleets = sizes[i].fleets;
        const Score score =
            score_fleets((FleetPlan){sizes[i].gpus, sizes[i].cases, 0.01, 0}, fleets);
        assert_in_range(100 * score.passed, 99 * fleets, 100 * fleets);
    }
}

TEST(it_passes_no_fleet_whose_noise_would_hide_a_slow_card)
{
    assert_int_equal(score_fleets((FleetPlan){8, 6, 0.08, 0}, 300).passed, 0);
    assert_int_equal(score_fleets((FleetPlan){64, 1, 0.08, 0}, 100).passed, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_finds_99_in_100_cards_that_are_a_tenth_slower),
        cmocka_unit_test(it_passes_99_in_100_healthy_fleets),
        cmocka_unit_test(it_passes_no_fleet_whose_noise_would_hide_a_slow_card),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
