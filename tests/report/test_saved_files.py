"""However a table or a record is saved, the result is that of the clean file."""

import random

import reporting
import simulated

HEADING = ["Nodes", "Wall time (s)", "Speed up"]


def join(rows, style):
    if style == "aligned":
        return ["  ".join(cell.rjust(14) for cell in row) for row in rows]
    if style == "markdown":
        lines = ["| " + " | ".join(row) + " |" for row in rows]
        return [lines[0], "|--:|:-:|---|", *lines[1:]]
    if style == "quoted":
        return [",".join(f'"{cell}"' for cell in row) for row in rows]
    return [style.join(row) for row in rows]


def save_somehow(rows, chance):
    style = chance.choice([",", ", ", "\t", ";", "|", "aligned", "markdown", "quoted"])
    if style not in (",", ", ") and chance.random() < 0.5:
        rows = [[cell.replace(".", ",") for cell in row] for row in rows]
    case = chance.choice([str, str.upper, str.lower])
    order = chance.sample(range(3), 3)
    rows = [list(map(case, HEADING)), *chance.sample(rows, len(rows))]
    lines = join([[row[i] for i in order] for row in rows], style)
    if style != "markdown" and chance.random() < 0.2:
        lines[0] = "# " + lines[0]
    for extra in chance.sample(["", "# 4 nodes, 2 runs", ",,", "  "], 2):
        lines.insert(chance.randint(1, len(lines)), extra)
    title = chance.choice([[], ["Scaling on 64 nodes, Düğüm 🚀", ""], ["sep=;"], ["% nodes"]])
    text = chance.choice(["\n", "\r\n", "\r"]).join(title + lines) + chance.choice(["", "\n"])
    encoding = chance.choice(["utf-8", "utf-16-le", "utf-16-be"])
    return ("\ufeff" * (encoding != "utf-8" or chance.random() < 0.5) + text).encode(encoding)


def through_spreadsheet(row, mark):
    """As a spreadsheet shows it: ten digits, capital truth values and its own decimal mark."""
    saved = {}
    for name, cell in row.items():
        if cell in ("true", "false"):
            cell = cell.upper()
        elif cell and (name.startswith("seconds") or name == "sum"):
            cell = f"{float(cell):.10G}".replace(".", mark)
        saved[name] = cell
    return saved


class SavedFiles(reporting.Case):
    def points(self, *paths):
        fields = ("count", "runs", "seconds", "efficiency", "imbalance")
        return [
            [f"{point.get(field, 0):.5g}" for field in fields]
            for series in self.as_json(*paths)["series"]
            for point in series["points"]
        ]

    def test_tables(self):
        chance = random.Random(11)
        for _ in range(120):
            counts = chance.choices([1, 2, 4, 96, 2048], k=5)
            rows = [[str(n), f"{chance.uniform(1, 3000):.2f}", "1.5"] for n in counts]
            (self.folder / "clean").write_text("\n".join(join([HEADING, *rows], ",")))
            saved = save_somehow(rows, chance)
            (self.folder / "saved").write_bytes(saved)
            with self.subTest(saved):
                self.assertEqual(self.points("saved"), self.points("clean"))

    def test_records_after_a_spreadsheet(self):
        for ranks in (1, 4):
            simulated.write_run(self.folder / f"{ranks}.csv", ranks, [("strong", 2**30)])
        expected = self.points("1.csv", "4.csv")
        rows = reporting.read_rows(self.folder / "4.csv")
        dialects = [(",", ".", "utf-8"), (";", ",", "utf-8-sig"), ("\t", ",", "utf-16")]
        for delimiter, mark, encoding in [*dialects, (",", ",", "cp1254")]:
            saved = [through_spreadsheet(row, mark) for row in rows]
            random.Random(3).shuffle(saved)
            reporting.write_rows(self.folder / "saved.csv", saved, encoding, delimiter=delimiter)
            self.assertEqual(self.points("1.csv", "saved.csv"), expected)
            self.assertEqual(self.points("."), expected)
        # Rounding excuses only the digits that it has lost.
        saved = [
            through_spreadsheet(row | {"sum": row["sum"] and "153391690"}, ".") for row in rows
        ]
        reporting.write_rows(self.folder / "saved.csv", saved)
        self.assertEqual(self.as_json("1.csv", "saved.csv")["mismatches"], [])
        saved = [
            through_spreadsheet(row | {"sum": row["sum"] and "153391689.5"}, ".") for row in rows
        ]
        reporting.write_rows(self.folder / "saved.csv", saved)
        self.report("1.csv", "saved.csv", status=3)

    def test_a_size_that_a_spreadsheet_has_rounded_is_refused(self):
        path = self.folder / "a.csv"
        simulated.write_run(path, 1, [("strong", 2**40)])
        path.write_text(path.read_text().replace(f",{2**40},1,", ",1.09951E+12,1,"))
        self.assertIn("a.csv:2: column n holds '1.09951E+12'", self.report(path, status=2).stderr)

    def test_joined_records_are_read_as_the_files_were(self):
        fixtures = sorted(simulated.FIXTURE.parent.iterdir())
        (self.folder / "joined").write_bytes(b"".join(path.read_bytes() for path in fixtures))
        self.assertEqual(self.points("joined"), self.points(*fixtures))
