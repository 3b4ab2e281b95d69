// Bad input gets an error that names its cause, and leaves the output alone.
#include <gtest/gtest.h>
#include <pentad/pentad.h>

#include <numeric>
#include <pentad/pentad.hpp>

#include "frame/api/overlap.hpp"
#include "testsuite/support/dense.hpp"

namespace pentad::test {
namespace {

class errors : public testing::Test {
protected:
    errors() { std::iota(memory.begin(), memory.end(), 1.0F); }

    /// Tries both the throwing form and the other.
    void expect(errc code, const std::string& words, const std::function<void(const options&)>& call) {
        SCOPED_TRACE(words);
        const std::vector<float> before = memory;
        status outcome;
        call({.status = &outcome});
        EXPECT_EQ(outcome.code, code);
        EXPECT_NE(std::string(outcome.message).find(words), std::string::npos) << outcome.message;
        try {
            call({});
            ADD_FAILURE() << "nothing was thrown";
        } catch (const error& thrown) {
            EXPECT_EQ(thrown.code(), code);
            EXPECT_STREQ(thrown.what(), outcome.message);
        }
        EXPECT_EQ(memory, before);
    }

    void expect_gemm(errc code, const std::string& words, matrix_view<float> x, matrix_view<float> y,
                     matrix_view<float> z) {
        expect(code, words, [&](const options& how) { gemm(1, x, y, 0, z, how); });
    }

    void expect_fused(errc code, const std::string& words, const epilogue<float>& steps) {
        expect(code, words, [&](const options& how) { gemm(1, a, b, 0, fused(c, steps), how); });
    }

    void expect_context(errc code, const std::string& words, context_options wanted) {
        expect(code, words, [&](const options& how) {
            wanted.status = how.status;
            const context made(wanted);
        });
    }

