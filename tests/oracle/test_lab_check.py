"""vecscale lab check, on the exercises and on whole files as students hand them in. Under make
test-gpu, the tests that concern a GPU use it."""

import csv
import io
import os
import re
import shutil
from concurrent.futures import ThreadPoolExecutor

import handed_in
import harness
from cuda_text import add, add_launch, fold, fold_launch, main

EXERCISES = harness.ROOT / "examples/exercises"
ON_GPU = harness.BACKEND == "cuda"
INDEX = "size_t i = blockIdx.x * blockDim.x + threadIdx.x;"
ADD = "if (i < n) c[i] = a[i] + b[i];"
SECOND = "if (j < n) c[j] = a[j] + b[j];"
SOLUTIONS = {
    1: f"{INDEX} {ADD}",
    2: f"size_t i = 2 * (blockIdx.x * blockDim.x + threadIdx.x), j = i + 1; {ADD} {SECOND}",
    3: f"size_t i = blockIdx.x * 2 * blockDim.x + threadIdx.x, j = i + blockDim.x; {ADD} {SECOND}",
    4: f"""size_t column = blockIdx.x * blockDim.x + threadIdx.x;
        size_t row = blockIdx.y * blockDim.y + threadIdx.y;
        size_t i = row * gridDim.x * blockDim.x + column; {ADD}""",
    5: f"""{INDEX} unsigned t = threadIdx.x;
        values[t] = i < n ? a[i] : 0;
        for (unsigned half = blockDim.x / 2; half > 0; half /= 2) {{
            __syncthreads();
            if (t < half) values[t] += values[t + half];
        }}
        if (t == 0) partial[blockIdx.x] = values[0];""",
}
MISTAKES = [  # the exercise, a piece of its solution, what takes its place, and what must be said
    (1, "if (i < n)", "", r"wrote c\[30011\] in line \d+, past the end.* bounds check"),
    (1, "i < n", "i <= n", r"wrote c\[30011\] in line \d+, past the end.* off by one"),
    (1, "i < n", "i + 1 < n", r"c\[30010\] was never written.* stops one short"),
    (1, "blockIdx.x * blockDim.x + ", "", r"c\[256\] was never written.* lack blockIdx.x"),
    (1, " * blockDim.x", "", r"c\[373\] was never written.* multiplied by blockDim.x"),
    (1, "c[i] =", "c[i] +=", r"c\[0\] is .* not \+="),
    (1, "a[i] + b[i]", "a[threadIdx.x] + b[threadIdx.x]", r"c\[256\] is .* another element's"),
    (1, "c[i] = a[i] + b[i]", "c[i] = ((float *)a)[i] += b[i]", r"changed its input a\[0\]"),
    (2, "if (j < n)", "if (i < n)", r"wrote c\[30011\].* no guard of its own"),
    (2, SECOND, "", r"c\[1\] was never written.* Every other element"),
    (3, " * 2", "", r"c\[15360\] was never written.* overlap"),
    (4, "row * gridDim.x", "row", r"c\[\d+\] was never written.* rows overlap"),
    (5, "i < n ? a[i] : 0", "a[i]", r"read a\[30011\] in line \d+, past the end"),
    (5, "half > 0", "half > 1", r"partial\[0\] is .* stop before its last step"),
    (5, "partial[blockIdx.x]", "partial[0]", r"Every block writes to one place"),
    (5, "__syncthreads();", "", r"race on shared memory.* __syncthreads\(\) missing"),
]


