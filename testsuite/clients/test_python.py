"""NumPy's and SciPy's own tests on the library that stands alone, and their behaviour over the overlay."""

import importlib.util
import re
import sys
from pathlib import Path

import pytest

from programs import (PRELOADED, SOURCE, STANDALONE, STANDALONE_UNLOGGED, SYSTEM_LIBRARIES,
                      check_pentad_is_the_only_blas, installed, level3_routines, run)

EVERY_GEMM = {"sgemm", "dgemm", "cgemm", "zgemm"}
# Each with the routines that the log must show. The long ones make too many calls to log.
UPSTREAM_TESTS = {
    "numpy_matmul": ("numpy", EVERY_GEMM | {"dsyrk", "dgemv", "ddot", "zdotu"},
                     [f"core/tests/test_multiarray.py::{name}" for name in
                      ["TestMatmul", "TestMatmulOperator", "TestDot", "TestInner", "TestMethods::test_arr_mult",
                       "TestMethods::test_dot"]]),
    "numpy_linalg": ("numpy", set(), ["linalg/tests/test_linalg.py"]),
    "scipy_blas": ("scipy", {name for precision in "sdcz" for name in level3_routines(precision)}
                   - {"chemm", "zhemm", "cherk", "zherk", "cher2k", "zher2k"} | {"zdotc", "dgbmv", "ztpsv"},
                   ["linalg/tests/test_blas.py", "linalg/tests/test_fblas.py"]),
    "scipy_linalg": ("scipy", set(), [f"linalg/tests/test_{name}.py" for name in
                                      ["basic", "decomp", "decomp_cholesky", "decomp_ldl", "decomp_polar", "solvers",
                                       "lapack"]]),
}


def package_folder(name):
    found = importlib.util.find_spec(name)
    if found is None:
        pytest.skip(f"{sys.executable} has no {name}")
    return Path(found.origin).parent


def python(program, **env):
    package_folder("numpy")
    return run([sys.executable, "-W", "error", "-c", program], {**PRELOADED, **env})


@pytest.mark.parametrize("name", UPSTREAM_TESTS)
def test_upstream_suite(name, tmp_path):
    package, routines, tests = UPSTREAM_TESTS[name]
    folder = package_folder(package)
    check_pentad_is_the_only_blas(next(folder.glob("linalg/_umath_linalg.*.so" if package == "numpy" else
                                                   "linalg/_flapack.*.so")))
    # Capturing only sys.stderr lets Pentad's log through.
    result = run([sys.executable, "-m", "pytest", "-q", "--capture=sys", "--assert=plain", "-m", "not slow",
                  "-p", "no:cacheprovider", "--disable-warnings", f"--confcutdir={folder}",
                  *(folder / test for test in tests)], STANDALONE if routines else STANDALONE_UNLOGGED, cwd=tmp_path)

    assert int(re.search(r"(\d+) passed", result.output)[1]) > 50, result.output
    assert routines <= set(result.calls)


def test_numpy_products_are_exact_on_integers():
    """NumPy multiplies integer matrices without any BLAS, and `a @ a.T` becomes syrk."""
    result = python("""
import numpy as np
random = np.random.default_rng(1)
a, b = random.integers(-9, 10, (301, 517)), random.integers(-9, 10, (517, 203))
x, y = a.astype(np.float32), b.astype(np.float32)
assert np.array_equal(x @ y, a @ b) and np.array_equal(x @ x.T, a @ a.T)
""")
    assert (result.calls["sgemm"], result.calls["ssyrk"]) == (517, 517)


def test_numpy_sees_no_false_warning_beside_an_infinity():
    result = python("""
import numpy as np
for m, n, k in [(3, 5, 7), (13, 9, 2), (101, 67, 300)]:
    a, b = np.ones((m, k)), np.ones((k, n))
    a[-1, -1] = b[-1, -1] = np.inf
    assert np.isinf(a @ b).sum() == m + n - 1
""")
    assert "dgemm" in result.calls


def test_scipy_scales_c_when_the_operands_are_empty():
    package_folder("scipy")
    result = python("""
from numpy import ones
from scipy.linalg.blas import dgemm
print(dgemm(1.0, ones((2, 0)), ones((0, 2)), beta=2.0, c=ones((2, 2))).tolist())
""")
    assert (result.output.strip(), result.calls["dgemm"]) == ("[[2.0, 2.0], [2.0, 2.0]]", 2)


def test_numpy_still_receives_the_errors_of_lapack():
    result = python("""
import numpy as np
from numpy.linalg import lapack_lite
a = np.ones((2, 2))
a @ a.copy()
try:
    lapack_lite.dgeqrf(-1, 2, a, 2, a, a, 4, 0)
except ValueError as error:
    print(error)
""")
    assert "DGEQRF parameter number 1" in result.output
    assert "dgemm" in result.calls


def test_numpy_solves_through_the_overlay_though_its_lapack_is_openblas():
    openblas = installed(SYSTEM_LIBRARIES / "openblas-pthread", "libopenblas0-pthread")
    result = python("""
import numpy as np
a = np.random.default_rng(1).standard_normal((200, 200))
definite = a @ a.T + np.eye(200)
lower, (q, r) = np.linalg.cholesky(definite), np.linalg.qr(a)
assert np.allclose(np.linalg.solve(a, a), np.eye(200)) and np.allclose(lower @ lower.T, definite)
assert np.allclose(q @ r, a)
""", LD_LIBRARY_PATH=str(openblas))
    assert [result.calls[name] for name in ("dgesv", "dpotrf", "dgeqrf")] == [200] * 3


def test_laswp_is_the_references_with_any_range_and_step():
    package_folder("scipy")
    program = """
import numpy as np
from scipy.linalg.lapack import zlaswp
a, pivots = np.arange(63).reshape(9, 7) * (1 + 2j), np.array([8, 0, 5, 5, 1, 7, 2, 8, 3])
for first, last, step in (0, 8, 1), (0, 8, -1), (2, 5, 1), (2, 5, -1), (1, 4, 2), (1, 4, -2):
    print(zlaswp(a, pivots, k1=first, k2=last, inc=step).tolist())
"""
    ours, theirs = python(program), python(program, PENTAD_OVERLAY="blas")
    assert ours.output == theirs.output and "zlaswp" in ours.calls and "zlaswp" not in theirs.calls


def test_threadpoolctl_limits_and_restores_the_threads():
    package_folder("threadpoolctl")
    result = python("""
import numpy as np
import pentad_threadpoolctl
from threadpoolctl import threadpool_info, threadpool_limits

def show():
    [pentad] = [pool for pool in threadpool_info() if pool["internal_api"] == "pentad"]
    print(pentad["user_api"], pentad["version"], pentad["num_threads"])
    np.ones((700, 700)) @ np.ones((700, 700))

show()
with threadpool_limits(limits=1, user_api="blas"):
    show()
show()
""", PYTHONPATH=str(SOURCE / "packaging"), PENTAD_NUM_THREADS="3")

    assert re.findall(r"^blas \d+\.\d+\.\d+ (\d+)$", result.output, re.M) == ["3", "1", "3"]
    assert result.threads[-3:] == [3, 1, 3]  # NumPy checks a dot product as it starts
