"""Runs other people's programs and reads from Pentad's log which of their calls it served."""

import os
import re
import subprocess
import sysconfig
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import pytest

SOURCE = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ["TEST_BUILD_FOLDER"])
OVERLAY = BUILD / "libpentad_blas.so"

# Named by folder, so that the system's choice of libblas.so.3 decides nothing.
SYSTEM_LIBRARIES = Path("/usr/lib", sysconfig.get_config_var("MULTIARCH") or "")
REFERENCE_BLAS = SYSTEM_LIBRARIES / "blas"
REFERENCE_LAPACK = SYSTEM_LIBRARIES / "lapack"
OVER_REFERENCE = {"LD_LIBRARY_PATH": f"{REFERENCE_BLAS}:{REFERENCE_LAPACK}", "PENTAD_VERBOSE": "1"}
PRELOADED = {**OVER_REFERENCE, "LD_PRELOAD": str(OVERLAY)}

# Meson points this at the build folder, where an installed program must not look.
os.environ.pop("LD_LIBRARY_PATH", None)

LOG_LINE = re.compile(r"([sdcz][a-z0-9]+) [A-Z]+ ([\d ]+) # .* threads=(\d+) provider=pentad .*")


@dataclass
class Run:
    output: str  # stdout, then the lines of stderr that are not Pentad's log
    calls: dict  # for each routine that Pentad served, the largest extent that it saw
    threads: list  # of each call, in order


def run(command, env=None, check=True, **options):
    result = subprocess.run([str(word) for word in command], env={**os.environ, **(env or {})},
                            capture_output=True, text=True, errors="replace", **options)
    calls, threads, rest = defaultdict(int), [], []
    for line in result.stderr.splitlines():
        if call := LOG_LINE.fullmatch(line):
            calls[call[1]] = max(calls[call[1]], *map(int, call[2].split()))
            threads.append(int(call[3]))
        else:
            rest.append(line)
    output = "\n".join([result.stdout, *rest])
    if check:
        assert result.returncode == 0, f"{result.args} failed:\n{output[-6000:]}"
    return Run(output, dict(calls), threads)


def installed(path, package):
    if not path.exists():
        pytest.skip(f"{path} is missing; Debian has it in {package}")
    return path


def level3_routines(precision):
    """In the order of Netlib's testers."""
    if precision in "sd":
        names = ["gemm", "symm", "trmm", "trsm", "syrk", "syr2k"]
    else:
        names = ["gemm", "hemm", "symm", "trmm", "trsm", "herk", "syrk", "her2k", "syr2k"]
    return [precision + name for name in names]


def lines(*records):
    """The input of a Fortran tester: one line for each record, a list being spread along its line."""
    return "".join(" ".join(map(str, record if isinstance(record, list) else [record])) + "\n"
                   for record in records)


def counted(values):
    return len(values), values
