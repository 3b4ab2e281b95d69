// The C++ entry to gemm, alone and in batches.
#include <pentad/batch.hpp>

#include "frame/api/product_call.hpp"
#include "frame/api/serve.hpp"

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
[[gnu::noinline]] void check_and_serve(scalar_t<Out> alpha, const operands<In, Out>& x, scalar_t<Out> beta,
                                       const options& how, const batch_spacing* given) {
    reporting_to(how.status, [&] {
        const call_settings settings = settings_of(how);
        product_call call(alpha, x, beta, *settings.tuning);
        problem& p = call.described;
        batch items;
        if (given != nullptr) {
            const auto spaced = [](const spacing& each) { return batch_operand{each.pointers, each.stride}; };
            items = {given->count, spaced(given->a), spaced(given->b), spaced(given->c)};
            p.items = &items;
        }
        given != nullptr ? check_items(p, *given) : check_addresses(p);
        if (given == nullptr || given->count > 0) check_values(p);
        serve(p, settings, caller::cpp);
        call.after.rethrow();
    });
}

}  // namespace

template <class In, class Out, class Scalar>
void multiply(Scalar alpha, const operands<In, Out>& x, Scalar beta, const options& how) {
    if constexpr (!type_of<In>.is_integer &&
                  sizeof(Out) > 2) {  // a `product` has no zero points, and stores sums
        const config* tuning = plain_config_of(how.context);
        if (tuning != nullptr && are_valid(how) && is_bare(x) && is_small_and_valid(x)) {
            report_success(how.status);
            const product<In> p = down_the_columns(product_of(alpha, x, beta));
            if (try_tiny(p, *tuning)) return;
            if constexpr (blas_element<In>) {
                if (try_thin(p, *tuning)) return;
            }
            serve(problem_of(p), settings_of(how), caller::cpp);
            return;
        }
    }
    check_and_serve(alpha, x, beta, how, nullptr);
}

template <class In, class Out, class Scalar>
void multiply_batch(const batch_spacing& items, Scalar alpha, const operands<In, Out>& x, Scalar beta,
                    const options& how) {
    check_and_serve(alpha, x, beta, how, &items);
}

template <class In, class Out>
explanation explain_product(const operands<In, Out>& x, const options& how) {
    return reporting_to(how.status, [&] {
        const call_settings settings = settings_of(how);
        return explanation_of(product_call<In, Out>(1, x, 0, *settings.tuning).described, settings);
    });
}

#define PENTAD_INSTANTIATE(In, Out)                                                                 \
    template void multiply(scalar_t<Out>, const operands<In, Out>&, scalar_t<Out>, const options&); \
    template void multiply_batch(const batch_spacing&, scalar_t<Out>, const operands<In, Out>&,     \
                                 scalar_t<Out>, const options&);                                    \
    template explanation explain_product(const operands<In, Out>&, const options&);
PENTAD_FOR_EACH_PRODUCT_TYPE(PENTAD_INSTANTIATE)

}  // namespace pentad::detail
