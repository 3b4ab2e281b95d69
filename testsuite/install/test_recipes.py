"""Follows docs/integration.md and docs/opencl.md as a user would, and runs what it builds."""

import json
import os
import re
import shutil
import sys
from pathlib import Path

import pytest

from programs import (BUILD, OVER_REFERENCE, REFERENCE_BLAS, REFERENCE_LAPACK, SOURCE, SYSTEM_LIBRARIES, installed,
                      run)

PRODUCT = "58 64 139 154"
REFERENCE_FLAGS = f"-L{REFERENCE_BLAS} -L{REFERENCE_LAPACK}"
# With the options of this build, a compiler cache serves the same sources in another folder.
SAME_OPTIONS = os.environ["TEST_OPTIONS"]

# The commands of a recipe. Several compile the same program, which the cache serves only apart from linking.
COMMANDS = f"""
python3() {{ {sys.executable} "$@"; }}
gfortran() {{ command gfortran {REFERENCE_FLAGS} "$@"; }}
c++() {{
    local word source flags=() rest=()
    for word; do
        if [[ $word == *.cpp ]]; then source=$word; else rest+=("$word"); fi
        if [[ $word == -[DIfO]* || $word == -std=* ]]; then flags+=("$word"); fi
    done
    ccache c++ "${{flags[@]}}" -c "$source" -o program.o
    command c++ {REFERENCE_FLAGS} program.o "${{rest[@]}}"
}}
"""


def shell(script, folder, prefix):
    return run(["bash", "-euc", COMMANDS + script], {**OVER_REFERENCE, "PREFIX": str(prefix)}, cwd=folder)


def needed(file):
    return re.findall(r"\(NEEDED\).*\[(.*)\]", run(["readelf", "-d", file]).output)


def check_programs(folder, static=()):
    for name, output, routines in [("multiply_cpp", PRODUCT, {"sgemm"}), ("multiply_c", PRODUCT, {"dgemm"}),
                                   ("solve", "correct", {"dgesv"}), ("eigen", "correct", {"dgemm"})]:
        result = run([folder / name], OVER_REFERENCE)
        assert result.output.strip() == output and routines <= set(result.calls), name
        assert any("pentad" in library for library in needed(folder / name)) != (name in static), name


EVERY_PROGRAM = ("multiply_cpp", "multiply_c", "solve", "eigen")


