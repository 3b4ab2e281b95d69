"""Netlib's level-3 testers, with their error exits on."""

import pytest

from programs import PRELOADED, REFERENCE_BLAS, counted, installed, level3_routines, lines, run

# The testers allow up to 65, which is past the widest tile that a kernel may have.
SIZES = [0, 1, 2, 7, 24, 65]


def settings(precision):
    """Zero, one and a general value, for alpha and then for beta."""
    scalars = ["0.0", "1.0", "-0.6"] if precision in "sd" else ["(0.0,0.0)", "(1.0,0.0)", "(-0.6,0.8)"]
    return [16.0, *counted(SIZES), *counted(scalars), *counted(scalars)]


# No snapshot file, no rewinding, go on after a failure, test the error exits.
PREAMBLE = ["'unused'", -1, "F", "F", "T"]


def check_report(report, passes):
    assert "*****" not in report and "FAIL" not in report, report
    assert report.count("PASSED THE") == passes, report


@pytest.mark.parametrize("precision", "sdcz")
def test_fortran_interface(precision, tmp_path):
    routines = level3_routines(precision)
    result = run([installed(REFERENCE_BLAS / f"xblat3{precision}", "libblas-test")], PRELOADED, cwd=tmp_path,
                 input=lines("'report'", 7, *PREAMBLE, *settings(precision),
                             *(f"{name.upper():6} T" for name in routines)))

    check_report((tmp_path / "report").read_text() + result.output, passes=2 * len(routines))
    assert result.calls == dict.fromkeys(routines, max(SIZES))


@pytest.mark.parametrize("layout", [0, 1], ids=["column_major", "row_major"])
@pytest.mark.parametrize("precision", "sdcz")
def test_c_interface(precision, layout, tmp_path):
    routines = level3_routines(precision)
    result = run([installed(REFERENCE_BLAS / f"x{precision}cblat3", "libblas-test")], PRELOADED, cwd=tmp_path,
                 input=lines(*PREAMBLE, layout, *settings(precision),
                             *(f"cblas_{name:6} T" for name in routines)))

    check_report(result.output, passes=2 * len(routines))
    assert result.calls == dict.fromkeys(routines, max(SIZES))
