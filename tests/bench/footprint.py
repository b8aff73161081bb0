"""The wall time and peak host memory of `vecscale` with no options. Takes the program's path."""

import json
import os
import subprocess
import sys
import tempfile
import time


def measure(program, *options):
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile("w+") as log:
        command = [program, "--results", folder, "--format", "json", *options]
        started = time.monotonic()
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=log) as child:
            output = child.stdout.read()
            _, status, usage = os.wait4(child.pid, 0)
        if status:
            log.seek(0)
            sys.exit(log.read())
        return json.loads(output)["results"], time.monotonic() - started, usage.ru_maxrss * 1024


def main(program):
    _, _, runtimes = measure(program, "--size", "1")
    results, seconds, peak = measure(program)
    backends = " and ".join(sorted({result["backend"] for result in results}))
    vectors = 3 * 8 * results[0]["n"]
    print(f"Default run: {len(results)} cases on {backends} in {seconds:.1f} s (target 20 s)")
    print(
        f"Host memory: {(peak - runtimes) / vectors:.3f}x the vectors (target 1.1x), "
        f"beyond the {runtimes / 2**20:.0f} MiB of a run on one element"
    )


if __name__ == "__main__":
    main(sys.argv[1])