def cmake(project, prefix, text, *options, check=True):
    (project / "CMakeLists.txt").write_text(text)
    result = run(["cmake", "-G", "Ninja", "-B", "build", f"-DCMAKE_PREFIX_PATH={prefix}",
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


def test_cmake(prefix, project, recipe):
    """In one build folder, so that the second round only links."""
    for static in (), EVERY_PROGRAM:
        cmake(project, prefix, recipe("CMake", "cmake"), "-DBLA_VENDOR=Generic",
              f"-DPentad_USE_STATIC_LIBS={bool(static)}")
        check_programs(project / "build", static)


def test_cmake_project_in_c_alone_links_the_archive(prefix, project):
    cmake(project, prefix, small_project("C", "find_package(Pentad REQUIRED)", "find_package(Pentad REQUIRED)",
                                         "add_executable(app multiply.c)",
                                         "target_link_libraries(app Pentad::pentad)"),
          "-DPentad_USE_STATIC_LIBS=ON", "-DCMAKE_DISABLE_FIND_PACKAGE_BLAS=ON")
    assert run([project / "build/app"]).output.strip() == PRODUCT


@pytest.mark.parametrize("wanted, message", [
    ("2.0", "requested version"), ("1.999", "requested version"), ("COMPONENTS lapack", "There is no Pentad::lapack"),
    ("COMPONENTS blas", "FindBLAS requires")])  # which finds nothing in a project with no language
def test_cmake_refuses_what_is_not_there(wanted, message, prefix, project):
    result = cmake(project, prefix, small_project("NONE", f"find_package(Pentad {wanted} REQUIRED)"), check=False)
    assert message in " ".join(result.output.split()) and "errors occurred" in result.output


def test_cmake_respects_version_ranges(prefix, project):
    version = json.loads((BUILD / "meson-info/intro-projectinfo.json").read_text())["version"]
    ranges = {"0.9...2": 1, f"1...{version}": 1, "1...<2": 1, f"0.9...<{version}": 0, "0.1...0.9": 0, "1.999...3": 0}
    result = cmake(project, prefix, small_project("NONE", *(
        f'find_package(Pentad {each} QUIET)\nmessage("{each} ${{Pentad_FOUND}}")' for each in ranges)), check=False)
    assert {each: int(found) for each, found in re.findall(r"^(\S+\.\.\.\S+) (\d)$", result.output, re.M)} == ranges


FIND_PENTAD = "find_package(Pentad REQUIRED COMPONENTS blas)"
FIND_BLAS = "find_package(BLAS REQUIRED)"
CALLER = SOURCE / "testsuite/clients/caller.c"


def check_caller(program):
    """With 64-bit integers its leading dimension is 2^32 + 2."""
    result = run([program, "dgemm", "cblas_dgemm"], OVER_REFERENCE)
    assert (result.output.count(": 8 10 15 23"), len(result.threads)) == (2, 2), result.output


def test_cmake_leaves_the_choice_of_blas_to_the_project(prefix, project):
    """Left to itself, FindBLAS prefers BLIS, which the tests have installed."""
    installed(SYSTEM_LIBRARIES / "libblas64.a", "libblas64-dev")
    generic, wide = "set(BLA_VENDOR Generic)", "set(BLA_SIZEOF_INTEGER 8)"
    # For each folder of the project: its commands, and the BLAS that they choose.
    folders = {
        "later": ([FIND_PENTAD, generic, FIND_BLAS], "libblas.so"),
        "earlier": ([generic, FIND_BLAS, "unset(BLA_VENDOR)", FIND_PENTAD], "libblas.so"),
        "in_function": (["function(find)", generic, FIND_PENTAD, "endfunction()", "find()"], "libblas.so"),
        "below": ([FIND_PENTAD, "add_subdirectory(inner)"], "libblas64.so"),
        "wide": ([FIND_PENTAD, generic, wide, FIND_BLAS], "libblas64.so"),
        "wide_archive": ([FIND_PENTAD, "add_library(BLAS::BLAS INTERFACE IMPORTED)",
                          f"target_link_libraries(BLAS::BLAS INTERFACE {SYSTEM_LIBRARIES}/libblas64.a)"],
                         "libblas64.a"),
    }
    for name, (commands, blas) in folders.items():
        (project / name / "inner").mkdir(parents=True)
        (project / name / "inner/CMakeLists.txt").write_text("\n".join([generic, wide, FIND_BLAS]))
        (project / name / "CMakeLists.txt").write_text("\n".join([
            *commands, f"add_executable({name} {CALLER})", f"target_link_libraries({name} Pentad::blas)",
            f"target_compile_definitions({name} PRIVATE INTEGER=int{64 if '64' in blas else 32}_t)"]))
    cmake(project, prefix, small_project("C", *(f"add_subdirectory({name})" for name in folders)))
    for name, (_, blas) in folders.items():
        link = run(["ninja", "-C", "build", "-t", "commands", "-s", f"{name}/{name}"], cwd=project).output
        assert set(re.findall(r"/(lib(?!pentad)\w+\.[\w.]+)(?: |$)", link, re.M)) == {blas}, link
        check_caller(project / "build" / name / name)


def test_pkg_config_keeps_a_blas_with_wide_integers(prefix, project):
    installed(SYSTEM_LIBRARIES / "libblas64.so", "libblas64-dev")
    shell(f"""export PKG_CONFIG_PATH="$PREFIX/lib/pkgconfig"
        flags="$(pkg-config --define-variable=blas=-lblas64 --libs pentad-blas) -Wl,-rpath,$PREFIX/lib"
        cc -DINTEGER=int64_t {CALLER} -o caller -Wl,--as-needed $flags""", project, prefix)
    check_caller(project / "caller")


@pytest.mark.parametrize("heading, static", [("pkg-config", ()), ("Static", EVERY_PROGRAM)],
                         ids=["shared", "static"])
def test_pkg_config(heading, static, prefix, project, recipe):
    shell(recipe(heading, "sh"), project, prefix)
    check_programs(project, static)


def check_only_blas(program, prefix, bits):
    result = run([program], {"PENTAD_VERBOSE": "1"})
    assert (result.output.strip(), set(result.calls)) == (f"9 with {bits}-bit integers", {"dgemv", "dasum"})
    loaded = re.findall(r"(?:blas|pentad)\S* => (\S+)", run(["ldd", program]).output)
    assert len(loaded) == 2 and all(Path(file).resolve().is_relative_to(prefix) for file in loaded), loaded


@pytest.mark.parametrize("bits, options", [
    (32, ""), (64, "-DBLA_SIZEOF_INTEGER=8 -DCMAKE_C_FLAGS=-DPENTAD_CBLAS_ILP64")])
def test_findblas_finds_the_library_that_stands_alone(bits, options, prefix, project, recipe):
    (project / "CMakeLists.txt").write_text(recipe("FindBLAS", "cmake"))
    shell(recipe("FindBLAS", "sh").replace("-B build", f"-G Ninja -B build {options}"), project, prefix)
    check_only_blas(project / "build/gemv", prefix, bits)


def test_pkg_config_finds_the_libraries_that_stand_alone(prefix, project, recipe):
    shell(recipe("BLAS through pkg-config", "sh"), project, prefix)
    check_only_blas(project / "gemv", prefix, 32)
    check_only_blas(project / "gemv64", prefix, 64)


def test_installing_displaces_no_blas(prefix):
    found = [file for name in ("libblas*", "cblas.h", "blas.pc", "blas64.pc") for file in prefix.rglob(name)]
    assert len(found) == 5 and {file.parent.name for file in found} == {"pentad"}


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
        assert "dgesv" in result.calls or "dgesv" in result.output


def test_python(prefix, project, recipe):
    pytest.importorskip("threadpoolctl")
    result = shell(recipe("Python", "sh"), project, prefix)
    assert (result.output.strip(), set(result.threads), result.calls["dgemm"]) == ("500.0", {1}, 500)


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
          "-DPentad_USE_STATIC_LIBS=ON", "-DCMAKE_DISABLE_FIND_PACKAGE_BLAS=ON")
    for program in project / "opencl", project / "build/opencl":
        assert PRODUCT in run([program]).output


@pytest.fixture(scope="session")
def dev_run_commands(repository):
    """Configures the repository as `./dev run` does, and lists the commands with which it would build."""
    script = 'ninja() { command ninja -n -v "$@"; }; source ./dev help; build_command build'
    return run(["bash", "-c", script, "./dev"], cwd=repository).output


def test_dev_run_builds_all_that_is_installed(repository, dev_run_commands):
    """Or else `meson install --no-rebuild` would fail after it."""
    targets = json.loads((repository / "build/meson-info/intro-targets.json").read_text())
    files = {os.path.relpath(target["filename"][0], repository / "build") for target in targets if target["installed"]}
    assert {"pentad", "packaging/libpentad.a"} <= files
    assert files <= set(dev_run_commands.split())


@pytest.mark.usefixtures("dev_run_commands")
def test_source_archive_needs_only_xsimd_and_hwloc(repository, project, recipe, tmp_path):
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


def test_meson_subproject(repository, project, recipe):
    (project / "meson.build").write_text(recipe("Meson subproject", "meson"))
    (project / "subprojects").mkdir()
    (project / "subprojects/pentad.wrap").write_text(
        recipe("Meson subproject", "ini").replace("PENTAD_REPOSITORY", repository.as_uri()))
    # The options that Pentad gives itself. This is also the one build that has no vector kernels.
    run(["meson", "setup", "build", "--force-fallback-for=pentad", "-Dpentad:vector_kernels=false", "-Ddebug=false",
         "-Doptimization=2", "-Dwarning_level=2", SAME_OPTIONS],
        {"LDFLAGS": REFERENCE_FLAGS, "CXX": str(SOURCE / "testsuite/install/subproject_compiler")}, cwd=project)
    (project / "subprojects/pentad/build").mkdir()
    for folder in (project / "build/subprojects/pentad").iterdir():
        (project / "subprojects/pentad/build" / folder.name).symlink_to(folder)
    # Under that compiler, a path that leads out of the subproject would lead back into it.
    for entry in json.loads((project / "build/compile_commands.json").read_text()):
        if "subprojects/pentad/" in entry["file"]:
            assert not re.search(r" -I(?!/|(\.\./)?subprojects/pentad)", entry["command"]), entry
    run(["meson", "compile", "-C", "build"], cwd=project)

    check_programs(project / "build", static=["multiply_c"])
    targets = json.loads((project / "build/meson-info/intro-targets.json").read_text())
    assert not [target for target in targets if target["subproject"] and target["type"] == "executable"]
