"""Netlib's testers, with their error exits on."""

import pytest

from programs import (PRELOADED, REFERENCE_BLAS, STANDALONE, check_pentad_is_the_only_blas, counted, installed,
                      level2_routines, level3_routines, lines, run)

# The two libraries share the code of every routine, so the overlay gets only the sizes that are quick.
# The testers allow up to 65, which is past the widest tile that a kernel may have.
LIBRARIES = {"standalone": (STANDALONE, [0, 1, 2, 7, 24, 65]), "overlay": (PRELOADED, [0, 1, 5])}
ROUTINES = {2: level2_routines, 3: level3_routines}
# No snapshot file, no rewinding, go on after a failure, test the error exits.
PREAMBLE = ["'unused'", -1, "F", "F", "T"]

pytestmark = [pytest.mark.parametrize("library", LIBRARIES), pytest.mark.parametrize("precision", "sdcz")]


def settings(level, precision, sizes):
    """The scalars are zero, one and a general value, for alpha and then for beta."""
    scalars = ["0.0", "1.0", "-0.6"] if precision in "sd" else ["(0.0,0.0)", "(1.0,0.0)", "(-0.6,0.8)"]
    bands_and_increments = [*counted([0, 3]), *counted([1, -2])] if level == 2 else []
    return [16.0, *counted(sizes), *bands_and_increments, *counted(scalars), *counted(scalars)]


def run_tester(name, library, **options):
    program, env = installed(REFERENCE_BLAS / name, "libblas-test"), LIBRARIES[library][0]
    if library == "standalone":
        check_pentad_is_the_only_blas(program)
    return run([program], env, **options)


def check_report(report, passes):
    assert "*****" not in report and "FAIL" not in report, report
    assert report.count("PASSED THE") == passes, report


@pytest.mark.parametrize("name", ["xblat1{}", "x{}cblat1"], ids=["fortran", "c"])
def test_level_1(name, precision, library):
    result = run_tester(name.format(precision), library)
    assert "FAIL" not in result.output, result.output
    assert result.output.count("- PASS -") == result.output.count("Test of subprogram") >= 10, result.output
    assert {f"{precision}axpy", f"{precision}swap", f"i{precision}amax"} <= set(result.calls)


@pytest.mark.parametrize("level", ROUTINES)
def test_fortran_interface(level, precision, library, tmp_path):
    routines, sizes = ROUTINES[level](precision), LIBRARIES[library][1]
    result = run_tester(f"xblat{level}{precision}", library, cwd=tmp_path,
                        input=lines("'report'", 7, *PREAMBLE, *settings(level, precision, sizes),
                                    *(f"{name.upper():6} T" for name in routines)))

    check_report((tmp_path / "report").read_text() + result.output, passes=2 * len(routines))
    assert set(result.calls) == set(routines) and min(result.calls.values()) >= max(sizes)


@pytest.mark.parametrize("layout", [0, 1], ids=["column_major", "row_major"])
@pytest.mark.parametrize("level", ROUTINES)
def test_c_interface(level, layout, precision, library, tmp_path):
    routines, sizes = ROUTINES[level](precision), LIBRARIES[library][1]
    result = run_tester(f"x{precision}cblat{level}", library, cwd=tmp_path,
                        input=lines(*PREAMBLE, layout, *settings(level, precision, sizes),
                                    *(f"cblas_{name:6} T" for name in routines)))

    check_report(result.output, passes=2 * len(routines))
    assert set(result.calls) == set(routines) and min(result.calls.values()) >= max(sizes)
