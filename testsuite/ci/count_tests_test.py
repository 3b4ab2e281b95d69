#!/usr/bin/env python3
"""The verdict of ./dev test: a program that checked nothing fails, and one that skipped is named."""
import json
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

SCRIPT = Path(__file__).resolve().parents[2] / ".ci/count_tests.py"

SOME_SKIPPED = {
    "gtest": "[  PASSED  ] 2 tests.\n[  SKIPPED ] 1 test, listed below:",
    "pytest": "2 passed, 1 skipped in 0.1s",
    "unittest": "Ran 3 tests in 0.1s\n\nOK (skipped=1)",
    "tap": "ok 1\nok 2\nok 3 # SKIP no device",
}
NOTHING_CHECKED = {
    "gtest, filtered": "[  PASSED  ] 0 tests.",
    "gtest, skipped": "[  PASSED  ] 0 tests.\n[  SKIPPED ] 2 tests, listed below:",
    "gtest, left early": "[==========] Running 2 tests from 1 test suite.\n[ RUN      ] a.b",
    "pytest": "3 skipped in 0.1s",
    "unittest, empty": "Ran 0 tests in 0.0s\n\nOK",
    "unittest, skipped": "Ran 3 tests in 0.1s\n\nOK (skipped=3)",
    "tap": "ok 1 # SKIP no device",
}


def verdict(outputs, result="OK"):
    with tempfile.NamedTemporaryFile("w", suffix=".json") as log:
        for name, output in outputs.items():
            print(json.dumps({"name": name, "stdout": output, "result": result}), file=log, flush=True)
        done = subprocess.run([sys.executable, SCRIPT, log.name], stdout=subprocess.PIPE, text=True)
    return done.returncode, [line.split(" (see ")[0] for line in done.stdout.splitlines()]


class Verdict(unittest.TestCase):
    def test_skips_are_named(self):
        self.assertEqual(verdict(SOME_SKIPPED),
                         (0, [f"SKIPPED: 1 in {name}" for name in SOME_SKIPPED] + ["8 passed, 0 failed, 4 skipped"]))

    def test_a_program_that_checked_nothing_fails(self):
        code, lines = verdict(NOTHING_CHECKED)
        self.assertEqual((code, lines[:-1]), (1, [f"FAILED: {name} passed no case" for name in NOTHING_CHECKED]))

    def test_a_plain_program_is_one_case(self):
        self.assertEqual(verdict({"example": "58 64"}), (0, ["1 passed, 0 failed"]))
        self.assertEqual(verdict({"example": ""}, "TIMEOUT"), (1, ["FAILED: example", "0 passed, 1 failed"]))
        self.assertEqual(verdict({"example": ""}, "SKIP"),
                         (1, ["FAILED: example passed no case", "0 passed, 1 failed"]))


if __name__ == "__main__":
    unittest.main()
