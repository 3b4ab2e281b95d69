#!/usr/bin/env python3
"""Checks the compiled kernel libraries, which are the arguments, without running them."""
import functools
import re
import shutil
import subprocess
import sys
import unittest
from pathlib import Path

LIBRARIES = {Path(path).stem.removeprefix("libpentad_"): path for path in sys.argv[1:]}

# The CPUs whose models judge each library.
MODELS = {
    "avx2": ["znver3"],
    "avx512": ["znver4", "sapphirerapids", "skylake-avx512"],
    "avx512_vnni": ["znver4", "sapphirerapids"],
    "avx512_bf16": ["znver4", "sapphirerapids"],
    "avx_vnni": ["alderlake"],
    "neon": ["neoverse-n1", "neoverse-v2"],
    "neon_i8mm": ["neoverse-v1", "neoverse-v2", "neoverse-n2"],
    "neon_bf16": ["neoverse-v1", "neoverse-v2", "neoverse-n2"],
    "neon_dot": ["neoverse-n1", "neoverse-v2"],
}
# A loop may take this much longer than its arithmetic alone. Where a multiply-add is two instructions, the
# arithmetic alone already fills the front end, and each load adds to it.
SLACK, UNFUSED_SLACK = 1.15, 1.40

MICROKERNEL = re.compile(r"::microkernel<|::grouped<.*>::run\(")
PACED_MICROKERNEL = re.compile(r"::paced_microkernel<")  # where there is one, the plain one jumps to it
# These widen 16-bit floats as they pack, and run the microkernel of float.
BORROWS_A_MICROKERNEL = {
    f"{isa}_{narrow}gemm.cpp.o" for isa in ("avx2", "avx512", "neon") for narrow in ("bf16", "f16")
}
THIN_TILE = re.compile(r"::(add_dots|add_panels)<")
NORMWISE_TILE = re.compile(r"normwise_tiles<.*>::multiply\(")
UNPACKED_TILE = re.compile(r"::(direct_row|triangle)<.*>::(sweep|narrow|columns_apart)<")
ROUNDED_Q4_0 = re.compile(r"::rounded_weights<.*, 4>::sweep\(")
GEMV = re.compile(r"::products<.*>::(dot_groups<|add_mirrored)")
WHOLE_VECTOR_LOAD = re.compile(r"v(?:mov[au]p|fmadd\d+p)[sd]\s+(\S*\(\S*\)), %zmm")
ARITHMETIC = re.compile(r"(vfmadd|({vex}\s*)?vpdpbusd|vdpbf16ps|vpmaddwd|vpaddd|fmla|[su]dot|(s|bf)mmla|smull|sadalp)")
BRANCH = re.compile(r"(j[a-z]+|b|b\.\w+|[ct]bn?z|ret\w*|call\w*|bl)\s")
VECTOR_ON_STACK = re.compile(r"(?=.*(%[xyz]mm|\b[qdv]\d))(?=.*(\(%r[sb]p\)|\[sp\b))")
WEAK_SYMBOL = re.compile(r"^\w+ [WwVvu] (?!DW\.ref\.)(.*)", re.MULTILINE)


def tool(name):
    found = shutil.which(name + "-19") or shutil.which(name)
    if found is None:
        raise FileNotFoundError(f"{name} is not installed; Debian has it in llvm-19")
    return found


def output_of(*command, text=None):
    return subprocess.run(command, input=text, stdout=subprocess.PIPE, text=True, check=True).stdout


@functools.cache
def kernel_files(library, kind="gemm"):
    """The disassembly of each file that defines a kernel. Names and addresses repeat between them."""
    listing = output_of(tool("llvm-objdump"), "-d", "-C", "--no-show-raw-insn", library)
    parts = re.split(r"^.*\((.*)\):\s+file format .*$", listing, flags=re.MULTILINE)
    return {Path(file).name: text for file, text in zip(parts[1::2], parts[2::2]) if kind in file}


def microkernels(listing, wanted=MICROKERNEL):
    """Each such function's instructions by address. The compiler may have split one into parts."""
    kernels = {}
    for name, body in re.findall(r"^[0-9a-f]+ <(.*)>:\n((?:.+\n)+)", listing, re.MULTILINE):
        if wanted.search(name) and "lambda" not in name:
            lines = re.findall(r"^\s*([0-9a-f]+):\s+(.*?)\s*(?:<.*|# .*|//.*)?$", body, re.MULTILINE)
            short = re.sub(r"void |pentad::|kernels::|\(anonymous namespace\)::", "", name).split("(")[0]
            kernels.setdefault(short, {}).update((int(address, 16), text) for address, text in lines)
    return kernels


