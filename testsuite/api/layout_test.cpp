// What programs and kernels that are already built rely on. A new member takes its room from `reserved`.
#include <gtest/gtest.h>

#include <pentad/pentad.hpp>

namespace pentad::test {
namespace {

using numbers = std::vector<std::ptrdiff_t>;

/// The offset of each member, and then the size of the whole.
template <class Struct, class... Members>
numbers layout_of(Members Struct::*... members) {
    const Struct x = {};
    return {(reinterpret_cast<const char*>(&(x.*members)) - reinterpret_cast<const char*>(&x))..., sizeof x};
}

TEST(layout, of_plain_structs) {
    using view = matrix_view<float>;
    using call = request<double>;
    using tile = tile_args<double>;
    using kernel = gemm_kernel<double>;
    using input = detail::input<float>;
    using output = detail::output<float>;
    using operands = detail::operands<float, float>;
    using spacing = detail::spacing;
    using batch = detail::batch_spacing;
    EXPECT_EQ(layout_of(&status::code, &status::message), (numbers{0, 4, 256}));
    EXPECT_EQ(layout_of(&options::max_threads, &options::context, &options::status, &options::reserved),
              (numbers{0, 8, 16, 24, 56}));
    EXPECT_EQ(layout_of(&view::data, &view::rows, &view::cols, &view::row_stride, &view::col_stride,
                        &view::conjugate, &view::zero_point),
              (numbers{0, 8, 16, 24, 32, 40, 44, 48}));
    EXPECT_EQ(layout_of(&call::op, &call::alpha, &call::a, &call::b, &call::beta, &call::c, &call::side,
                        &call::half, &call::unit_diagonal, &call::reserved),
              (numbers{0, 8, 16, 64, 112, 120, 168, 172, 176, 184, 216}));
    EXPECT_EQ(layout_of(&interval::low, &interval::high), (numbers{0, 8, 16}));
    EXPECT_EQ(layout_of(&blocksizes::mc, &blocksizes::kc, &blocksizes::nc), (numbers{0, 8, 16, 24}));
    EXPECT_EQ(layout_of(&auxinfo_t::a_next, &auxinfo_t::b_next, &auxinfo_t::c_next, &auxinfo_t::m_next,
                        &auxinfo_t::n_next, &auxinfo_t::ldc_next),
              (numbers{0, 8, 16, 24, 32, 40, 48}));
    EXPECT_EQ(layout_of(&tile::m, &tile::n, &tile::k, &tile::a, &tile::b, &tile::c, &tile::ldc, &tile::alpha,
                        &tile::beta, &tile::conj_a, &tile::conj_b),
              (numbers{0, 8, 16, 24, 32, 40, 48, 56, 64, 72, 73, 80}));
    EXPECT_EQ(layout_of(&kernel::contract, &kernel::name, &kernel::needs, &kernel::mr, &kernel::nr,
                        &kernel::run, &kernel::blocks, &kernel::slots, &kernel::reserved),
              (numbers{0, 8, 16, 24, 28, 32, 40, 64, 72, 104}));
    EXPECT_EQ(layout_of(&input::view, &input::packed, &input::is_unsigned), (numbers{0, 48, 56, 64}));
    EXPECT_EQ(layout_of(&output::view, &output::steps, &output::is_unsigned), (numbers{0, 48, 56, 64}));
    EXPECT_EQ(layout_of(&operands::a, &operands::b, &operands::c), (numbers{0, 64, 128, 192}));
    EXPECT_EQ(layout_of(&spacing::stride, &spacing::pointers, &spacing::pointer_count),
              (numbers{0, 8, 16, 24}));
    EXPECT_EQ(layout_of(&batch::count, &batch::a, &batch::b, &batch::c), (numbers{0, 8, 32, 56, 80}));
    EXPECT_EQ(sizeof(bfloat16), 2U);
    EXPECT_EQ(sizeof(error), 264U);
    EXPECT_EQ(sizeof(context), 16U);
    EXPECT_EQ(sizeof(executor), 8U);
    EXPECT_EQ(sizeof(executor::job), 16U);
}

TEST(layout, of_structs_that_hold_standard_types) {
#if !_GLIBCXX_USE_CXX11_ABI
    GTEST_SKIP() << "the numbers are those of libstdc++ with its default ABI";
#endif
    using steps = epilogue<float>;
    using wanted = context_options;
    using told = explanation;
    using offer = service<float>;
    EXPECT_EQ(layout_of(&steps::scale, &steps::row_scale, &steps::bias, &steps::row_bias, &steps::activation,
                        &steps::clamp, &steps::on_tile, &steps::output_scale, &steps::reserved),
              (numbers{0, 16, 32, 48, 64, 72, 88, 120, 128, 160}));
    EXPECT_EQ(
        layout_of(&wanted::config, &wanted::portable_bits, &wanted::blocks, &wanted::providers,
                  &wanted::executor, &wanted::kernel_library, &wanted::sgemm_kernel, &wanted::dgemm_kernel,
                  &wanted::cgemm_kernel, &wanted::zgemm_kernel, &wanted::status, &wanted::reserved),
        (numbers{0, 32, 40, 64, 96, 104, 136, 144, 152, 160, 168, 176, 208}));
    EXPECT_EQ(layout_of(&told::provider, &told::config, &told::kernel, &told::mr, &told::nr, &told::path,
                        &told::blocks, &told::threads, &told::details, &told::reserved),
              (numbers{0, 32, 64, 96, 100, 104, 136, 160, 168, 200, 232}));
    EXPECT_EQ(layout_of(&offer::operations, &offer::run, &offer::accepts, &offer::reserved),
              (numbers{0, 8, 40, 72, 104}));
    EXPECT_EQ(layout_of(&provider::name, &provider::rank, &provider::for_float, &provider::for_double,
                        &provider::for_complex_float, &provider::for_complex_double, &provider::reserved),
              (numbers{0, 32, 40, 144, 248, 352, 456, 488}));
}

TEST(version, of_the_headers_is_that_of_the_library) {
    EXPECT_EQ(std::to_string(PENTAD_VERSION_MAJOR) + '.' + std::to_string(PENTAD_VERSION_MINOR) + '.' +
                  std::to_string(PENTAD_VERSION_PATCH),
              version());
}

}  // namespace
}  // namespace pentad::test
