"""A program does with the overlay what it does over its own BLAS, the host, alone."""

import functools
import subprocess
import sys

import pytest

from programs import BUILD, OVERLAY, SOURCE, STANDALONE_BLAS, SYSTEM_LIBRARIES, installed, run

HOSTS = {
    "reference": ("blas/libblas.so.3", "libblas3"),
    "openblas": ("openblas-pthread/libopenblas.so.0", "libopenblas0-pthread"),
    "blis": ("blis-openmp/libblis.so.4", "libblis4-openmp"),
    "reference64": ("blas64/libblas64.so.3", "libblas64-3"),
    "openblas64": ("openblas64-pthread/libopenblas64.so.0", "libopenblas64-0-pthread"),
}
OWN_HOSTS = {"pentad": STANDALONE_BLAS / "libblas.so.3", "pentad64": STANDALONE_BLAS / "libblas64.so.3"}
MOCKS = {
    # As in MKL's layered libraries, the handler has other parameters than Netlib's. The routine takes lda = 1.
    "lenient": """
        void cblas_xerbla(const char* name, int position) { __builtin_puts(name); }
        void cblas_dgemm(int layout, int ta, int tb, int m, int n, int k, double alpha, double* a, int lda,
                         double* b, int ldb, double beta, double* c) { *c = 42; }""",
    "handlers": """
        void xerbla_(char* name, int* position) { __builtin_printf("own %.5s %d\\n", name, *position); }
        void cblas_xerbla(int position, char* name) { __builtin_printf("own %s %d\\n", name, position); }""",
    # As f2c leaves it, with `long` integers whatever those of the BLAS are.
    "isamax": "long isamax_(long* n) { return *n < 1 ? 0 : *n; }",
}
RESULTS = {"dgemm": "8 10 15 23", "dtrsm": "1 0 -0.75 0.25", "cblas_dgemm": "8 10 15 23",
           "cblas_dsyrk": "6 11 0 26", "batch": "8 10 15 23",
           "daxpy": "3 6 0 1", "dgemv": "6 11 0 1", "cblas_ddot": "7 0 0 1", "idamax": "3 0 0 1"}
SOLVED = "dgesv: -2 1 219 -9"  # the solution, the pivots and info, with the integers after those as they were
VECTOR_CALLS = ["daxpy", "dgemv", "cblas_ddot", "idamax"]
LOGGED = {"PENTAD_VERBOSE": "1", "LD_PRELOAD": str(OVERLAY)}

# Each argument is a plugin to load, as Python loads a module, or a call for the last plugin, or "close".
LOADER = """
import _ctypes, ctypes, sys
for word in sys.argv[1:]:
    if "/" in word: plugin = ctypes.CDLL(word)
    elif word == "close": _ctypes.dlclose(plugin._handle)
    else: plugin.call(word.encode())
"""


@pytest.fixture(scope="module")
def build(tmp_path_factory):
    """Links caller.c with hosts and mocks, as a "program" or as a "plugin", and returns the file."""
    folder = tmp_path_factory.mktemp("callers")

    @functools.cache
    def library(name):
        if name in OWN_HOSTS:
            return OWN_HOSTS[name]
        if name in HOSTS:
            return installed(SYSTEM_LIBRARIES / HOSTS[name][0], HOSTS[name][1])
        run(["cc", "-shared", "-fPIC", "-xc", "-", "-o", folder / f"lib{name}.so"], input=MOCKS[name])
        return folder / f"lib{name}.so"

    @functools.cache
    def compiled(bits):
        run(["cc", "-c", "-fPIC", f"-DINTEGER=int{bits}_t", SOURCE / "testsuite/clients/caller.c", "-o",
             folder / f"{bits}.o"])
        return folder / f"{bits}.o"

    @functools.cache
    def linked(form, *names):
        file, libraries = folder / "-".join([form, *names]), [library(name) for name in names]
        run(["cc", *(["-shared"] if form == "plugin" else []), compiled(64 if "64" in names[-1] else 32),
             "-Wl,--no-as-needed", *libraries, *(f"-Wl,-rpath,{each.parent}" for each in libraries), "-o", file])
        return file

    return linked


