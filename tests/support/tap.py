"""Runs one file of unittest cases and prints TAP, so that GPU hosts need no test framework."""

import runpy
import sys
import time
import unittest


def cases_in(path):
    for value in runpy.run_path(path).values():
        if isinstance(value, type) and issubclass(value, unittest.TestCase):
            yield from unittest.defaultTestLoader.loadTestsFromTestCase(value)


def main(path):
    cases = list(cases_in(path))
    print(f"1..{len(cases)}")
    failed = False
    for number, case in enumerate(cases, 1):
        result = unittest.TestResult()
        started = time.monotonic()
        case.run(result)
        name = case.id().rsplit(".test_", 1)[1].replace("_", " ")
        problems = result.errors + result.failures
        note = f"({time.monotonic() - started:.0f} s)"
        if result.skipped:
            note = f"# SKIP {result.skipped[0][1]}"
        print(f"{'not ok' if problems else 'ok'} {number} - {name} {note}")
        for where, trace in problems[:3]:
            print("\n".join(f"# {line}" for line in f"{where}\n{trace}".splitlines()))
        failed |= bool(problems)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