def arithmetic_of(loop):
    return tuple(instruction for instruction in loop if ARITHMETIC.match(instruction))


def k_loops(code):
    """The bodies of the unrolled loops: those with no inner branch and nearly the most arithmetic."""
    loops = []
    for end, instruction in code.items():
        target = re.search(r"0x([0-9a-f]+)$", instruction)
        if BRANCH.match(instruction) and target:
            body = [code[address] for address in code if int(target[1], 16) <= address < end]
            if arithmetic_of(body) and not any(BRANCH.match(inner + " ") for inner in body):
                loops.append(tuple(body))
    most = max((len(arithmetic_of(body)) for body in loops), default=0)
    return [body for body in loops if 2 * len(arithmetic_of(body)) > most]


@functools.cache
def cycles(loop, model):
    triple = "aarch64" if model.startswith("neoverse") else "x86_64"
    if model == "znver4":
        # This model books a broadcast from memory on the multiplier pipes. It is a load.
        loop = [re.sub(r"^vp?broadcast\w+(?=\s.*\()", "vmovups", instruction) for instruction in loop]
    report = output_of(tool("llvm-mca"), f"-mtriple={triple}", f"-mcpu={model}", "-iterations=50",
                       "-all-views=false", "-summary-view", text="\n".join(loop))
    return int(re.search(r"Total Cycles:\s+(\d+)", report)[1]) / 50


class MachineCode(unittest.TestCase):
    def each_k_loop(self):
        self.assertEqual(set(LIBRARIES) - set(MODELS) - {"amx"}, {"portable"},
                         "every instruction set with a microkernel needs a model")
        if len(LIBRARIES) == 1:
            self.skipTest("this build has no vector kernels")
        for isa in sorted(set(LIBRARIES) & set(MODELS)):
            files = kernel_files(LIBRARIES[isa])
            self.assertTrue(files, f"no kernel's file was found in {isa}")
            for file, listing in files.items():
                kernels = microkernels(listing, PACED_MICROKERNEL) or microkernels(listing)
                self.assertTrue(kernels or file in BORROWS_A_MICROKERNEL, f"no microkernel was found in {file}")
                for name, code in kernels.items():
                    loops = k_loops(code)
                    self.assertTrue(loops, f"no k loop was found in {name}")
                    for loop in loops:
                        yield isa, name, loop

    def test_the_patterns_find_faults(self):
        """The other tests pass by finding nothing."""
        for spill in "vmovaps\t%ymm3, 0x20(%rsp)", "vfmadd231ps\t-0x40(%rbp), %zmm1, %zmm2", "str\tq3, [sp, #0x10]":
            self.assertTrue(VECTOR_ON_STACK.match(spill), spill)
        self.assertEqual(WEAK_SYMBOL.findall("00 T strong()\n10 W weak()\n"), ["weak()"])

    def test_no_symbol_is_weak(self):
        """The linker keeps one copy of a weak symbol, and could give a CPU instructions that it lacks."""
        self.assertIn("portable", LIBRARIES)
        for isa, library in LIBRARIES.items():
            symbols = output_of(tool("llvm-nm"), "-C", "--defined-only", library)
            with self.subTest(isa):
                self.assertIn("pentad::kernels::methods::" + isa, symbols)
                self.assertNotIn("_GLOBAL__sub_I", symbols, "a kernel library runs code at load time")
                if isa != "portable":  # which has no flags of its own, and may be unoptimised
                    self.assertEqual(WEAK_SYMBOL.findall(symbols), [])

    def test_k_loops_do_not_spill(self):
        for isa, name, loop in self.each_k_loop():
            with self.subTest(isa=isa, kernel=name):
                self.assertEqual([line for line in loop if VECTOR_ON_STACK.match(line)], [])

    def test_thin_tiles_do_not_spill(self):
        checked = 0
        for isa in sorted(set(LIBRARIES) & set(MODELS)):
            for listing in kernel_files(LIBRARIES[isa], "i8gemm").values():
                for name, code in microkernels(listing, THIN_TILE).items():
                    for loop in k_loops(code):
                        checked += 1
                        with self.subTest(isa=isa, kernel=name):
                            self.assertEqual([line for line in loop if VECTOR_ON_STACK.match(line)], [])
        if len(LIBRARIES) == 1:
            self.skipTest("this build has no vector kernels")
        self.assertGreater(checked, 0)

    def test_normwise_tiles_do_not_spill(self):
        if len(LIBRARIES) == 1:
            self.skipTest("this build has no vector kernels")
        loops = [(name, loop) for isa in set(LIBRARIES) & set(MODELS)
                 for listing in kernel_files(LIBRARIES[isa], "normwise").values()
                 for name, code in microkernels(listing, NORMWISE_TILE).items() for loop in k_loops(code)]
        self.assertTrue(loops)
        for name, loop in loops:
            with self.subTest(name):
                self.assertEqual([line for line in loop if VECTOR_ON_STACK.match(line)], [])

    def loops_of(self, isa, wanted, kind="gemm"):
        if isa not in LIBRARIES:
            self.skipTest(f"this build has no {isa} kernels")
        loops = [(name, loop) for listing in kernel_files(LIBRARIES[isa], kind).values()
                 for name, code in microkernels(listing, wanted).items() for loop in k_loops(code)]
        self.assertTrue(loops)
        return loops

    def test_unpacked_tiles_do_not_spill_on_avx512(self):
        for name, loop in self.loops_of("avx512", UNPACKED_TILE):
            with self.subTest(name):  # narrower tiles align no frame, and may keep any address in rbp
                self.assertEqual([line for line in loop if "%zmm" in line and VECTOR_ON_STACK.match(line)], [])

    def test_two_panels_of_weights_fit_the_registers(self):
        for name, loop in self.loops_of("avx512_vnni", ROUNDED_Q4_0, "weights"):
            with self.subTest(name):
                self.assertEqual([line for line in loop if VECTOR_ON_STACK.match(line)], [])

    def test_each_64_byte_vector_is_loaded_once(self):
        for name, loop in self.loops_of("avx512", UNPACKED_TILE) + self.loops_of("avx512", GEMV, "vectors"):
            sources = [found[1] for found in map(WHOLE_VECTOR_LOAD.match, loop) if found]
            with self.subTest(name):
                self.assertEqual(len(sources), len(set(sources)), "\n".join(loop))

    def test_k_loops_are_bound_by_their_arithmetic(self):
        for isa, name, loop in self.each_k_loop():
            for model in MODELS[isa]:
                whole, bound = cycles(loop, model), cycles(arithmetic_of(loop), model)
                print(f"{isa:12}{name:44}{model:16}{whole:7.1f} cycles, arithmetic alone {bound:5.1f}")
                slack = UNFUSED_SLACK if any(line.startswith(("vpmaddwd", "smull")) for line in loop) else SLACK
                with self.subTest(isa=isa, kernel=name, model=model):
                    self.assertLessEqual(whole, slack * bound)


