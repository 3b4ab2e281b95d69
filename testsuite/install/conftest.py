import os
import re
import shutil

import pytest

from programs import BUILD, SOURCE, run


@pytest.fixture(scope="session")
def prefix(tmp_path_factory):
    """This build, installed in one place and then moved to another."""
    folder = tmp_path_factory.mktemp("install")
    run(["meson", "install", "-C", BUILD, "--no-rebuild", "--destdir", folder / "staged"])
    moved = (folder / "staged" / os.environ["TEST_PREFIX"].lstrip("/")).rename(folder / "moved")
    # The manual installs with --libdir lib.
    libdir = moved / os.environ["TEST_LIBDIR"]
    for file in [] if libdir == moved / "lib" else libdir.iterdir():
        (moved / "lib").mkdir(exist_ok=True)
        (moved / "lib" / file.name).symlink_to(file)
    return moved


@pytest.fixture
def project(tmp_path):
    """A user's folder, outside the checkout, that holds the example programs."""
    return shutil.copytree(SOURCE / "docs/examples/integration", tmp_path / "app")


@pytest.fixture(scope="session")
def repository(tmp_path_factory):
    """The sources as they are now, committed afresh: the checkout may have changes, or no history."""
    def unwanted(folder, names):
        return [name for name in names if name in (".git", ".cache", ".mypy_cache", "__pycache__")
                or os.path.isdir(f"{folder}/{name}/meson-private")]

    copy = shutil.copytree(SOURCE, tmp_path_factory.mktemp("repository") / "pentad", ignore=unwanted)
    for command in ["init"], ["add", "--all"], ["commit", "--message", "Snapshot"]:
        run(["git", "-c", "user.name=test", "-c", "user.email=test@localhost", *command], cwd=copy,
            env={"GIT_CONFIG_GLOBAL": os.devnull})
    return copy


@pytest.fixture(scope="session")
def recipe():
    """The first block of code in a language under a heading of the manual."""
    manual = "".join((SOURCE / "docs" / page).read_text() for page in ("integration.md", "opencl.md"))
    return lambda heading, language: re.search(
        f"^#+ {heading}\n.*?^```{language}\n(.*?)^```", manual, re.M | re.S)[1]
