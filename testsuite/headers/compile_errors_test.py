#!/usr/bin/env python3
"""A wrong call gets one error that names its fault. The arguments are the compiler's command."""
import os
import re
import subprocess
import sys
import unittest
from pathlib import Path

COMPILER = sys.argv[1:]
ROOT = Path(__file__).resolve().parents[2]
TODAY = ROOT / "frame/include"
RELEASED = ROOT / "testsuite/compat/release-1.0/include"
WITH_OPENCL = "-DWITH_OPENCL" in COMPILER

PRELUDE = """#include <pentad/pentad.hpp>
#ifdef WITH_OPENCL
#include <pentad/opencl.hpp>
#endif
using namespace pentad;
using cfloat = std::complex<float>;
using cdouble = std::complex<double>;
template <class T> matrix_view<T> view;
"""
MIXED, CONST, UNSUPPORTED = "element types do not match", "output must not be const", "element type is not supported"

# Calls for which `requires` is false, with the fault of each.
REFUSED = {
    "gemm(1, view<float>, view<double>, 0, view<float>, {.max_threads = 1})": MIXED,
    "gemm(1, view<const float>, packed<float>(), 0, fused(view<double>, {}))": MIXED,
    "gemm(1, view<bfloat16>, view<bfloat16>, 0, view<double>)": MIXED,
    "gemm(1, view<cfloat>, view<cfloat>, 0, fused(view<const cfloat>, {}))": CONST,
    "gemm(1, view<int>, view<int>, 0, view<int>)": UNSUPPORTED,
    "gemm(1, view<float>, view<float>, 0, view<long double>)": UNSUPPORTED,
    "explain(view<float>, view<double>, view<float>)": MIXED,
    "explain(view<float>, view<float>, view<double>, {.max_threads = 1})": MIXED,
    "explain(view<short>, view<short>, view<short>)": UNSUPPORTED,
    "gemm_batch(2, 1, batched(view<float>, 1), view<double>, 0, batched(view<float>, 1))": MIXED,
    "gemm_batch(2, 1, view<int>, view<int>, 0, fused(batched(view<int>, 1), {}))": UNSUPPORTED,
    "gemm_plan(view<float>, view<double>, view<float>)": MIXED,
    "gemm_plan<float>(view<double>, view<double>, view<double>)": MIXED,
    "gemm_plan(view<long>, view<long>, view<long>)": UNSUPPORTED,
    "pack_left(view<int>)": UNSUPPORTED,
    "pack_right(view<const long double>, {.max_threads = 1})": UNSUPPORTED,
}
LEVEL3 = [f"{name}(1, A, B, 0, lower(C))" for name in ("gemmt", "syr2k", "her2k")]
LEVEL3 += [f"{name}(1, B, 0, lower(C))" for name in ("syrk", "herk")]
LEVEL3 += [f"{name}(1, {inputs}, 0, C)" for name in ("symm", "hemm") for inputs in ("lower(A), B", "B, lower(A)")]
LEVEL3 += [f"{name}(1, {operands})" for name in ("trmm", "trsm") for operands in ("lower(A), C", "C, lower(A)")]
for call in LEVEL3:
    for fault, elements in [(MIXED, ["cfloat", "cdouble", "cfloat"]), (CONST, ["float", "float", "const float"]),
                            (UNSUPPORTED, ["bfloat16", "bfloat16", "float" if "B" in call else "bfloat16"])]:
        if "B" in call or fault != MIXED:
            REFUSED[re.sub(r"\b[ABC]\b", lambda x: f"view<{elements['ABC'.index(x[0])]}>", call)] = fault

# Calls for which it is true. An assertion fails once for each type, so these differ in their types.
ASSERTED = {
    "gemm(1, view<float>, view<float>, 0, view<const float>)": CONST,
    "explain(view<double>, view<double>, view<const double>)": CONST,
    "gemm_batch(2, 1, view<cfloat>, view<cfloat>, 0, batched(view<const cfloat>, 1))": CONST,
    "gemm_plan(view<cdouble>, view<cdouble>, view<const cdouble>)": CONST,
    "packed<int>(view<int>, side::left)": UNSUPPORTED,
    "symm(1, lower(view<double>), view<float>, 0, view<float>)": MIXED,
    "hemm(1, view<cfloat>, lower(view<float>), 0, view<cfloat>)": MIXED,
    "trmm(1, lower(view<const float>), view<double>)": MIXED,
    "trsm(1, view<cdouble>, lower(view<cfloat>))": MIXED,
    "perform(request<int>{})": UNSUPPORTED,
    "perform(request<const float>{})": CONST,
    "explain(request<long double>{})": UNSUPPORTED,
}


