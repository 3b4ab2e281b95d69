"""The logs of Pentad, MKL and oneDNN, and benchdnn's lists."""

from harness import ShapeFileTest

TAIL = "# path=packed threads=2 provider=pentad"

# P stands for a pointer.
MKL_CALLS = {
    "SGEMM(N,T,3,5,7,P,P,20,P,20,P,P,20)": ["sgemm NT 3 5 7"],
    "DGEMM_64(t,n,3,5,7,P,P,20,P,20,P,P,20)": ["dgemm TN 3 5 7"],
    "ZGEMM3M(N,C,3,5,7,P,P,20,P,20,P,P,20)": ["zgemm NC 3 5 7"],
    "DGEMMT(U,N,T,5,7,P,P,20,P,20,P,P,20)": ["dgemmt UNT 5 5 7"],
    "CHEMM(R,U,3,5,P,P,20,P,20,P,P,20)": ["chemm RU 3 5 0"],
    "DSYRK(U,T,5,7,P,P,20,P,P,20)": ["dsyrk UT 5 5 7"],
    "ZHER2K(U,C,5,7,P,P,20,P,20,P,P,20)": ["zher2k UC 5 5 7"],
    "STRSM(R,U,T,U,3,5,P,P,20,P,20)": ["strsm RUTU 3 5 0"],
    "GEMM_BF16BF16F32(N,T,3,5,7,P,P,20,P,20,P,P,20)": ["sbgemm NT 3 5 7"],
    "GEMM_S8U8S32(N,T,F,3,5,7,P,P,20,P,P,20,P,P,P,20,P)": ["i8gemm NT 3 5 7"],
    "SGEMM_COMPUTE(%s,T,3,5,7,P,20,P,20,P,P,20)": ["sgemm NT 3 5 7"],
    "SGEMM_BATCH_STRIDED(N,T,3,5,7,P,P,20,400,P,20,400,P,P,20,400,9)": ["sgemm NT 3 5 7 batch=9"],
    "DTRSM_BATCH_STRIDED(R,U,T,U,3,5,P,P,20,400,P,20,400,9)": ["dtrsm RUTU 3 5 0  # 9 calls"],
    "SGEMM_BATCH(N,N,3,5,7,P,P,20,P,20,P,P,20,1,2)": ["sgemm NN 3 5 7 batch=2"],
    "SGEMM_BATCH({N,T},{N,T},{3,4},{5,6},{7,8},P,P,{9,9},P,{9,9},P,P,{9,9},2,{2,1})": [
        "sgemm NN 3 5 7 batch=2",
        "sgemm TT 4 6 8",
    ],
}


def mkl(call, time="1.50us"):
    name, arguments = call.split("(")
    arguments = arguments.replace("P", "0x7ffe12a0").replace("%s", "P")
    return f"MKL_VERBOSE {name}({arguments} {time} CNR:OFF Dyn:1 FastMM:1 TID:0  NThr:2\n"


def onednn(kind, tags, problem, types="f32 f32 f32", direction="undef", time=0.5):
    tensors = zip(("src", "wei", "dst"), types.split(), tags.split())
    described = " ".join(f"{name}:{type}::blocked:{tag}::f0" for name, type, tag in tensors)
    return f"onednn_verbose,v1,primitive,exec,cpu,{kind},jit:avx2,{direction},{described},,,{problem},{time}\n"


