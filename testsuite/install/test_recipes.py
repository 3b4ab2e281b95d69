"""Follows docs/integration.md and docs/opencl.md as a user would, and runs what it builds."""

import json
import os
import re
import shutil
import subprocess
import sys

import pytest

from programs import BUILD, OVER_REFERENCE, REFERENCE_BLAS, REFERENCE_LAPACK, SOURCE, installed, run

PRODUCT = "58 64 139 154"
REFERENCE_FLAGS = f"-L{REFERENCE_BLAS} -L{REFERENCE_LAPACK}"
# With the options of this build, a compiler cache serves the same sources in another folder.
SAME_OPTIONS = os.environ["TEST_OPTIONS"]


def shell(script, folder, prefix):
    links = "".join(f'{name}() {{ command {name} {REFERENCE_FLAGS} "$@"; }}\n' for name in ("c++", "gfortran"))
    python = f'python3() {{ {sys.executable} "$@"; }}\n'
    return run(["bash", "-euc", links + python + script], {**OVER_REFERENCE, "PREFIX": str(prefix)},
               cwd=folder)


def needed(file):
    return re.findall(r"\(NEEDED\).*\[(.*)\]", run(["readelf", "-d", file]).output)


def check_programs(folder, static=()):
    for name, output, routines in [("multiply_cpp", PRODUCT, {"sgemm"}), ("multiply_c", PRODUCT, {"dgemm"}),
                                   ("solve", "correct", {"dgemm", "dtrsm"}), ("eigen", "correct", {"dgemm"})]:
        result = run([folder / name], OVER_REFERENCE)
        assert (result.output.strip(), set(result.calls)) == (output, routines), name
        assert any("pentad" in library for library in needed(folder / name)) != (name in static), name


EVERY_PROGRAM = ("multiply_cpp", "multiply_c", "solve", "eigen")


def cmake(project, prefix, text, *options, check=True):
    (project / "CMakeLists.txt").write_text(text)
    result = run(["cmake", "-G", "Ninja", "-B", "build", f"-DCMAKE_PREFIX_PATH={prefix}", "-DBLA_VENDOR=Generic",
                  f"-DCMAKE_LIBRARY_PATH={REFERENCE_BLAS};{REFERENCE_LAPACK}", *options], cwd=project, check=check)
    return run(["cmake", "--build", "build"], cwd=project) if check else result


def small_project(language, *commands):
    return "\n".join(["cmake_minimum_required(VERSION 3.18)", f"project(app {language})", *commands])


def test_libraries_have_sonames_and_no_path_of_the_build(prefix):
    for library in sorted((prefix / "lib").glob("libpentad*.so")):
        dynamic = run(["readelf", "-d", library]).output
        assert f"soname: [{library.name}.1]" in dynamic
        assert set(re.findall(r"path: \[(.*)\]", dynamic)) <= {"$ORIGIN"}
        assert library.with_suffix(".a").exists()
    assert not re.search("blas|blis|mkl|omp|OpenCL", " ".join(needed(prefix / "lib/libpentad.so")))
    for file in [*(prefix / "lib/pkgconfig").iterdir(), *(prefix / "lib/cmake/Pentad").iterdir()]:
        assert not re.search(f"{BUILD}|{SOURCE}|{os.environ['TEST_PREFIX']}/", file.read_text()), file


@pytest.mark.parametrize("static", [(), EVERY_PROGRAM], ids=["shared", "static"])
def test_cmake(static, prefix, project, recipe):
    cmake(project, prefix, recipe("CMake", "cmake"), f"-DPentad_USE_STATIC_LIBS={bool(static)}")
    check_programs(project / "build", static)


def test_cmake_project_in_c_alone_links_the_archive(prefix, project):
    cmake(project, prefix, small_project("C", "find_package(Pentad REQUIRED)", "find_package(Pentad REQUIRED)",
                                         "add_executable(app multiply.c)",
                                         "target_link_libraries(app Pentad::pentad)"),
          "-DPentad_USE_STATIC_LIBS=ON")
    assert run([project / "build/app"]).output.strip() == PRODUCT


@pytest.mark.parametrize("wanted, message", [("2.0", "requested version"), ("1.999", "requested version"),
                                             ("COMPONENTS lapack", "There is no Pentad::lapack")])
def test_cmake_refuses_what_is_not_there(wanted, message, prefix, project):
    result = cmake(project, prefix, small_project("NONE", f"find_package(Pentad {wanted} REQUIRED)"), check=False)
    assert message in " ".join(result.output.split())


@pytest.mark.parametrize("heading, static", [("pkg-config", ()), ("Static", EVERY_PROGRAM)],
                         ids=["shared", "static"])
def test_pkg_config(heading, static, prefix, project, recipe):
    shell(recipe(heading, "sh"), project, prefix)
    check_programs(project, static)