def command(file, *words):
    return [sys.executable, "-S", "-c", LOADER, file, *words] if "plugin" in file.name else [file, *words]


def outcome(words, **env):
    done = subprocess.run(words, env={"OPENBLAS_NUM_THREADS": "1", **env}, capture_output=True)
    return done.returncode, done.stdout, done.stderr


def served(file, *words):
    """What the program printed. Pentad's log must have a line for each call, and for each of a batch's groups."""
    result = run(command(file, *words), LOGGED)
    printed = result.output.strip().splitlines()
    assert len(result.threads) == len(printed) + words.count("batch"), result.output
    return printed


def expected(*calls):
    return [f"{call}: {RESULTS[call]}" for call in calls]


@pytest.mark.parametrize("form", ["program", "plugin"])
@pytest.mark.parametrize("host", HOSTS)
def test_an_invalid_call_ends_as_it_does_without_pentad(host, form, build):
    # The second list is apart because some hosts exit in it.
    for calls in ["short_lda", "no_side", "no_step"], ["cblas_short_lda", "cblas_negative_n", "cblas_no_layout"]:
        words = command(build(form, host), *calls)
        alone = outcome(words)
        assert b"arameter" in alone[1] + alone[2], "the host reports the error"
        assert outcome(words, LD_PRELOAD=OVERLAY) == alone


@pytest.mark.parametrize("form", ["program", "plugin"])
def test_the_host_may_compute_what_pentad_would_not_and_the_log_says_so(form, build):
    result = run(command(build(form, "lenient", "reference"), "cblas_short_lda"), LOGGED)
    assert result.output.split("\n") == [
        "cblas_short_lda: 42 0 0 1", "",
        "# cblas_dgemm: argument 9 is invalid, so Pentad stands aside and the host BLAS gets the call"]


def test_a_routine_that_the_host_lacks_does_not_reach_its_handler(build):
    assert outcome([build("program", "lenient", "reference"), "bad_batch"], LD_PRELOAD=OVERLAY) == (
        0, b"bad_batch: 1 0 0 1\n", b"pentad: argument 9 of cblas_dgemm_batch is invalid\n")


def test_the_programs_own_handlers_come_before_the_host(build):
    result = run([build("program", "handlers", "openblas"), "short_lda", "cblas_short_lda"], LOGGED)
    assert result.output.strip().splitlines() == ["own DGEMM 8", "short_lda: 1 0 0 1",
                                                  "own cblas_dgemm 9", "cblas_short_lda: 1 0 0 1"]


def test_conjugation_without_transposition_is_as_in_openblas(build):
    program, results = build("program", "openblas"), ["R: 13 -2 0 1", "ConjNoTrans: 13 -2 0 1"]
    assert run([program, "R", "ConjNoTrans"]).output.strip().splitlines() == results
    assert served(program, "R", "ConjNoTrans") == results


@pytest.mark.parametrize("form", ["program", "plugin"])
@pytest.mark.parametrize("host", [*HOSTS, *OWN_HOSTS])
def test_the_integers_are_those_of_the_host(host, form, build):
    assert served(build(form, host), *RESULTS) == expected(*RESULTS)


@pytest.mark.parametrize("host", OWN_HOSTS)
def test_a_library_that_stands_alone_has_its_own_integers_and_ignores_the_overlays_setting(host, build):
    result = run([build("program", host), *RESULTS], {"PENTAD_VERBOSE": "1", "PENTAD_OVERLAY": "level3"})
    assert result.output.strip().splitlines() == expected(*RESULTS)
    assert set(result.calls) == {"dgemm", "dtrsm", "dsyrk", "daxpy", "dgemv", "ddot", "idamax"}


