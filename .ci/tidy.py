#!/usr/bin/env python3
"""Runs clang-tidy once on each file, with its command from the first build folder that compiles it."""

import argparse
import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

# For the programs that no build folder compiles, because the tests build them as a user would.
STANDALONE_FLAGS = ["-Wall", "-Wextra", "-Iframe/include", "-Iblas", "-isystem/usr/include/eigen3"]

# GCC's <omp.h>, less the one attribute that Clang rejects. Debian cannot install Clang 19's own copy
# without removing that of any other Clang.
GCC_HEADERS = subprocess.check_output(["g++", "-print-file-name=include"], text=True).strip()
OPENMP_FLAGS = ["-fopenmp", f"-idirafter{GCC_HEADERS}", "-D__malloc__(...)="]


def write_database(build_folders: list[Path], destination: Path) -> set[Path]:
    """Merges the compile commands, one for each file: clang-tidy would repeat itself for every other."""
    commands: dict[Path, dict[str, str]] = {}
    for folder in build_folders:
        for entry in json.loads((folder / "compile_commands.json").read_text()):
            commands.setdefault(Path(entry["directory"], entry["file"]).resolve(), entry)
    destination.mkdir(exist_ok=True)
    (destination / "compile_commands.json").write_text(json.dumps(list(commands.values())))
    return set(commands)


def is_clean(file: Path, database: Path | None) -> bool:
    standard = "-std=c11" if file.suffix == ".c" else "-std=c++20"
    flags = ["-p", str(database)] if database else ["--", standard, *STANDALONE_FLAGS]
    openmp = [f"--extra-arg={flag}" for flag in OPENMP_FLAGS if "openmp.hpp" in file.read_text()]
    result = subprocess.run(["clang-tidy-19", "--quiet", *openmp, str(file), *flags],
                            capture_output=True, text=True)
    if result.returncode != 0:
        print(result.stdout + result.stderr, end="", flush=True)
    return result.returncode == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, action="append", required=True, metavar="FOLDER")
    parser.add_argument("files", type=Path, nargs="+")
    arguments = parser.parse_args()

    database = arguments.build[0] / "tidy"
    compiled = write_database(arguments.build, database)
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        clean = list(pool.map(lambda file: is_clean(file, database if file.resolve() in compiled else None),
                              arguments.files))
    print(f"clang-tidy: {sum(clean)} of {len(clean)} files are clean")
    return 0 if all(clean) else 1


if __name__ == "__main__":
    sys.exit(main())
