"""Records of a health check on a made-up fleet. None of these times was measured."""

import csv
import random
from pathlib import Path

ELEMENTS = 2**26
CARD = {
    "gpu_model": "NVIDIA H100 80GB HBM3", "gpu_memory_khz": 2619000, "gpu_bus_bits": 5120,
    "gpus": 1, "gpu_numa": 1, "far_from_gpu": "false", "gpu_shared": "false",
}  # fmt: skip
SENSORS = {
    "gpu_pcie_gen": 5, "gpu_pcie_gen_max": 5, "gpu_pcie_width": 16, "gpu_pcie_width_max": 16,
    "gpu_sm_mhz": 1980, "gpu_sm_mhz_max": 1980, "gpu_memory_mhz": 2619, "gpu_memory_mhz_max": 2619,
    "gpu_throttle": "none", "gpu_watts": 400, "gpu_watts_limit": 700, "gpu_watts_default": 700,
    "gpu_celsius": 50, "gpu_ecc_corrected": 0, "gpu_ecc_uncorrected": 0, "gpu_processes": 1,
}  # fmt: skip
CASES = [  # op, mode, probe, seconds
    ("add", "resident", "together", 24 * ELEMENTS / 3040e9),
    *[(op, "link", probe, 8 * ELEMENTS / 50e9)
      for op in ("h2d", "d2h") for probe in ("alone", "together")],
    ("add", "host", "together", 24 * ELEMENTS / 60e9),
    *[("copy", "network", "latency", 2.4e-6)] * 3,
    *[("copy", "network", "bandwidth", 1.4e-3)] * 3,
]  # fmt: skip


def nodes(count):
    return [f"n{i:04d}" for i in range(1, count + 1)]


def rank_rows(hosts, gpus, case, number):
    mode, probe = case["mode"], case["probe"]
    for rank in range(len(hosts) * gpus):
        node, gpu = divmod(rank, gpus)
        row = case | {"rank": rank, "host": hosts[node], "numa": 1, "core_wait_share": 0}
        if mode == "network":
            row["partner"] = hosts[node ^ (number % 3 + 1)]
            if gpu == 0:
                yield row
            continue
        if mode != "host":
            row |= CARD | {"gpu_uuid": f"GPU-{rank:x}", "gpu_pci": f"0000:{gpu + 1}b:00.0"}
            row |= SENSORS if probe != "alone" else {}
        yield row | {"elements": ELEMENTS}


def write(path, hosts, gpus=4, noise=0.005, change=lambda row: {}, **common):
    """`change` gives the cells to replace in a rank's row, and `factor` for its times. The network
    is measured if the nodes are a multiple of four."""
    hosts, chance, rows = list(hosts), random.Random(Path(path).name), []
    cases = [case for case in CASES if case[1] != "network" or len(hosts) % 4 == 0]
    for number, (op, mode, probe, seconds) in enumerate(cases, 1):
        n = {"latency": 1, "bandwidth": 2**21}.get(probe, ELEMENTS * len(hosts) * gpus)
        case = {
            "format": 1, "run": Path(path).stem, "case": number, "cases": len(cases), "rank": "all",
            "op": op, "type": "f64", "mode": mode, "probe": probe, "scaling": "weak", "n": n,
            "backend": "cpu" if mode in ("host", "network") else "cuda", "elements": n,
            "ranks": len(hosts) * gpus, "nodes": len(hosts), "verified": "true", "threads": 8,
            "seconds": seconds, "cpu_model": "Simulated CPU", "job_id": 1,
        } | common  # fmt: skip
        rows.append(case)
        for row in rank_rows(hosts, gpus, case, number):
            changes = change(row)
            time = seconds * changes.get("factor", 1) * chance.lognormvariate(0, noise)
            quartiles = {"seconds_q1": time * changes.get("q1", 0.99), "seconds_q3": time * 1.01}
            rows.append(row | {"seconds": time} | quartiles | changes)
    with open(path, "w", newline="") as file:
        writer = csv.DictWriter(file, {name: None for row in rows for name in row})
        writer.writeheader()
        writer.writerows(rows)