@pytest.mark.parametrize("form", ["program", "plugin"])
@pytest.mark.parametrize("host", HOSTS)
def test_the_setting_leaves_levels_1_and_2_to_the_host(host, form, build):
    calls = ["dgemm", *VECTOR_CALLS] * 2
    result = run(command(build(form, host), *calls), {**LOGGED, "PENTAD_OVERLAY": " Level3"})
    assert (result.output.strip().splitlines(), set(result.calls)) == (expected(*calls), {"dgemm"})


@pytest.mark.parametrize("form", ["program", "plugin"])
@pytest.mark.parametrize("host", ["openblas", "openblas64"])
@pytest.mark.parametrize("setting, routines", [("all", {"dgesv", "daxpy"}), ("blas", {"daxpy"}), ("level3", set())])
def test_lapack_has_the_hosts_integers_and_a_setting_leaves_it_to_the_host(setting, routines, host, form, build):
    result = run(command(build(form, host), "dgesv", "daxpy"), {**LOGGED, "PENTAD_OVERLAY": setting})
    assert (result.output.strip().splitlines(), set(result.calls)) == ([SOLVED, *expected("daxpy")], routines)


def test_an_invalid_call_of_lapack_ends_as_it_does_without_pentad(build):
    words = [build("program", "openblas"), "dgesv_short_lda"]
    assert b"dgesv_short_lda: 1 0 -111 -49" in outcome(words)[1]
    assert outcome(words, LD_PRELOAD=OVERLAY) == outcome(words)


def test_under_the_setting_each_plugin_has_its_own_host(build):
    narrow, wide = build("plugin", "reference"), build("plugin", "reference64")
    result = run(command(wide, *VECTOR_CALLS, "close", narrow, *VECTOR_CALLS, wide, *VECTOR_CALLS),
                 {**LOGGED, "PENTAD_OVERLAY": "level3"})
    assert (result.output.strip().splitlines(), result.calls) == (expected(*VECTOR_CALLS) * 3, {})


def test_a_bad_setting_gives_one_warning_and_every_level(build):
    result = run([build("program", "reference"), "daxpy", "dgemv"], {**LOGGED, "PENTAD_OVERLAY": "level2"})
    warning = "pentad: ignoring PENTAD_OVERLAY=level2: expected all, blas or level3"
    assert result.output.splitlines()[2:] == ["", warning]
    assert set(result.calls) == {"daxpy", "dgemv"}


@pytest.mark.parametrize("first, second", [("reference", "reference64"), ("reference64", "reference")])
def test_plugins_may_have_hosts_of_both_widths(first, second, build):
    calls = ["dgemm", "cblas_dgemm"]
    assert served(build("plugin", first), *calls, build("plugin", second), *calls, build("plugin", first),
                  *calls) == expected(*calls) * 3


def test_a_plugin_may_take_the_addresses_of_one_with_wide_integers(build):
    assert served(build("plugin", "reference64"), "dgemm", "close", build("plugin", "reference"),
                  "dgemm") == expected("dgemm") * 2


def test_a_programs_own_isamax_decides_nothing(build):
    assert served(build("program", "isamax", "reference"), "dgemm") == expected("dgemm")


def test_a_provider_with_wide_integers_is_not_the_host(build):
    provider = installed(SYSTEM_LIBRARIES / HOSTS["reference64"][0], HOSTS["reference64"][1])
    result = run(command(build("plugin", "reference"), "dgemm", "cblas_dgemm"),
                 {**LOGGED, "PENTAD_PROVIDERS": str(provider)})
    assert result.output.splitlines()[:2] == expected("dgemm", "cblas_dgemm")
    assert result.output.count(f"provider={provider.name}") == 2


