"""Shapes under a header, as spreadsheets save them."""

from harness import ShapeFileTest

BOTH = ["dgemm NN 1 2 3", "dgemm NN 10 20 30"]

TABLES = {
    "a # in quotes": 'name,m,n,k\nfc,1,2,3\n"layer #1",10,20,30\n',
    "a # without quotes": "name,m,n,k\nop #1,1,2,3\nlayer #2,10,20,30\n",
    "a # that starts a name": 'name;m;n;k\n"#1";1;2;3\n"#N/A";10;20;30\n',
    "a # between spaces": 'name m n k\nfc#1 1 2 3\n"layer #1" 10 20 30 # last\n',
    "a # in the header": "layer #,m,n,k\n1,1,2,3\n2,10,20,30\n",
    "a # for row numbers": "#,m,n,k\n1,1,2,3\n2,10,20,30\n",
    "comments": 'name,m,n,k # 3 sizes\n#a,7,7,7\n"# b, c",,,\nd,1,2,3 # e,"f\ng,10,20,30,# h\n',
    "a comment after a quote": 'm,n,k,note\n1,2,"3" # a, "b\n10,20,30,"c,d"#e\n',
    "an error in a note": "m,n,k,note\n1,2,3,#N/A\n10,20,30,\n",
    "other separators in a note": "m,n,k,note\n1,2,3,a; b\n10,20,30,a\tb;c;d;e;f\n",
    "commas in a note": "note\tm\tn\tk\na, b, c, d\t1\t2\t3\n\t10\t20\t30\n",
    "quotes in a note": 'note,m,n,k\n"say ""a,b""",1,2,3\n5" disk,10,20,30\n',
    "stray quotes": 'm,n,k,note\n1,2,3,"big" layer\n10,20,30,"x"\n',
    "line breaks in a note": 'note,m,n,k\r\n"size\r\n\r\n# 7,7,7\r\nend",1,2,3\r\nb,10,20,30\r\n',
    "rows that were added by hand": "k,n,m\n3 2 1\n30;20;10\n",
    "a header of spaces over commas": "name m n k\nmy layer,1,2,3\nb, 10, 20, 30\n",
    "spaces in a name, and commas": "name m n k batch\nconv 1, 1, 2, 3\nb 10 20 30 1\n",
    "quoted commas between spaces": 'name shape ld\na "1,2,3" 0\n"b,c" 10x20x30\n',
    "two tables": "m,n,k\n1,2,3\n\nk;n;m\n30;20;10\n",
    "the index of pandas": ",m,n,k\n0,1,2,3\n1,10,20,30\n",
    "units": "M (rows),N (columns),K [depth]\n1,2,3\n10,20,30\n",
    "Markdown": "| name | m | n | k |\n| --- | --: | --: | --: |\n| a, b | 1 | 2 | 3 |\n| c | 10 | 20 | 30 |\n",
}

ERRORS = {
    'm,n,k,batch\n8,8,8,"1,536"': "line 2: '1,536' is not a size: its comma may mark thousands or a fraction",
    "m;n;k;ld\n8;8;8;1,536": "line 2: '1,536' is not a size: its comma",
    "m;n;k;batch\n8;8;8;1.536": "line 2: '1.536' is not a size: its point",
    "m;n;k;batch\n8;8;8;1\u00a0536": "line 2: '1\u00a0536' is not a size",
    "m;n;k;beta\n8;8;8;0,5": "line 2: '0,5' is not a size",
    'm,n,k\n"1,500",2,': "line 2: '1,500' is not a size",
    'shape,note\n"1,536x8",a': "line 2: '1,536' may be one number or several",
    "m,n,k,batch\n8,8,8,1,536": "line 2: the header has 4 columns, but this row has 5",
    "m,n,k,\n8,8,1,536": "line 2: '536' is in a column with no name",
    "m,n,k,batch\n8,8,8,#REF!": "line 2: #REF! is a spreadsheet's error",
    "op,m,n,k\nsgemm,,,64": "line 2: a size is missing",
    "op,m,n,k\nsgemm,,64,": "line 2: a size is missing",
    "op,m,n,k\nsgemm,,64": "line 2: a size is missing",
    "op,m,n,k\ndtrsm,40,,50": "line 2: a size is missing",
    "op,m,n,k\ndtrsm,,40,50": "line 2: a size is missing",
    "name,m,n,k\na,1,2,3\nlayer,,,": "line 3: a size is missing",
    "op,m,n,k\n,1,2,3": "line 2: the routine is missing",
    "name,m,n,k\na,1,2,3\nTotal,1,2,3": "line 3: this seems to be a row of totals",
    'm,n,k,note\n1,2,3,"a\n4,5,6,b': "line 2: a quote is never closed",
    'm,n,k,note\n1,2,3,"a' + "\n4,5,6,b" * 200: "line 2: a quote is not closed within 100 lines",
    "m,n,k,batch size\n1,2,3,4": "line 1: 'batchsize' is not a known column",
    "op,rows,n,k\ndtrsm,1,2,3": "line 1: 'rows' is not a known column",
    "1 2 3\nsgemm 4 5\nm,n,k\n1,2,3": "line 2: sgemm takes the sizes m n k",
    "My shapes\n1 2 3": "line 1: 'my' is not a routine",
}


class Tables(ShapeFileTest):
    def test_cells_are_split_as_the_header_was(self):
        for name, text in TABLES.items():
            with self.subTest(name):
                self.assert_read(text, BOTH)

    def test_errors_name_the_line_and_the_cause(self):
        for text, cause in ERRORS.items():
            with self.subTest(text[:40]):
                self.assert_unread(text, cause)

    def test_titles_are_skipped_and_the_user_is_told(self):
        for title in ("My model", "GEMM sizes for ResNet 50,,\n,,", "Shape list\n=====", "Sizes\nBy,me", '"A, B'):
            with self.subTest(title):
                self.assert_read(f"{title}\nm,n,k\n1,2,3\n10,20,30\n", BOTH, "skipped a line above the header")

    def test_an_unknown_column_is_ignored_and_the_user_is_told(self):
        self.assert_read("m,GFLOPS,n,k\n1,9.5,2,3\n10,7,20,30\n", BOTH, "ignored the unknown column 'gflops'")

    def test_a_comment_that_may_be_a_row_is_pointed_out(self):
        self.assert_read("name,m,n,k\na,1,2,3\n#2,10,20,30\n", BOTH[:1], "line 3: took it for a comment")
