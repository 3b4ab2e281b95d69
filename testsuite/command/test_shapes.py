"""Shapes as people type them, read back through `pentad bench --list`."""

from pathlib import Path

from harness import PENTAD, ShapeFileTest, vector_shapes

SUITES = Path(__file__).parents[2] / "bench/suites"

BOTH = ["sgemm NT 10 20 30", "dtrsm LUTN 40 50 0"]

SPELLINGS = {
    "plain": "sgemm NT 10 20 30\ndtrsm LUTN 40 50 0\n",
    "no final newline": "sgemm NT 10 20 30\ndtrsm LUTN 40 50",
    "letter case": "SGEMM nt 10X20X30\nDtrsm lUtN 40 50\n",
    "tabs and spaces": "  sgemm\tNT \t10\t20\t30 \n\tdtrsm   LUTN 40\u00a050\n",
    "commas": "sgemm,N,T,10,20,30\ndtrsm, LUTN, 40, 50,\n",
    "semicolons and quotes": '"sgemm";"NT";"10";"20";"30"\n;;;;\n"dtrsm";"LUTN";"40";"50";""\n',
    "products": "sgemm NT 10 x 20 x 30\ndtrsm LUTN 40×50\n",
    "symbol names": "cblas_sgemm NT 10 20 30\ndtrsm_ LUTN 40 50\n",
    "Windows": "\ufeffsgemm NT 10 20 30\r\n\r\ndtrsm LUTN 40 50 0\r\n",
    "lone CR": "sgemm NT 10 20 30\rdtrsm LUTN 40 50 0\r",
    "comments": "# mine, 2 of them\nsgemm NT 10 20 30  # first\n\n   # more\ndtrsm LUTN 40 50#second\n",
    "header": "Routine Flags M N K\nsgemm NT 10x20x30\ndtrsm LUTN 40 50\n",
    "reordered header": 'K;note;N;M;routine;flags\n30;layer 1;20;10;sgemm;NT\n;"a;b";50;40;dtrsm;LUTN\n',
    "columns of flags": "op,side,uplo,trans_a,trans_b,diag,m,n,k\n"
    "sgemm,,,N,T,,10,20,30\ndtrsm,L,U,T,,N,40,50,\n",
    "code fence": "```text\nsgemm NT 10 20 30\ndtrsm LUTN 40 50\n```\n",
    "a log's line in a comment": "sgemm NT 10 20 30 # MKL_VERBOSE SGEMM(N,T,10,20,30)\ndtrsm LUTN 40 50\n",
    "exponents": "sep=;\nsgemm;NT;1e1;2.0E+01;30\ndtrsm;LUTN;4e1;50\n",
    "decimal points": "routine,flags,m,n,k,,\nsgemm,NT,10.0,20.0,30.0,,\ndtrsm,LUTN,40.00,50.00,0.00,,\n",
}

ERRORS = {
    "dsyevd 4 4": "'dsyevd' is not a routine that can be timed, such as sgemm",
    "dherk LN 4 4": "'dherk' is not a routine that can be timed, such as cherk, zherk",
    "znrm2 4": "'znrm2' is not a routine that can be timed, such as snrm2, dnrm2, scnrm2, dznrm2",
    "zger 4 4": "'zger' is not a routine that can be timed, such as sger, dger, cgeru, zgeru, cgerc, zgerc",
    "sgemv NN 1 2": "sgemv takes 1 flag (trans)",
    "sgemv R 1 2": "the trans flag of sgemv is one of NTC, not R",
    "sgemv N 1 2 3": "sgemv has no k",
    "ddot N 4": "ddot takes no flags",
    "ddot -": "ddot takes the size n, but there are none",
    "ddot 4 4": "ddot has only a length",
    "ddot 1,536": "ddot has only a length",
    "ddot -4": "'-4' is not a size",
    "ddot 4 ld=8": "ddot has no ld",
    "daxpy 4 beta=0": "daxpy has no beta",
    "dsbmv 4 1 kl=1": "dsbmv has no kl",
    "dsymv L 4 5": "dsymv has a square matrix",
    "dtbsv LNN 4": "dtbsv takes the sizes n k, but there is 1",
    "dgbmv N 4 4": "dgbmv takes the sizes m n k, but there are 2",
    "dgbmv N 4 4 2 kl=3": "kl is 3, but the third size, which is kl + ku, is 2",
    "sgemm NQ 1 2 3": "'nq' is neither flags nor a size",
    "sgemm NL 1 2 3": "the trans flag of sgemm is one of NTC, not L",
    "zherk LT 4 4": "the trans flag of zherk is one of NC, not T",
    "dtrsm LL 4 4": "dtrsm takes 4 flags",
    "sgemm NN 1 2": "sgemm takes the sizes m n k, but there are 2",
    "sgemm NN 1 2 3 4": "sgemm takes the sizes m n k, but there are 4",
    "sgemm NN": "sgemm takes the sizes m n k, but there are none",
    "sgemm NN 1 -2 3": "'-2' is not a size",
    "sgemm NN 1.5 2 3": "'1.5' is not a size",
    "sgemm NN 1.000 2 3": "'1.000' is not a size",
    "sgemm NN 1,024 512": "'024' starts with a zero",
    "sgemm NN 1,536 512": "'1,536' may be one number or several",
    '"1,536",512': "'1,536' may be one number or several",
    "dtrsm 8 ld=1,536": "'ld=1,536' may be one number or several",
    "sgemm NN 1 0 3": "a size is 0",
    "sgemm NN 1 2 99999999999999999999": "99999999999999999999 is above 2147483647",
    "dsyrk LN 4 5 6": "dsyrk updates a square matrix",
    "dtrsm LLNN 4 5 6": "dtrsm has no k",
    "sgemm NN 1 2 3 lda=4": "'lda=4' is not an option",
    "dsyrk LN 4 4 batch=2": "only gemm has batches",
    "sgemm NN 1.25e1 2 3": "'1.25e1' is not a size",
    "#DIV/0!,2,3": "#DIV/0! is a spreadsheet's error",
    "1 2\0 3": "it has a NUL byte",
    "m,n,k,dtype": "'dtype' is not a known column",
    "m,n,k,m": "the header has the column 'm' twice",
}


