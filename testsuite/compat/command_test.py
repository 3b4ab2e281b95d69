#!/usr/bin/env python3
"""The subcommands, flags, JSON keys, environment variables and configs of release 1.0 still work."""

import json
import os
import re
import unittest
from pathlib import Path

from harness import CommandTest

KERNEL = os.environ["KERNEL_RELEASED"]
TYPES = ["s", "d", "c", "z", "bf16", "i8"]
CONFIGS = "zen4 skylakex avx512 zen2 haswell avx2 neoverse_v neoverse_n neon portable".split()
RANK_COUNTS = ["OMPI_COMM_WORLD_LOCAL_SIZE", "MPI_LOCALNRANKS", "MV2_COMM_WORLD_LOCAL_SIZE", "PALS_LOCAL_SIZE",
               "SLURM_STEP_TASKS_PER_NODE"]


class Released(CommandTest):
    def assert_keys(self, found, keys):
        self.assertEqual([key for key in keys.split() if key not in found], [], "JSON keys are missing")

    def info(self, **variables):
        result = self.pentad("info", "--json", **variables)
        self.assertEqual(result.stderr, "")
        return json.loads(result.stdout)


class Flags(Released):
    def test_help_and_version(self):
        self.assertRegex(self.pentad("--version").stdout, r"^pentad 1\.\d+\.\d+$")
        for command in [], ["info"], ["run"], ["bench"], ["check"], ["tune"]:
            for flag in "-h", "--help":
                self.assertIn(" ".join(["Usage: pentad", *command]), self.pentad(*command, flag).stdout)
        self.pentad("--no-such-flag", code=2)

    def test_info(self):
        facts = self.info()
        self.assertIn(facts["config"], self.pentad("info").stdout)
        self.assert_keys(facts, "version cpu topology caches config runnable_configs portable_bits threads "
                                "providers kernels")
        self.assert_keys(facts["cpu"], "name family model features")
        self.assert_keys(facts["topology"], "cpus cores l3_caches numa_nodes")
        self.assert_keys(facts["caches"], "l1 l2 l3")
        for name in TYPES:
            self.assert_keys(facts["kernels"][name], "name mr nr mc kc nc")

    def test_run(self):
        self.assertIn("sgemm", self.pentad("run", "--report", "--", os.environ["C_RELEASED"]).stderr)
        self.assertIn("libpentad_blas", self.pentad("run", "sh", "-c", "echo $LD_PRELOAD; exit 7", code=7).stdout)
        self.pentad("run", "./missing", code=127)

    def test_bench_takes_shapes(self):
        def listed(*arguments, **how):
            return self.pentad("bench", "--list", *arguments, **how).stdout.splitlines()

        shapes = ["sgemm TN 3 4 5 ld=8 batch=2 beta=0", "sbgemm NN 3 4 5", "i8gemm NN 3 4 5", "dgemmt LNT 3 3 4",
                  "zherk UC 3 3 4", "chemm RU 3 4 0", "dtrsm RLTN 3 4 0"]
        self.assertEqual(listed(*shapes), shapes)
        self.assertEqual(listed("--shapes", "-", stdin="\n".join(shapes)), shapes)
        self.assertEqual(listed("--sweep", "1,2:3,4:6:2,8:16:x2"),
                         [f"dgemm NN {n} {n} {n}" for n in (1, 2, 3, 4, 6, 8, 16)])
        draws = [listed("--random", 3, "--seed", seed) for seed in (5, 5, 6)]
        self.assertEqual((len(draws[0]), draws[0] == draws[1], draws[0] == draws[2]), (3, True, False))

    def test_bench_reports(self):
        report = self.bench("4x4x4", "--against", "blis", "--threads", 1, "--offset", 16, "--title", "Old",
                            "--plot", "old.svg")
        self.assert_keys(report, "title version cpu threads columns rows ratio ratio_to ok")
        self.assertEqual((report["title"], report["threads"], report["ok"]), ("Old", 1, True))
        self.assert_keys(report["ratio"], "geomean worst worst_label")
        self.assert_keys(report["rows"][0], "label calls plan ratio results")
        self.assertEqual(len(report["columns"]), 2)
        for column in report["columns"]:
            self.assert_keys(column, "name total_seconds ratio")
            self.assert_keys(report["rows"][0]["results"][column["name"]], "gflops seconds")
        self.assertIn("<svg", (self.folder / "old.svg").read_text())

    def test_bench_takes_a_released_kernel(self):
        self.assertIn("client_d", self.bench("7x7x7", "--kernel", KERNEL)["rows"][0]["plan"])
        self.assertIn("client_d", self.bench("--microkernel", "--kernel", KERNEL)["rows"][1]["label"])

    def test_check_takes_a_released_kernel(self):
        self.assertIn("4 passed, 0 failed", self.pentad("check", "--kernel", KERNEL).stdout)

    def test_tune(self):
        tuned = self.pentad("tune", "--seconds", 0.1, "--types", "d", "--threads", 1, "--kernel", "portable_dgemm")
        self.assertRegex(tuned.stdout, r"PENTAD_BLOCKSIZES=\W?d:")