class LabCheck(harness.Case):
    def write(self, name, text):
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_text(text)
        return name

    def solve(self, name, number, old="", new=""):
        self.assertIn(old, SOLUTIONS[number])
        text = next(EXERCISES.glob(f"{number}-*.cu")).read_text()
        answer = SOLUTIONS[number].replace(old, new)
        return self.write(name, re.sub(r"// GAP.*(\n *//.*)*", lambda _: answer, text))

    def hand_in(self, files, names=None):
        self.write("kernels/beside.cuh", handed_in.BESIDE)
        self.write("time.h", "struct Stopwatch {};\n")
        return [self.write(f"{name}.cu", files[name][0]) for name in names or files]

    def check(self, *words, status=3, backend="cpu", nvcc=False, **environment):
        """Without nvcc, unless it is asked for or the GPU needs it."""
        if backend == "cpu" and not nvcc:
            hidden = self.folder / self.write(".bin/nvcc", "#!/bin/sh\nexit 127\n")
            hidden.chmod(0o755)
            environment["PATH"] = f"{hidden.parent}:{os.environ['PATH']}"
        command = [harness.VECSCALE, "lab", "check", "--backend", backend, *words]
        return self.execute(*command, status=status, **environment)

    def rows(self, *words, **keywords):
        done = self.check(*words, "--format", "csv", **keywords)
        return list(csv.DictReader(io.StringIO(done.stdout), strict=True))

    def assert_verdicts(self, rows, files):
        self.assertTrue(rows)
        for row in rows:
            name = row["file"].removesuffix(".cu")
            self.assertEqual(row["verdict"], name.split("-")[0], row)
            self.assertRegex(row["message"], files[name][1] or "^$", row)

    def test_each_exercise_fails_as_it_is_and_passes_once_solved(self):
        names = [self.solve(f"{number}.cu", number) for number in SOLUTIONS]
        text = self.check(EXERCISES, *names).stdout
        self.assertEqual(text.count("is the gap still to be filled?"), len(SOLUTIONS), text)
        self.assertEqual(len(re.findall(r"^\d.cu: right\.", text, re.M)), len(SOLUTIONS), text)
        self.assertIn("emulator, which cannot show speed", text)

    def test_the_classic_mistakes_are_named(self):
        names = [self.solve(f"{i}.cu", *mistake[:3]) for i, mistake in enumerate(MISTAKES)]
        for row, mistake in zip(self.rows(*names), MISTAKES, strict=True):
            self.assertEqual(row["verdict"], "wrong", row)
            self.assertRegex(row["message"], mistake[3])

    def test_whole_files_get_their_verdicts_with_only_a_cxx_compiler(self):
        rows = self.rows(*self.hand_in(handed_in.FILES))
        self.assertEqual(len(rows), len(handed_in.FILES))
        self.assert_verdicts(rows, handed_in.FILES)

    def test_a_file_in_utf16_gets_the_verdict_of_the_plain_one(self):
        text = "\ufeff// Übung 1\r\n" + add("c[i] = a[i] + b[i];").replace("\n", "\r\n")
        encodings = ["utf-8", "utf-16-le", "utf-16-be"]
        for encoding in encodings:
            (self.folder / f"{encoding}.cu").write_bytes(text.encode(encoding))
        (self.folder / "cut.cu").write_bytes(text.encode("utf-16-le")[:-1])
        rows = self.rows(*(f"{name}.cu" for name in [*encodings, "cut"]))
        self.assertEqual(sorted(row["verdict"] for row in rows), ["unusable", *["wrong"] * 3])
        self.assertEqual(sum("c[30011] in line 4" in row["message"] for row in rows), 3)

    def test_strings_in_an_older_encoding_do_not_change_the_verdict(self):
        text = "#include <stdio.h>\n" + add() + main('puts("Süre"); // başarı\n', add_launch())
        (self.folder / "windows.cu").write_bytes(text.encode("cp1254"))
        self.assertIn(": right.", self.check("windows.cu", status=0, nvcc=True).stdout)

    def test_nvcc_agrees_on_what_compiles(self):
        if not shutil.which("nvcc"):
            self.skipTest("needs nvcc")
        names = ["right-whole-program", "unusable-host-function", "unusable-host-library"]
        files = self.hand_in(handed_in.FILES, names)
        self.write("unusable-slip.cu", add("__syncthread();"))
        rows = self.rows(*files, "unusable-slip.cu", nvcc=True)
        self.assert_verdicts(rows, {**handed_in.FILES, "unusable-slip": ("", "__syncthread")})

    def test_a_cast_that_only_nvcc_allows_is_not_held_against_the_file(self):
        self.write("seed.cu", add() + main("srand((unsigned)&n);", add_launch()))
        self.assertIn("which nvcc allows", self.check("seed.cu", status=1).stderr)
        if not shutil.which("nvcc"):
            self.skipTest("needs nvcc")
        self.assertIn(": right.", self.check("seed.cu", status=0, nvcc=True).stdout)

    def test_what_the_emulator_lacks_is_unchecked_and_never_wrong(self):
        first, *others = self.hand_in(handed_in.FOR_A_GPU)
        error = self.check(first, status=1).stderr
        self.assertIn("not checked here; use a GPU. The emulator lacks <cuda_fp16.h>", error)
        self.assertEqual({row["verdict"] for row in self.rows(*others)}, {"unchecked"})

    def test_a_gpu_gives_the_same_verdicts_and_the_speed_and_grades_the_rest(self):
        if not ON_GPU:
            self.skipTest("needs a GPU")
        lacking = {
            name: (handed_in.LACKING + handed_in.FILES[name][0], words)
            for name, words in [
                ("wrong-load-before-guard", r"outside an array in line \d+"),
                ("race-warp-in-step", r"race on shared memory in line \d+"),
                ("wrong-float-shared", "digits are lost"),
                ("crash-wild-index", "far outside"),
            ]
            if shutil.which("compute-sanitizer") or "line" not in words
        }
        chosen = ["right-whole-program", "right-groups", "right-no-length", "right-template-block"]
        files = {name: handed_in.FILES[name] for name in chosen} | handed_in.FOR_A_GPU | lacking

        def grade(name):
            return self.rows(name, backend="cuda", status=0 if name.startswith("right") else 3)[0]

        with ThreadPoolExecutor(os.cpu_count()) as pool:
            rows = list(pool.map(grade, self.hand_in(files)))
        self.assert_verdicts(rows, files)
        self.assertNotIn("emulator", {row["checked_on"] for row in rows})
        self.assertGreater(float(rows[0]["percent_of_tuned"]), 0)
        self.assertEqual(rows[0]["sanitized"] == "true", bool(shutil.which("compute-sanitizer")))

    def test_options_settle_what_cannot_be_told(self):
        offset = add("i += from; if (i < n) c[i] = a[i] + b[i];").replace(
            "int n", "int from, int n"
        )
        self.write("two.cu", offset + add("", name="addLater"))
        options = ["--entry", "vecAdd", "--roles", "in,in,out,0,n"]
        self.assertIn(": right.", self.check("two.cu", *options, status=0).stdout)
        self.write("tree.cu", fold(shared="{} s[128]") + main(fold_launch(), threads=128))
        self.assertIn("wrote s[128]", self.check("tree.cu", "--block", 256).stdout)
        for roles in ["in,out,out", "in,,out", "in,in,out,n,n", "in,out,1,2,3,4,5"]:
            done = self.check("two.cu", "--roles", roles, status=2)
            self.assertIn("--roles takes", done.stderr)

    def test_a_file_without_end_is_stopped_and_leaves_nothing_behind(self):
        (self.folder / "tmp").mkdir()
        endless = {
            "hang-loop": (add("while (((volatile float *)a)[0] > 0) {}"), "did not end within 1 s"),
            "hang-printing": (add('for (;;) printf("%d", i);'), "did not end"),
            "crash-allocating": (add("for (;;) *(char *)malloc(1 << 20) = 1;"), "pointer is null"),
            "unusable-including": ("#include __FILE__\n", "does not compile"),
            "right-last": (add() + main(add_launch("1, 32"), n=9), "is for n = 9"),
        }
        self.assert_verdicts(
            self.rows(*self.hand_in(endless), "--timeout", 1, TMPDIR="tmp"), endless
        )
        self.assertEqual(list(self.folder.glob("tmp/*")), [])

    def test_a_lack_of_memory_is_not_the_students_crash(self):
        if harness.SANITIZED:
            self.skipTest("ASan needs terabytes of address space")
        check = [harness.VECSCALE, "lab", "check", "--backend", "cpu", self.solve("my.cu", 1)]
        done = self.execute("prlimit", "--as=225000000", *check, status=1)
        self.assertIn("out of memory; raise ulimit -v", done.stderr)

    def test_a_folder_is_graded_into_one_csv_whatever_its_names(self):
        self.solve("=class/$(touch oops) 'a,b'.cu", 2)
        self.solve("=class/b.cu", 2, ";", "")
        self.solve("=class/c.cu", 1)
        (self.folder / "=class/d.cu").symlink_to("gone")
        (self.folder / "=class/notes.txt").write_text("not a kernel")
        rows = self.rows("=class", "--kernel", "two-adjacent")
        self.assertEqual(
            [(row["file"], row["verdict"]) for row in rows],
            [
                ("'=class/$(touch oops) 'a,b'.cu", "right"),
                ("'=class/b.cu", "unusable"),
                ("'=class/c.cu", "wrong"),
                ("'=class/d.cu", "unusable"),
            ],
        )
        self.assertRegex(rows[1]["message"], r"does not compile: =class/b.cu[:(]1\d")
        self.assertEqual(list(self.folder.glob("**/oops")), [])

    def test_a_file_that_cannot_be_checked_is_exit_2_with_the_cure(self):
        files = {
            "unusable-empty": ("int x;", "has no kernel; write one like"),
            "unusable-others": ("__global__ void x(int) {} __global__ void y(int) {}", "several"),
            "unusable-one-vector": (
                "__global__ void add(int n, float *a) {}",
                "must take .a, b, c",
            ),
            "unusable-launch": (fold() + "// launch: grid-2d", "is for add"),
            "unusable-broken": ("__global__ void add(int *a { k<<<(>>>( } } template <", "compile"),
            "unusable-binary": ("\0", "save it as plain text"),
        }
        self.assert_verdicts(self.rows(*self.hand_in(files)), files)
        self.assertIn("has no kernel", self.check("unusable-empty.cu", status=2).stderr)
        self.assertIn("cannot read absent.cu", self.check("absent.cu", status=2).stderr)
        self.assertIn("no .cu file", self.check(status=2).stderr)
        self.assertIn("does not take --size", self.check("my.cu", "--size", 5, status=2).stderr)
