"""Counts, byte sizes and offsets past 2^31 and 2^32. One after another, as they need the memory."""

import shutil

import harness
import numpy as np
import oracle


class LargeFiles(harness.Case):
    def need(self, memory, disk=0):
        if harness.SANITIZED:
            self.skipTest("too slow under the sanitizers")
        if harness.available_memory() < memory or shutil.disk_usage(self.folder).free < disk:
            self.skipTest(f"needs {memory / 1e9:.0f} GB of memory and {disk / 1e9:.0f} GB of disk")

    def test_a_file_of_more_than_2_to_the_32_elements(self):
        n = 2**32 + 5
        self.need(4.6 * n)
        sparse = np.lib.format.open_memmap(self.folder / "a.npy", "w+", np.int32, (n,))
        positions = [0, 2**29, 2**31, 2**32 - 1, 2**32, n - 1]
        sparse[positions] = [1, 20, 300, 4000, 50000, 600000]
        del sparse
        results = self.results("--a", "a.npy", "--mode", "streamed")
        self.assertEqual(results[0]["n"], n)
        self.assert_answers(results, {"sum": (654321, None)})

    def test_a_billion_float_ones_sum_to_a_billion(self):
        self.need(5e9, 5e9)
        np.save(self.folder / "a.npy", np.ones(10**9, np.float32))
        results = self.results("--a", "a.npy", "--sum", "exact,fast", "--mode", "resident")
        self.assertEqual([r["sum"] for r in results], 2 * ["1000000000"])

    def test_an_output_of_more_than_2_to_the_32_bytes(self):
        n = 2**29 + 1001
        self.need(18 * n, 9 * n)
        self.results(
            "--size", n, "--op", "copy", "--mode", "streamed", "--output", "c.npy", ranks=2
        )
        found = np.load(self.folder / "c.npy", mmap_mode="r")
        around = np.concatenate(
            [np.arange(-600, 600) + k * 2**27 for k in range(1, 5)] + [[0, n - 1]]
        )
        due = oracle.as_elements("f64", oracle.hash_at(oracle.hash_at(1, 0), around))
        self.assertEqual(found.shape, (n,))
        self.assert_same_array(np.array(found[around]), due)