    std::vector<float> memory = std::vector<float>(400);
    float* at = memory.data();
    matrix_view<float> a = col_major(at, 3, 4), b = col_major(at + 100, 4, 5), c = col_major(at + 200, 3, 5);
    matrix_view<float> square = col_major(at + 300, 3, 3);
};

TEST_F(errors, shapes) {
    expect_gemm(errc::shape_mismatch, "a.cols is 4 but b.rows is 5", a, transposed(b), c);
    expect_gemm(errc::shape_mismatch, "a.rows is 3 but c.rows is 2", a, b, c.block(0, 0, 2, 5));
    expect_gemm(errc::shape_mismatch, "b.cols is 5 but c.cols is 4", a, b, c.block(0, 0, 3, 4));
    expect_gemm(errc::invalid_argument, "b (4 x -1, strides 1 and 4) has a negative size", a,
                b.block(0, 0, 4, -1), c);
    expect_gemm(errc::invalid_argument, "a (3 x 4, strides 1 and 3) has a null pointer",
                {nullptr, 3, 4, 1, 3}, b, c);
    expect_gemm(errc::invalid_argument, "c (3 x 5, strides 1 and 3) has a null pointer", a, b,
                {nullptr, 3, 5, 1, 3});
    expect(errc::invalid_argument, "max_threads is -2",
           [&](const options& how) { gemm(1, a, b, 0, c, {.max_threads = -2, .status = how.status}); });
    expect(errc::shape_mismatch, "a.cols is 4 but b.rows is 3",
           [&](const options& how) { explain(a, a, c, how); });
}

TEST_F(errors, sizes_that_overflow) {
    for (const index_t stride : {INT64_MAX, INT64_MIN, INT64_MAX / 8, INT64_MIN / 8}) {
        expect_gemm(errc::overflow, "a (3 x 4", {at, 3, 4, 1, stride}, b, c);
        expect_gemm(errc::overflow, "c (3 x 5", a, b, {c.data, 3, 5, stride, 1});
    }
    expect_gemm(errc::overflow, "a (3 x", {at, 3, INT64_MAX, 0, 0}, {at, INT64_MAX, 5, 0, 0}, c);
    expect_gemm(errc::overflow, "runs off the end", {at, 3, 4, 1, -(index_t{1} << 58)}, b, c);
    expect(errc::out_of_memory, "not enough memory", [&](const options& how) {
        pack_left(matrix_view<float>{at, index_t{1} << 30, index_t{1} << 30, 0, 0}, how);
    });
}

TEST_F(errors, overlap) {
    expect_gemm(errc::overlap, "c (3 x 5, strides 1 and 2) overlaps itself", a, b,
                col_major(c.data, 3, 5, 2));
    expect_gemm(errc::overlap, "overlaps itself", a, b, {c.data, 3, 5, 0, 3});
    expect_gemm(errc::overlap, "overlaps a (3 x 4", a, b, col_major(at + 11, 3, 5));
    expect_gemm(errc::overlap, "overlaps b (4 x 5", a, b, row_major(at + 86, 3, 5));
    expect_fused(errc::overlap, "overlaps bias", {.bias = {c.data + 14, 5}});
    expect(errc::overlap, "overlaps a", [&](const options& how) { syrk(1, square, 0, lower(square), how); });
}

TEST_F(errors, disjoint_blocks_and_triangles_of_one_matrix_are_accepted) {
    const auto whole = col_major(at, 10, 10);
    status outcome = {.code = errc::overlap, .message = "stale"};
    gemm(-1, whole.block(4, 0, 6, 4), whole.block(0, 4, 4, 6), 1, whole.block(4, 4, 6, 6),
         {.status = &outcome});
    EXPECT_TRUE(outcome.ok());
    EXPECT_STREQ(outcome.message, "");
    EXPECT_NO_THROW(trmm(1, lower(whole.block(0, 0, 4, 4)), whole.block(0, 3, 3, 4), {.status = &outcome}));
    EXPECT_EQ(outcome.code, errc::shape_mismatch);
    EXPECT_NO_THROW(trmm(1, whole.block(0, 2, 2, 4), lower(whole.block(0, 0, 4, 4))));
    EXPECT_NO_THROW(gemm(1, square, square, 0, col_major(at, 3, 3)));
}

/// How many elements of `x` cover each byte.
std::vector<int> bytes_of(const detail::operand& x) {
    std::vector<int> counts(2048);
    for (index_t j = 0; j < x.cols; ++j) {
        for (index_t i = 0; i < x.rows; ++i) {
            if (!in_part(x.stored, i, j) || (x.unit_diagonal && i == j)) continue;
            int* first = counts.data() + detail::address_of(x.data) + (i * x.rs + j * x.cs) * x.type.bytes;
            for (index_t byte = 0; byte < x.type.bytes; ++byte) ++first[byte];
        }
    }
    return counts;
}

TEST(overlap, agrees_with_counting_the_bytes) {
    random_source random(6);
    const auto draw = [&](bool has_unit_stride, bool may_be_triangle) {
        detail::operand x;
        x.data = reinterpret_cast<const void*>(random.between(960, 1060));
        x.type.bytes = random.pick<std::uint8_t>({1, 4});
        x.rows = random.between(1, 5);
        x.cols = random.between(1, 5);
        x.rs = has_unit_stride ? random.pick({1, -1}) : random.between(-6, 6);
        x.cs = random.pick<index_t>({8, -8, random.between(-9, 9)});
        if (random.one_in(2)) std::swap(x.rs, x.cs);
        if (may_be_triangle && random.one_in(3)) {
            x.cols = x.rows;
            x.stored = random.pick({part::lower, part::upper});
            x.unit_diagonal = random.one_in(2);
        }
        return x;
    };
    int overlaps = 0;
    for (int trial = 0; trial < 6000; ++trial) {
        const bool is_exact = trial % 3 != 0;
        const detail::operand x = draw(is_exact, true);
        const detail::operand y = draw(is_exact, false);
        const std::vector<int> of_x = bytes_of(x);
        const std::vector<int> of_y = bytes_of(y);
        const bool truth = std::inner_product(of_x.data(), of_x.data() + of_x.size(), of_y.data(), 0) > 0;
        overlaps += truth ? 1 : 0;
        for (const bool said : {provably_overlap(x, y), provably_overlap(y, x)}) {
            ASSERT_TRUE(said == truth || (!is_exact && !said)) << "trial " << trial;
        }
        ASSERT_EQ(overlaps_itself(y), *std::max_element(of_y.data(), of_y.data() + of_y.size()) > 1) << trial;
    }
    EXPECT_GT(overlaps, 600);
}

TEST_F(errors, level_3) {
    const auto mismatch = [&](const char* words, const std::function<void(const options&)>& call) {
        expect(errc::shape_mismatch, words, call);
    };
    mismatch("a.rows is 3 but a.cols is 4", [&](auto& how) { trsm(1, lower(a), c, how); });
    mismatch("c.cols is 5 but a.rows is 3", [&](auto& how) { trmm(1, c, upper(square), how); });
    mismatch("a.cols is 3 but b.rows is 4", [&](auto& how) { symm(1, lower(square), b, 0, c, how); });
    mismatch("c.rows is 3 but c.cols is 5", [&](auto& how) { gemmt(1, a, b, 0, lower(c), how); });
    mismatch("a.rows is 4 but c.rows is 3", [&](auto& how) { syrk(1, b, 0, lower(square), how); });
    mismatch("a.cols is 4 but b.cols is 5", [&](auto& how) { syr2k(1, a, c, 0, lower(square), how); });
    expect(errc::invalid_argument, "symm does not take a triangle with a unit diagonal",
           [&](auto& how) { symm(1, unit_lower(square), a.block(0, 0, 3, 2), 0, c.block(0, 0, 3, 2), how); });
    expect(errc::invalid_argument, "op is 3", [&](auto& how) {
        perform(request<float>{operation::gemm | operation::gemmt, 1, a, b, 0, c}, how);
    });
    const request<float> solve = {.op = operation::trsm, .a = square, .c = c};
    const auto with = [&](side place, triangle half) {
        return [=](const options& how) {
            perform(request<float>{solve.op, 1, solve.a, {}, 0, solve.c, place, half}, how);
        };
    };
    expect(errc::invalid_argument, "side is 9", with(side{9}, triangle::lower));
    expect(errc::invalid_argument, "half is -1", with(side::left, triangle{-1}));
    // Members that the operation does not name are ignored.
    EXPECT_NO_THROW(perform(request<float>{operation::gemm, 1, a, b, 0, c, side{9}, triangle{9}}));
}

TEST_F(errors, epilogues) {
    const std::array<float, 5> values = {};
    expect_fused(errc::shape_mismatch, "bias has 4 elements but c.cols is 5", {.bias = {values.data(), 4}});
    expect_fused(errc::shape_mismatch, "row_bias has 5 elements but c.rows is 3", {.row_bias = values});
    expect_fused(errc::invalid_argument, "need 8-bit inputs", {.scale = values});
    expect_fused(errc::invalid_argument, "output_scale", {.output_scale = 2});
    expect_fused(errc::invalid_argument, "clamp.low", {.clamp = {1, 0}});
    expect_fused(errc::invalid_argument, "clamp.low", {.clamp = {0, std::nan("")}});
    const auto z = col_major<cfloat>(nullptr, 2, 2);
    expect(errc::invalid_argument, "not complex",
           [&](auto& how) { gemm(1, z, z, 0, fused(z, {.activation = relu}), how); });
    expect(errc::invalid_argument, "c is conjugated",
           [&](auto& how) { gemm(1, z, z, 0, matrix_view<cfloat>{nullptr, 2, 2, 1, 2, true}, how); });
    const auto bytes = col_major<std::int8_t>(nullptr, 2, 2);
    expect(errc::invalid_argument, "gelu", [&](auto& how) {
        gemm(1, bytes, bytes, 0, fused(col_major<std::int32_t>(nullptr, 2, 2), {.activation = gelu}), how);
    });
    for (const interval empty : {interval{0.2, 0.8}, interval{3e9, 4e9}}) {
        expect(errc::invalid_argument, "clamp holds no", [&](auto& how) {
            gemm(1, bytes, bytes, 0, fused(col_major<std::int32_t>(nullptr, 2, 2), {.clamp = empty}), how);
        });
    }
    expect(errc::invalid_argument, "positive",
           [&](auto& how) { gemm(1, bytes, bytes, 0, fused(bytes, {.output_scale = 0}), how); });
}

TEST_F(errors, nan_cannot_pass_for_a_byte) {
    const float nan = std::nanf("");
    const std::array<float, 2> values = {1, nan};
    const std::array<std::int8_t, 4> inputs = {1, 0, 1, 0};
    std::array<std::int8_t, 4> outputs = {5, 5, 5, 5};
    const auto x = col_major(inputs.data(), 2, 2);
    const auto y = quantized(col_major(outputs.data(), 2, 2), 3);
    const auto refuses = [&](const char* words, float alpha, float beta, const epilogue<float>& steps) {
        expect(errc::invalid_argument, words,
               [&](auto& how) { gemm(alpha, x, x, beta, fused(y, steps), how); });
        expect(errc::invalid_argument, words,
               [&](auto& how) { gemm_batch(1, alpha, x, x, beta, fused(batched(y, 4), steps), how); });
        const gemm_plan planned(x, x, fused(y, steps));
        expect(errc::invalid_argument, words,
               [&](auto& how) { planned(alpha, x.data, x.data, beta, y.data, how.status); });
    };
    refuses("alpha is NaN", nan, 0, {});
    refuses("beta is NaN", 1, nan, {});
    refuses("scale[1] is NaN", 1, 0, {.scale = values});
    refuses("row_scale[1] is NaN", 1, 0, {.row_scale = values});
    refuses("bias[1] is NaN", 1, 0, {.bias = values});
    refuses("row_bias[1] is NaN", 1, 0, {.row_bias = values});
    EXPECT_EQ(outputs, (std::array<std::int8_t, 4>{5, 5, 5, 5}));

    gemm(INFINITY, x, x, 0, y);  // the second row's sums are zero
    EXPECT_EQ(outputs, (std::array<std::int8_t, 4>{127, 3, 127, 3}));
}

TEST_F(errors, packed_operands) {
    packed<float> moved = pack_right(b);
    const packed<float> taken = std::move(moved);
    expect(errc::shape_mismatch, "b is a packed operand that was moved from",
           [&](auto& how) { gemm(1, a, moved, 0, c, how); });  // NOLINT(bugprone-use-after-move)
    expect(errc::invalid_argument, "side is 9", [&](auto& how) { packed<float>(b, side{9}, how); });
    const context other({.blocks = {.kc = 24}});
    expect(errc::wrong_config, "KC 24",
           [&](auto& how) { gemm(1, a, pack_right(b, {.context = &other}), 0, c, how); });
    expect(errc::invalid_argument, "b needs pack_right",
           [&](auto& how) { gemm(1, a, pack_left(b), 0, c, how); });
    expect(errc::invalid_argument, "both packed",
           [&](auto& how) { gemm(1, pack_left(a), pack_right(b), 0, c, how); });
    expect(errc::shape_mismatch, "a.cols is 4 but b.rows is 0",
           [&](auto& how) { gemm(1, a, packed<float>(), 0, c, how); });
    expect(errc::invalid_argument, "null pointer",
           [&](auto& how) { EXPECT_EQ(pack_left(col_major<float>(nullptr, 2, 2), how).rows(), 0); });
}

TEST_F(errors, plans_and_batches) {
    const gemm_plan planned(a, b, c);
    expect(errc::overlap, "overlaps a",
           [&](auto& how) { planned(1, a.data, b.data, 0, a.data + 2, how.status); });
    expect(errc::invalid_argument, "b (4 x 5",
           [&](auto& how) { planned(1, a.data, nullptr, 0, c.data, how.status); });
    expect(errc::invalid_argument, "the plan is empty",
           [&](auto& how) { gemm_plan<float>()(1, a.data, b.data, 0, c.data, how.status); });
    expect(errc::shape_mismatch, "a.cols", [&](auto& how) { gemm_plan(a, a, c, how); });

    const std::array<float*, 3> outputs = {c.data, c.data + 20, nullptr};
    const auto batch = [&](errc code, const char* words, index_t count,
                           const batch_view<matrix_view<float>>& out) {
        expect(code, words,
               [&](const options& how) { gemm_batch(count, 1, a, batched(b, 20), 0, out, how); });
    };
    batch(errc::invalid_argument, "count is -1", -1, batched(c, 15));
    batch(errc::overlap, "items 0 and 1 of c overlap", 2, batched(c, 0));
    batch(errc::overlap, "items 0 and 1 of c overlap", 2, batched(c, 14));
    // Of pointers, any two may be the pair. Had this looked at each item first, the second would take
    // minutes.
    const std::array<float*, 3> repeated = {c.data, c.data + 16, c.data};
    batch(errc::overlap, "items 0 and 2 of c overlap", 3, batched(c, repeated));
    batch(errc::overlap, "items 0 and 1 of c overlap", 100'000'000'000, batched(c, 0));
    const std::array<float*, 4> shuffled = {c.data + 60, c.data, c.data + 30, c.data + 46};
    batch(errc::overlap, "items 0 and 3 of c overlap", 4, batched(c, shuffled));
    batch(errc::overlap, "items 0 and 2 of c overlap", 3, batched(col_major(c.data, 3, 5, 6), 3));
    batch(errc::overlap, "in item 2, c (3 x 5, strides 1 and 3) overlaps b", 3, batched(c, -25));
    batch(errc::overflow, "3 items of c", 3, batched(c, INT64_MAX / 4));
    batch(errc::shape_mismatch, "c has 3 pointers but count is 4", 4, batched(c, outputs));
    batch(errc::invalid_argument, "in item 2, c (3 x 5, strides 1 and 3) has a null pointer", 3,
          batched(c, outputs));
}

TEST_F(errors, contexts) {
    expect_context(errc::unavailable, "no-such-cpu", {.config = "no-such-cpu"});
    expect_context(errc::invalid_argument, "blocks.kc is -1", {.blocks = {.kc = -1}});
    expect_context(errc::unavailable, "no-such-kernel.so", {.kernel_library = "no-such-kernel.so"});
    expect_context(errc::unavailable, "\"nobody\" is not registered", {.providers = "pentad, nobody"});
    static constexpr gemm_kernel<float> old = {
        .contract = 0, .name = "old", .mr = 1, .nr = 1, .run = [](auto&, auto&) {}};
    expect_context(errc::unavailable, "contract", {.sgemm_kernel = &old});
    for (std::size_t word = 0; word < std::size(old.reserved.zeros); ++word) {
        gemm_kernel<float> later = old;
        later.contract = kernel_contract_version;
        later.reserved.zeros[word] = 1;
        expect_context(errc::invalid_argument, "kernel old has a reserved field that is not zero",
                       {.sgemm_kernel = &later});
    }
}

/// Of the types that the library itself throws.
template <class Exception>
void expect_to_pass_through(const std::string& name, const Exception& thrown) {
    const auto raise = [thrown](const auto&...) -> bool { throw Exception(thrown); };
    register_provider({.name = name + "_run", .rank = 0, .for_float = {.run = raise}});
    register_provider({.name = name + "_accepts", .rank = 0, .for_float = {.run = raise, .accepts = raise}});
    const context in_run({.providers = name + "_run"});
    const context in_accepts({.providers = name + "_accepts"});
    std::array<float, 2> values = {};
    const auto x = col_major(&values[0], 1, 1);
    const auto y = col_major(&values[1], 1, 1);
    const std::function<void(status*)> calls[] = {
        [&](status* outcome) { gemm(1, x, x, 0, fused(y, {.on_tile = raise}), {.status = outcome}); },
        [&](status* outcome) { gemm(1, x, x, 0, y, {.context = &in_run, .status = outcome}); },
        [&](status* outcome) { gemm(1, x, x, 0, y, {.context = &in_accepts, .status = outcome}); },
        [&](status* outcome) { explain(x, x, y, {.context = &in_accepts, .status = outcome}); }};
    for (const auto& call : calls) {
        EXPECT_THROW(call(nullptr), Exception);
        status outcome;
        call(&outcome);
        EXPECT_EQ(outcome.code, errc::callback_failed);
        EXPECT_EQ(outcome.message, std::string("a callback threw: ") + thrown.what());
    }
}

TEST(callbacks, what_they_throw_is_not_taken_for_an_error_of_the_call) {
    expect_to_pass_through("memory", std::bad_alloc());
    expect_to_pass_through("nested", error({.code = errc::shape_mismatch, .message = "inner"}));
}

TEST_F(errors, the_c_functions_name_the_argument) {
    const std::vector<float> before = memory;
    for (int position = 1; position <= 14; ++position) {
        const auto unless = [&](int broken, auto good, auto bad) { return position == broken ? bad : good; };
        const cfloat one = 1;
        const pentad_status said = pentad_cgemm(
            unless(1, 102, 0), unless(2, 111, 114), unless(3, 111, 110), unless(4, 3, -1), unless(5, 5, -1),
            unless(6, 4, -1), unless(7, &one, nullptr), unless(8, a.data, nullptr), unless(9, 3, 2),
            unless(10, b.data, nullptr), unless(11, 4, INT64_MAX / 8), unless(12, &one, nullptr),
            unless(13, c.data, nullptr), unless(14, 3, 2));
        EXPECT_EQ(said, position);
        constexpr std::array names = {"layout ", "transa ", "transb ", "m ",   "n ",    "k ", "alpha ",
                                      "a ",      "lda ",    "b ",      "ldb ", "beta ", "c ", "ldc "};
        EXPECT_TRUE(std::string(pentad_status_message(said)).starts_with(names.data()[position - 1]));
    }
    EXPECT_EQ(memory, before);
    EXPECT_EQ(pentad_sgemm(102, 111, 111, 0, 5, 4, 1, nullptr, 1, nullptr, 4, 0, nullptr, 1), PENTAD_OK);
}

}  // namespace
}  // namespace pentad::test
