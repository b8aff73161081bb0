"""The verifier at work, on a build whose back ends are made to go wrong (support/faults.c)."""

import json
import math

import harness
import oracle
import reporting

FAULTY = (harness.BUILD / "tests/vecscale-faulty",)


class Faults(harness.Case):
    def spoil(self, fault, *options, status=3, **keywords):
        return self.vecscale(
            "--size", 100000, *options, program=FAULTY, status=status, FAULT=fault, **keywords
        )

    def assert_all_wrong(self, done, count):
        verdicts = [result["verified"] for result in json.loads(done.stdout)["results"]]
        self.assertEqual(verdicts, [False] * count * len(harness.MODES))

    def test_without_a_fault_the_same_build_passes(self):
        self.spoil("none", status=0)

    def test_one_flipped_bit_on_one_rank_is_exit_3_and_no_output(self):
        (self.folder / "c.npy").write_text("precious")
        done = self.spoil("element", "--op", "add", "--output", "c.npy", ranks=2, FAULT_RANK="1")
        self.assert_all_wrong(done, 1)
        self.assertRegex(done.stderr, r"rank 1 on \S+: c\[99999\] is not a \+ b")
        self.assertEqual((self.folder / "c.npy").read_text(), "precious")
        rows = reporting.read_rows(next(self.folder.glob("results/*.csv")))
        verdicts = {(row["rank"], row["verified"]) for row in rows}
        self.assertEqual(verdicts, {("all", "false"), ("0", "true"), ("1", "false")})

    def test_a_flipped_bit_or_a_nan_is_caught_in_every_type(self):
        for fault in ("element", "nan"):
            done = self.spoil(fault, "--op", "add,addsum,copy,triad", "--type", "i32,f32,f64")
            self.assert_all_wrong(done, 12)

    def test_a_bare_copy_that_is_damaged_or_never_made_is_exit_3(self):
        if not harness.LINK_OPS:
            self.skipTest("needs a GPU")
        for fault in ("element", "idle"):
            done = self.spoil(fault, "--op", ",".join(harness.LINK_OPS))
            verdicts = [result["verified"] for result in json.loads(done.stdout)["results"]]
            self.assertEqual(verdicts, [False] * 3)

    def test_a_sum_off_by_one_unit_in_the_last_place_is_exit_3(self):
        done = self.spoil("ulp", "--op", "sum,addsum", "--type", "f64,f32,i32")
        self.assert_all_wrong(done, 6)
        right = oracle.exact_sum(oracle.generated("f64", 100000)[0])
        found = float(json.loads(done.stdout)["results"][0]["sum"])
        self.assertEqual(found - right, math.ulp(right))

    def test_a_sum_that_is_wrong_only_once_is_exit_3(self):
        self.assert_all_wrong(self.spoil("ulp-once", "--op", "sum", "--reps", 4), 1)

    def test_a_sum_that_is_wrong_once_inside_a_batch_is_exit_3(self):
        self.assert_all_wrong(self.spoil("ulp-once", "--op", "sum", "--size", 9, "--reps", 3), 1)

    def test_a_fast_sum_that_drops_a_block_is_exit_3(self):
        done = self.spoil(
            "drop", "--op", "sum", "--sum", "fast", "--type", "f32,f64", "--size", 2**25
        )
        self.assert_all_wrong(done, 2)

    def test_output_left_over_from_the_warm_up_does_not_pass(self):
        self.assert_all_wrong(self.spoil("idle", "--op", "add"), 1)

    def test_a_slow_rank_sets_the_time_and_the_others_only_wait(self):
        done = self.spoil("slow", "--op", "sum", status=0, ranks=2, FAULT_RANK="1")
        for result in json.loads(done.stdout)["results"]:
            waiting, slow = result["per_rank"]
            self.assertGreaterEqual(slow["seconds"], 0.3)
            self.assertGreaterEqual(result["seconds"], slow["seconds"])
            self.assertLess(waiting["seconds"], waiting["seconds_mpi"])
            self.assertEqual(result["seconds_mpi"], slow["seconds_mpi"])

    def test_start_up_is_in_no_time_and_does_not_set_the_batch(self):
        done = self.spoil("slow-start", "--op", "add", "--size", 1, "--reps", 3, status=0)
        first = json.loads(done.stdout)["results"][0]
        self.assertLess(first["seconds_max"] * first["batch"], 1)  # the planted second
