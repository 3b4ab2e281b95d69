"""pentad bench and tune, the help, and the report. Speeds are only checked for being numbers that agree."""

import ctypes.util
import json
import os
import re
import xml.etree.ElementTree as ElementTree
from pathlib import Path

from harness import PENTAD, CommandTest, level3_shapes, vector_shapes

FAULTY = "faulty=" + os.environ["FAULTY_BLAS"]


class Bench(CommandTest):
    def pentad(self, *arguments, **how):
        # BLIS's threads spin for each other, which on a busy machine makes a small call take milliseconds.
        return super().pentad(*arguments, PENTAD_NUM_THREADS="1", **how)

    def test_every_routine_agrees_with_blis(self):
        shapes = level3_shapes("dc", 13, 9, 11) + [
            "sgemm TN 5 6 7 ld=16 batch=3 beta=0",
            "zgemm CN 5 6 7 batch=2",
        ]
        rows = self.bench("--against", "blis", "--offset", 16, *shapes)["rows"]
        self.assertEqual([row["label"] for row in rows], shapes)
        for row in rows:
            self.assertGreater(row["results"]["pentad"]["gflops"], 0)
            self.assertTrue(row["ratio"] or "gemmt" in row["label"], row)

    def test_every_routine_of_levels_1_and_2_agrees_with_blis(self):
        # Bands that are narrower than the matrix, and some that are wider.
        shapes = vector_shapes("sz", 37, 19, 4) + [s for s in vector_shapes("dc", 3, 5, 7) if " U" not in s]
        shapes += ["dgemv T 9 7 0 ld=16 beta=0", "ctbsv UCN 9 9 2 ld=8", "daxpby - 9 1 0 beta=0"]
        rows = self.bench("--against", "blis", "--offset", 8, *shapes)["rows"]
        self.assertEqual([row["label"] for row in rows], shapes)
        for row in rows:
            self.assertGreater(row["ratio"], 0, row)

    def test_levels_1_and_2_are_timed_whatever_the_overlay_is_told(self):
        (row,) = self.bench("daxpy 9", PENTAD_OVERLAY="level3", PENTAD_CONFIG="portable")["rows"]
        self.assertIn("gflops", row["results"]["pentad"])
        self.assertEqual(row["plan"], "vector, portable_vectors")

    def test_every_lapack_routine_is_timed_and_verified(self):
        forms = ["getrf - 37 19 0", "getrf - 5 9 0 ld=16", "getrf - 1 1 0", "potrf L 70 70 0", "potrf U 9 9 0",
                 "geqrf - 37 19 0", "geqrf - 4 9 0", "gesv - 20 20 3", "getrs N 20 20 1", "getrs C 20 20 3",
                 "posv U 20 20 2", "potrs L 20 20 2"]
        shapes = [precision + form for precision in "sz" for form in forms]
        rows = self.bench("--against", "blis", *shapes)["rows"]
        self.assertEqual([row["label"] for row in rows], shapes)
        for row in rows:
            self.assertGreater(row["results"]["pentad"]["gflops"], 0, row)
            self.assertIsNone(row["results"]["blis"])

    def test_lapack_shapes_may_be_short_and_a_log_may_have_some_that_cannot_be_timed(self):
        listed = self.pentad("bench", "--list", "dgetrf 8", "dgesv 8", "dposv U 8 2", "dgeqrf 9x4").stdout
        self.assertEqual(listed, "dgetrf - 8 8 0\ndgesv - 8 8 1\ndposv U 8 8 2\ndgeqrf - 9 4 0\n")
        self.assert_refused("dpotrf has a square matrix", "bench", "dpotrf 8 9")
        self.assert_refused("dlarfb cannot be timed", "bench", "dlarfb 9 4 4")
        log = "".join(f"{call} # path=factor time=1us\n" for call in ("dlarfb - 9 4 4", "dgetrf - 8 8 0"))
        result = self.pentad("bench", "--list", "--shapes", "-", stdin=log)
        self.assertEqual(result.stdout, "dgetrf - 8 8 0\n")
        self.assertIn("which cannot be timed: 1", result.stderr)

    def test_a_wrong_result_of_each_kind_is_named(self):
        wrong = {
            **dict.fromkeys(["ddot 9", "dnrm2 9", "dasum 9", "idamax 9"], "the result is 0,"),
            **dict.fromkeys(["dswap 9", "dscal 9", "drot 9", "dtpmv 9"], "element 0 of x is"),
            **dict.fromkeys(["dcopy 9", "daxpy 9", "dgbmv 9 9 2"], "element 0 of y is"),
            "dtrsv 9": "element 0 of x, from A times the solution, is",
            "dspr2 9": "element (0, 0) is",
        }
        rows = self.bench("--against", FAULTY, *wrong, code=1)["rows"]
        for row, start in zip(rows, wrong.values(), strict=True):
            self.assertRegex(row["results"]["faulty"]["error"], re.escape(start) + " .*but should be")

    def test_repeated_calls_do_not_let_values_drift(self):
        for row in self.bench("--against", FAULTY, "sscal 3", "srot 3", "stpsv LNN 3")["rows"]:
            self.assertIn("gflops", row["results"]["faulty"], row)

    def test_flops_count_the_elements_that_are_used(self):
        flops = {"ddot 10": 20, "zaxpy 10": 80, "dcopy 10": 10, "dgemv 4 6": 48, "dsymv 5": 50, "dspr2 4": 40,
                 "ztrsv 4": 80, "dsbmv 5 1": 26, "dtbmv 5 9": 30, "dgbmv 4 6 3 kl=1": 30}
        rows = self.bench("--against", "blis", *flops)["rows"]
        results = [row["results"]["blis"] for row in rows]
        self.assertEqual([round(each["gflops"] * each["seconds"] * 1e9) for each in results], [*flops.values()])

    def test_a_chosen_kernel_is_only_for_level_3(self):
        kernel = ("bench", "--list", "--kernel", "portable_dgemm")
        self.assert_refused("--kernel is for level 3, and has no part in ddot", *kernel, "ddot 4")
        result = self.pentad(*kernel, "--shapes", "-", stdin="ddot 4\ndgemm 4\n")
        self.assertEqual(result.stdout, "dgemm NN 4 4 4\n")
        self.assertIn("skipped other shapes: 1", result.stderr)

    def test_batches_agree_with_openblas(self):
        if not ctypes.util.find_library("openblas"):
            self.skipTest("OpenBLAS is not installed")
        rows = self.bench("--against", "openblas", "sgemm TN 5 6 7 batch=3", "zgemm 4 batch=2")["rows"]
        self.assertEqual([row["ratio"] > 0 for row in rows], [True, True])

    def test_a_library_without_the_routine_is_left_out(self):
        results = self.bench("--against", FAULTY, "sbgemm TN 33 9 40", "i8gemm NT 33 9 40", "dgemm 4")
        self.assertEqual([row["results"]["faulty"] is None for row in results["rows"]], [True, True, False])

    def test_the_figures_agree_with_each_other(self):
        results = self.bench("--against", FAULTY, "--threads", 2, "--shapes", "-", stdin="10x20x30\n" * 3)
        (row,) = results["rows"]
        ours, theirs = row["results"]["pentad"], row["results"]["faulty"]
        self.assertAlmostEqual(ours["gflops"] * ours["seconds"] * 1e9 / 12000, 1, 4)
        self.assertAlmostEqual(row["ratio"] * theirs["gflops"] / ours["gflops"], 1, 4)
        self.assertAlmostEqual(results["columns"][0]["total_seconds"] / ours["seconds"], 3, 3)
        self.assertEqual((results["threads"], results["ratio"]["geomean"]), (2, row["ratio"]))

    def test_wrong_and_crashing_libraries_are_reported(self):
        results = self.bench("--against", FAULTY, "4x4x13", "200x200x14", "TN 8 8 8", "4x4x4", code=1)
        crash, one_element, ignored_flag, right = (row["results"]["faulty"] for row in results["rows"])
        self.assertIn("signal 6", crash["error"])
        self.assertRegex(one_element["error"], r"element \(101, 77\) is .* but pentad has")
        self.assertIn("but should be", ignored_flag["error"])
        self.assertIn("gflops", right)
        self.assertFalse(results["ok"])

    def test_the_table_shows_the_plan(self):
        kernel = json.loads(self.pentad("info", "--json").stdout)["kernels"]["d"]["name"]
        output = self.pentad("bench", "--rounds", 1, "--against", "blis", "4x4x4").stdout
        self.assertRegex(output, rf"dgemm NN 4 4 4( +[\d.]+){{3}}  \w+, {kernel} .*\nRatio to blis: geomean")
        self.assertRegex(output, r"(?m)^Kernels of blis: \w+$")

    def test_a_sweep_of_threads_gives_each_library_each_count(self):
        found = self.bench("--sweep-threads", "2,1", "--against", "blis", "--plot", "out.svg", "sgemm 300")
        self.assertEqual(found["title"], "sgemm NN 300 300 300")
        for row, threads in zip(found["rows"], (1, 2), strict=True):
            self.assertEqual(row["threads"], threads)
            self.assertRegex(row["plan"], rf" {threads} threads?$")
            self.assertEqual(set(row["results"]), {"pentad", "blis"})
        self.assertIn("threads", {node.text for node in ElementTree.parse(self.folder / "out.svg").iter()})
        self.assertEqual([row["label"] for row in self.bench("--sweep-threads", " All", "8")["rows"]], ["1 thread"])
        self.assert_refused("takes one shape", "bench", "--sweep-threads", "1", "4x4x4", "5x5x5")
        self.assert_refused("this machine allows", "bench", "--sweep-threads", "1,5000", "4")
        self.assert_refused("must rise from at least 1", "bench", "--sweep-threads", "0:2", "4")
        self.assert_refused("no sizes", "bench", "--sweep-threads", ",", "4")

    def test_plots_are_well_formed(self):
        for arguments, text in (
            (["4x4x4", "8x8x8"], "dgemm NN 8 8 8"),
            (["--sweep", "2:64:x2"], "32"),
            (["--sweep", "5"], "GFLOP/s"),
        ):
            self.bench("--against", "a<b&c=blis", "--title", 'say "x"', "--plot", "out.svg", *arguments)
            texts = {node.text for node in ElementTree.parse(self.folder / "out.svg").iter()}
            self.assertLessEqual({text, "pentad", "a<b&c", 'say "x"'}, texts)

    def test_any_title_or_name_gives_valid_json_and_svg(self):
        # The bytes that are given, what JSON holds, and what XML can hold of that.
        for given, in_json, in_svg in (
            (b"a]]>b", "a]]>b", "a]]>b"),
            (b"&amp; <!-- '\\u0041\" %s", "&amp; <!-- '\\u0041\" %s", "&amp; <!-- '\\u0041\" %s"),
            (b"a\x01\x1b[1m\tb\n", "a\x01\x1b[1m\tb\n", "a  [1m\tb\n"),
            (b"caf\xe9 \xff", "caf\ufffd \ufffd", "caf\ufffd \ufffd"),
            ("é\U0001f600\uffff".encode(), "é\U0001f600\uffff", "é\U0001f600\ufffd"),
        ):
            with self.subTest(given):
                text = os.fsdecode(given)
                library = f"x{text}={os.environ['FAULTY_BLAS']}"
                results = self.bench("4", "--title", text, "--against", library, "--plot", "out.svg")
                self.assertEqual(results["title"], in_json)
                self.assertEqual(list(results["rows"][0]["results"]), ["pentad", "x" + in_json])
                texts = {node.text for node in ElementTree.parse(self.folder / "out.svg").iter()}
                self.assertLessEqual({in_svg, "x" + in_svg}, texts)

    def test_a_peer_may_bring_its_own_cpp_runtime(self):
        loaded = self.pentad(LD_TRACE_LOADED_OBJECTS="1").stdout
        self.assertIn("libc.so", loaded)
        self.assertNotIn("libstdc++", loaded)

    def test_microkernels_beside_the_peak(self):
        (row,) = self.bench("--microkernel", "--kernel", "portable_bf16gemm")["rows"]
        self.assertEqual(list(row["results"]), ["kernel", "peak"])
        self.assertGreater(row["ratio"], 0)

    def test_unusable_options(self):
        self.assert_refused("cannot load /nowhere/lib.so", "bench", "4", "--against", "/nowhere/lib.so")
        self.assert_refused(
            "not a BLAS library", "bench", "4", "--against", "libm.so.6", "--plot", "left.svg"
        )
        self.assertFalse((self.folder / "left.svg").exists())
        self.assert_refused("cannot write missing/out.svg", "bench", "4", "--plot", "missing/out.svg")
        self.assert_refused("--threads", "bench", "4", "--threads", 0)
        self.assert_refused("--offset", "bench", "4", "--offset", 3)
        self.assert_refused("--microkernel", "bench", "4", "--microkernel")


