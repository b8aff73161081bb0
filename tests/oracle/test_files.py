import harness
import numpy as np
import oracle


def random_array(dtype, shape, seed):
    random = np.random.default_rng(seed)
    if np.dtype(dtype).kind == "i":
        return random.integers(-(2**31), 2**31, shape).astype(dtype)
    return np.asarray(random.standard_normal(shape)).astype(dtype)


class Files(harness.Case):
    def add_files(self, a, b, ranks, tag=""):
        paths = [self.save(f"a{tag}.npy", a), self.save(f"b{tag}.npy", b)]
        output = self.folder / f"c{tag}.npy"
        results = self.results("--a", paths[0], "--b", paths[1], "--output", output, ranks=ranks)
        self.assert_answers(results, oracle.answers(a, b))
        self.assert_same_array(np.load(output), oracle.add(a, b))

    def test_each_type_on_1_2_3_and_5_ranks(self):
        def check(setting):
            name, ranks = setting
            a, b = (random_array(oracle.DTYPES[name], 10007, seed) for seed in (1, 2))
            self.add_files(a, b, ranks, f"{name}-{ranks}")

        harness.for_each(check, [(t, r) for t in oracle.DTYPES for r in harness.RANK_COUNTS])

    def test_shapes_byte_orders_and_fortran_order(self):
        def check(setting):
            tag, (dtype_a, dtype_b, shape, order) = setting
            a = np.asarray(random_array(dtype_a, shape, 3), order=order)
            b = np.asarray(random_array(dtype_b, shape, 4), order=order)
            self.add_files(a, b, 3, tag)

        settings = [
            (">f8", "<f8", (5, 7, 3), "C"),
            ("<f4", ">f4", (31, 17), "F"),
            (">i4", ">i4", (2,), "C"),
            ("<f8", "<f8", (0, 4), "C"),
            ("<f8", "<f8", (), "C"),
        ]
        harness.for_each(check, enumerate(settings))

    def test_special_values_add_as_in_numpy(self):
        for dtype in (np.float32, np.float64):
            info = np.finfo(dtype)
            values = [0.0, -0.0, np.nan, np.inf, -np.inf, info.max, info.tiny / 4, -info.tiny]
            a, b = np.meshgrid(np.array(values, dtype), np.array(values, dtype))
            self.add_files(a, b, 2)

    def test_format_versions_2_and_3(self):
        a = random_array("f8", 100, 5)
        for version in (2, 3):
            with open(self.folder / "a.npy", "wb") as file:
                np.lib.format.write_array(file, a, version=(version, 0))
            self.assert_answers(self.results("--a", "a.npy"), oracle.answers(a))

    def test_output_may_replace_an_input_at_a_long_odd_path(self):
        folder = self.folder / ("é, 'x' " * 25) / ("ufs:" + "y" * 200)
        folder.mkdir(parents=True)
        a = random_array("f8", 1000, 6)
        path = self.save(folder / "a.npy", a)
        results = self.results("--a", path, "--b", path, "--output", path, ranks=2)
        self.assertEqual(results[0]["input_a"], str(path.resolve()))
        self.assert_same_array(np.load(path), a + a)
        self.assertEqual(list(folder.iterdir()), [path])

    def test_a_file_of_more_than_2_to_the_32_elements(self):
        n = 2**32 + 5
        if harness.available_memory() < 4.6 * n:
            self.skipTest("needs 20 GB of free memory")
        sparse = np.lib.format.open_memmap(self.folder / "a.npy", "w+", np.int32, (n,))
        positions = [0, 2**29, 2**31, 2**32 - 1, 2**32, n - 1]
        sparse[positions] = [1, 20, 300, 4000, 50000, 600000]
        del sparse
        results = self.results("--a", "a.npy", "--mode", "streamed")
        self.assertEqual(results[0]["n"], n)
        self.assert_answers(results, {"sum": (654321, None)})
