"""ScaLAPACK's testers and the pdgemm example, on two ranks of this machine."""

import re
from pathlib import Path

import pytest

from programs import (BUILD, OVERLAY, PRELOADED, SYSTEM_LIBRARIES, counted, installed, level3_routines, lines, run)

TESTERS = SYSTEM_LIBRARIES / "scalapack/openmpi-tests"
EXAMPLE = BUILD / "testsuite/clients/pdgemm"
SYNTHETIC_MACHINE = BUILD / "testsuite/machines/libsynthetic_machine.so"
GRIDS = [2, [1, 2], [2, 1]]  # how many, their rows, their columns

# Shared memory and loopback only: no remote launcher, no probing for displays or devices.
LOCAL_ONLY = {"OMPI_MCA_pml": "ob1", "OMPI_MCA_btl": "self,vader", "OMPI_MCA_oob_tcp_if_include": "lo",
              "OMPI_MCA_plm": "isolated", "OMPI_MCA_if_base_do_not_resolve": "1",
              "OMPI_MCA_btl_vader_single_copy_mechanism": "none", "HWLOC_COMPONENTS": "-gl,-opencl"}
# A rank that waits must give way, since other tests share these CPUs.
SHARED_MACHINE = {"OMPI_MCA_mpi_yield_when_idle": "1", "OMPI_MCA_rmaps_base_oversubscribe": "1",
                  "OMPI_ALLOW_RUN_AS_ROOT": "1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1"}


def mpirun(command, ranks=2, binding="none", env=None, **options):
    exports = [word for name, value in {**PRELOADED, **(env or {})}.items() for word in ("-x", f"{name}={value}")]
    return run([installed(Path("/usr/bin/mpirun.openmpi"), "openmpi-bin"), "-n", ranks, "--bind-to", binding,
                *exports, *command], {**LOCAL_ONLY, **SHARED_MACHINE}, **options)


def pblas_operand(block):
    """Four problems' matrix: extents, first and later blocks, owner of the first block, submatrix origin."""
    return [[value] * 4 for value in (160, 160, block - 3, block + 1, block, block, 0, 0, 4, 2)]


@pytest.mark.parametrize("precision", "sdcz")
def test_pblas_level3(precision, tmp_path):
    routines = [f"p{name}".upper() for name in level3_routines(precision)]
    alpha, beta = (1.5, -0.5) if precision in "sd" else ("(1.5,-2.0)", "(-0.5,0.25)")
    (tmp_path / f"P{precision.upper()}BLAS3TST.dat").write_text(lines(
        "'Pentad'", "'two ranks'", "'unused'", 6, "F", "T", 0, 10, 16.0, 32, *GRIDS, alpha, beta, 4,
        *([f"'{flag}'" for flag in flags] for flags in ("NUNU", "LRRL", "NNTC", "NCNT", "ULUL")),
        [97, 70, 33, 81], [75, 90, 101, 18], [66, 41, 79, 120],
        *pblas_operand(24), *pblas_operand(17), *pblas_operand(40), *(f"{name:7} T" for name in routines)))
    result = mpirun([installed(TESTERS / f"PBLAS/{precision}pb3tst", "scalapack-mpi-test")], cwd=tmp_path)

    summary = {name: [int(count) for count in counts.split()]
               for name, counts in re.findall(r"^ +\| +(P\w+) +([\d ]+)$", result.output, re.M)}
    for name in routines:
        total, passed, failed, skipped = summary[name]
        # A routine skips the problems whose transposition it does not have.
        assert failed == 0 and passed >= 6 and passed + skipped == total == 8, result.output[-3000:]
    assert "*** ERROR ***" not in result.output, result.output
    assert {precision + name for name in ["gemm", "symm", "syrk", "trsm"]} <= set(result.calls)


@pytest.mark.parametrize("precision", "sdcz")
def test_lu(precision, tmp_path):
    sizes, blocksizes = [13, 150], [5, 32]
    # The last line turns off iterative refinement, which in ScaLAPACK 2.2 fails at random over any BLAS.
    (tmp_path / "LU.dat").write_text(lines(
        "'Pentad'", "'two ranks'", "'unused'", 6, *counted(sizes), sizes, *counted(blocksizes),
        *counted([9]), *counted([4]), *GRIDS, 1.0, "F"))
    result = mpirun([installed(TESTERS / f"x{precision}lu", "scalapack-mpi-test")], cwd=tmp_path)

    assert re.findall(r"(\d+) tests (?:completed and )?(passed|failed|skipped)", result.output) == [
        ("8", "passed"), ("0", "failed"), ("0", "skipped")], result.output
    assert {precision + "gemm", precision + "trsm"} <= set(result.calls)


def example(**options):
    result = mpirun([installed(EXAMPLE, "libscalapack-openmpi2.2"), 1000], **options)
    assert "correct" in result.output
    assert result.threads, "no call reached Pentad"
    return result


def test_unbound_ranks_share_out_the_cores():
    on_eight_cores = {"LD_PRELOAD": f"{OVERLAY}:{SYNTHETIC_MACHINE}", "PENTAD_TEST_MACHINE": "octa"}
    assert [max(example(ranks=ranks, env=on_eight_cores).threads) for ranks in (1, 2)] == [8, 4]


def test_a_bound_rank_keeps_to_its_core():
    """The launcher binds to a real core. testsuite/runtime has the same on made-up machines."""
    assert max(example(ranks=1, binding="core").threads) == 1


def test_an_explicit_thread_count_wins():
    assert max(example(ranks=2, env={"PENTAD_NUM_THREADS": "2"}).threads) == 2
