"""Records of a made-up cluster, for testing the report. None of these times was measured."""

import csv
import itertools
import random
from pathlib import Path

FIXTURE = Path(__file__).resolve().parents[1] / "fixtures/format-1/1-node.csv"
GPUS_A_NODE = 4
# For each mode: seconds to start, and bytes a second on one rank.
MODES = {
    "resident": (8e-6, 3000e9),
    "serial": (3e-5, 45e9),
    "streamed": (6e-5, 55e9),
    "mapped": (2e-5, 70e9),
    "host": (2e-6, 30e9),
    "link": (1e-5, 50e9),
}
VECTORS = {"add": 3, "sum": 1, "addsum": 3, "h2d": 1, "d2h": 1, "duplex": 2}
KERNELS = [(op, mode) for op in ("add", "sum", "addsum") for mode in MODES if mode != "link"]
DEFAULT_CASES = [*KERNELS, ("h2d", "link"), ("d2h", "link"), ("duplex", "link")]


def write_run(path, ranks, sizes, cases=DEFAULT_CASES, slowdown=1.0):
    """`sizes` holds (scaling, n) pairs. The file's name is the run's name and its seed."""
    with open(FIXTURE, newline="") as file:
        template = next(csv.DictReader(file))
    noise = random.Random(path.name)
    planned = list(itertools.product(sizes, cases))
    with open(path, "w", newline="") as file:
        writer = csv.DictWriter(file, template)
        writer.writeheader()
        for number, ((scaling, n), (op, mode)) in enumerate(planned, 1):
            start, rate = MODES[mode]
            own = slowdown * (start + 8 * VECTORS[op] * n / ranks / rate) * noise.gauss(1, 0.01)
            mpi = 4e-5 * ranks.bit_length() * ("sum" in op and ranks > 1)
            each = [own * noise.gauss(1, 0.01) for _ in range(ranks)]
            seconds = max(each) + mpi + 1e-5 * (ranks - 1)
            on_gpu = mode != "host"
            row = template | {
                "run": path.stem, "job_id": ranks, "case": number, "cases": len(planned),
                "op": op, "mode": mode, "backend": "cuda" if on_gpu else "cpu",
                "seed": 7, "sum_kind": "exact" * ("sum" in op),
                "scaling": scaling, "n": n, "elements": n,
                "ranks": ranks, "nodes": -(-ranks // GPUS_A_NODE), "threads": 8 * ranks,
                "gpus": ranks if on_gpu else "", "gpu_shared": "false", "in_cache": "false",
                "gpu_model": "Simulated GPU" * on_gpu, "cpu_model": "Simulated CPU",
                "sum": repr(n / 7) * ("sum" in op), "digest": f"0x{n:016x}" * ("add" in op),
                "seconds": seconds, "seconds_mpi": mpi,
                "seconds_min": 0.97 * seconds, "seconds_max": 1.1 * seconds,
                "seconds_q1": 0.99 * seconds, "seconds_q3": 1.01 * seconds,
                "seconds_ci_low": 0.98 * seconds, "seconds_ci_high": 1.03 * seconds,
            }  # fmt: skip
            writer.writerow(row)
            row |= {"sum": "", "digest": "", "elements": n // ranks}
            for rank, time in enumerate(each):
                writer.writerow(row | {"rank": rank, "host": f"n{rank // 4}", "seconds": time})


def write_campaign(folder, repeats=1):
    """What jobs/submit.sh --nodes 1,2,4,8 leaves."""
    folder.mkdir(exist_ok=True)
    for ranks, repeat in itertools.product((1, 2, 4, 8, 16, 32), range(repeats)):
        sizes = [("strong", 2**30), ("weak", 2**28 * ranks)]
        write_run(folder / f"{ranks}-{repeat}.csv", ranks, sizes)


def write_sweep(folder):
    folder.mkdir(exist_ok=True)
    write_run(folder / "sweep.csv", 1, [("strong", 2**power) for power in range(10, 31, 2)])