def on_device(*elements):
    return "opencl::gemm(nullptr, 1, {}, {}, 0, {})".format(*(f"opencl::buffer_view<{x}>{{}}" for x in elements))


if WITH_OPENCL:
    REFUSED |= {on_device("float", "double", "float"): MIXED, on_device("float", "float", "const float"): CONST}
    ASSERTED |= {on_device("short", "short", "short"): UNSUPPORTED, on_device(*["const double"] * 3): CONST}

# What a program could write with release 1.0, and more overloads could have broken.
STILL_VALID = """
using floats = matrix_view<float>;
auto addresses = std::tuple(&gemm<floats, floats, floats>, &explain<floats, floats, floats>, &explain<float>,
                            &perform<float>, &pack_left<float>, &syrk<float>, &gemmt<cfloat>);
int gemm(int, matrix_view<char>, matrix_view<char>, int, matrix_view<char>);
int own_overload = gemm(1, view<char>, view<char>, 0, view<char>);
static_assert(!std::is_constructible_v<gemm_plan<float>, floats, matrix_view<double>, floats>);
"""
# These need no C++20, and programs that use only them were built without it.
FOR_CXX17 = "types.hpp error.hpp kernel.hpp context.hpp executor.hpp explanation.hpp".split()


def diagnostics(source, *flags, headers=TODAY):
    return subprocess.run([*COMPILER, "-fsyntax-only", "-fdiagnostics-color=never", f"-I{headers}", *flags,
                           "-x", "c++", "-"], input=source, env=os.environ | {"LC_ALL": "C"},
                          capture_output=True, text=True).stderr


def errors(output):
    return re.findall(r"(?m)^\S*:\d+: (?:fatal )?error: (.*)", output)


class WrongTypes(unittest.TestCase):
    maxDiff = None

    def test_one_error_names_the_fault(self):
        is_clang = b"clang" in subprocess.check_output([*COMPILER, "--version"])
        source = PRELUDE
        for i, call in enumerate(REFUSED | ASSERTED):
            keeps_result = call.startswith(("pack", "explain", "gemm_plan"))
            source += f"void call_{i}() {{ {'const auto result = ' * keeps_result}{call}; }}\n"
        output = diagnostics(source, "-std=c++20", *["-ferror-limit=0"] * is_clang)
        said = [next((fault for fault in (MIXED, CONST, UNSUPPORTED) if fault in line.replace("_", " ")), line)
                for line in errors(output)]
        self.assertEqual(dict(zip(REFUSED, said)), REFUSED)
        # Assertions fail last, in an order of the compiler's choosing.
        self.assertCountEqual(said[len(REFUSED):], ASSERTED.values())

    def test_requires_answers_as_it_did_in_the_release(self):
        source = PRELUDE + STILL_VALID
        for i, call in enumerate(REFUSED | ASSERTED):
            # An expression that depends on no parameter would be an error, and not false.
            dependent = re.sub(r"(view|request)<([\w ]+)>", r"\1<std::conditional_t<On, \2, void>>", call)
            source += f"template <bool On> concept call_{i} = requires {{ {dependent}; }};\n"
            source += f"static_assert(call_{i}<true> == {int(call in ASSERTED)}, \"{call}\");\n"
        for headers in RELEASED, TODAY:
            self.assertEqual(diagnostics(source, "-std=c++20", headers=headers), "")


class OlderStandard(unittest.TestCase):
    def test_the_first_error_asks_for_cxx20(self):
        headers = {path.name for path in (TODAY / "pentad").glob("*.hpp")} - set(FOR_CXX17)
        self.assertIn("pentad.hpp", headers)
        for header in sorted(headers - (set() if WITH_OPENCL else {"opencl.hpp"})):
            with self.subTest(header):
                # Includes come before code, so one compilation stands for all, and the rest are only preprocessed.
                depth = "-Wfatal-errors" if header == "pentad.hpp" else "-M"
                output = diagnostics(f"#include <pentad/{header}>\n", "-std=c++17", depth)
                self.assertIn("compile with -std=c++20", "".join(errors(output)[:1]))

    def test_a_kernel_or_an_executor_needs_only_cxx17(self):
        self.assertEqual(diagnostics("".join(f"#include <pentad/{name}>\n" for name in FOR_CXX17), "-std=c++17"), "")


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