# A row-major product is the column-major one of the transposes, in the other order.
ONEDNN_CALLS = {
    onednn("matmul", "ab ab ab", "3x7:7x5"): "sgemm NN 5 3 7",
    onednn("matmul", "ba ab ab", "3x7:7x5:3x5"): "sgemm NT 5 3 7",
    onednn("matmul", "ab ba ba", "3x7:7x5"): "sgemm TN 3 5 7",
    onednn("matmul", "acbd abdc abcd", "2x1x3x7:2x4x7x5", "bf16 bf16 f32"): "sbgemm TN 5 3 7 batch=8",
    onednn("matmul", "ab BA16a64b4a ab", "3x7:7x5", "u8 s8 f32"): "i8gemm NN 5 3 7",
    onednn("gemm_api", "ab ba ab", "3x7:7x5"): "sgemm TN 5 3 7",
    onednn("inner_product", "abcd abcd ab", "mb3ic7ih2iw4oc5"): "sgemm TN 5 3 56",
    onednn("inner_product", "ab ba ab", "mb3ic7oc5"): "sgemm NN 5 3 7",
    onednn("inner_product", "ab ab ab", "mb3ic7oc5", direction="backward_data"): "sgemm NN 7 3 5",
    onednn("inner_product", "ab ab ab", "mb3ic7oc5", direction="backward_weights"): "sgemm NT 7 5 3",
    onednn("matmul", "ab ab ab", "3x7:7x5").replace(",v1,", ",v1,1700000000000.25,"): "sgemm NN 5 3 7",
    "dnnl_verbose,exec,cpu,matmul,gemm:jit,undef,src_f32::blocked:abc:f0 wei_f32::blocked:acb:f0 "
    "dst_f32::blocked:abc:f0,attr-post-ops:eltwise_relu ,,b2m3n5k7,0.4\n": "sgemm TN 5 3 7 batch=2",
}

BENCHDNN_LISTS = {
    '# mine\n3x7:7x5\n2x3x7:1x7x5_n"attention:#1*12"  # two\n': ["sgemm NN 5 3 7", "sgemm NN 5 3 7 batch=2"],
    "--dt=bf16,u8:s8:f32 --wtag=ba --attr-scales=src:common:2 3x7:7x5\n--reset\n3x7:7x5 1x2:2x4\n": [
        "sbgemm TN 5 3 7",
        "i8gemm TN 5 3 7",
        "sgemm NN 5 3 7",
        "sgemm NN 4 1 2",
    ],
    "./benchdnn --matmul --cfg=u8s8f32 \\\n  m3n5k7\n": ["i8gemm NN 5 3 7"],
    "--stag=ab,any, \\\n   ba\n3x7:\\\n7x5\n": ["sgemm NN 5 3 7", "sgemm NT 5 3 7"],
    'ic7oc5n"fc"\nmb3_ic7ih2_oc5\n--mb=9 --dir=BWD_D mb3ic7oc5\n': [
        "sgemm TN 5 2 7",
        "sgemm TN 5 3 28",
        "sgemm NN 7 9 5",
    ],
}


class Pentad(ShapeFileTest):
    def test_levels_1_and_2(self):
        tail = "# path=vector threads=1 provider=pentad time"
        self.assert_read(
            f"izamax - 9 1 0 {tail}=1.000us\nddot - 0 1 0 {tail}=9.000us\n"
            f"zgbmv R 8 9 5 {tail}=3.000us kl=0\nzgbmv R 8 9 5 {tail}=4.000us kl=5\n"
            f"izamax - 9 1 0 {tail}=1.000us\n",
            ["zgbmv R 8 9 5 kl=5", "zgbmv R 8 9 5 kl=0", "izamax - 9 1 0  # 2 calls"],
        )

    def test_a_log_is_grouped_and_sorted_by_time(self):
        log = (
            f"step 1 of 2\n100\ndgemm NT 9 6 4 {TAIL} time=1.000us\nsgemm NN 0 5 5 {TAIL} time=9.000us\n"
            f"working... sgemm NN 2 2 2 {TAIL} time=5.000us batch=7\ndgemm NT 9 6 4 {TAIL} time=1.000us\n"
        )
        self.assertEqual(
            self.listed("--shapes", "-", stdin=log), ["sgemm NN 2 2 2 batch=7", "dgemm NT 9 6 4  # 2 calls"]
        )

    def test_a_call_that_was_handed_to_mkl_counts_once(self):
        log = mkl("DGEMM(N,T,9,6,4,P,P,9,P,6,P,P,9)") + f"dgemm NT 9 6 4 {TAIL} time=1.000us\n"
        self.assert_read(log, ["dgemm NT 9 6 4"], "skipped its other lines: 1")

    def test_the_program_may_print_a_line_of_any_length(self):
        call = f"dgemm NT 9 6 4 {TAIL} time=1.000us\n"
        self.assert_read(call + "x" * 2**21 + "\n" + call, ["dgemm NT 9 6 4  # 2 calls"], "is a log")