ZDOTU = """
#include <complex.h>
#include <stdint.h>
typedef double complex* z;
#define PRODUCT (*n > 0 ? *x * *y : 0)
"""
ZDOTU_CONVENTIONS = {
    "registers": "double complex zdotu_(INTEGER* n, z x, INTEGER* incx, z y, INTEGER* incy) { return PRODUCT; }",
    "hidden": "void zdotu_(z result, INTEGER* n, z x, INTEGER* incx, z y, INTEGER* incy) { *result = PRODUCT; }",
}


def with_static_host(folder, form, bits, *host, source=""):
    file = folder / form
    (folder / "host.c").write_text(ZDOTU + source)
    run(["cc", "-fPIC", *(["-shared"] if form == "plugin" else []), f"-DINTEGER=int{bits}_t",
         SOURCE / "testsuite/clients/caller.c", folder / "host.c", "-Wl,--no-as-needed", OVERLAY, *host,
         f"-Wl,-rpath,{OVERLAY.parent}", "-o", file])
    return file


@pytest.mark.parametrize("form", ["program", "plugin"])
@pytest.mark.parametrize("bits", [32, 64])
@pytest.mark.parametrize("convention", ZDOTU_CONVENTIONS)
def test_a_host_that_is_an_archive_is_known_by_its_zdotu(convention, bits, form, tmp_path):
    file = with_static_host(tmp_path, form, bits, source=ZDOTU_CONVENTIONS[convention])
    assert served(file, "dgemm", "cblas_dgemm") == expected("dgemm", "cblas_dgemm")


@pytest.mark.parametrize("body", ["", 'dgemm_("N", "N", n, n, n, x, x, n, x, n, x, y, n);'], ids=["stub", "wrapper"])
def test_a_zdotu_that_computes_nothing_or_calls_the_overlay_means_32_bits(body, tmp_path):
    program = with_static_host(tmp_path, "program", 32, source=f"""void dgemm_();
        double complex zdotu_(void) {{ int n[2] = {{0}}; double x[1] = {{0}}, y[1]; {body} return 0; }}""")
    assert run([program, "dgemm"]).output.strip().splitlines() == expected("dgemm")


def test_a_plugin_may_name_the_overlay_ahead_of_its_host(tmp_path):
    host = installed(SYSTEM_LIBRARIES / HOSTS["reference64"][0], HOSTS["reference64"][1])
    plugin = with_static_host(tmp_path, "plugin", 64, host, f"-Wl,-rpath,{host.parent}")
    assert served(plugin, *RESULTS) == expected(*RESULTS)


@pytest.mark.parametrize("overlay", ["shared", "archive"])
@pytest.mark.parametrize("bits, host", [(32, "blas/libblas.a"), (64, "blas64/libblas64.a")])
def test_a_program_links_the_overlay_beside_an_archive(bits, host, overlay, tmp_path):
    """The host's object for a routine of level 1 comes in too, as in OpenBLAS one may hold several."""
    host = installed(SYSTEM_LIBRARIES / host, "libblas-dev or libblas64-dev")
    ours = {"shared": ["-Wl,--no-as-needed", OVERLAY, f"-Wl,-rpath,{BUILD}"],
            "archive": ["-Wl,--whole-archive", BUILD / "packaging/libpentad_blas.a", "-Wl,--no-whole-archive",
                        BUILD / "packaging/libpentad.a", "-lhwloc"]}[overlay]
    run(["c++", f"-DINTEGER=int{bits}_t", "-Wl,--undefined=zdotu_,--undefined=dasum_", host, "-xc",
         SOURCE / "testsuite/clients/caller.c", "-xnone", *ours, "-o", tmp_path / "program"])
    result = run([tmp_path / "program", *RESULTS], {"PENTAD_VERBOSE": "1", "PENTAD_OVERLAY": "level3"})
    assert result.output.strip().splitlines() == expected(*RESULTS)
    assert {"dgemm", "daxpy", "ddot"} <= set(result.calls), "an archive cannot be handed a call"
