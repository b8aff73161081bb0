"""The sensors and the health check, on this host's first GPU."""

# Runs alone: other work on the card would be a finding.

import json
import os
import subprocess
import time

import harness
import reporting

JOB = harness.ROOT / "jobs/health.slurm"
STEADY = {
    "gpu_pcie_gen_max": "pcie.link.gen.max",
    "gpu_pcie_width_max": "pcie.link.width.max",
    "gpu_sm_mhz_max": "clocks.max.sm",
    "gpu_memory_mhz_max": "clocks.max.memory",
    "gpu_watts_limit": "enforced.power.limit",
    "gpu_watts_default": "power.default_limit",
    "gpu_ecc_uncorrected": "ecc.errors.uncorrected.volatile.total",
    "gpu_pcie_gen": "pcie.link.gen.current",
    "gpu_pcie_width": "pcie.link.width.current",
    "gpu_memory_mhz": "clocks.current.memory",
}
DRIFTING = {
    "gpu_sm_mhz": "clocks.current.sm",
    "gpu_celsius": "temperature.gpu",
    "gpu_watts": "power.draw",
}


class Health(reporting.Case):
    def setUp(self):
        super().setUp()
        self.card = {"CUDA_VISIBLE_DEVICES": self.first_gpu("uuid")[0]}

    def keep_card_busy(self):
        """With the health check's own first case, until the test ends."""
        options = (
            "--backend cuda --mode resident --op add --size 2^26 --reps 1000000 --results rival"
        )
        rival = subprocess.Popen(
            ["env", *map("=".join, self.card.items()), harness.VECSCALE, *options.split()],
            cwd=self.folder,
        )
        self.addCleanup(rival.wait)
        self.addCleanup(rival.kill)
        deadline = time.monotonic() + 60
        while int(self.first_gpu("utilization.gpu")[0]) < 50:
            self.assertLess(time.monotonic(), deadline, "the rival never got to work")
        time.sleep(1.5)  # the power reading is a mean over a second

    def check(self, results, *options, status):
        words = ["bash", JOB, "--backend", "cuda", "--results", results, "--format", "json"]
        return json.loads(self.execute(*words, *options, status=status, **self.card).stdout)

    def test_a_lone_card_is_not_called_slow_and_its_sensors_match_nvidia_smi(self):
        self.assertEqual(self.check("good", status=5)["findings"], [])
        rows = reporting.read_rows(next(self.folder.glob("good/*/*.csv")))
        row = next(row for row in rows if row["rank"] == "0")
        self.keep_card_busy()
        for fields, tolerance in [(STEADY, 0), (DRIFTING, 0.25)]:
            for column, told in zip(fields, self.first_gpu(*fields.values()), strict=True):
                with self.subTest(column):
                    if "N/A" in told:
                        self.assertEqual(row[column], "")
                    else:
                        self.assertAlmostEqual(
                            float(row[column]), float(told), delta=tolerance * float(told)
                        )

    def test_a_soak_passes_clean(self):
        """VECSCALE_TEST_SOAK makes it longer."""
        duration = os.environ.get("VECSCALE_TEST_SOAK", "5s")
        report = self.check("soak", "--duration", duration, status=5)
        self.assertEqual(report["findings"], [])
        (soak,) = [value for value in report["values"] if value["component"] == "gpu_soak"]
        self.assertEqual((soak["verdict"], soak["against"]), ("fine", "start"))
        self.assertEqual(report["setup"]["driver"], self.first_gpu("driver_version")[0])

    def test_an_ordinary_run_beside_a_rival_is_in_doubt(self):
        def is_doubted(results):
            self.vecscale("--size", 1000, "--results", results, **self.card)
            return "busy GPU" in self.report(results).stdout

        self.assertFalse(is_doubted("alone"))
        self.keep_card_busy()
        self.assertTrue(is_doubted("beside"))

    def test_a_card_beside_a_rival_is_slow_against_its_baseline(self):
        self.check("good", status=5)
        self.keep_card_busy()
        findings = self.check("busy", "--baseline", "good", status=4)["findings"]
        (finding,) = [finding for finding in findings if finding["component"] == "gpu_memory"]
        self.assertEqual(
            (finding["gpu_uuid"], finding["against"]),
            (self.card["CUDA_VISIBLE_DEVICES"], "baseline"),
        )
