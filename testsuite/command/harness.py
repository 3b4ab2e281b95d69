"""Runs the built command. Meson names the files in the environment."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

PENTAD = os.environ["COMMAND"]

# The user's own settings, and those of a job script, must not reach the command.
SETTINGS = ("PENTAD_", "_PENTAD_", "OMP_", "GOMP_", "OPENBLAS_", "GOTO_", "MKL_", "BLIS_", "SLURM_", "FAULT")


class CommandTest(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def pentad(self, *arguments, code=0, stdin="", program=PENTAD, **variables):
        environment = {name: value for name, value in os.environ.items() if not name.startswith(SETTINGS)}
        result = subprocess.run(
            [program, *map(str, arguments)],
            env=environment | variables,
            cwd=self.folder,
            input=stdin,
            capture_output=True,
            text=True,
            errors="surrogateescape",
            timeout=300,
        )
        self.assertEqual(result.returncode, code, result.stdout + result.stderr)
        return result

    def bench(self, *arguments, **how):
        return json.loads(self.pentad("bench", "--json", "--rounds", 1, *arguments, **how).stdout)

    def assert_refused(self, cause, *arguments, **how):
        result = self.pentad(*arguments, code=2, **how)
        self.assertIn(cause, result.stderr)
        self.assertEqual(result.stdout, "")
        return result.stderr


class ShapeFileTest(CommandTest):
    """Shapes are read back through `pentad bench --list`."""

    def listed(self, *arguments, **how):
        return self.pentad("bench", "--list", *arguments, **how).stdout.splitlines()

    def file(self, text, encoding="utf-8"):
        (self.folder / "shapes.txt").write_bytes(text.encode(encoding))
        return "shapes.txt"

    def assert_read(self, text, shapes, note=None):
        result = self.pentad("bench", "--list", "--shapes", self.file(text))
        self.assertEqual(result.stdout.splitlines(), shapes)
        if note is None:
            self.assertEqual(result.stderr, "")
        else:
            self.assertIn(note, result.stderr)

    def assert_unread(self, text, cause):
        return self.assert_refused(cause, "bench", "--list", "--shapes", self.file(text))


def level3_shapes(types, m, n, k):
    """Every routine with every combination of flags."""
    shapes = []
    for t in types:
        is_complex = t in "cz"
        trans = "NTC" if is_complex else "NT"
        shapes += [f"{t}gemm {a}{b} {m} {n} {k}" for a in trans for b in trans]
        for uplo in "LU":
            shapes += [f"{t}gemmt {uplo}{a}{b} {n} {n} {k}" for a in trans for b in trans]
            for kind, other in [("sy", "T"), ("he", "C")][: 1 + is_complex]:
                shapes += [f"{t}{kind}mm {side}{uplo} {m} {n} 0" for side in "LR"]
                shapes += [
                    f"{t}{kind}{rank} {uplo}{a} {n} {n} {k}" for rank in ("rk", "r2k") for a in "N" + other
                ]
            shapes += [
                f"{t}{name} {side}{uplo}{a}{diag} {m} {n} 0"
                for name in ("trmm", "trsm")
                for side in "LR"
                for a in trans
                for diag in "NU"
            ]
    return shapes


def vector_shapes(types, m, n, k):
    """Every routine of levels 1 and 2 in the BLAS, with every combination of flags."""
    shapes = []
    for t in types:
        is_complex = t in "cz"
        to_real, by_real = {"c": ("sc", "cs"), "z": ("dz", "zd")}.get(t, (t, t))
        names = [t + name for name in ("copy", "swap", "scal", "axpy", "axpby")]
        names += [f"{to_real}nrm2", f"{to_real}asum", f"i{t}amax", f"{by_real}rot"]
        names += [f"{t}dotu", f"{t}dotc", f"{by_real}scal"] if is_complex else [f"{t}dot", f"{t}rotm"]
        names += ["dsdot", "sdsdot"] if t == "s" else []
        shapes += [f"{name} - {m} 1 0" for name in names]
        shapes += [f"{t}{name} - {m} {n} 0" for name in (["geru", "gerc"] if is_complex else ["ger"])]
        full, band, packed = ("he", "hb", "hp") if is_complex else ("sy", "sb", "sp")
        for uplo in "LU":
            shapes += [f"{t}{kind}{op} {uplo} {n} {n} 0" for kind in (full, packed) for op in ("mv", "r", "r2")]
            shapes += [f"{t}{band}mv {uplo} {n} {n} {k}"]
        for a in "NTCR" if is_complex else "NT":
            shapes += [f"{t}gemv {a} {m} {n} 0", f"{t}gbmv {a} {m} {n} {k} kl={k // 3}"]
            shapes += [
                f"{t}t{storage}{op} {uplo}{a}{diag} {n} {n} {k if storage == 'b' else 0}"
                for storage in "rbp"
                for op in ("mv", "sv")
                for uplo in "LU"
                for diag in "NU"
            ]
    return shapes
