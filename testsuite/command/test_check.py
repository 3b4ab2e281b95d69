"""pentad check, and kernels from outside the tree."""

import json
import os
import re
import shutil

from harness import CommandTest, level3_shapes

KERNEL = os.environ["OUTSIDE_KERNEL"]

# Fault: the kernel to look at, the rule that it breaks, the smallest case, and what the report adds.
FAULTS = {
    "wrong_corner": ("d", "edges", "m = 4, n = 2, k = 1,", "C(3, 1) is"),
    "drops_k_tail": ("d", "depth", "m = 1, n = 1, k = 5,", "C(0, 0) is"),
    "counts_k_in_a_byte": ("d", "depth", "m = 1, n = 1, k = 256,", "C(0, 0) is"),
    "ignores_alpha": ("s", "scalars", "m = 1, n = 1, k = 1, alpha = -1, beta = 0", "but should be"),
    "reads_c_at_beta_zero": ("d", "beta-zero", "m = 1, n = 1, k = 1, alpha = 1, beta = 0", "nan"),
    "ignores_conj_b": (
        "z",
        "conjugation",
        "m = 1, n = 1, k = 1, alpha = 1, beta = 1, conj_b",
        "but should be",
    ),
    "assumes_alignment": ("c", "strides", "m = 1, n = 1, k = 1,", "ldc = m"),
    "narrow_offsets": ("s", "tile-bounds", "m = 1, n = 3, k = 1,", "more than 2^31 elements"),
    "reads_past_a": ("d", "panel-bounds", "m = 1, n = 1, k = 8,", "past the end of the panel of A"),
    "reads_before_b": ("d", "panel-bounds", "m = 1, n = 1, k = 1,", "before the start of the panel of B"),
    "reads_whole_column": ("d", "tile-bounds", "m = 1, n = 1, k = 1,", "unreadable page beside the tile"),
    "writes_below_tile": (
        "d",
        "tile-bounds",
        "m = 3, n = 1, k = 1,",
        "      o . .\n      ! . .\n      . . .\n",
    ),
    "writes_panel": ("d", "constant-panels", "m = 1, n = 1, k = 1,", "changed the panel of B"),
    "reads_hint": ("d", "hints", "m = 1, n = 1, k = 1,", "crashed on a hint"),
    "backwards_on_edges": ("d", "edge-rounding", "m = ", "but should be"),
    "backwards": ("z", "order", "m = ", "but should be"),
    "skips_zeros": ("d", "special-values", "m = 1, n = 1, k = 1,", "nan"),
    "zeroes_idle_lanes": ("d", "flags", "m = 1, n = 1, k = 1,", "invalid flag"),
    "aborts": ("d", "completion", "m = 1, n = 1, k = 1,", "signal 6"),
    "exits": ("d", "completion", "m = 1, n = 1, k = 1,", "exit status 0"),
    "hangs": ("d", "completion", "m = 1, n = 1, k = 1,", "still running"),
}


class Check(CommandTest):
    def report(self, fault, letter):
        output = self.pentad("check", "--kernel", KERNEL, code=1, FAULT=fault).stdout
        return re.search(rf"^outside_{letter} .*\n(  .*\n)*", output, re.M)[0]

    def test_every_builtin_kernel_that_can_run_passes(self):
        output = self.pentad("check").stdout
        facts = json.loads(self.pentad("info", "--json").stdout)
        for name in [kernel["name"] for kernel in facts["kernels"].values()] + [facts["vectors"], "portable_normwise"]:
            self.assertRegex(output, rf"(?m)^{name} .* ok$")
        self.assertIn(" 0 failed", output)

    def test_a_builtin_kernel_by_name(self):
        self.assertIn(
            "1 passed, 0 failed, 0 skipped", self.pentad("check", "--kernel", "portable_i8gemm").stdout
        )

    def test_a_set_of_vector_kernels_by_name(self):
        kernel = ("--kernel", "portable_vectors")
        self.assertRegex(self.pentad("check", *kernel).stdout, r"^portable_vectors .* ok\n1 passed, 0 failed")
        for command in ("bench", "tune"):
            self.assert_refused("is for levels 1 and 2, so only check takes it", command, *kernel)

    def test_sound_kernels_pass_from_a_bare_file_name(self):
        shutil.copy(KERNEL, self.folder / "my.so")
        self.assertIn("4 passed, 0 failed", self.pentad("check", "--kernel", "my.so").stdout)

    def test_each_fault_is_named_with_its_smallest_case(self):
        for fault, (letter, rule, case, detail) in FAULTS.items():
            with self.subTest(fault):
                report = self.report(fault, letter)
                for expected in ("FAILED", f"Rule {rule}:", f"Smallest failing case: {case}", detail):
                    self.assertIn(expected, report)

    def test_the_drawing_marks_the_wrong_element(self):
        rows = re.findall(r"^ +([oX.!](?: [oX.!])+)$", self.report("wrong_corner", "s"), re.M)
        self.assertEqual(rows, ["o o .", "o o .", "o o .", "o X .", ". . ."])

    def test_an_unusable_kernel_is_refused_by_every_subcommand(self):
        (self.folder / "text.so").write_text("not a library")
        for command in ("check", "bench", "tune"):
            self.assert_refused("contract version 99", command, "--kernel", KERNEL, FAULT="other_contract")
            self.assert_refused("this CPU lacks", command, "--kernel", KERNEL, FAULT="impossible_cpu")
            self.assert_refused("mr = 65", command, "--kernel", KERNEL, FAULT="huge_tile")
            self.assert_refused("portable_dgemm", command, "--kernel", "missing.so")
            self.assert_refused("text.so", command, "--kernel", "text.so")
            self.assert_refused("gemm_kernel", command, "--kernel", os.environ["FAULTY_BLAS"])


class OutsideKernel(CommandTest):
    def test_runs_all_of_level_3(self):
        shapes = level3_shapes("sz", 23, 17, 19) + ["dgemm NN 1 1 1", "cgemm CT 2 3 4", "dtrsm LLNN 150 70 0"]
        results = self.bench("--kernel", KERNEL, *shapes)
        self.assertEqual([row["label"] for row in results["rows"]], shapes)
        for row in results["rows"]:
            self.assertIn("gflops", row["results"]["outside_kernel"], row)

    def test_its_fault_reaches_every_routine(self):
        shapes = ["zgemm 3 3 3"] + [
            f"z{name} 150" for name in "gemm gemmt symm hemm syrk herk syr2k her2k trmm trsm".split()
        ]
        rows = self.bench("--kernel", KERNEL, *shapes, code=1, FAULT="wrong_everywhere")["rows"]
        self.assertEqual(len(rows), len(shapes))
        for row in rows:
            self.assertIn("outside_z", row["plan"])
            self.assertIn("error", row["results"]["outside_kernel"], row)

    def test_tune_refuses_one_that_is_wrong(self):
        result = self.pentad("tune", "--kernel", KERNEL, "--seconds", 1, code=1, FAULT="wrong_everywhere")
        self.assertIn("pentad check", result.stderr)
