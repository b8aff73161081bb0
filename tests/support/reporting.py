"""Runs vecscale-report, and reads and writes the records that it is given."""

import csv
import json

import harness

REPORT = harness.BUILD / "bin/vecscale-report"


def read_rows(path):
    with open(path, newline="") as file:
        return list(csv.DictReader(file, strict=True))


def write_rows(path, rows, encoding="utf-8", **dialect):
    with open(path, "w", newline="", encoding=encoding) as file:
        writer = csv.DictWriter(file, rows[0], **dialect)
        writer.writeheader()
        writer.writerows(rows)


class Case(harness.Case):
    def report(self, *arguments, status=0):
        return self.execute(REPORT, *arguments, status=status)

    def as_json(self, *arguments, status=0):
        return json.loads(self.report(*arguments, "--format", "json", status=status).stdout)
