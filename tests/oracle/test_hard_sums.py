"""Sums that ordinary arithmetic gets wrong, spread over enough elements to reach every rank."""

import math
import sys

import harness
import numpy as np
import oracle

LARGEST = sys.float_info.max
TINY = 5e-324
LENGTH = 20011


def scattered(terms, dtype=np.float64):
    """The terms, among pairs that cancel."""
    random = np.random.default_rng(5)
    noise = random.standard_normal((LENGTH - len(terms)) // 2).astype(dtype)
    return random.permutation(np.concatenate([np.array(terms, dtype), noise, -noise]))


def any_finite(dtype):
    values = np.frombuffer(np.random.default_rng(9).bytes(LENGTH * 8), dtype)[:LENGTH]
    return values[np.isfinite(values)]


class HardSums(harness.Case):
    def check(self, a, total=None):
        expected = oracle.answers(a, np.zeros_like(a))
        if total is not None:
            self.assertEqual(expected["sum"][0].hex(), total.hex())
        files = ["--a", self.save("a.npy", a), "--b", self.save("b.npy", np.zeros_like(a))]
        options = [*files, "--op", "sum,addsum", "--sum", "exact,fast", "--chunk", "16K"]
        for results in harness.for_each(
            lambda run: self.results(*options, "--simd", run[1], ranks=run[0]),
            harness.ranks_and_instruction_sets(),
        ):
            self.assert_answers(results, expected)

    def test_cancellation_leaves_a_subnormal(self):
        self.check(scattered([1e300, 3 * TINY, -1e300, 1e-200, -1e-200]), 3 * TINY)

    def test_a_tie_rounds_to_even(self):
        self.check(scattered([1.0, 2.0**-53]), 1.0)

    def test_the_smallest_double_breaks_a_tie(self):
        self.check(scattered([-1.0, -(2.0**-53), -TINY]), -1.0 - 2.0**-52)

    def test_only_the_final_rounding_can_overflow(self):
        self.check(scattered([LARGEST] * 3001 + [-LARGEST] * 3000 + [2.0**970, -TINY]), LARGEST)

    def test_half_a_unit_past_the_largest_double_is_infinite(self):
        self.check(scattered([-LARGEST, -(2.0**970)]), -math.inf)

    def test_an_infinity_beats_any_finite_sum(self):
        self.check(scattered([math.inf] + [-LARGEST] * 50), math.inf)

    def test_opposite_infinities_make_nan(self):
        self.check(scattered([math.inf, -math.inf], np.float32), math.nan)

    def test_one_nan_makes_nan(self):
        self.check(scattered([math.nan]), math.nan)

    def test_doubles_of_any_exponent(self):
        self.check(any_finite(np.float64) / 2**20)

    def test_floats_of_any_exponent_with_cancellation(self):
        values = any_finite(np.float32)
        self.check(np.concatenate([values, np.float32([1e-45]), -values]), 2.0**-149)

    def test_integers_sum_in_64_bits(self):
        self.check(np.full(LENGTH, -(2**31), np.int32))
