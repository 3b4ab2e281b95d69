#include "frame/api/unchecked.hpp"

#include <cmath>

#include "frame/api/dispatch.hpp"
#include "frame/api/instantiate.hpp"

namespace pentad::detail::unchecked {
namespace {

template <class T>
bool changes_nothing(const product<T>& p) {
    using sum = sum_t<T>;
    return p.m == 0 || p.n == 0 || ((p.k == 0 || p.alpha == sum{}) && p.beta == sum{1});
}

template <class T>
[[gnu::noinline]] void observed_gemm(const product<T>& p) noexcept {
    const site where = look_up_default_site();
    const auto call = [&]() -> served {
        if (changes_nothing(p)) return {};
        if constexpr (blas_element<T>) return dispatch(request_of(p), where, on_throw::fall_back);
        return compute(problem<T>{p}, where);
    };
    logged<T>(where.logs, [&] { return shape_of(p); }, call);
}

template <class T>
[[gnu::noinline]] void planned_gemm(const product<T>& p, const config& tuning) noexcept {
    if (!changes_nothing(p)) compute(problem<T>{p}, site{.tuning = &tuning});
}

void fold_with_offsets(void* state, strided<std::int32_t> sums, index_t m, index_t n, index_t row,
                       index_t col) noexcept {
    const auto& p = *static_cast<const offset_product*>(state);
    const strided<std::int32_t> c = p.shape.c.from(row, col);
    const strided<const std::int32_t> offsets = p.offsets.from(row, col);
    const bool is_integral = p.alpha == 1 && (p.beta == 0 || p.beta == 1);
    for (index_t j = 0; j < n; ++j) {
        for (index_t i = 0; i < m; ++i) {
            const index_t old = p.beta == 0 ? 0 : *c.at(i, j);
            if (is_integral) {
                *c.at(i, j) = static_cast<std::int32_t>(old + *sums.at(i, j) + *offsets.at(i, j));
                continue;
            }
            const double x = double{p.alpha} * *sums.at(i, j) + p.beta * static_cast<double>(old);
            const double rounded = std::round(x + *offsets.at(i, j));
            *c.at(i, j) = static_cast<std::int32_t>(std::fmin(std::fmax(rounded, INT32_MIN), INT32_MAX));
        }
    }
}

}  // namespace

template <class T>
void gemm(const product<T>& p) noexcept {
    const config* tuning = plain_default.load(std::memory_order_acquire);
    if (tuning == nullptr) [[unlikely]]
        return observed_gemm(p);
    if (!try_tiny(p, tuning->get<T>())) planned_gemm(p, *tuning);
}

template <class T>
void gemm_batch(const product<T>& shape, const batch<T>& items) noexcept {
    const site where = default_site();
    const auto call = [&] {
        return changes_nothing(shape) ? served{} : dispatch_batch({shape}, items, where, on_throw::fall_back);
    };
    logged<T>(where.logs, [&] { return shape_of(shape); }, call, items.count);
}

template <class T>
void perform(const request<T>& r) noexcept {
    const site where = default_site();
    const auto call = [&] {
        const bool keeps_c = r.beta == T{1} && !is_among(r.op, triangular_operations);
        if (r.c.rows == 0 || r.c.cols == 0 || (keeps_c && !multiplies_anything(r))) return served{};
        return dispatch(r, where, on_throw::fall_back);
    };
    logged<T>(where.logs, [&] { return r; }, call);
}

void offset_gemm(const offset_product& p) noexcept {
    const site where = default_site();
    const auto call = [&]() -> served {
        if (p.shape.m == 0 || p.shape.n == 0) return {};
        problem<int8> sums = {p.shape};
        sums.a_traits = {.zero_point = -p.a_offset};
        sums.b_traits = {.is_unsigned = true, .zero_point = -p.b_offset};
        sums.alpha = p.alpha == 0 ? 0 : 1;
        sums.beta = p.beta == 1 ? 1 : 0;
        const bool adds_nothing = p.offsets.rs == 0 && p.offsets.cs == 0 && *p.offsets.data == 0;
        if (p.alpha == 1 && (p.beta == 0 || p.beta == 1) && adds_nothing) return compute(sums, where);

        offset_product state = p;
        const epilogue<std::int32_t> fold = {.on_tile = fold_with_offsets, .state = &state};
        sums.c.data = nullptr;
        sums.beta = 0;
        sums.after = &fold;
        return compute(sums, where);
    };
    logged<int8>(where.logs, [&] { return shape_of(p.shape); }, call);
}

#define PENTAD_INSTANTIATE(T)                                              \
    template void gemm(const product<T>&) noexcept;                        \
    template void gemm_batch(const product<T>&, const batch<T>&) noexcept; \
    template void perform(const request<T>&) noexcept;
PENTAD_FOR_EACH_BLAS_TYPE(PENTAD_INSTANTIATE)
template void gemm(const product<bfloat16>&) noexcept;

}  // namespace pentad::detail::unchecked
