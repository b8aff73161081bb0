"""What only a real card can show of the lab. No test here judges a time."""

import json

import harness
import numpy as np
import teaching
from teaching import SUMS


class Lab(teaching.Case):
    def test_devices_agrees_with_nvidia_smi(self):
        uuid, name, capability, mib = self.first_gpu("uuid", "name", "compute_cap", "memory.total")
        words = [harness.VECSCALE, "devices", "--format", "json"]
        (card,) = json.loads(self.execute(*words, CUDA_VISIBLE_DEVICES=uuid).stdout)["devices"]
        self.assertEqual(
            (card["uuid"], card["model"], card["compute_capability"]), (uuid, name, capability)
        )
        self.assertAlmostEqual(card["memory_bytes"] / 2**20, int(mib), delta=int(mib) / 20)
        self.assertEqual((card["warp_size"], card["threads_per_block"]), (32, 1024))
        self.assertEqual((card["blocks_in_x"], card["constant_bytes"]), (2**31 - 1, 65536))
        self.assertEqual(card["warps_per_multiprocessor"] * 32, card["threads_per_multiprocessor"])

    def test_hello_runs_on_the_device_and_variables_are_where_they_were_meant_to_be(self):
        self.assertRegex(self.lesson("hello")[1]["runs_on"], r"^device sm_\d+$")
        for row in self.lesson("memory")[1:]:
            self.assertGreaterEqual(row["bytes"], 256, row)

    def test_an_atomic_sum_of_ones_stops_at_2_to_the_24(self):
        ones = self.save("ones.npy", np.ones(2**25, np.float32))
        results = self.cases("--a", ones, "--kernel", ",".join(SUMS), status=3)
        self.assertEqual(
            [(r["sum"], r["verified"]) for r in results],
            [(str(2**24), False)] + 3 * [(str(2**25), True)],
        )

    def test_the_reduction_lesson_shows_drift_and_ends_well(self):
        rows = self.lesson("reduction", "--reps", 1)
        self.assertEqual(
            [(row["kernel"], row["type"], row["check"]) for row in rows if row["check"] != "ok"],
            [("atomic", "f32", "drifted")],
        )

    def test_every_kernel_and_lesson_is_clean_under_memcheck_and_racecheck(self):
        small = "--size 2500 --reps 1"
        commands = [
            f"--backend cuda --kernel all --type i32,f32,f64 --block 96,1024 {small}",
            f"--backend cuda --kernel all --type i32 --mode streamed,mapped --chunk 4000 {small}",
            f"--backend cuda --kernel tree,tree-divergent,shared-staged,grid-2d --block 35 {small}",
            *["lab hello", "lab indexing", "lab memory"],
            *[f"lab {name} --size 2500" for name in ("blocking", "streams")],
            *[
                f"lab {name} {small}"
                for name in "add blocksize coalescing divergence reduction".split()
            ],
        ]

        def check(job):
            done = self.execute(*self.sanitizer(job[0]), harness.VECSCALE, *job[1].split())
            self.assertIn("SUMMARY: 0 ", done.stdout)

        harness.for_each(check, [(t, c) for t in ("memcheck", "racecheck") for c in commands])