class Mkl(ShapeFileTest):
    def test_every_kind_of_call(self):
        for call, shapes in MKL_CALLS.items():
            with self.subTest(call):
                self.assert_read(mkl(call), shapes)

    def test_a_log_is_grouped_and_sorted_by_time(self):
        times = {1: "900ns", 2: "1.20s", 3: "30.00us", 4: "2.00ms"}
        log = "MKL_VERBOSE oneMKL 2025 for Intel(R) 64 architecture, Lnx 2.40GHz lp64 sequential\n64\n"
        log += "".join("[0] " + mkl(f"DSYRK(L,N,{n},7,P,P,9,P,P,9)", time) for n, time in times.items())
        log += mkl("DSYRK(l,n,1,7,P,P,9,P,P,9)") + mkl("DGEMV(N,3,5,P,P,9,P,1,P,P,1)")
        log += mkl("SGEMM_PACK(A,N,3,5,7,P,P,9,P)") + mkl("DGEMM(N,N,0,5,7,P,P,9,P,9,P,P,9)")
        shapes = [f"dsyrk LN {n} {n} 7" for n in (2, 4, 3)] + ["dsyrk LN 1 1 7  # 2 calls"]
        self.assert_read(log, shapes, "skipped its other lines: 4")

    def test_the_user_is_told_of_calls_that_cannot_be_timed(self):
        log = mkl("DSYRK(L,N,5,7,P,P,9,P,P,9)") + mkl("GEMM_F16F16F32(N,T,3,5,7,P,P,9,P,9,P,P,9)")
        note = "line 2: skipped a call: no routine here does what 'gemm_f16f16f32' does (and 1 more)"
        self.assert_read(log + "MKL_VERBOSE DGEMM(N,N,3,5,7", ["dsyrk LN 5 5 7"], note)


class OneDnn(ShapeFileTest):
    def test_every_kind_of_call(self):
        for line, shape in ONEDNN_CALLS.items():
            with self.subTest(line):
                self.assert_read(line, [shape])

    def test_only_products_that_ran_are_counted(self):
        small, large = (onednn("matmul", "ab ab ab", f"{m}x7:7x5", time=m) for m in (1, 3))
        log = "onednn_verbose,v1,info,cpu,isa:Intel AVX2\n" + small.replace("exec", "create:cache_miss")
        log += small * 2 + onednn("convolution", "abcd abcd abcd", "mb1_ic3oc8_ih9oh9kh1") + large
        log += onednn("matmul", "ab ab ab", "3x7:7x5", "f16 f16 f16")
        note = "line 7: skipped a call: no routine here multiplies 'f16' by 'f16'"
        self.assert_read(log, ["sgemm NN 5 3 7", "sgemm NN 5 1 7  # 2 calls"], note)

    def test_benchdnn_lists(self):
        for text, shapes in BENCHDNN_LISTS.items():
            with self.subTest(text):
                self.assert_read(text, shapes)
        self.assert_read("--dt=f16,f64 3x7:7x5", ["dgemm NN 5 3 7"], "line 1: skipped a problem")

    def test_a_list_includes_those_beside_it(self):
        (self.folder / "lists").mkdir()
        (self.folder / "lists/outer").write_text("--dt=bf16 --batch=inner\n")
        (self.folder / "lists/inner").write_text("3x7:7x5\n")
        self.assertEqual(self.listed("--shapes", "lists/outer"), ["sbgemm NN 5 3 7"])

    def test_faulty_lists(self):
        for text, cause in {
            "3x7:8x5": "'3x7:8x5' has two different sizes for k",
            "2x3x7:4x7x5": "has batches of two different sizes",
            "mb1ic3oc8ih9kh3": "is neither a matmul nor an inner product",
            "70000x70000x1x1:1x1x1x1": "is above 2147483647",
            "--batch=shapes.txt": "nested more than 8 deep",
            "--batch=absent": "cannot read ./absent",
        }.items():
            with self.subTest(text):
                self.assert_unread(text, cause)