class Settings(Released):
    def test_threads(self):
        self.assertEqual(self.info(OMP_NUM_THREADS="3,2")["threads"], 3)
        self.assertEqual(self.info(OMP_NUM_THREADS="3", PENTAD_NUM_THREADS="4")["threads"], 4)

    def test_rank_counts(self):
        # By name, since their effect cannot be seen on a machine with one core.
        library = Path(os.environ["LIBPENTAD"]).read_bytes()
        self.assertEqual([name for name in RANK_COUNTS if name.encode() + b"\0" not in library], [])

    def test_blocksizes(self):
        usual = self.info()["kernels"]
        wanted = {name: {"mc": 2 * usual[name]["mr"], "kc": 64, "nc": 3 * usual[name]["nr"]} for name in TYPES}
        setting = " ".join("{}:mc={mc},kc={kc};nc={nc}".format(name, **wanted[name]) for name in TYPES)
        kernels = self.info(PENTAD_BLOCKSIZES=setting)["kernels"]
        self.assertEqual({name: {size: kernels[name][size] for size in wanted[name]} for name in TYPES}, wanted)

    def test_reproducible(self):
        self.assertIs(self.info(PENTAD_REPRODUCIBLE="portable")["portable_bits"], True)
        for word in "0", "off", "no", "false":
            self.assertIs(self.info(PENTAD_REPRODUCIBLE=word)["portable_bits"], False)

    def test_providers(self):
        self.assertEqual(self.info(PENTAD_PROVIDERS="blis,pentad")["providers"], ["blis", "pentad"])

    def test_verbose(self):
        for word in "1", "on", "yes", "true":
            log = self.pentad(program=os.environ["C_RELEASED"], PENTAD_VERBOSE=word).stderr
            call, fields = re.search(r"(?m)^(dgemm .*) # (.*)", log).groups()
            self.assertEqual(call, "dgemm TT 2 2 3")
            self.assert_keys(re.findall(r"(\w+)=", fields), "path threads provider time")
        self.assertEqual(self.pentad(program=os.environ["C_RELEASED"], PENTAD_VERBOSE="0").stderr, "")

    def test_configs(self):
        def warning(name):
            return self.pentad("info", PENTAD_CONFIG=name).stderr.replace(name, "NAME", 2)

        usual = self.info()
        self.assertEqual(self.info(PENTAD_CONFIG="auto")["config"], usual["config"])
        unknown = warning("no_such_config")
        self.assertIn("PENTAD_CONFIG=NAME", unknown)
        for name in CONFIGS:
            if name in usual["runnable_configs"]:
                self.assertEqual(self.info(PENTAD_CONFIG=name)["config"], name)
            else:
                # It must be refused for what this CPU lacks, and not as a name.
                self.assertNotEqual(warning(name), unknown, f"the config {name} is gone")


if __name__ == "__main__":
    unittest.main()
