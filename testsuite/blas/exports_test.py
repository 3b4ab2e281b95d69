"""The two libraries export exactly the names that they promise."""

import pathlib
import re
import subprocess
import sys
import unittest

LIBPENTAD, OVERLAY, VERSION = sys.argv[1:4]
LISTED = pathlib.Path(__file__).with_name("libpentad_exports.txt")


def symbols(library, *flags):
    table = subprocess.run(["nm", "-D", "--format=just-symbols", *flags, library],
                           check=True, capture_output=True, text=True).stdout
    # Sanitizers add names of their own, and each version is listed as a name.
    return {name for name in table.split() if not re.match(r"__(odr_asan|start_|stop_)|PENTAD_", name)}


def blas_names():
    every_type = "gemm gemmt gemmtr symm syrk syr2k trmm trsm".split()
    routines = [t + r for t in "sdcz" for r in every_type]
    routines += [t + r for t in "cz" for r in "hemm herk her2k gemm3m".split()] + ["sbgemm"]
    batches = [t + r for t in "sdcz" for r in ("gemm_batch", "gemm_batch_strided")]
    fortran = ["{}_", "scipy_{}_", "{}_64_", "scipy_{}_64_", "{}_64"]
    cblas = ["cblas_{}", "scipy_cblas_{}", "cblas_{}64_", "scipy_cblas_{}64_", "cblas_{}_64"]
    names = {form.format(r) for form in fortran for r in routines}
    names |= {form.format(r) for form in cblas for r in routines + batches}
    return names | {f"cblas_gemm_{r}{end}" for r in ("bf16bf16f32", "s8u8s32") for end in ("", "_64")}


class Exports(unittest.TestCase):
    maxDiff = None

    def test_libpentad(self):
        self.assertEqual(symbols(LIBPENTAD, "--defined-only"),
                         {name + (f"@@PENTAD_PRIVATE_{VERSION}" if "unchecked" in name else "@@PENTAD_1.0")
                          for name in LISTED.read_text().split()})

    def test_libpentad_exports_only_its_own_names(self):
        for name in LISTED.read_text().split():
            self.assertRegex(name, r"^(pentad_|_Z(T[ISV])?NK?6pentad)")

    def test_nothing_is_thread_local(self):
        # In a library that came by dlopen, its first use allocates, and aborts if it cannot.
        for library in LIBPENTAD, OVERLAY:
            self.assertNotIn(b" TLS ", subprocess.check_output(["readelf", "--segments", "--wide", library]))

    def test_overlay(self):
        self.assertEqual(symbols(OVERLAY, "--defined-only"), blas_names())

    def test_the_error_handlers_are_left_to_the_program(self):
        self.assertLessEqual({"xerbla_", "cblas_xerbla", "RowMajorStrg"}, symbols(OVERLAY, "--undefined-only"))


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
