import math

import harness
import numpy as np
import oracle


class Generated(harness.Case):
    def test_every_operation_type_and_mode_on_1_2_3_and_5_ranks(self):
        sizes = [0, 1, 2, 4, 7, 1023, 4099, 70001]
        expected = {
            (t, n): oracle.answers(*oracle.generated(t, n)) for t in oracle.DTYPES for n in sizes
        }
        operations = ["add", "sum", "addsum", "copy", "triad", *harness.LINK_OPS]
        for ranks, simd in harness.ranks_and_instruction_sets():
            results = self.results(
                *["--op", ",".join(operations), "--simd", simd],
                *["--type", "i32,f32,f64", "--size", ",".join(map(str, sizes))],
                *["--sum", "exact,fast", "--chunk", 20008],
                ranks=ranks,
            )
            cases = 7 * len(harness.MODES) + len(harness.LINK_OPS)
            self.assertEqual(len(results), len(expected) * cases)
            self.assertEqual({r["mode"] for r in results} - {"link"}, set(harness.MODES))
            if harness.BACKEND == "cpu":
                self.assertEqual({r["simd"] for r in results}, {simd})
            for result in results:
                self.assertEqual(result["ranks"], ranks)
                self.assert_answers([result], expected[result["type"], result["n"]])

    def test_the_widest_instruction_set_is_the_default(self):
        if harness.BACKEND != "cpu":
            self.skipTest("concerns the CPU back end")
        (result,) = self.results("--size", 9, "--op", "sum")
        self.assertEqual(result["simd"], harness.instruction_sets()[0])

    def test_threads_streams_and_chunks_do_not_change_a_bit(self):
        expected = oracle.answers(*oracle.generated("f64", 9001, seed=77))

        def check(setting):
            threads, streams, chunk = setting
            results = self.results(
                *["--size", 9001, "--seed", 77, "--streams", streams, "--chunk", chunk],
                OMP_NUM_THREADS=str(threads),
            )
            self.assertEqual({r["threads"] for r in results}, {threads})
            self.assert_answers(results, expected)

        harness.for_each(check, [(1, 1, "1K"), (2, 2, 24), (3, 7, 4099), (7, 64, "1GiB")])

    def test_fast_sum_is_within_its_bound(self):
        a, _ = oracle.generated("f64", 300000)
        bound = 2050 * 2.0**-53 * math.fsum(np.abs(a))
        for result in self.results("--size", a.size, "--op", "sum", "--sum", "fast", ranks=3):
            self.assertLessEqual(abs(float(result["sum"]) - math.fsum(a)), bound)

    def test_weak_scaling_multiplies_the_size(self):
        results = self.results("--size-per-rank", 1001, ranks=3)
        self.assertEqual({(r["n"], r["scaling"]) for r in results}, {(3003, "weak")})
        self.assert_answers(results, oracle.answers(*oracle.generated("f64", 3003)))

    def test_output_of_generated_vectors(self):
        self.vecscale("--size", 5001, "--type", "f32", "--output", "c.npy", ranks=2)
        c = np.load(self.folder / "c.npy")
        self.assert_same_array(c, oracle.add(*oracle.generated("f32", 5001)))