class Shapes(ShapeFileTest):
    def test_spellings(self):
        for name, text in SPELLINGS.items():
            with self.subTest(name):
                self.assertEqual(self.listed("--shapes", self.file(text)), BOTH)

    def test_what_may_be_left_out(self):
        self.assertEqual(
            self.listed(
                "1x2x3", "TN 4 5 6", "zgemm 7", "ssyrk 8 9", "chemm 3 4", "dgemmtr UNT 5 6", "i8gemm 2 ld=8"
            ),
            [
                "dgemm NN 1 2 3",
                "dgemm TN 4 5 6",
                "zgemm NN 7 7 7",
                "ssyrk LN 8 8 9",
                "chemm LL 3 4 0",
                "dgemmt UNT 5 5 6",
                "i8gemm NN 2 2 2 ld=8",
            ],
        )

    def test_levels_1_and_2_read_back_as_they_are_listed(self):
        shapes = vector_shapes("sdcz", 7, 5, 3)
        self.assert_read("\n".join(shapes), shapes)
        self.assertIn("dtbsv LNN 4000 4000 30", self.listed("--shapes", SUITES / "vectors.txt"))

    def test_levels_1_and_2_need_only_the_sizes_that_they_have(self):
        typed = {
            "DZNRM2 9": "dznrm2 - 9 1 0",
            "cblas_zdotc_sub \u2013 9": "zdotc - 9 1 0",
            "dger 4x5": "dger - 4 5 0",
            "sgemv 4": "sgemv N 4 4 0",
            "chpr2 U 4": "chpr2 U 4 4 0",
            "dtbsv 9 2": "dtbsv LNN 9 9 2",
            "dgbmv T 8 9 5": "dgbmv T 8 9 5 kl=2",
            "dgbmv 8 9 5 kl=0": "dgbmv N 8 9 5 kl=0",
            "ddot - 9 1 0": "ddot - 9 1 0",
        }
        self.assertEqual(self.listed(*typed), [*typed.values()])
        self.assertEqual(self.listed(*" ".join(typed).split()), [*typed.values()])

    def test_a_table_may_leave_those_other_sizes_blank(self):
        header = "routine,flags,m,n,k,kl\n"
        self.assert_read(
            header + "ddot,,,9,,\ndaxpy,-,9,,0,\ndsymv,U,,4,0,\ndgemv,T,4,5,,\ndtbsv,,9,,2,\ndgbmv,N,8,9,5,1\n",
            ["ddot - 9 1 0", "daxpy - 9 1 0", "dsymv U 4 4 0", "dgemv T 4 5 0", "dtbsv LNN 9 9 2",
             "dgbmv N 8 9 5 kl=1"],
        )
        for row in ("dgemv,N,,5,,", "dtbsv,LNN,9,9,,", "ddot,,,,0,", "ddot,-,,1,0,"):
            self.assert_unread(header + row, "line 2: a size is missing")
        self.assert_unread("routine,m,n,k,incx\n", "'incx' is not a known column")

    def test_arguments_need_no_quotes(self):
        self.assertEqual(self.listed(*"sgemm NT 10 20 30 dtrsm LUTN 40x50".split()), BOTH)
        self.assertEqual(
            self.listed(*"dsyr2k 4x5 1x2x3 4 5 6".split()),
            ["dsyr2k LN 4 4 5", "dgemm NN 1 2 3", "dgemm NN 4 5 6"],
        )

    def test_errors_name_the_line_and_the_cause(self):
        for line, cause in ERRORS.items():
            with self.subTest(line):
                path = self.file(f"# fine\r\n1 2 3\r\n{line}\r\n")
                self.assert_refused(f"shapes.txt, line 3: {cause}", "bench", "--shapes", path)

    def test_commas_alone_part_sizes_of_any_length(self):
        self.assert_read(
            "dsyr2k 64,128\n100,200,300 ld=512\n", ["dsyr2k LN 64 64 128", "dgemm NN 100 200 300 ld=512"]
        )

    def test_deepbench_rows_are_of_floats(self):
        shapes = ["sgemm NT 61 37 45", "sgemm TN 5 6 7"]
        for text in (
            "61, 37, 45, false, true\n5, 6, 7, true, false\n",
            "[\n    (61, 37, 45, False, True),\n    (5, 6, 7, True, False),\n]\n",
            "// m, n, k, a_t, b_t\nstd::vector<std::tuple<int, int, int, bool, bool>> mine = {\n"
            "  std::make_tuple(61, 37, 45, false, true),  // 1\n  std::make_tuple(5, 6, 7, true, false)\n};\n",
            "m n k a_t b_t\n61 37 45 0 1\n5 6 7 1 0\n",
            "M,N,K,A Transpose,B Transpose\n61,37,45,N,T\n5,6,7,TRUE,FALSE\n",
        ):
            with self.subTest(text):
                self.assert_read(text, shapes)
        self.assert_read("zgemm 1, 2, 3, true, true", ["zgemm TT 1 2 3"])

    def test_a_line_has_a_limit(self):
        self.assert_read("1 2 3".ljust(2**20) + "\n", ["dgemm NN 1 2 3"])
        self.assert_unread("4 5 6\n" + "1 2 3".ljust(2**20 + 1), "line 2: it is longer than 1 MiB")

    def test_a_long_line_is_refused_without_reading_it_all(self):
        script = '{ head -c 100000000 /dev/zero || touch unread; } 2> /dev/null | "$0" bench --shapes -'
        self.assert_refused("line 1: it is longer than 1 MiB", "-c", script, PENTAD, program="sh")
        self.assertTrue((self.folder / "unread").exists())

    def test_a_message_is_short_whatever_it_quotes(self):
        for start, filler in (("", "q"), ("", "9"), ("4 ", "n"), ("4 ", "é"), ("4 x=", "\x1b"), ("m,n,", "q")):
            with self.subTest(start + filler):
                message = self.assert_unread(start + filler * 100_000, "line 1: ")
                self.assertLess(len(message), 300)
                self.assertTrue(message.strip().isprintable(), ascii(message))

    def test_unusable_files(self):
        self.assert_refused("cannot read nothing.txt", "bench", "--shapes", "nothing.txt")
        self.assert_refused("directory", "bench", "--shapes", ".")
        self.assert_refused("has no shape", "bench", "--shapes", self.file("m n k\n# none\n"))
        self.assert_refused("UTF-16", "bench", "--shapes", self.file("1 2 3\n", "utf-16"))

    def test_sweeps(self):
        sizes = [
            line.split()[2] for line in self.listed("sgemm TN @ 5 @", "--sweep", "1:3,10:30:10,40:170:x2,7")
        ]
        self.assertEqual(sizes, "1 2 3 7 10 20 30 40 80 160".split())
        for ranges in ("5:1", "0:4", "1:9:0", "1:9:x1", "a:b", "1:2:3:4", "1:2000000000"):
            self.assert_refused(f"--sweep '{ranges}'", "bench", "--sweep", ranges)
        self.assert_refused("with @", "bench", "1x2x3", "--sweep", "1:3")

    def test_random_draws_are_seeded_and_read_back(self):
        drawn = self.listed("--random", 200, "--seed", 5)
        self.assertEqual(drawn, self.listed("--random", 200, "--seed", 5))
        self.assertNotEqual(drawn, self.listed("--random", 200, "--seed", 6))
        self.assertEqual(drawn, self.listed("--shapes", self.file("\n".join(drawn))))
        self.assertEqual({line[0] for line in drawn}, set("sdcz"))
        sizes = sorted(int(size) for line in drawn for size in line.split()[2:])
        self.assertTrue(sizes[0] == 1 and 25 < sizes[300] < 80 and 1500 < sizes[-1] <= 2000, sizes)

    def test_a_shape_too_large_for_memory_is_refused_before_any_timing(self):
        for shape in ("zgemm 2000000 2000000 1", "dgemm 2147483647 batch=2147483647"):
            self.assert_refused("GB of memory", "bench", "8x8x8", shape)
