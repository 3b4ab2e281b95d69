"""Shapes as people type them, read back through `pentad bench --list`."""

from harness import CommandTest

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
    "exponents": "sep=;\nsgemm;NT;1e1;2.0E+01;30\ndtrsm;LUTN;4e1;50\n",
    "decimal points": "routine,flags,m,n,k,,\nsgemm,NT,10.0,20.0,30.0,,\ndtrsm,LUTN,40.00,50.00,0.00,,\n",
}

ERRORS = {
    "sgemv NN 1 2 3": "'sgemv' is not a level-3 routine",
    "dherk LN 4 4": "'dherk' is not a level-3 routine",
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


class Shapes(CommandTest):
    def listed(self, *arguments, **how):
        return self.pentad("bench", "--list", *arguments, **how).stdout.splitlines()

    def file(self, text, encoding="utf-8"):
        (self.folder / "shapes.txt").write_bytes(text.encode(encoding))
        return "shapes.txt"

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

    def test_a_cell_holds_one_number(self):
        self.assert_refused(
            "line 2: '1,500' is not a size", "bench", "--shapes", self.file('m,n,k\n"1,500",2,\n')
        )

    def test_an_empty_cell_does_not_shift_the_others(self):
        for row in ("sgemm,,,64", "sgemm,,64,", "dtrsm,40,,50"):
            self.assert_refused(
                "line 2: a size is missing", "bench", "--shapes", self.file("op,m,n,k\n" + row)
            )
        self.assert_refused("routine is missing", "bench", "--shapes", self.file("op,m,n,k\n,1,2,3"))

    def test_unusable_files(self):
        self.assert_refused("cannot read nothing.txt", "bench", "--shapes", "nothing.txt")
        self.assert_refused("directory", "bench", "--shapes", ".")
        self.assert_refused("has no shape", "bench", "--shapes", self.file("m n k\n# none\n"))
        self.assert_refused("UTF-16", "bench", "--shapes", self.file("1 2 3\n", "utf-16"))

    def test_a_log_is_grouped_and_sorted_by_time(self):
        tail = "# path=packed threads=2 provider=pentad"
        log = (
            f"step 1 of 2\n100\ndgemm NT 9 6 4 {tail} time=1.000us\nsgemm NN 0 5 5 {tail} time=9.000us\n"
            f"working... sgemm NN 2 2 2 {tail} time=5.000us batch=7\ndgemm NT 9 6 4 {tail} time=1.000us\n"
        )
        self.assertEqual(
            self.listed("--shapes", "-", stdin=log), ["sgemm NN 2 2 2 batch=7", "dgemm NT 9 6 4  # 2 calls"]
        )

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
