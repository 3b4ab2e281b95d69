#!/usr/bin/env python3
"""The folders depend on each other one way. Only kernels/ and config/ know an instruction set, and only os/
knows the operating system."""
import re
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]

# Each folder, and those just below it. It may include from them and from whatever they may.
BELOW = {
    "frame/blas": ["frame/api"],
    "frame/api": ["frame/providers", "frame/factor", "frame/weights"],
    "frame/weights": ["frame/loops"],
    "frame/factor": ["frame/loops"],
    "frame/providers": ["frame/loops"],
    "frame/loops": ["frame/vectors"],
    "frame/vectors": ["frame/plan", "frame/runtime"],
    "frame/plan": ["config"],
    "frame/runtime": ["config"],
    "frame/opencl": ["frame/api"],
    "config": ["kernels", "os"],
    "kernels": ["frame/include"],
    "frame/include": [],
    "os": [],
}
LIBRARY = ("frame", "config", "kernels", "os")

INCLUDE = re.compile(r'^\s*#\s*include\s*(?:"([^"]+)"|<(pentad/[^>]+)>)', re.MULTILINE)
INSTRUCTION_SET = re.compile(
    r"(?<![a-z])(avx|sse\d|neon|vnni|sve\d?\b|xsimd|x86|aarch64|_mm\d*_|mxcsr|fpcr|asm\b)|intrin\.h",
    re.IGNORECASE)
# A kernel author names the features that a kernel needs with the enumeration there.
FEATURE_LIST = "frame/include/pentad/kernel.hpp"

# Standard C++ headers have no folder and no extension. Besides those, and Pentad's own, each place may include:
OTHER_HEADERS = {
    "frame/include/pentad/pentad.h": r"std(int|def)\.h",
    "frame/include/pentad/executors/": r"omp\.h|oneapi/tbb/.*",
    "frame/include/pentad/opencl.hpp": r"CL/cl\.h",
    "frame/opencl/": r"CL/cl\.h|clblast\.h",
    "config/": r"cpuid\.h|\w+intrin\.h",
    "kernels/": r"xsimd/.*|\w+intrin\.h|arm_\w+\.h",
}
SYSTEM_INCLUDE = re.compile(r"^\s*#\s*include\s*<(?!pentad/)([^>]*[./][^>]*)>", re.MULTILINE)
# Standard headers bring in much of POSIX, so a call can compile without a header of its own.
POSIX_NAME = re.compile(
    r"\b(pthread_\w+|sched_\w+|hwloc_\w+|posix_\w+|(CPU|RTLD|SYS|STD(IN|OUT|ERR))_[A-Z_]+)\b"
    r"|\b((cpu_set|sigset|pid|ssize)_t)\b"
    r'|"/(proc|sys|dev)/'
    r"|(?<![\w.>])(?<!os::)(dl(m?open|v?sym|close|error|addr|_iterate_phdr)|m(un)?map|madvise|mprotect|syscall|sysconf"
    r"|get(pid|tid|auxval|rlimit)|(secure_get|get|set|unset|put)env|u?sleep(?=\(\w)|nanosleep|clock_gettime|v?fork"
    r"|sig(action|procmask)|open|read|write|close|fdopen|fileno|strn?casecmp|strdup)\(")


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


def foreign_headers(path, text):
    allowed = [pattern for place, pattern in OTHER_HEADERS.items() if path.startswith(place)]
    return [header for header in SYSTEM_INCLUDE.findall(text)
            if not any(re.fullmatch(pattern, header) for pattern in allowed)]


def above_the_seam():
    """All but the .cpp files of os/, whose headers the rest include."""
    return [(path, text) for path, text in sources(*LIBRARY) if not re.fullmatch(r"os/.*\.cpp", path)]


def without_comments(text):
    return re.sub(r"//[^\n]*|/\*.*?\*/", "", text, flags=re.DOTALL)


class Structure(unittest.TestCase):
    def test_every_source_is_in_a_known_folder(self):
        found = [path for path, _ in sources(*LIBRARY)]
        self.assertIn(FEATURE_LIST, found)
        self.assertEqual([path for path in found if folder_of(path) is None], [])

    def test_dependencies_run_one_way(self):
        self.assertEqual([f"{path} includes {header}"
                          for path, text in sources(*LIBRARY) for header in includes(text)
                          if folder_of(header) not in reachable(folder_of(path))], [])

    def test_only_kernels_include_kernel_code(self):
        self.assertEqual([f"{path} includes {header}"
                          for path, text in sources("frame", "config") for header in includes(text)
                          if re.match(r"kernels/\w+/", header)], [])

    def test_generic_kernels_include_no_instruction_set(self):
        self.assertEqual([f"{path} includes {header}"
                          for path, text in sources("kernels/generic") for header in includes(text)
                          if re.match(r"kernels/(?!generic/)\w+/", header)], [])

    def test_the_engine_has_no_case_for_an_element_type(self):
        """Methods say what they need. The entry points name types only to instantiate themselves."""
        self.assertEqual([f"{path} names {found.group()}"
                          for folders, pattern in [(("frame/plan", "frame/loops"), r"is_same|bfloat16|\bint8\b"),
                                                   (("frame/api",), r"is_same")]
                          for path, text in sources(*folders)
                          for found in re.finditer(pattern, without_comments(text))], [])

    def test_frame_names_no_instruction_set(self):
        self.assertEqual([f"{path} names {found.group()}"
                          for path, text in sources("frame") if path != FEATURE_LIST
                          for found in INSTRUCTION_SET.finditer(without_comments(text))], [])

    def test_only_os_includes_system_headers(self):
        self.assertEqual([f"{path} includes {header}"
                          for path, text in above_the_seam() for header in foreign_headers(path, text)], [])

    def test_only_os_calls_the_system(self):
        self.assertEqual([f"{path} names {found.group()}" for path, text in above_the_seam()
                          for found in POSIX_NAME.finditer(without_comments(text))], [])

    def test_the_two_checks_above_would_object_to_os_itself(self):
        path = "os/thread.cpp"
        text = dict(sources("os"))[path]
        self.assertIn("unistd.h", foreign_headers(path, text))
        self.assertLessEqual({"pthread_create", "syscall(", "usleep("},
                             {found.group() for found in POSIX_NAME.finditer(text)})


if __name__ == "__main__":
    unittest.main()