@unittest.skipUnless("amx" in LIBRARIES, "this build has no AMX kernels")
class TileInstructions(unittest.TestCase):
    """The twin runs the kernels' source. These check what it cannot: the instructions that took its place."""

    def functions(self, kind):
        (listing,) = kernel_files(LIBRARIES["amx"], kind).values()
        return [list(code.values()) for code in microkernels(listing, re.compile("")).values()]

    def test_each_file_has_its_products_with_their_tiles_in_order(self):
        products = {"i8gemm": {"tdpbssd", "tdpbsud", "tdpbusd", "tdpbuud"}, "bf16gemm": {"tdpbf16ps"},
                    "weights": {"tdpbsud"}}
        others = {"sttilecfg", "ldtilecfg", "tilerelease", "tilezero", "tileloadd", "tilestored"}
        for kind, wanted in products.items():
            lines = [line for code in self.functions(kind) for line in code if re.match(r"tdp|\w*tile", line)]
            with self.subTest(kind):
                self.assertEqual({line.split()[0] for line in lines}, wanted | others)
                for product in (line for line in lines if line.startswith("tdp")):
                    self.assertRegex(product, r"%tmm[67], %tmm[45], %tmm[0-3]$", "groups, rows and then sums")

    def test_gemm_loads_a_constant_configuration_of_whole_tiles(self):
        whole_tiles = bytes([1] + [0] * 15 + [64, 0] * 8 + [0] * 16 + [16] * 8 + [0] * 8)
        dump = output_of(tool("llvm-objdump"), "-s", "-j", ".rodata", LIBRARIES["amx"])
        constants = bytes.fromhex("".join(re.findall(r"^ [0-9a-f]{4,} (.{35})", dump, re.MULTILINE)))
        self.assertEqual(constants.count(whole_tiles), 2)

    def test_weights_store_their_configuration_before_they_load_it(self):
        tiles = [code for code in self.functions("weights") if any(line.startswith("tdp") for line in code)]
        self.assertGreater(len(tiles), 10)
        for code in tiles:
            configures = next(i for i, line in enumerate(code) if line.startswith("ldtilecfg"))
            # The count of tokens is the only shape that is not constant. Three tiles have each half of it.
            row_counts = [line for line in code[:configures] if re.match(r"mov[bw]\s+%\w+, .*\(%r[sb]p\)", line)]
            self.assertGreaterEqual(len(row_counts), 2, "\n".join(code[:configures]))


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
