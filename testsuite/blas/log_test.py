"""What the overlay writes to stderr: the verbose log, and errors when the program has no handler."""

import os
import re
import subprocess
import sys
import unittest

OVERLAY = sys.argv[1]
PRELUDE = """
import ctypes, sys, threading
from ctypes import byref, c_double, c_float, c_int
blas = ctypes.CDLL(sys.argv[1])
a, b, c = ((c_double * 20000)(*[1] * 20000) for _ in range(3))
one = (c_double * 2)(1, 0)
ld = byref(c_int(100))
def sizes(*values): return [byref(c_int(v)) for v in values]
"""
DETAILS = r" # path=\w+ threads=\d+ provider=pentad time=\d+\.\d{3}us"


def stderr_of(calls, **settings):
    environment = {k: v for k, v in os.environ.items() if not k.startswith("PENTAD_")}
    done = subprocess.run([sys.executable, "-c", PRELUDE + calls, OVERLAY], env=environment | settings,
                          check=True, capture_output=True, text=True)
    return done.stderr.splitlines()


class Log(unittest.TestCase):
    def test_the_path_is_normwise_only_when_asked_for_and_the_values_allow_it(self):
        call = "blas.zgemm_(b'N', b'N', *sizes(700, 700, 700), one, x, n, x, n, one, y, n)\n"
        calls = ("x, y = ((c_double * 980000)() for _ in range(2)); n = byref(c_int(700))\n"
                 f"{call}x[-1] = float('inf')\n{call}")
        free_sums = "summed_line_cycles=0,surveyed_line_cycles=0"  # so that it pays on any CPU
        for settings, paths in [({}, ["packed", "packed"]), ({"PENTAD_ACCURACY": "normwise"}, ["normwise", "packed"])]:
            lines = stderr_of(calls, PENTAD_VERBOSE="1", PENTAD_THRESHOLDS=free_sums, **settings)
            self.assertEqual([re.search(r"path=(\w+)", line)[1] for line in lines], paths)

    def test_each_line_begins_with_the_column_major_shape(self):
        calls = {
            "blas.dgemm_(b'n', b't', *sizes(93, 64, 10), one, a, ld, b, ld, one, c, ld)": "dgemm NT 93 64 10",
            "blas.dgemm_(b'T', b'N', *sizes(1, 4, 4), one, a, ld, b, ld, one, c, ld)": "dgemm TN 1 4 4",
            "blas.dgemm_(b'N', b'N', *sizes(0, 4, 4), one, a, ld, b, ld, one, c, ld)": "dgemm NN 0 4 4",
            "blas.cblas_zgemm(101, 113, 111, 2, 3, 4, one, a, 9, b, 9, one, c, 9)": "zgemm NC 3 2 4",
            "blas.dgemmt_(b'U', b'T', b'N', *sizes(5, 6), one, a, ld, b, ld, one, c, ld)": "dgemmt UTN 5 5 6",
            "blas.dsyrk_(b'L', b'T', *sizes(7, 8), one, a, ld, one, c, ld)": "dsyrk LT 7 7 8",
            "blas.cblas_zherk(101, 121, 111, 7, 8, c_double(1), a, 9, c_double(1), c, 9)": "zherk LC 7 7 8",
            "blas.zher2k_(b'U', b'C', *sizes(3, 2), one, a, ld, b, ld, one, c, ld)": "zher2k UC 3 3 2",
            "blas.dsymm_(b'R', b'U', *sizes(5, 6), one, a, ld, b, ld, one, c, ld)": "dsymm RU 5 6 0",
            "blas.cblas_zhemm(101, 141, 121, 5, 6, one, a, 9, b, 9, one, c, 9)": "zhemm RL 6 5 0",
            "blas.dtrsm_(b'L', b'U', b'T', b'U', *sizes(9, 2), one, a, ld, c, ld)": "dtrsm LUTU 9 2 0",
            "blas.cblas_ztrmm(101, 141, 122, 113, 131, 3, 4, one, a, 9, c, 9)": "ztrmm RUCN 4 3 0",
            "blas.cblas_sbgemm(102, 111, 111, 2, 3, 4, c_float(1), a, 9, b, 9, c_float(1), c, 9)":
                "sbgemm NN 2 3 4",
        }
        lines = stderr_of("\n".join(calls), PENTAD_VERBOSE="1")
        self.assertEqual([re.sub(DETAILS + "$", "", line) for line in lines], list(calls.values()))

    def test_levels_1_and_2_have_their_names_flags_and_shapes(self):
        calls = {
            "blas.cblas_ddot(7, a, 1, b, -2)": "ddot - 7 1 0",
            "blas.cblas_zdotc_sub(7, a, 1, b, 1, c)": "zdotc - 7 1 0",
            "blas.cblas_dsdot(7, a, 1, b, 1)": "dsdot - 7 1 0",
            "blas.izamax_(*sizes(9), a, *sizes(1))": "izamax - 9 1 0",
            "blas.cblas_scnrm2(0, a, 1)": "scnrm2 - 0 1 0",
            "blas.cblas_zdscal(5, c_double(2), c, 1)": "zdscal - 5 1 0",
            "blas.cblas_csrot(5, b, 1, c, 1, c_float(1), c_float(0))": "csrot - 5 1 0",
            "blas.dgemv_(b't', *sizes(5, 6), one, a, ld, b, *sizes(1), one, c, *sizes(1))": "dgemv T 5 6 0",
            "blas.cblas_zgemv(101, 113, 5, 6, one, a, 9, b, 1, one, c, 1)": "zgemv R 6 5 0",
            "blas.cblas_zhbmv(101, 121, 8, 2, one, a, 9, b, 1, one, c, 1)": "zhbmv L 8 8 2",
            "blas.cblas_dspr2(102, 121, 4, c_double(1), a, 1, b, 1, c)": "dspr2 U 4 4 0",
            "blas.cblas_zgerc(101, 2, 3, one, a, 1, b, 1, c, 9)": "zgerc - 3 2 0",
            "blas.cblas_dtrsv(102, 122, 111, 132, 6, a, 9, c, 1)": "dtrsv LNU 6 6 0",
            "blas.cblas_ztbmv(101, 122, 111, 131, 6, 3, a, 9, c, 1)": "ztbmv UTN 6 6 3",
            "blas.cblas_zgbmv(101, 111, 5, 6, 1, 2, one, a, 9, b, 1, one, c, 1)": "zgbmv T 6 5 3 kl=2",
        }
        lines = stderr_of("\n".join([*calls, "blas.drotg_(a, b, c, one)"]), PENTAD_VERBOSE="1")
        details = DETAILS.replace(r"path=\w+ threads=\d+", "path=vector threads=1")
        self.assertEqual([re.sub(details, "", line) for line in lines], list(calls.values()))

    def test_a_batch_is_one_line(self):
        call = "blas.cblas_zgemm_batch_strided(102, 111, 111, 2, 2, 2, one, a, 2, 4, b, 2, 4, one, c, 2, 4, 9)"
        self.assertRegex("\n".join(stderr_of(call, PENTAD_VERBOSE="1")), f"^zgemm NN 2 2 2{DETAILS} batch=9$")

    def test_the_lines_of_threads_do_not_mix(self):
        lines = stderr_of("""
def work():
    out = (c_double * 400)()
    for _ in range(200): blas.dgemm_(b'N', b'N', *sizes(4, 4, 4), one, a, ld, b, ld, one, out, ld)
for _ in range(4): threading.Thread(target=work).start()
""", PENTAD_VERBOSE="1")
        self.assertEqual([re.sub(DETAILS + "$", "", line) for line in lines], ["dgemm NN 4 4 4"] * 800)

    def test_without_the_setting_only_errors_are_printed(self):
        lines = stderr_of("""
blas.dgemm_(b'N', b'N', *sizes(4, 4, 4), one, a, ld, b, ld, one, c, ld)
blas.dgemm_(b'N', b'N', *sizes(4, -4, 4), one, a, ld, b, ld, one, c, ld)
blas.cblas_ztrmm(101, 141, 122, 113, 131, 3, 4, one, a, 2, c, 9)
""")
        self.assertEqual(lines, ["pentad: argument 4 of DGEMM is invalid",
                                 "pentad: argument 10 of cblas_ztrmm is invalid"])


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
