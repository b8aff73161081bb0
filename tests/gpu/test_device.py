import json
import re

import harness


class Device(harness.Case):
    def test_topo_agrees_with_nvidia_smi(self):
        uuid, name, pci = self.first_gpu("uuid", "name", "pci.bus_id")
        done = self.execute(harness.VECSCALE, "topo", "--format", "json", CUDA_VISIBLE_DEVICES=uuid)
        (rank,) = json.loads(done.stdout)["ranks"]
        self.assertEqual((rank["gpu_uuid"], rank["gpu_model"]), (uuid, name))
        self.assertTrue(pci.lower().endswith(rank["gpu_pci"]), rank)

    def test_a_build_for_another_card_gives_the_make_line(self):
        (capability,) = self.first_gpu("compute_cap")
        own = int(capability.replace(".", ""))
        known = re.findall(r"sm_(\d+)", self.execute("nvcc", "--list-gpu-code").stdout)
        later = [arch for arch in map(int, known) if arch // 10 > own // 10]
        if not later:
            self.skipTest("this nvcc knows no later generation of card")
        build = self.folder / "build"
        settings = [f"BUILD={build}", f"CUDA_ARCH={min(later)}", "CFLAGS=-O0"]
        self.execute("make", "-C", harness.ROOT, "-j8", *settings, MAKEFLAGS="")
        done = self.vecscale("--size", 1000, program=[build / "bin/vecscale"], status=1)
        self.assertIn(f"run make CUDA_ARCH={own}", done.stderr)

    def test_ranks_share_a_card_only_when_told_to(self):
        (uuid,) = self.first_gpu("uuid")
        one_card = {"ranks": 3, "CUDA_VISIBLE_DEVICES": uuid}
        done = self.vecscale("--size", 1000, share=False, status=1, **one_card)
        self.assertIn(f"would share {uuid}", done.stderr)
        results = self.results("--size", 1000, **one_card)
        self.assertEqual({(r["gpus"], r["gpu_shared"]) for r in results}, {(1, True)})

    def test_a_hidden_gpu_is_an_error_for_cuda_and_a_choice_for_auto(self):
        done = self.vecscale("--size", 1000, status=1, CUDA_VISIBLE_DEVICES="")
        self.assertIn("no usable GPU", done.stderr)
        results = self.results("--size", 1000, "--backend", "auto", CUDA_VISIBLE_DEVICES="")
        self.assertEqual({r["backend"] for r in results}, {"cpu"})
        done = self.vecscale("--size", 1000, "--backend", "auto")
        self.assertIn("auto chose cuda and cpu", done.stderr)

    def test_only_resident_cases_have_a_share_of_the_peak_and_a_cache_warning(self):
        for result in self.results("--size", 1000, "--op", "add"):
            resident = result["mode"] == "resident"
            self.assertEqual(
                ("percent_of_peak" in result, result["in_cache"]), (resident, resident)
            )

    def test_kernels_are_clean_under_memcheck_and_racecheck(self):
        program = [harness.BUILD / "tests/gpu/test_kernels", "--small"]
        done = self.execute(*self.sanitizer("memcheck", "--leak-check", "full"), *program)
        self.assertIn("ERROR SUMMARY: 0 errors", done.stdout)
        done = self.execute(*self.sanitizer("racecheck"), *program)
        self.assertIn("0 hazards displayed (0 errors, 0 warnings)", done.stdout)

    def test_the_program_is_clean_under_memcheck_and_racecheck(self):
        for tool in ("memcheck", "racecheck"):
            done = self.vecscale(
                *["--size", "1,30001", "--type", "i32,f32,f64", "--chunk", "32K"],
                *["--op", "add,sum,addsum,duplex"],
                program=[*self.sanitizer(tool), harness.VECSCALE],
                ranks=2,
            )
            self.assertEqual(done.stdout.count("SUMMARY: 0 "), 2)
