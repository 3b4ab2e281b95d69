"""LAPACK's testers, with Pentad as their only BLAS."""

import re

import pytest

from programs import (PRELOADED, REFERENCE_LAPACK, STANDALONE, STANDALONE_UNLOGGED, check_pentad_is_the_only_blas,
                      counted, installed, lines, run)

# Each family with its number of matrix types. The last four, in band or packed storage, work in level 2.
FAMILIES = {"GE": 11, "PO": 9, "PS": 9, "TR": 18, "QR": 8, "LQ": 8, "PB": 8, "PP": 9, "TB": 17, "TP": 18}
INDEFINITE = {"s": "SY", "d": "SY", "c": "HE", "z": "HE"}
THRESHOLD = 30.0


def check_report(report):
    assert not re.search(r"failed|\*\*\*|not recognized|not tested", report), report
    assert "End of tests" in report, report


def rank_k_update(precision):
    return "syrk" if precision in "sd" else "herk"


@pytest.mark.parametrize("precision", "sdcz")
def test_linear_equations(precision):
    families = {f"{precision.upper()}{name}": types
                for name, types in {**FAMILIES, INDEFINITE[precision]: 10}.items()}
    sizes, right_hand_sides, blocksizes, crossovers, ranks = [0, 1, 2, 9, 70], [1, 15], [3, 20], [0, 1], [50]
    tester = installed(REFERENCE_LAPACK / f"xlintst{precision}", "liblapack-test")
    check_pentad_is_the_only_blas(tester)
    result = run([tester], STANDALONE_UNLOGGED,
                 input=lines("Pentad", *counted(sizes), *counted(sizes), *counted(right_hand_sides),
                             *counted(blocksizes), crossovers, *counted(ranks), THRESHOLD, "T", "T", "T",
                             *(f"{name} {types}" for name, types in families.items())))

    check_report(result.output)
    for name in families:
        assert re.search(f"All tests for {name} routines passed the threshold", result.output), result.output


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