def test_another_standard_library_is_a_link_error(prefix, project):
    (project / "other.cpp").write_text("""#include <pentad/pentad.hpp>
        int main() {
            const auto x = pentad::row_major<float>(nullptr, 0, 0);
            pentad::gemm(1, x, x, 0, x);
            pentad::register_provider({});
            to_string(pentad::explanation{});
            pentad::context(pentad::context_options{});
        }""")
    result = run(["c++", "-std=c++20", "-D_GLIBCXX_USE_CXX11_ABI=0", "other.cpp", f"-I{prefix}/include",
                  f"-L{prefix}/lib", "-lpentad"], cwd=project, check=False)
    for function in "multiply", "register_provider", "to_string", "context::context":
        assert re.search(f"undefined .*{function}.*abi:cxx98", result.output), function


def test_without_relinking(prefix, project, recipe):
    installed(prefix / "bin/pentad", "libcli11-dev, with which the command is built")
    assert not shell("gfortran solve.f90 -o solve -llapack && ./solve", project, prefix).calls
    for line in recipe("Without relinking", "sh").splitlines():
        result = shell(line, project, prefix)
        assert "correct" in result.output
        assert "dtrsm" in result.calls or "dtrsm" in result.output


def test_python(prefix, project, recipe):
    pytest.importorskip("threadpoolctl")
    result = shell(recipe("Python", "sh"), project, prefix)
    assert (result.output.strip(), result.threads) == ("500.0", [1])


def test_providers(prefix, project, recipe):
    build_one_program = "\n".join(recipe("pkg-config", "sh").splitlines()[:3])
    result = shell(build_one_program + "\n" + recipe("Providers", "sh"), project, prefix)
    assert PRODUCT in result.output and "provider=openblas" in result.output


def test_executors(prefix, project, recipe):
    shell(recipe("Executors", "sh"), project, prefix)
    result = run([project / "executors"], {"PENTAD_VERBOSE": "1", "OMP_NUM_THREADS": "2", "PENTAD_NUM_THREADS": "1"})
    assert "correct" in result.output
    assert result.threads[0] == 2, "the executor decides the threads"


def test_opencl(prefix, project, recipe):
    installed(prefix / "lib/libpentad-opencl.so", "libclblast-dev, with which it is built")
    shell(recipe("OpenCL", "sh"), project, prefix)
    cmake(project, prefix, small_project("CXX", "find_package(Pentad REQUIRED COMPONENTS opencl)",
                                         "add_executable(opencl opencl.cpp)",
                                         "target_link_libraries(opencl Pentad::opencl)"),
          "-DPentad_USE_STATIC_LIBS=ON")
    for program in project / "opencl", project / "build/opencl":
        assert PRODUCT in run([program]).output


def test_source_archive_needs_only_xsimd_and_hwloc(repository, project, recipe, tmp_path):
    run(["meson", "setup", "build", "-Dauto_features=disabled"], cwd=repository)
    run(["meson", "dist", "-C", "build", "--no-tests", "--formats", "gztar"], cwd=repository)
    shutil.unpack_archive(next(repository.glob("build/meson-dist/pentad-*.tar.gz")), tmp_path)
    [source] = tmp_path.glob("pentad-*")

    options = f"{SAME_OPTIONS} -Dauto_features=disabled -Dhwloc=enabled"
    shell(recipe("Install", "sh").replace("meson setup build", f"meson setup build {options}"), source,
          tmp_path / "prefix")
    dependencies = json.loads((source / "build/meson-info/intro-dependencies.json").read_text())
    assert {dependency["name"] for dependency in dependencies} <= {"threads", "xsimd", "hwloc"}

    shutil.rmtree(source)
    shell(recipe("pkg-config", "sh"), project, tmp_path / "prefix")
    check_programs(project)


def precompiled_standard_headers(folder):
    """The flags with which no source file parses these again, where the compiler takes them."""
    names = "algorithm array atomic chrono complex functional memory mutex optional span string vector"
    header = folder / "standard.hpp"
    header.write_text("".join(f"#include <{name}>\n" for name in names.split()))
    flags = ["-std=c++20", "-O0", "-fPIC", "-pthread", "-D_FILE_OFFSET_BITS=64", "-ffp-contract=off"]
    flags.append("-mstringop-strategy=libcall")  # as in frame/, or GCC would ignore the header
    made = subprocess.run([*os.environ.get("CXX", "c++").split(), *flags, header, "-o", f"{header}.gch"],
                          capture_output=True)
    return " ".join([*flags, "-include", str(header)]) if made.returncode == 0 else "-O0"


def test_meson_subproject(repository, project, recipe):
    (project / "meson.build").write_text(recipe("Meson subproject", "meson"))
    (project / "subprojects").mkdir()
    (project / "subprojects/pentad.wrap").write_text(
        recipe("Meson subproject", "ini").replace("PENTAD_REPOSITORY", repository.as_uri()))
    # No cache has these paths, so leave out the kernels that take longest to compile, and do not optimise the rest.
    run(["meson", "setup", "build", "--force-fallback-for=pentad", "-Ddebug=false", "-Dpentad:vector_kernels=false",
         f"-Dcpp_args={precompiled_standard_headers(project)}"], {"LDFLAGS": REFERENCE_FLAGS}, cwd=project)
    run(["meson", "compile", "-C", "build"], cwd=project)

    check_programs(project / "build", static=["multiply_c"])
    targets = json.loads((project / "build/meson-info/intro-targets.json").read_text())
    assert not [target for target in targets if target["subproject"] and target["type"] == "executable"]
