"""Whole programs: under a leak checker, with OpenMP's binding, and Python scripts that know nothing of Pentad."""

import os
import shutil
import subprocess
import sys

import pytest

from programs import BUILD, OVER_REFERENCE, OVERLAY, SOURCE, run

CXX = os.environ["TEST_CXX"]
ON_EIGHT_CORES = {"LD_PRELOAD": str(BUILD / "testsuite/machines/libsynthetic_machine.so"),
                  "PENTAD_TEST_MACHINE": "octa"}
ONE_PRODUCT = """
extern "C" void dgemm_(const char*, const char*, int*, int*, int*, double*, double*, int*, double*, int*, double*,
                       double*, int*);
extern "C" int atexit(void (*)());
double a[128 * 128], c[128 * 128], one = 1;
int n = 128;
void multiply() { dgemm_("N", "N", &n, &n, &n, &one, a, &n, a, &n, &one, c, &n); }
int main() {
    atexit(multiply);
    multiply();
}
"""


@pytest.fixture(autouse=True)
def no_limits_from_outside(monkeypatch):
    for name in list(os.environ):
        if name.startswith(("PENTAD_", "OMP_", "SLURM_")) or name.endswith("_THREADS"):
            monkeypatch.delenv(name)


def program(folder, *flags):
    run([CXX, "-x", "c++", "-", "-x", "none", OVERLAY, f"-Wl,-rpath,{BUILD}", *flags, "-o", folder / "program"],
        input=ONE_PRODUCT)
    return folder / "program"


def test_valgrind_finds_no_leak_after_threaded_calls(tmp_path):
    if shutil.which("valgrind") is None:
        pytest.skip("valgrind is not installed")
    result = run(["valgrind", "--leak-check=full", "--error-exitcode=9", program(tmp_path)],
                 {"PENTAD_NUM_THREADS": "2", "PENTAD_VERBOSE": "1"})
    assert result.threads == [2, 2]


def test_a_program_that_links_a_binding_openmp_keeps_its_cpus(tmp_path):
    linked = program(tmp_path, "-Wl,--no-as-needed", "-lgomp")
    binding = {"OMP_PROC_BIND": "true", "OMP_PLACES": "{0}:8"}
    assert run([linked], {**ON_EIGHT_CORES, **binding, "PENTAD_VERBOSE": "1"}).threads == [8, 8]


def test_the_oldest_stated_hwloc_is_enough(tmp_path):
    if subprocess.run(["pkg-config", "--exists", "hwloc"]).returncode != 0:
        pytest.skip("hwloc is not installed")
    assert "dependency('hwloc', version: '>=2.1'" in (SOURCE / "meson.build").read_text()
    later_flags = ["IMPORT_SUPPORT", "RESTRICT_TO_CPUBINDING", "RESTRICT_TO_MEMBINDING", "DONT_CHANGE_BINDING",
                   "NO_DISTANCES", "NO_MEMATTRS", "NO_CPUKINDS"]
    (tmp_path / "hwloc.h").write_text(f"""#include_next <hwloc.h>
        #undef HWLOC_API_VERSION
        #define HWLOC_API_VERSION 0x20100
        #pragma GCC poison {" ".join("HWLOC_TOPOLOGY_FLAG_" + flag for flag in later_flags)}
        """)
    run([CXX, "-std=c++20", "-fsyntax-only", "-DPENTAD_HAS_HWLOC", f"-I{tmp_path}", f"-I{SOURCE}",
         *run(["pkg-config", "--cflags", "hwloc"]).output.split(), SOURCE / "os/survey.cpp"])


def python(script, path=(), **env):
    """In the environment that `pentad run` makes, over a BLAS of which threadpoolctl knows nothing."""
    pytest.importorskip("numpy")
    pytest.importorskip("threadpoolctl")
    return run([sys.executable, "-B", "-W", "error", "-c", script], {
        **OVER_REFERENCE, **ON_EIGHT_CORES, "LD_PRELOAD": f"{OVERLAY}:{ON_EIGHT_CORES['LD_PRELOAD']}",
        "PYTHONPATH": ":".join(map(str, [BUILD / "pentad_python.zip", *path])), **env})


def test_threadpoolctl_limits_an_unchanged_script_and_leaves_no_setting_behind():
    result = python("""
import ctypes, numpy, threadpoolctl
def multiply():
    numpy.ones((200, 200)) @ numpy.ones((200, 200))

with threadpoolctl.threadpool_limits(1):
    multiply()
multiply()
with threadpoolctl.threadpool_limits(3, user_api="blas"):
    with threadpoolctl.threadpool_limits(1):
        multiply()
    multiply()
ctypes.CDLL("libgomp.so.1").omp_set_num_threads(2)
multiply()
ctypes.CDLL(None).pentad_set_num_threads(5)
with threadpoolctl.threadpool_limits(1):
    multiply()
multiply()
""")
    assert result.threads[-7:] == [1, 8, 1, 3, 2, 1, 5]  # after the dot product with which NumPy checks its BLAS


def test_python_keeps_its_path_and_its_own_sitecustomize(tmp_path):
    (tmp_path / "sitecustomize.py").write_text("print('customised')")
    (tmp_path / "threadpoolctl.py").write_text("version = 'too old for a controller'")
    result = python("""
import sys, sitecustomize, threadpoolctl
print(sitecustomize.__file__, threadpoolctl.version, [entry for entry in sys.path if entry.endswith("_python.zip")])
""", path=[tmp_path])
    assert result.output.strip() == f"customised\n{tmp_path}/sitecustomize.py too old for a controller []"
