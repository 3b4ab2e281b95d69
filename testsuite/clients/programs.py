"""Runs other people's programs and reads from Pentad's log which of their calls it served."""

import fcntl
import os
import re
import subprocess
import sysconfig
import tempfile
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import pytest

SOURCE = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ["TEST_BUILD_FOLDER"])
OVERLAY = BUILD / "libpentad_blas.so"
STANDALONE_BLAS = BUILD / "blas"

# Named by folder, so that the system's choice of libblas.so.3 decides nothing.
SYSTEM_LIBRARIES = Path("/usr/lib", sysconfig.get_config_var("MULTIARCH") or "")
REFERENCE_BLAS = SYSTEM_LIBRARIES / "blas"
REFERENCE_LAPACK = SYSTEM_LIBRARIES / "lapack"
OVER_REFERENCE = {"LD_LIBRARY_PATH": f"{REFERENCE_BLAS}:{REFERENCE_LAPACK}", "PENTAD_VERBOSE": "1"}
PRELOADED = {**OVER_REFERENCE, "LD_PRELOAD": str(OVERLAY)}
STANDALONE = {**OVER_REFERENCE, "LD_LIBRARY_PATH": f"{STANDALONE_BLAS}:{REFERENCE_LAPACK}"}
STANDALONE_UNLOGGED = {**STANDALONE, "PENTAD_VERBOSE": "0"}

# Meson points LD_LIBRARY_PATH at the build folder, where an installed program must not look. The rest are the
# settings of whoever runs the tests.
for variable in list(os.environ):
    if re.fullmatch(r"LD_LIBRARY_PATH|BLA_VENDOR|PENTAD_.*|G?OMP_.*|.*_(NUM|MAXIMUM)_THREADS", variable):
        del os.environ[variable]

LOG_LINE = re.compile(r"^([sdczi][a-z0-9]+) [A-Z-]+ ([\d ]+) # \S+ threads=(\d+) provider=pentad .*\n", re.M)


@dataclass
class Run:
    output: str  # stdout, then the lines of stderr that are not Pentad's log
    calls: dict  # for each routine that Pentad served, the largest extent that it saw
    threads: list  # of each call, in order


def run(command, env=None, check=True, **options):
    # A tester logs some 100,000 calls. A pipe would wake this process for each, and a loop would be slow too.
    with tempfile.TemporaryFile("w+", errors="replace") as log:
        fcntl.fcntl(log, fcntl.F_SETFL, os.O_APPEND)
        result = subprocess.run([str(word) for word in command], env={**os.environ, **(env or {})},
                                stdout=subprocess.PIPE, stderr=log, text=True, errors="replace", **options)
        log.seek(0)
        pieces = LOG_LINE.split(log.read())
    rest, routines, sizes, threads = (pieces[i::4] for i in range(4))
    calls = defaultdict(int)
    for routine, extents in set(zip(routines, sizes)):
        calls[routine] = max(calls[routine], *map(int, extents.split()))
    output = "\n".join([result.stdout, *"".join(rest).splitlines()])
    if check:
        assert result.returncode == 0, f"{result.args} failed:\n{output[-6000:]}"
    return Run(output, dict(calls), list(map(int, threads)))


def check_pentad_is_the_only_blas(file):
    """Of a program or a library under STANDALONE. A long run uses this in place of the log, which takes longer."""
    loaded = run(["ldd", file], STANDALONE).output
    assert re.findall(r"(?:blas|blis|mkl)\S* => (\S+)", loaded) == [str(STANDALONE_BLAS / "libblas.so.3")], loaded


def installed(path, package):
    if not path.exists():
        pytest.skip(f"{path} is missing; Debian has it in {package}")
    return path


def level2_routines(precision):
    """In the order of Netlib's testers."""
    symmetric, ranks = ("sy sb sp", "ger syr spr syr2 spr2") if precision in "sd" else (
        "he hb hp", "gerc geru her hpr her2 hpr2")
    products = [kind + "mv" for kind in f"ge gb {symmetric} tr tb tp".split()]
    return [precision + name for name in [*products, "trsv", "tbsv", "tpsv", *ranks.split()]]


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
