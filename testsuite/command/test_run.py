"""pentad run, and the replay of a real log."""

import re
import shutil
import sys
from pathlib import Path

from harness import PENTAD, CommandTest

# It links no BLAS, so only the overlay can supply dgemm_.
CLIENT = """
import ctypes, os, sys
os.chdir("/")
print("a line of its own", file=sys.stderr)
for size in (2, 2, 2, 300):
    n, one, zero = (ctypes.byref(x) for x in (ctypes.c_int(size), ctypes.c_double(1), ctypes.c_double(0)))
    a, c = ((ctypes.c_double * size ** 2)(*[3] * size ** 2) for _ in "ac")
    ctypes.CDLL(None).dgemm_(b"N", b"T", n, n, n, one, a, n, a, n, zero, c, n)
print(c[0])
"""
PYTHON = (sys.executable, "-c", CLIENT)


class Run(CommandTest):
    def test_the_program_reaches_pentad_and_nothing_is_added(self):
        result = self.pentad("run", *PYTHON)
        self.assertEqual((result.stdout, result.stderr), ("2700.0\n", "a line of its own\n"))

    def test_the_report_groups_the_calls_of_every_process(self):
        result = self.pentad(
            "run", "--report", "sh", "-c", '"$@" && "$@"', "sh", *PYTHON, TMPDIR=str(self.folder)
        )
        self.assertEqual(result.stdout, "2700.0\n" * 2)
        self.assertIn("pentad: 8 calls took", result.stderr)
        lines = re.findall(
            r"^dgemm NT (\d+) \d+ \d+ +(\d+) .* ([\d.]+)%.*provider=pentad$", result.stderr, re.M
        )
        self.assertEqual({line[:2] for line in lines}, {("300", "2"), ("2", "6")})
        self.assertGreaterEqual(float(lines[0][2]), float(lines[1][2]))
        self.assertEqual(list(self.folder.iterdir()), [])

    def test_a_report_without_calls_gives_the_likely_causes(self):
        self.assertRegex(
            self.pentad("run", "--report", "true").stderr, r"(?s)no call reached Pentad.*statically"
        )

    def test_arguments_input_and_exit_codes_pass_through(self):
        for own in ([], ["--"], ["--report"], ["--report", "--"]):
            words = ["info", "--report", "--help", "--", "a b", ""]
            self.assertEqual(self.pentad("run", *own, "printf", "%s|", *words).stdout, "|".join(words) + "|")
            self.assertEqual(self.pentad("run", *own, "cat", stdin="in").stdout, "in")
            self.pentad("run", *own, "sh", "-c", "exit 7", code=7)
            self.assertIn(
                "cannot run no-such-program", self.pentad("run", *own, "no-such-program", code=127).stderr
            )
            self.pentad("run", *own, "/", code=126)
            self.assert_refused("needs a program", "run", *own)
        self.pentad("run", "--report", "sh", "-c", "kill -TERM $$", code=128 + 15)

    def test_other_preloads_stay(self):
        output = self.pentad("run", "printenv", "LD_PRELOAD", LD_PRELOAD="libm.so.6").stdout
        self.assertRegex(output, r"libpentad_blas\.so[.\d]*:libm\.so\.6\n")

    def test_a_folder_with_a_space_in_its_name(self):
        folder = self.folder / "my tools"
        folder.mkdir()
        moved = shutil.copy(PENTAD, folder)
        self.assert_refused("cannot find libpentad_blas.so", "run", "true", program=moved)
        for library in Path(PENTAD).parent.glob("libpentad*.so.?"):
            shutil.copy(library, folder)
        self.assertEqual(self.pentad("run", *PYTHON, program=moved).stdout, "2700.0\n")

    def test_bench_replays_the_log_as_it_is(self):
        log = self.pentad("run", *PYTHON, PENTAD_VERBOSE="1").stderr
        results = self.bench("--shapes", "-", stdin=log, PENTAD_VERBOSE="1")
        self.assertEqual(
            {row["label"]: row["calls"] for row in results["rows"]},
            {"dgemm NT 300 300 300": 1, "dgemm NT 2 2 2": 3},
        )
