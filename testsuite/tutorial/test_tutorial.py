"""Follows docs/kernels.md, with the code and the commands taken from the page itself."""

import json
import os
import re
import shlex
import shutil
import subprocess
import unittest
from pathlib import Path

from harness import PENTAD, CommandTest

SOURCE = Path(__file__).resolve().parents[2]
BUILD = Path(PENTAD).parent
PAGE = (SOURCE / "docs/kernels.md").read_text()


def block(containing):
    (found,) = (text for text in re.findall(r"(?ms)^```\w*\n(.*?)^```", PAGE) if containing in text)
    return found


def insert(path, after, text):
    before = path.read_text()
    assert after in before, after
    path.write_text(before.replace(after, after + text, 1))


class Page(unittest.TestCase):
    def test_the_way_to_a_kernel_in_the_tree_is_short(self):
        self.assertLess(PAGE.splitlines().index("## A new CPU"), 200)


# The system is asked, since a Pentad that overlooked these features must fail here and not skip.
@unittest.skipUnless({"avx2", "fma"} <= set(Path("/proc/cpuinfo").read_text().split()),
                     "the tutorial's kernel needs AVX2 and FMA")
class Tutorial(CommandTest):
    def shell(self, script, **how):
        return self.pentad("-ec", script, program="sh", **how).stdout

    def build_outside(self, code):
        """pkg-config finds this checkout's headers, as it would an installed copy's."""
        (self.folder / "my.cpp").write_text(code + block("pentad_dgemm_kernel{"))
        (self.folder / "pentad.pc").write_text(
            f"Name: pentad\nDescription:\nVersion: 1\nCflags: -I{shlex.quote(str(SOURCE))}/frame/include\n"
        )
        self.shell(block("-shared"), PKG_CONFIG_PATH=str(self.folder))

    def test_out_of_tree(self):
        self.build_outside(block("void tile("))
        path = f"{BUILD}:{os.environ['PATH']}"
        self.assertIn("1 passed, 0 failed", self.shell(block("pentad check --kernel my.so"), PATH=path))
        output = self.shell(block("pentad bench --kernel").replace("bench", "bench --rounds 1"), PATH=path)
        self.assertRegex(output, r"(?s)my_dgemm 8x6 k=.*dtrsm.*my_dgemm.*Every result was verified")

        program = block("kernel_library")
        (self.folder / "use.cpp").write_text(
            "#include <pentad/pentad.hpp>\nint main() {\ndouble x[] = {3, 5, 0};\n"
            "auto a = pentad::col_major(x, 1, 1), b = a.block(1, 0, 1, 1), c = a.block(2, 0, 1, 1);\n"
            + program
            + 'return x[2] != 15 || explain(a, b, c, {.context = &mine}).kernel != "my_dgemm";\n}\n'
        )
        self.pentad(
            "-std=c++20", "use.cpp", f"-I{SOURCE}/frame/include", f"-L{BUILD}", "-lpentad", program="c++"
        )
        self.pentad(program="./a.out", LD_LIBRARY_PATH=str(BUILD))

    def test_the_report_on_the_page_is_the_real_one(self):
        self.build_outside(block("void tile(").replace("i < t.m;", "i <= t.m;"))
        self.assertEqual(self.pentad("check", "--kernel", "my.so", code=1).stdout, block("FAILED"))

    def test_in_tree(self):
        tree = self.folder / "pentad"
        shutil.copytree(
            SOURCE,
            tree,
            ignore=lambda folder, names: [
                name
                for name in names
                if name in (".git", ".cache") or (Path(folder) / name / "build.ninja").exists()
            ],
        )
        (tree / "kernels/avx2/dgemm_8x6.cpp").write_text(block("void tile(") + block("avx2_dgemm_8x6 ="))
        insert(tree / "kernels/meson.build", "  'avx2/dgemm',\n", block("'avx2/dgemm_8x6',"))
        tuned = self.pentad("tune", "--seconds", 0.1, "--types", "s").stdout
        insert(
            tree / "config/rows.cpp",
            "constexpr std::array rows{\n",
            block("config_row{").replace("my_cpu", "page"),
        )
        insert(
            tree / "config/rows.cpp",
            "constexpr std::array rows{\n",
            re.search(r"(?s) +config_row\{.*\},\n", tuned)[0],
        )

        # Only these three objects change, so the rest of the command comes from the present build.
        self.pentad(
            "setup", "build", tree, "-Dtests=disabled", "-Dopencl=disabled", "-Dwerror=true", program="meson"
        )
        targets = self.pentad("-C", "build", "-t", "targets", "all", program="ninja").stdout
        objects = re.findall(r"(?m)^(.*(?:dgemm_8x6|catalog|config_rows)\.cpp\.o):", targets)
        self.assertEqual(len(objects), 3, objects)
        self.pentad("-C", "build", *objects, program="ninja")
        link = shlex.split(self.pentad("-C", BUILD, "-t", "commands", "-s", "pentad", program="ninja").stdout)
        rebuilt = self.folder / "rebuilt"
        link[link.index("-o") + 1] = rebuilt
        link[link.index("-o"):0] = [self.folder / "build" / name for name in objects]
        subprocess.run(link, cwd=BUILD, check=True)

        self.assertIn("1 passed", self.pentad("check", "--kernel", "avx2_dgemm_8x6", program=rebuilt).stdout)
        self.assertEqual(
            json.loads(self.pentad("info", "--json", program=rebuilt).stdout)["config"], "my_cpu"
        )
        facts = json.loads(self.pentad("info", "--json", program=rebuilt, PENTAD_CONFIG="page").stdout)
        self.assertEqual(
            (facts["kernels"]["d"]["name"], facts["kernels"]["d"]["kc"]), ("avx2_dgemm_8x6", 256)
        )


if __name__ == "__main__":
    unittest.main(verbosity=2)
