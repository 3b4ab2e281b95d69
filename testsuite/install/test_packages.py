"""Installs the Debian package into an empty root, and the wheel into a virtual environment."""

import os
import re
import shutil
import sys

import pytest

from programs import BUILD, OVER_REFERENCE, SOURCE, SYSTEM_LIBRARIES, installed, run

PRODUCT = "import numpy; a = numpy.ones((90, 90)); print((a @ (2 * a)).max())"
BLAS_NAMES = "libblas.so.3", "libblas64.so.3"
NAMES = *BLAS_NAMES, "liblapack.so.3"


@pytest.fixture(scope="module")
def deb(tmp_path_factory):
    if not (shutil.which("dh") and shutil.which("jq")):
        pytest.skip("a Debian package is made with debhelper and jq")
    if f"/usr/{os.environ['TEST_LIBDIR']}" != str(SYSTEM_LIBRARIES):
        pytest.skip("this build's libdir is not Debian's")
    installed(BUILD / "pentad", "libcli11-dev, with which the command is built")
    installed(BUILD / "blas/liblapack.so.3", "liblapack-dev, from which it is built")
    folder = tmp_path_factory.mktemp("deb")
    run([SOURCE / "packaging/make_deb", BUILD, folder], {"DPKG_DEB_COMPRESSOR_TYPE": "none"})
    [package] = folder.iterdir()
    return package


class Root:
    """A system that has one BLAS and one LAPACK, with the lowest priority that Debian gives to any."""

    def __init__(self, folder):
        self.folder = folder
        self.libraries = folder / SYSTEM_LIBRARIES.relative_to("/")
        for part in "var/lib/dpkg/updates", "var/log", "etc/alternatives", self.libraries / "old":
            (folder / part).mkdir(parents=True)
        assert not self.alternatives("--get-selections"), "the host's alternatives are in reach"
        for name in NAMES:
            (self.libraries / "old" / name).touch()
            self.alternatives("--install", SYSTEM_LIBRARIES / name, f"{name}-{SYSTEM_LIBRARIES.name}",
                              SYSTEM_LIBRARIES / "old" / name, 10)

    def alternatives(self, *arguments):
        """In the way that the package's scripts find this root."""
        return run(["update-alternatives", *arguments], {"DPKG_ROOT": str(self.folder)}).output

    def dpkg(self, *arguments):
        run(["dpkg", f"--root={self.folder}", f"--log={self.folder}/var/log/dpkg.log",
             "--force-script-chrootless,depends,not-root,bad-path", *arguments])

    def follow_readme(self, action):
        line = re.search(f"^for x in (.*); do sudo update-alternatives ({action} .*); done$",
                         (SOURCE / "README.md").read_text(), re.M)
        for name in line[1].split():
            self.alternatives(*line[2].replace("$x", name).replace("x86_64-linux-gnu", SYSTEM_LIBRARIES.name).split())

    def chosen(self):
        return re.findall(r"/(\w+)/lib(?:blas|blas64|lapack)\.so\.3$", self.alternatives("--get-selections"), re.M)


def test_deb_changes_the_blas_only_when_asked_and_gives_it_back(deb, tmp_path):
    root = Root(tmp_path)
    root.dpkg("--install", deb)
    assert root.chosen() == ["old"] * 3
    root.follow_readme("--set")
    assert root.chosen() == ["pentad", "old", "pentad"]
    root.follow_readme("--auto")
    assert root.chosen() == ["old"] * 3

    for name in NAMES:
        root.alternatives("--set", f"{name}-{SYSTEM_LIBRARIES.name}", SYSTEM_LIBRARIES / "pentad" / name)
    root.dpkg("--install", deb)
    assert root.chosen() == ["pentad"] * 3, "an upgrade keeps the choice"
    root.dpkg("--remove", "pentad")
    assert root.chosen() == ["old"] * 3
    assert not list((tmp_path / "usr").rglob("*pentad*"))


def test_deb_has_the_command_the_libraries_and_the_headers(deb, tmp_path):
    run(["dpkg-deb", "--extract", deb, tmp_path])
    result = run([tmp_path / "usr/bin/pentad", "run", sys.executable, "-c", PRODUCT], OVER_REFERENCE)
    assert (result.output.strip(), result.calls["dgemm"]) == ("180.0", 90)
    assert {"pentad.hpp", "pentad.h", "cblas.h"} <= set(os.listdir(tmp_path / "usr/include/pentad"))
    depends = run(["dpkg-deb", "--field", deb, "Depends"]).output
    assert "libstdc++6" in depends and not re.search(r"\blib(open)?blas|lapack", depends)
    assert not re.search("libblas|liblapack", run(["dpkg-deb", "--info", deb, "shlibs"]).output)
    assert "liblapack.so.3" in run(["dpkg-deb", "--field", deb, "Provides"]).output


def test_pip_installs_from_a_git_url(repository, tmp_path):
    pytest.importorskip("mesonpy")
    run([sys.executable, "-m", "venv", "--system-site-packages", "--without-pip", tmp_path])
    python = tmp_path / "bin/python"
    # In a folder beside the sources, and with the options of this build, the compiler cache serves it.
    run([python, "-m", "pip", "install", "--no-build-isolation", "--no-index", "--no-cache-dir",
         "--config-settings=builddir=build", f"--config-settings=setup-args={os.environ['TEST_OPTIONS']}",
         f"git+{repository.as_uri()}"])
    result = run([tmp_path / "bin/pentad", "run", python, "-c", PRODUCT], OVER_REFERENCE)
    assert (result.output.strip(), result.calls["dgemm"]) == ("180.0", 90)
    for name in BLAS_NAMES:
        library = tmp_path / "lib/pentad" / name
        assert re.findall(r"path: \[(.*)\]", run(["readelf", "-d", library]).output) == ["$ORIGIN/.."]
        run([python, "-c", f"import ctypes; ctypes.CDLL('{library}').dgemm_"])

    run([python, "-m", "pip", "uninstall", "--yes", "pentad"])
    assert not [file for file in tmp_path.rglob("*pentad*") if file.is_file()]
