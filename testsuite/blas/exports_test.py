"""The two libraries export only the names that they promise. testsuite/compat holds them to the release's."""

import re
import subprocess
import sys
import unittest

LIBPENTAD, OVERLAY, VERSION = sys.argv[1:4]


def symbols(library, *flags):
    table = subprocess.run(["nm", "-D", "--format=just-symbols", *flags, library],
                           check=True, capture_output=True, text=True).stdout
    # Sanitizers add names of their own, and each version is listed as a name.
    return {name for name in table.split() if not re.match(r"__(odr_asan|start_|stop_)|PENTAD_", name)}


def blas_names():
    every_type = "gemm gemmt gemmtr symm syrk syr2k trmm trsm".split()
    routines = [t + r for t in "sdcz" for r in every_type]
    routines += [t + r for t in "cz" for r in "hemm herk her2k gemm3m".split()] + ["sbgemm", "shgemm"]
    routines += [t + r for t in "sdcz" for r in "axpy axpby copy swap scal rotg".split()]
    routines += [t + r for t in "sdcz" for r in "gemv gbmv trmv tbmv tpmv trsv tbsv tpsv".split()]
    routines += [t + r for t in "sd" for r in "dot nrm2 asum rot rotm rotmg".split()]
    routines += [t + r for t in "sd" for r in "symv sbmv spmv ger syr spr syr2 spr2".split()]
    routines += [t + r for t in "cz" for r in "hemv hbmv hpmv geru gerc her hpr her2 hpr2".split()]
    routines += [f"i{t}amax" for t in "sdcz"]
    routines += "sdsdot dsdot scnrm2 dznrm2 scasum dzasum csscal zdscal csrot zdrot".split()
    # Fortran's return their value in a way that depends on the host.
    complex_dots = [t + r for t in "cz" for r in ("dotc_sub", "dotu_sub")]
    batches = [t + r for t in "sdcz" for r in ("gemm_batch", "gemm_batch_strided")]
    lapack = [t + r for t in "sdcz" for r in "getrf getrs gesv laswp potrf potrs posv geqrf larfb".split()]
    fortran = ["{}_", "scipy_{}_", "{}_64_", "scipy_{}_64_", "{}_64"]
    cblas = ["cblas_{}", "scipy_cblas_{}", "cblas_{}64_", "scipy_cblas_{}64_", "cblas_{}_64"]
    names = {form.format(r) for form in fortran for r in routines + lapack}
    names |= {form.format(r) for form in cblas for r in routines + batches + complex_dots}
    return names | {f"cblas_gemm_{r}{end}" for r in ("bf16bf16f32", "s8u8s32") for end in ("", "_64")}


class Exports(unittest.TestCase):
    maxDiff = None

    def test_libpentad_exports_only_its_own_names(self):
        names = symbols(LIBPENTAD, "--defined-only")
        self.assertIn("pentad_sgemm@@PENTAD_1.0", names)
        for name in names:
            self.assertRegex(name, r"^(pentad_|_Z(T[ISV])?NK?6pentad).*@@PENTAD_")

    def test_the_private_version_holds_just_what_the_overlay_calls(self):
        private = {name for name in symbols(LIBPENTAD, "--defined-only") if re.search("unchecked|PRIVATE", name)}
        called = {name.replace("@", "@@") for name in symbols(OVERLAY, "--undefined-only") if "unchecked" in name}
        self.assertEqual(private, called)
        self.assertEqual({name.partition("@@")[2] for name in private}, {f"PENTAD_PRIVATE_{VERSION}"})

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
