#!/usr/bin/env python3
"""The folders depend on each other one way, and only kernels/ and config/ know an instruction set."""
import re
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]

# Each folder, and those just below it. It may include from them and from whatever they may.
BELOW = {
    "frame/blas": ["frame/api"],
    "frame/api": ["frame/providers"],
    "frame/providers": ["frame/loops"],
    "frame/loops": ["frame/plan", "frame/runtime"],
    "frame/plan": ["config"],
    "frame/runtime": ["config"],
    "frame/opencl": ["frame/api"],
    "config": ["kernels"],
    "kernels": ["frame/include"],
    "frame/include": [],
}

INCLUDE = re.compile(r'^\s*#\s*include\s*(?:"([^"]+)"|<(pentad/[^>]+)>)', re.MULTILINE)
INSTRUCTION_SET = re.compile(
    r"(?<![a-z])(avx|sse\d|neon|vnni|sve\d?\b|xsimd|x86|aarch64|_mm\d*_|mxcsr|fpcr|asm\b)|intrin\.h",
    re.IGNORECASE)
# A kernel author names the features that a kernel needs with the enumeration there.
FEATURE_LIST = "frame/include/pentad/kernel.hpp"


def sources(*folders):
    """Each source file's path from the root, with its text."""
    for folder in folders:
        for path in sorted((ROOT / folder).rglob("*")):
            if path.suffix in (".cpp", ".hpp", ".h", ".c", ".in"):
                yield path.relative_to(ROOT).as_posix(), path.read_text(encoding="utf-8")


def includes(text):
    return [internal or "frame/include/" + public for internal, public in INCLUDE.findall(text)]


def folder_of(path):
    return next((folder for folder in BELOW if path.startswith(folder + "/")), None)


def reachable(folder):
    return {folder}.union(*(reachable(below) for below in BELOW.get(folder, [])))


def without_comments(text):
    return re.sub(r"//[^\n]*|/\*.*?\*/", "", text, flags=re.DOTALL)


class Structure(unittest.TestCase):
    def test_every_source_is_in_a_known_folder(self):
        found = [path for path, _ in sources("frame", "config", "kernels")]
        self.assertIn(FEATURE_LIST, found)
        self.assertEqual([path for path in found if folder_of(path) is None], [])

    def test_dependencies_run_one_way(self):
        self.assertEqual([f"{path} includes {header}"
                          for path, text in sources("frame", "config", "kernels") for header in includes(text)
                          if folder_of(header) not in reachable(folder_of(path))], [])

    def test_only_kernels_include_kernel_code(self):
        self.assertEqual([f"{path} includes {header}"
                          for path, text in sources("frame", "config") for header in includes(text)
                          if re.match(r"kernels/\w+/", header)], [])

    def test_generic_kernels_include_no_instruction_set(self):
        self.assertEqual([f"{path} includes {header}"
                          for path, text in sources("kernels/generic") for header in includes(text)
                          if re.match(r"kernels/(?!generic/)\w+/", header)], [])

    def test_frame_names_no_instruction_set(self):
        self.assertEqual([f"{path} names {found.group()}"
                          for path, text in sources("frame") if path != FEATURE_LIST
                          for found in INSTRUCTION_SET.finditer(without_comments(text))], [])


if __name__ == "__main__":
    unittest.main()
