"""All-reduce and copies in pairs, by every route: on the GPU under test, or else on the emulated
one and the CPU."""

import itertools
import json
import os

import harness
import reporting
import teaching

FAULTY = harness.BUILD / "tests/vecscale-faulty"
ROUTES = ["staged", "mpi", "nccl", "peer"]
TIMEOUT = 20 if teaching.ON_GPU else 5
# Open MPI 4 starts its CUDA code only with a transport such as tcp.
ONE_CARD = harness.NCCL_ON_ONE_CARD | {
    "OMPI_MCA_btl": "self,vader,tcp",
    "OMPI_MCA_btl_tcp_if_include": "lo",
}
EMULATED = {
    "DESCRIBED_GPUS": "abcd",
    "EMULATED": "aware-mpi",
    "VECSCALE_NCCL": str(harness.BUILD / "tests/fake_nccl.so"),
}


def pairs_of(results, **cells):
    return sorted(
        (rank["partner_rank"], rank["rank"])
        for result in results
        if cells.items() <= result.items()
        for rank in result["per_rank"]
    )


class Exchanges(harness.Case):
    def check_results(self, results, routes, ranks):
        everyone = sorted(itertools.permutations(range(ranks), 2))
        for via, type_, n in {(via, r["type"], r["n"]) for r in results for via in routes}:
            case = {"via": via, "type": type_, "n": n}
            for direction in ("one-way", "both-ways"):
                self.assertEqual(pairs_of(results, **case, direction=direction), everyone)
            reduced = [r for r in results if (case | {"op": "allreduce"}).items() <= r.items()]
            self.assertEqual([len(r["per_rank"]) for r in reduced], [ranks] * (via != "peer"))
        for result in results:
            self.assertIs(result["verified"], True, result)
            ways = 2 if result.get("direction") == "both-ways" else 1
            rate = ways * result["n"] * int(result["type"][1:]) / 8 / result["seconds"] / 1e9
            self.assertAlmostEqual(result["gb_per_s"], rate)
            if result["op"] == "allreduce":
                self.assertAlmostEqual(result["bus_gb_per_s"], rate * 2 * (ranks - 1) / ranks)
            else:
                self.assertNotIn("bus_gb_per_s", result)


class OnTheHost(Exchanges):
    def test_the_cpu_back_end_uses_host_mpi_on_any_number_of_ranks(self):
        options = ["--backend", "cpu", "--op", "allreduce,p2p", "--type", "i32,f32,f64"]
        for ranks in (2, 3):
            results = self.results(*options, "--size", "0,1,5003", ranks=ranks)
            self.check_results(results, ["mpi"], ranks)

    def test_a_corrupted_element_on_the_host_is_exit_3(self):
        done = self.vecscale(
            *["--backend", "cpu", "--op", "allreduce", "--size", 5003],
            program=[FAULTY],
            ranks=3,
            status=3,
            FAULT="element",
            FAULT_RANK="2",
        )
        self.assertRegex(done.stderr, r"rank 2 on \S+: c\[5002\] is not the sum of the ranks' a")


class BetweenGpus(teaching.Case, Exchanges):
    def launch(self, *options, ranks=2, **keywords):
        return self.vecscale(
            *["--backend", "cuda", *options],
            program=[FAULTY if teaching.ON_GPU else teaching.PROGRAM],
            ranks=ranks,
            **(ONE_CARD if teaching.ON_GPU else EMULATED) | keywords,
        )

    def routes(self):
        """Those that this host has. VECSCALE_TEST_ROUTES names some that it must have."""
        if not hasattr(BetweenGpus, "found"):
            results = json.loads(self.launch("--op", "p2p", "--size", 1).stdout)["results"]
            BetweenGpus.found = [via for via in ROUTES if via in {r["via"] for r in results}]
        due = os.environ.get("VECSCALE_TEST_ROUTES", "staged").split(",")
        self.assertLessEqual(set(due if teaching.ON_GPU else ROUTES), set(self.found))
        return self.found

    def test_every_route_carries_every_element_on_2_and_4_ranks(self):
        options = ["--op", "allreduce,p2p", "--chunk", 40000, "--via", ",".join(self.routes())]
        for ranks, types, sizes in [(2, "i32,f32,f64", "1,100003"), (4, "f32", "100003")]:
            done = self.launch(*options, "--type", types, "--size", sizes, ranks=ranks)
            self.check_results(json.loads(done.stdout)["results"], self.routes(), ranks)

    def test_this_host_has_every_route(self):
        missing = set(ROUTES) - set(self.routes())
        for via in missing:
            done = self.launch("--op", "p2p", "--via", via, status=1)
            self.assertRegex(done.stderr, f"--via {via} cannot work: .*; (load|set)")
        if missing:
            self.skipTest(f"--via {','.join(sorted(missing))} cannot work here")

    def test_a_corrupted_or_missing_element_is_exit_3_on_every_route(self):
        options = ["--op", "allreduce,p2p", "--size", 5003]
        done = self.launch(*options, status=3, FAULT="element", FAULT_RANK="1")
        for result in json.loads(done.stdout)["results"]:
            for rank in result["per_rank"]:
                self.assertEqual(rank["verified"], rank["rank"] != 1, result)
        self.assertRegex(
            done.stderr, r"rank 1 on \S+: c\[5002\] is not its partner's a, from rank 0"
        )
        self.execute(reporting.REPORT, "results", status=3)
        done = self.launch(*options, status=3, FAULT="idle")
        self.assertEqual({r["verified"] for r in json.loads(done.stdout)["results"]}, {False})

    def test_a_rank_that_dies_hangs_or_fails_inside_a_collective_is_named(self):
        def check(setting):
            via, fault, status, words = setting
            options = ["--op", "p2p" if via == "peer" else "allreduce", "--via", via]
            options += ["--size", 100003, "--timeout", TIMEOUT]
            done = self.launch(*options, status=status, FAULT=fault, FAULT_RANK="1")
            self.assertRegex(" ".join(done.stderr.split()), words, setting)
            self.assertNotIn("error: rank 0", done.stderr)

        faults = [
            ("hang", 1, r"error: rank 1 on \S+: is still at work after"),
            ("die-at-work", 137, r"process rank 1 .* exited on signal 9"),
            ("freeze-at-work", 1, r"error: rank 1 on \S+: no longer answers"),
            ("error", 1, r"error: rank 1 on \S+: planted failure, in '(allreduce|p2p) f64"),
        ]
        routes = self.routes()
        settings = {(via, *fault) for via, fault in zip(itertools.cycle(routes), faults)}
        in_libraries = {"mpi", "nccl"} & set(routes)
        settings |= {(via, *fault) for via in in_libraries for fault in faults[:2]}
        harness.for_each(check, sorted(settings))
