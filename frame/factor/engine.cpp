#include "frame/factor/engine.hpp"

#include "frame/factor/callers_reflector.hpp"
#include "frame/factor/cholesky.hpp"
#include "frame/factor/lu.hpp"
#include "frame/factor/qr.hpp"

namespace pentad::detail {

using enum factor_operation;

template <class T>
index_t cycles_of(const factor_call<T>& call, const config& tuning) noexcept {
    if (call.op == laswp) return capped(call.b.cols) * capped(call.steps) * 2;
    const index_t thin = capped(std::min(call.a.rows, call.a.cols));
    const index_t wide = capped(std::max(call.a.rows, call.a.cols));
    const index_t of_lu = thin * (3 * wide - thin) / 6 * thin;
    index_t macs = thin * wide * capped(call.b.cols);
    if (call.op == getrf || call.op == gesv) macs += of_lu;
    if (call.op == potrf || call.op == posv) macs += of_lu / 2;
    if (call.op == larfb || call.op == geqrs) macs *= 2;
    if (call.op == geqrf) macs += 2 * of_lu;
    return macs / (2 * tuning.sums_of<T>().lanes) * parts<T>;
}

template <class T>
index_t execute(const factor_call<T>& call, const resources& r, executor* threads) noexcept {
    const engine_blas<T> blas(r, threads);
    const matrix_view<T>& a = call.a;
    const matrix_view<T>& b = call.b;
    if (call.op == laswp) return exchange_rows(blas, b, call.exchanges, {0, call.steps}, call.backward), 0;
    if (a.rows == 0 || a.cols == 0) return 0;
    index_t info = 0;
    if (call.op == larfb) {
        apply_callers_reflector(blas, call);
    } else if (call.stored != part::whole) {
        const bool is_upper = call.stored == part::upper;
        const matrix_view<T> l = is_upper ? pentad::transposed(a) : a;
        if (call.op != potrs) info = cholesky<T>::factorise(blas, l);
        if (info == 0 && b.cols > 0) cholesky<T>::solve(blas, is_upper ? conjugate_of(l) : l, b);
    } else if (call.op == geqrf) {
        qr<T>::factorise(blas, a, call.tau);
    } else if (call.op == geqrs) {
        if (b.cols == 0) return 0;
        qr<T>::multiply(blas, a, call.tau, b);
        blas.solve(rows(a, {0, a.cols}), part::upper, false, rows(b, {0, a.cols}));
    } else {
        if (call.op != getrs) info = lu<T>::factorise(blas, a, call.exchanges);
        if (info == 0 && b.cols > 0) lu<T>::solve(blas, a, call.exchanges, call.transposes, b);
    }
    return info;
}

#define PENTAD_INSTANTIATE(T)                                                  \
    template index_t cycles_of(const factor_call<T>&, const config&) noexcept; \
    template index_t execute(const factor_call<T>&, const resources&, executor*) noexcept;
PENTAD_FOR_EACH_BLAS_TYPE(PENTAD_INSTANTIATE)

}  // namespace pentad::detail
