import itertools

import oracle
import teaching
from teaching import ADDS, SUMS


class Lessons(teaching.Case):
    def test_hello_numbers_each_thread_of_each_launch_once(self):
        host, *rows = self.lesson("hello")
        self.assertEqual((host["runs_on"], host["argument_plus_id"]), ("host", 1000))

        def triple(text):
            return tuple(map(int, text.strip("()").split(",")))

        launches = itertools.groupby(rows, lambda row: (row["gridDim"], row["blockDim"]))
        counts = []
        for (grid, block), group in launches:
            ranges = map(range, (triple(block) + triple(grid))[::-1])
            due = [(ids[::-1], 1000 + i) for i, ids in enumerate(itertools.product(*ranges))]
            found = [
                (triple(row["threadIdx"]) + triple(row["blockIdx"]), row["argument_plus_id"])
                for row in group
            ]
            self.assertEqual(found, due)
            counts.append(len(found))
        self.assertEqual(counts, [6, 8, 16])

    def test_indexing_gives_the_textbook_elements(self):
        rows = self.lesson("indexing")
        self.assertEqual(
            [(r["kernel"], r["element"]) for r in rows], [*itertools.product(ADDS, range(32))]
        )

        def elements(kernel, block, thread):
            mine = [
                r for r in rows if (r["kernel"], r["block"], r["thread"]) == (kernel, block, thread)
            ]
            return (mine[0]["blocks"], mine[0]["threads_per_block"], [r["element"] for r in mine])

        self.assertEqual(elements("two-sections", 1, 2), (4, 4, [10, 14]))
        self.assertEqual(elements("two-adjacent", 1, 0), (4, 5, [10, 11]))
        self.assertEqual(elements("grid-stride", 1, 1), (2, 4, [5, 13, 21, 29]))
        self.assertEqual(elements("strided", 0, 1), (1, 4, [*range(8, 16)]))
        self.assertEqual(elements("coalesced", 0, 1), (1, 4, [*range(1, 32, 4)]))

    def test_indexing_draws_the_launch_that_was_asked_for(self):
        done = self.lab("indexing", *"--kernel grid-stride --size 7 --block 2 --grid 3".split())
        self.assertEqual(
            done.stdout.splitlines()[:4],
            [
                "grid-stride<<<3, 2>>>",
                "element 0 1 2 3 4 5 6",
                "block   0 0 1 1 2 2 0",
                "thread  0 1 0 1 0 1 0",
            ],
        )

    def test_memory_blocking_and_streams_have_a_row_for_each_way(self):
        self.assertEqual(
            [row["memory"].split(",")[0] for row in self.lesson("memory")],
            ["register", "local", "shared", "constant", "global", "global"],
        )
        rows = self.lesson("blocking", "--size", 1001, "--type", "f64")
        self.assertEqual([row["host_memory"] for row in rows], 4 * ["pageable"] + 4 * ["pinned"])
        for size in (1, 1001):
            lines = self.lab("streams", "--size", size).stdout.splitlines()
            self.assertEqual(
                [x.split()[0] for x in lines[1:4]], ["pageable", "pinned", "overlapped"]
            )
            self.assertRegex(lines[-3], r"^copy out \|.*8$")

    def test_each_ladder_ends_at_the_tuned_kernel(self):
        seen = set()
        for name in ("add", "blocksize", "coalescing", "divergence", "reduction"):
            rows = self.lesson(name, "--size", 777, "--reps", 1, "--type", "i32")
            self.assertEqual((rows[-1]["kernel"], rows[-1]["percent_of_tuned"]), ("tuned", 100))
            for row in rows:
                self.assertEqual(row["check"], "ok")
                share = 100 * rows[-1]["ms"] / row["ms"]
                self.assertAlmostEqual(row["percent_of_tuned"], share, delta=0.1 + share / 50)
                seen.add(row["kernel"])
        self.assertEqual(seen, {"cpu", "tuned", *ADDS, *SUMS})

    def test_reduction_shows_each_float_sums_error(self):
        exact = oracle.exact_sum(oracle.generated("f32", 3001)[0])
        rows = [
            row for row in self.lesson("reduction", "--size", 3001, "--reps", 1) if "error" in row
        ]
        self.assertEqual([row["kernel"] for row in rows], SUMS)
        for row in rows:
            self.assertEqual(row["error"], float(f"{float(row['sum']) - exact:.3g}"))
