"""The report's figures against NumPy, and its check of the answers."""

import numpy as np
import reporting
import simulated

SUM = [("addsum", "resident")]


class Figures(reporting.Case):
    def run_on(self, name, ranks, **keywords):
        path = self.folder / f"{name}.csv"
        simulated.write_run(path, ranks, [("strong", 2**30)], SUM, **keywords)
        return path

    def change(self, path, **cells):
        rows = reporting.read_rows(path)
        reporting.write_rows(path, [rows[0] | cells, *rows[1:]])

    def test_doubts_stand_beside_the_findings_that_rest_on_them(self):
        cases = [("add", "resident"), ("add", "host")]
        for ranks in (1, 2, 4):
            simulated.write_run(self.folder / f"{ranks}.csv", ranks, [("strong", 2**30)], cases)
        self.assertNotIn("doubt", self.report(self.folder).stdout)

        rows = reporting.read_rows(self.folder / "4.csv")
        rows[0]["seconds_q3"] = float(rows[0]["seconds_q1"]) + 8.44 * float(rows[0]["seconds"])
        rows = [row | {"far_from_gpu": str(row is rows[2]).lower()} for row in rows]
        reporting.write_rows(self.folder / "4.csv", rows)
        rows = reporting.read_rows(self.folder / "2.csv")
        rows[-1] |= {"cores": "0-2,9", "threads": 5}
        reporting.write_rows(self.folder / "2.csv", rows)

        report = self.as_json(self.folder)
        speed, versus, reach, _ = report["findings"]
        noise = "the times are noisy (the IQR reaches 844% of the median)"
        self.assertIn(f"In doubt: at 4 GPUs {noise}; at 4 GPUs a rank had remote cores", reach)
        self.assertIn(f"In doubt: for the add {noise}", speed)
        self.assertIn(f"In doubt: on the card {noise}", versus)
        self.assertEqual(
            [[point.get("doubts") for point in series["points"]] for series in report["series"]],
            [[None, "crowded cores", None], [None, None, "noisy, remote cores"]],
        )

    def test_every_figure_of_a_point(self):
        counts = np.array([8, 16, 64])
        runs = [
            [reporting.read_rows(self.run_on(f"{ranks}-{run}", ranks)) for run in range(9)]
            for ranks in counts.tolist()
        ]
        times = np.array([[float(rows[0]["seconds"]) for rows in point] for point in runs])
        mpi = np.array([[float(rows[0]["seconds_mpi"]) for rows in point] for point in runs])
        own = [np.array([[float(r["seconds"]) for r in rows[1:]] for rows in p]) for p in runs]
        seconds = np.median(times, axis=1)
        more = counts / counts[0]
        speedup = seconds[0] / seconds
        expected = {
            "count": counts / 4,
            "seconds": seconds,
            "gb_per_s": 24 * 2**30 / seconds / 1e9,
            "speedup": speedup,
            "efficiency": speedup / more,
            "step_efficiency": (seconds * counts)[:-1] / (seconds * counts)[1:],
            "serial_fraction": (more / speedup - 1)[1:] / (more - 1)[1:],
            "gpu_hours": counts * seconds / 3600,
            "node_hours": counts / 4 * seconds / 3600,
            "imbalance": [np.median(t.max(axis=1) / t.mean(axis=1) - 1) for t in own],
            "mpi_share": np.median(mpi / times, axis=1),
            # Of nine samples, the second and the eighth bound the median with 96% confidence.
            "seconds_ci_low": np.sort(times)[:, 1],
            "seconds_ci_high": np.sort(times)[:, 7],
            "spread_between": np.ptp(times, axis=1) / seconds,
            "spread_within": [0.02] * 3,
        }
        (series,) = self.as_json(".")["series"]
        self.assertEqual(series["baseline_count"], 2)
        for name, values in expected.items():
            found = [point[name] for point in series["points"] if name in point]
            np.testing.assert_allclose(found, values, rtol=1e-9, err_msg=name)

    def test_repetitions_give_an_interval_only_for_a_lone_job(self):
        for runs, interval in enumerate(["repetitions", None, None, None, None, "jobs"]):
            self.run_on(runs, 2)
            self.assertEqual(
                self.as_json(".")["series"][0]["points"][0].get("interval_over"), interval
            )

    def test_amdahls_law_is_recovered_from_its_own_times(self):
        random = np.random.default_rng(5)
        for serial, base in zip(
            random.uniform(0, 0.5, 12), random.integers(1, 64, 12), strict=True
        ):
            rows = [f"{base * p},{7 * (serial + (1 - serial) / p):.17g}" for p in (1, 3, 8, 50)]
            (self.folder / "t.csv").write_text("\n".join(["nodes,seconds", *rows]))
            (series,) = self.as_json("t.csv")["series"]
            self.assertAlmostEqual(series["amdahl_serial_fraction"], serial)
            self.assertAlmostEqual(series["points"][-1]["serial_fraction"], serial)

    def test_one_unit_in_the_last_place_or_another_digest_is_exit_3_with_the_runs_named(self):
        self.run_on("first", 1)
        off = repr(float(np.nextafter(2**30 / 7, 0)))
        for cells, what in ({"sum": off}, "sums"), ({"digest": "0x1"}, "digests"):
            self.change(self.run_on("second", 2), **cells)
            done = self.report(".", status=3)
            self.assertRegex(done.stderr, f"The {what} of .* run first .* run second")
            self.assertIn("ANSWERS DIFFER", done.stdout)
            self.report("compare", "first.csv", "second.csv", status=3)

    def test_other_seeds_and_fast_sums_may_differ(self):
        self.run_on("first", 1)
        self.change(self.run_on("seeded", 2), seed=2, sum=1, digest="0x1")
        self.change(self.run_on("fast", 1), sum_kind="fast", sum=2)
        self.change(self.run_on("faster", 2), sum_kind="fast", sum=3)
        self.assertEqual(self.as_json(".")["mismatches"], [])

    def test_compare_heeds_the_interval_of_the_repetitions(self):
        self.run_on("old", 4)
        self.run_on("new", 4, slowdown=1.3)
        (change,) = self.as_json("compare", "old.csv", "new.csv", status=4)["changes"]
        self.assertEqual((change["verdict"], change["noise_from"]), ("slower", "repetitions"))
        self.change(self.folder / "old.csv", seconds_ci_high=1)
        self.assertEqual(self.as_json("compare", "old.csv", "new.csv")["regressions"], 0)
