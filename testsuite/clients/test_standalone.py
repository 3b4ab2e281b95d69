"""libblas.so.3 and libblas64.so.3 beside Debian's reference libraries of the same names."""

import re
from pathlib import Path

import pytest

from programs import SOURCE, STANDALONE_BLAS, SYSTEM_LIBRARIES, installed, run

OUR_HEADER = SOURCE / "blas/cblas.h"
every_width = pytest.mark.parametrize("name", ["blas", "blas64"])


def reference(name):
    return installed(SYSTEM_LIBRARIES / name / f"lib{name}.so.3", "libblas3 or libblas64-3")


def symbols(library):
    return set(run(["nm", "-D", "--defined-only", "--format=just-symbols", library]).output.split())


def client(name, folder, *flags):
    run(["cc", f"-I{OUR_HEADER.parent}", *["-DPENTAD_CBLAS_ILP64"] * (name == "blas64"), *flags,
         SOURCE / "testsuite/clients/standalone.c", f"-L{STANDALONE_BLAS}", f"-l{name}", "-o", folder / "client"])
    return folder / "client"


@every_width
def test_it_has_the_reference_librarys_symbols_and_only_plain_names(name):
    ours, theirs = symbols(STANDALONE_BLAS / f"lib{name}.so.3"), symbols(reference(name))
    assert len(theirs) >= 324 and theirs - ours == set()
    extension = r"(cblas_)?[sdcz]?(axpby|gemmtr?|gemm3m|[bh]gemm|gemm_\w+(?<!64)(?<!64_))_?|pentad_blas_integer_bits"
    assert [symbol for symbol in ours - theirs if not re.fullmatch(extension, symbol)] == []


@pytest.mark.parametrize("name", ["lapack", "lapack64"])
def test_lapack_has_the_reference_librarys_symbols_and_calls_pentad(name):
    ours = installed(STANDALONE_BLAS / f"lib{name}.so.3", f"lib{name}-dev, from which it is built")
    assert symbols(ours) ^ symbols(reference(name)) == {"pentad_blas_integer_bits"}
    loaded = run(["ldd", "-r", ours]).output
    assert re.findall(r"blas\S* => (\S+)", loaded) == [str(STANDALONE_BLAS / ours.name.replace("lapack", "blas"))]
    assert not re.search("not found|undefined", loaded)


@every_width
def test_it_loads_through_a_link_and_needs_no_other_blas_nor_fortran(name, tmp_path):
    link = tmp_path / f"lib{name}.so.3"
    link.symlink_to(STANDALONE_BLAS / link.name)
    assert f"soname: [{link.name}]" in run(["readelf", "-d", link]).output
    loaded = run(["ldd", "-r", link]).output
    assert "libpentad.so.1 => /" in loaded
    assert not re.search("not found|undefined", loaded)
    assert not re.search("blas|blis|mkl|lapack|fortran|omp", " ".join(re.findall(r"(\S+) =>", loaded)))


@every_width
def test_functions_return_what_the_reference_librarys_do(name, tmp_path):
    program = client(name, tmp_path)
    ours, theirs = (run([program], {"LD_LIBRARY_PATH": str(folder), "PENTAD_VERBOSE": "1"})
                    for folder in (STANDALONE_BLAS, reference(name).parent))
    assert ours.output == theirs.output
    assert {"zdotc", "isamax", "dgemv"} <= set(ours.calls) and not theirs.calls


@every_width
@pytest.mark.parametrize("flags, lines", [
    ([], ["7", "", *(f"pentad: argument {which} is invalid"
                     for which in ("5 of DGER", "8 of cblas_dger", "4 of DGETRF"))]),
    (["-DOWN_HANDLER"], ["own 'DGER  ' 5", "own 'cblas_dger' 8", f"own '{'DGETRF':32}' 4", "7"])], ids=["ours", "own"])
def test_every_error_reaches_xerbla_which_returns(flags, lines, name, tmp_path):
    result = run([client(name, tmp_path, *flags), "errors"], {"LD_LIBRARY_PATH": str(STANDALONE_BLAS)})
    assert result.output.splitlines() == lines


@pytest.mark.parametrize("language, flags", [("c", ["-std=c99"]), ("c++", ["-DPENTAD_CBLAS_ILP64"])])
def test_the_header_declares_netlibs_functions_with_netlibs_types(language, flags):
    """A compiler rejects a second declaration that differs. Netlib's enumerations are swapped for Pentad's."""
    theirs = installed(Path("/usr/include", SYSTEM_LIBRARIES.name, "cblas-netlib.h"), "libblas-dev").read_text()
    declarations = re.findall(r"^\w+ +cblas_\w+ *\([^;]*;", theirs, re.M)
    ours = set(re.findall(r"\b(cblas_\w+)\(", OUR_HEADER.read_text()))
    assert len(declarations) > 140 and {re.search(r"cblas_\w+", each)[0] for each in declarations} <= ours
    assert ours <= symbols(STANDALONE_BLAS / "libblas.so.3")
    linkage = 'extern "C" ' if language == "c++" else ""
    run(["cc", "-fsyntax-only", "-Wall", "-Wextra", "-pedantic", "-Werror", *flags, f"-x{language}", "-"],
        input="\n".join([f'#include "{OUR_HEADER}"', *(linkage + each for each in declarations)]))
