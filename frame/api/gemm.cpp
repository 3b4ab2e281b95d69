// The C++ entry to gemm.
#include <pentad/gemm.hpp>

#include "frame/api/instantiate.hpp"
#include "frame/api/posed_product.hpp"
#include "frame/api/product_checks.hpp"

namespace pentad::detail {
namespace {

/// True only for operands that would pass every check. It needs no care over overflow, because it accepts
/// only small, positive sizes and strides.
template <class In, class Out>
[[gnu::always_inline]] inline bool is_small_and_valid(const operands<In, Out>& x) {
    const matrix_view<const In>& a = x.a.view;
    const matrix_view<const In>& b = x.b.view;
    const matrix_view<Out>& c = x.c.view;
    const auto any_bits = [](auto... values) { return (static_cast<std::uint64_t>(values) | ...); };
    const auto less_one = [](index_t size) { return static_cast<std::uint64_t>(size) - 1; };
    if (any_bits(less_one(c.rows), less_one(c.cols), less_one(a.cols)) >= 256 ||
        any_bits(a.row_stride, a.col_stride, b.row_stride, b.col_stride, c.row_stride, c.col_stride) >
            UINT32_MAX ||
        any_bits(a.rows ^ c.rows, b.cols ^ c.cols, a.cols ^ b.rows) != 0 || c.conjugate) {
        return false;
    }
    const auto begin = [](const auto& view) { return reinterpret_cast<std::uintptr_t>(view.data); };
    const auto end = [&](const auto& view) {
        const index_t last = (view.rows - 1) * view.row_stride + (view.cols - 1) * view.col_stride;
        return begin(view) + static_cast<std::uintptr_t>(last + 1) * sizeof(*view.data);
    };
    const auto is_clear = [&](const auto& view) {
        return view.data != nullptr && (end(view) <= begin(c) || end(c) <= begin(view));
    };
    return ((c.row_stride == 1 && c.col_stride >= c.rows) || (c.col_stride == 1 && c.row_stride >= c.cols)) &&
           c.data != nullptr && is_clear(a) && is_clear(b);
}

template <class In, class Out>
[[gnu::noinline]] void check_and_multiply(scalar_t<Out> alpha, const operands<In, Out>& x, scalar_t<Out> beta,
                                          const options& how) {
    reporting_to(how.status, [&] {
        const site where = site_of(how);
        check_shapes(x, *where.tuning);
        check_addresses(x, alpha != scalar_t<Out>{});
        run_product(alpha, x, beta, where, [&](const problem<In>& p) { return compute(p, where); });
    });
}

}  // namespace

template <class In, class Out, class Scalar>
void multiply(Scalar alpha, const operands<In, Out>& x, Scalar beta, const options& how) {
    if constexpr (!std::is_same_v<In, int8>) {
        const config* tuning = plain_config_of(how.context);
        if (tuning != nullptr && how.max_threads >= 0 && is_bare(x) && is_small_and_valid(x)) {
            report_success(how.status);
            const product<In> p = with_contiguous_columns(
                product_of<In>(alpha, x.a.view, x.b.view, beta, strides_of(x.c.view)));
            if (!try_tiny(p, tuning->get<In>())) compute(problem<In>{p}, site_of(how));
            return;
        }
    }
    check_and_multiply(alpha, x, beta, how);
}

template <class In, class Out>
explanation explain_product(const operands<In, Out>& x, const options& how) {
    return reporting_to(how.status, [&] {
        const site where = site_of(how);
        check_shapes(x, *where.tuning);
        if constexpr (blas_element<In>) {
            if (is_bare(x)) {
                return explain_request(
                    request_of(product_of<In>(1, x.a.view, x.b.view, 0, strides_of(x.c.view))), where);
            }
        }
        return explain_plan(planned_shape(x, where).how, where);
    });
}

#define PENTAD_INSTANTIATE(In, Out)                                                                 \
    template void multiply(scalar_t<Out>, const operands<In, Out>&, scalar_t<Out>, const options&); \
    template explanation explain_product(const operands<In, Out>&, const options&);
PENTAD_FOR_EACH_PRODUCT_TYPE(PENTAD_INSTANTIATE)

}  // namespace pentad::detail