class Tune(CommandTest):
    def test_prints_a_setting_that_takes_effect(self):
        result = self.pentad("tune", "--seconds", 1, "--types", "D", PENTAD_BLOCKSIZES="d:mc=1,kc=2,nc=1")
        self.assertRegex(result.stderr, r"\[#+ *\]")
        setting, *sizes = re.search(
            r"PENTAD_BLOCKSIZES='(d:mc=(\d+),kc=(\d+),nc=(\d+))'", result.stdout
        ).groups()
        self.assertIn(".mc = {}, .kc = {}, .nc = {}}}".format(*sizes), result.stdout)
        kernel = json.loads(self.pentad("info", "--json", PENTAD_BLOCKSIZES=setting).stdout)["kernels"]["d"]
        self.assertEqual([str(kernel[name]) for name in ("mc", "kc", "nc")], sizes)

    def test_unusable_options(self):
        self.assert_refused("--types", "tune", "--types", "d,q")
        for seconds in ("0", "-1", "soon", "nan"):
            self.assert_refused("--seconds", "tune", "--seconds", seconds)


class Usage(CommandTest):
    def test_help_and_exit_codes(self):
        for command in ("info", "bench", "check", "tune", "run"):
            self.assertIn(f"Examples:\n  pentad {command}", self.pentad(command, "--help").stdout)
            self.assertIn(command, self.pentad("--help").stdout)
            self.assert_refused("--nonsense", command, "--nonsense")
        self.assert_refused("Subcommands")
        self.assert_refused("bnech", "bnech")
        self.assertRegex(self.pentad("--version").stdout, r"^pentad \d+\.\d+\.\d+\n$")


class Report(CommandTest):
    def test_writes_tables_and_plots(self):
        build = Path(PENTAD).parent
        if not os.environ["STUDIES"]:
            self.skipTest("the benchmarks are not built")
        self.pentad(
            "--build",
            build,
            "--peers",
            ".",
            "--out",
            "figures",
            "--rounds",
            1,
            "--threads",
            1,
            "small",
            program=Path(__file__).parents[2] / "bench/report",
        )
        table = (self.folder / "figures/small-1t.md").read_text()
        self.assertRegex(table, r"\| `dgemm NN 4 4 4` \| [\d.]+ \|")
        self.assertIn("blis", table)
        ElementTree.parse(self.folder / "figures/small-1t.svg")
        output = self.pentad("--rounds", 1, "epilogue", program=os.environ["STUDIES"]).stdout
        self.assertIn("Ratio to plain: geomean", output)
