"""How vecscale-report's time and memory grow from 100,000 to 1,000,000 rows of records."""

import os
import statistics
import sys
import tempfile
import time
from pathlib import Path

import simulated

ROUNDS = 5
RANKS = (512, 1024, 2048, 4096)
ROWS_A_CASE = sum(RANKS) + len(RANKS)
CASES = simulated.KERNELS[:13]  # on all four rank counts, about 100,000 rows


def write_records(folder, repeats):
    folder.mkdir()
    for repeat in range(repeats):
        for ranks in RANKS:
            path = folder / f"{ranks}-{repeat}.csv"
            simulated.write_run(path, ranks, [("strong", 2**40)], CASES)
    return sum(path.stat().st_size for path in folder.iterdir())


def measure(program, folder):
    """Seconds, and peak bytes. The peak includes this script's own, which the child inherits."""
    start = time.perf_counter()
    command = [program, folder, "--output", folder.with_suffix(".html")]
    _, status, usage = os.wait4(os.posix_spawn(program, command, os.environ), 0)
    if status != 0:
        sys.exit("error: vecscale-report failed")
    return time.perf_counter() - start, usage.ru_maxrss * 1024


def main():
    with tempfile.TemporaryDirectory() as scratch:
        folders = {repeats: Path(scratch, str(repeats)) for repeats in (1, 10)}
        sizes = {repeats: write_records(folder, repeats) for repeats, folder in folders.items()}
        rounds = [{r: measure(sys.argv[1], f) for r, f in folders.items()} for _ in range(ROUNDS)]
    for repeats, size in sizes.items():
        seconds = statistics.median(each[repeats][0] for each in rounds)
        peak = max(each[repeats][1] for each in rounds)
        print(
            f"{repeats * ROWS_A_CASE * len(CASES):>9,} rows, {size / 1e6:4.0f} MB: {seconds:.3f} s,"
            f" peak memory at most {peak / 1e6:.0f} MB, {peak / size:.3f}x the files (target 1)"
        )
    ratio = statistics.median(each[10][0] / each[1][0] for each in rounds)
    print(f"ten times the rows take {ratio:.2f}x the time (target 12)")


main()
