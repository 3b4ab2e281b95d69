"""LAPACK's testers, with Pentad as their only BLAS, and with its liblapack.so.3."""

import re

import pytest

from programs import (PRELOADED, REFERENCE_LAPACK, STANDALONE, STANDALONE_BLAS, STANDALONE_UNLOGGED,
                      check_pentad_is_the_only_blas, counted, installed, lines, run)

# Each family with its number of matrix types. The last four, in band or packed storage, work in level 2.
FAMILIES = {"GE": 11, "PO": 9, "PS": 9, "TR": 18, "QR": 8, "LQ": 8, "QL": 8, "RQ": 8,
            "PB": 8, "PP": 9, "TB": 17, "TP": 18}
INDEFINITE = {"s": "SY", "d": "SY", "c": "HE", "z": "HE"}
THRESHOLD = 30.0


def check_report(report):
    assert not re.search(r"failed|\*\*\*|not recognized|not tested", report), report
    assert "End of tests" in report, report


def rank_k_update(precision):
    return "syrk" if precision in "sd" else "herk"


def run_linear_tester(precision, kinds, env, rows, cols, blocksizes):
    """Tests the routines, the drivers and the error exits of each family."""
    families = {precision.upper() + name: types for name, types in kinds.items()}
    right_hand_sides, crossovers, ranks = [1, 15], range(len(blocksizes)), [50]
    tester = installed(REFERENCE_LAPACK / f"xlintst{precision}", "liblapack-test")
    check_pentad_is_the_only_blas(tester)
    result = run([tester], env,
                 input=lines("Pentad", *counted(rows), *counted(cols), *counted(right_hand_sides),
                             *counted(blocksizes), list(crossovers), *counted(ranks), THRESHOLD, "T", "T", "T",
                             *(f"{name} {types}" for name, types in families.items())))

    check_report(result.output)
    for name in families:
        assert re.search(f"All tests for {name} (routines|drivers) +passed the threshold", result.output), result.output
        assert re.search(f"{name} (routines|drivers) passed the tests of the error exits", result.output), result.output
    return result


@pytest.mark.parametrize("precision", "sdcz")
def test_linear_equations(precision):
    sizes = [0, 1, 2, 9, 70]
    run_linear_tester(precision, {**FAMILIES, INDEFINITE[precision]: 10}, STANDALONE_UNLOGGED, sizes, sizes, [3, 20])


@pytest.mark.parametrize("env", [STANDALONE, PRELOADED], ids=["standalone", "overlay"])
@pytest.mark.parametrize("precision", "sdcz")
def test_factorisations_with_panels_on_threads(precision, env):
    """The testers stop at 132 rows, so the thresholds are lowered for them."""
    installed(STANDALONE_BLAS / "liblapack.so.3", "liblapack-dev, from which it is built")
    thresholds = ("undivided_order=20,narrowest_panel=16,unblocked_qr_bytes=2000,"
                  "unshared_factor_cycles=0,cycles_per_thread=100")
    result = run_linear_tester(precision, {"GE": 11, "PO": 9, "QR": 8, "LS": 6},
                               {**env, "PENTAD_THRESHOLDS": thresholds, "PENTAD_NUM_THREADS": "2"}, [5, 83], [75], [8])
    assert all(result.calls[precision + name] >= 75 for name in "getrf getrs gesv potrf potrs posv geqrf larfb".split())


@pytest.mark.parametrize("env", [STANDALONE, PRELOADED], ids=["standalone", "overlay"])
@pytest.mark.parametrize("precision", "sdcz")
def test_rectangular_full_packed_format(precision, env):
    """Its routines hand trsm and syrk every side, triangle and transposition of half a matrix."""
    # Small, because the tester bounds the forward error of random triangles: at 49 the reference BLAS fails.
    sizes = [0, 1, 6, 11, 14]
    matrix_types = list(range(1, 10))
    result = run([installed(REFERENCE_LAPACK / f"xlintstrf{precision}", "liblapack-test")], env,
                 input=lines("Pentad", *counted(sizes), *counted([1, 15]), *counted(matrix_types),
                             THRESHOLD, "T"))

    check_report(result.output)
    assert "passed the threshold" in result.output
    assert {precision + name for name in ["gemm", "trsm", rank_k_update(precision)]} <= set(result.calls)
