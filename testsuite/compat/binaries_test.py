#!/usr/bin/env python3
"""Today's libraries and headers keep the symbols and layouts of release 1.0. Meson names the files."""

import hashlib
import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
RELEASE = Path(__file__).with_name("release-1.0")
# Of every file in that folder. A test that fails is never mended by changing them.
RELEASE_CHECKSUM = "8dd38f94ca7b5786ddd7a3b0e422b7cd674fbebd5745d3b076119d6a46a311dc"

LIBRARIES = {name: os.environ[variable] for name, variable in [
    ("libpentad", "LIBPENTAD"), ("libpentad_blas", "LIBPENTAD_BLAS"), ("libpentad-opencl", "LIBPENTAD_OPENCL"),
] if variable in os.environ or "OPENCL" not in variable}
VERSION_SCRIPTS = {"libpentad": os.environ["VERSION_SCRIPT"], "libpentad-opencl": SOURCE / "frame/opencl/exports.map"}
# C++ names depend on the standard library, which <pentad/context.hpp> marks with these tags.
ABI_TAGS = ["cxx98", "libcxx"]


def output_of(*command, text=None):
    return subprocess.run(command, input=text, stdout=subprocess.PIPE, text=True, check=True).stdout


def symbols(file, *flags):
    return set(output_of("nm", "--dynamic", "--format=just-symbols", *flags, file).split())


def released(library, tag):
    """The symbols with their versions. A library has a list for a tag only if that changes its names."""
    tagged = RELEASE / "symbols" / f"{library}.{tag}.txt"
    return set((tagged if tagged.exists() else RELEASE / "symbols" / f"{library}.txt").read_text().split())


def tag_of_this_build():
    names = " ".join(symbols(LIBRARIES["libpentad"], "--defined-only"))
    return next((tag for tag in ABI_TAGS if tag in names), None)


def bare(names):
    return {name.partition("@")[0] for name in names}


def exported_by(script, names):
    """What a library that defined these names would export."""
    with tempfile.TemporaryDirectory() as folder:
        stubs = "".join(f".globl {name}\n{name}: .byte 0\n" for name in names)
        output_of("cc", "-shared", "-nostdlib", f"-Wl,--version-script={script}", "-x", "assembler", "-",
                  "-o", f"{folder}/stubs.so", text=".data\n" + stubs)
        return {name for name in symbols(f"{folder}/stubs.so", "--defined-only") if not name.startswith("PENTAD_")}


class Gate(unittest.TestCase):
    def assert_none(self, names, problem):
        if names:
            self.fail(f"{problem}:\n" + output_of("c++filt", text="".join(f"  {name}\n" for name in sorted(names))))

    def test_the_record_of_the_release_is_unchanged(self):
        digest = hashlib.sha256()
        for name in sorted(path.relative_to(RELEASE).as_posix() for path in RELEASE.rglob("*") if path.is_file()):
            digest.update(name.encode() + b"\0" + (RELEASE / name).read_bytes() + b"\0")
        self.assertEqual(digest.hexdigest(), RELEASE_CHECKSUM, f"{RELEASE} was edited; restore it")

    def test_sonames(self):
        for name, library in LIBRARIES.items():
            self.assertEqual(re.findall(r"\(SONAME\).*\[(.*)\]", output_of("readelf", "-d", library)), [name + ".so.1"])

    def test_no_symbol_is_lost(self):
        for name, library in LIBRARIES.items():
            with self.subTest(name):
                self.assert_none(released(name, tag_of_this_build()) - symbols(library, "--defined-only"),
                                 f"{name} no longer exports what release 1.0 did")

    def test_no_symbol_joins_the_first_version(self):
        for name, library in LIBRARIES.items():
            with self.subTest(name):
                first = {symbol for symbol in symbols(library, "--defined-only") if symbol.endswith("@PENTAD_1.0")}
                self.assert_none(first - released(name, tag_of_this_build()),
                                 f"{name} has new symbols in PENTAD_1.0, which is closed")

    def test_version_scripts_serve_every_standard_library(self):
        """Each released function keeps its version, and one more argument or another type makes a new one."""
        for name, script in VERSION_SCRIPTS.items():
            for tag in [None, *ABI_TAGS]:
                old = released(name, tag)
                functions = {symbol for symbol in bare(old) if not symbol.startswith(("_ZT", "_ZNK"))}
                new = {symbol + "2" for symbol in functions if symbol.startswith("pentad_")}
                new |= {symbol + "RKNS_5otherE" for symbol in functions if symbol.endswith("E")}
                new |= {re.sub(r"(?<=[a-z]I)d(?=d*E)|(?<=[a-z]I)d+(?=E)", "e", symbol) for symbol in functions}
                new -= functions
                with self.subTest(library=name, tag=tag):
                    self.assertTrue(new)
                    wanted = old | {symbol + "@@PENTAD_1.1" for symbol in new}
                    self.assert_none(wanted - exported_by(script, bare(wanted)), f"{script} would not export")

    def test_the_clients_use_every_symbol(self):
        clients = {"libpentad": ["CPP_RELEASED", "C_RELEASED"], "libpentad-opencl": ["OPENCL_RELEASED"]}
        for name in clients.keys() & LIBRARIES.keys():
            used = bare(set().union(*(symbols(os.environ[client]) for client in clients[name])))
            # Only the type's own record refers to the name of a type.
            self.assert_none(bare(released(name, tag_of_this_build())) - used - {"_ZTSN6pentad5errorE"},
                             f"no client of {name} uses")

    def test_layouts_and_values(self):
        then, now = (output_of(os.environ[age]).splitlines() for age in ("LAYOUT_RELEASED", "LAYOUT_TODAY"))
        self.assertIn("status::message: offset 4, size 252", then)
        self.assertEqual(len(now), len(then))
        self.assert_none([f"{old}; now {new.partition(': ')[2]}" for old, new in zip(then, now) if old != new],
                         "today's headers differ from those of release 1.0")


if __name__ == "__main__":
    unittest.main()
