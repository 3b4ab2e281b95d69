#include "frame/providers/blas_form.hpp"

namespace pentad::detail {
namespace {

template <class T>
blas_matrix as_blas_matrix(const matrix_view<T>& x) noexcept {
    const bool by_rows = x.row_stride == 1 ? x.conjugate && x.col_stride == 1 : x.col_stride == 1;
    const matrix_view<T> stored = by_rows ? transposed(x) : x;
    const index_t ld = stored.cols == 1 ? stored.rows : stored.col_stride;
    const bool fits =
        (stored.row_stride == 1 || stored.rows == 1) && ld >= stored.rows && (by_rows || !x.conjugate);
    return {x.data, by_rows ? (x.conjugate ? 'C' : 'T') : 'N', fits ? ld : 0};
}

}  // namespace

template <class T>
blas_form as_blas_form(const request<T>& given) noexcept {
    const request<T> r = as_blas_matrix(given.c).trans == 'N' ? given : for_transposed_c(given);
    blas_form form = {.op = r.op, .m = r.c.rows, .n = r.c.cols, .k = r.a.cols};
    form.a = as_blas_matrix(r.a);
    form.b = is_among(r.op, with_b) ? as_blas_matrix(r.b) : form.a;
    form.c = as_blas_matrix(r.c);

    const bool flips_half = is_among(r.op, with_square_a) && form.a.trans != 'N';
    const char uplo = (r.half == triangle::lower) != flips_half ? 'L' : 'U';
    const char place = r.side == side::left ? 'L' : 'R';
    const char mirror = is_among(r.op, hermitian_operations) ? 'C' : 'T';
    const bool a_is_plain_or_mirrored = form.a.trans == 'N' || form.a.trans == mirror;

    form.exact = form.a.ld > 0 && form.b.ld > 0 && form.c.ld > 0;
    if (is_among(r.op, with_square_a)) form.k = 0;
    if (r.op == operation::gemm) {
        form.flags = {form.a.trans, form.b.trans};
    } else if (r.op == operation::gemmt) {
        form.flags = {uplo, form.a.trans, form.b.trans};
    } else if (is_among(r.op, symmetric_products)) {
        form.flags = {place, uplo};
        form.exact = form.exact && a_is_plain_or_mirrored && form.b.trans == 'N';
    } else if (is_among(r.op, triangular_operations)) {
        form.flags = {place, uplo, form.a.trans, r.unit_diagonal ? 'U' : 'N'};
    } else {
        form.flags = {uplo, form.a.trans == 'N' ? 'N' : mirror};
        form.exact = form.exact && a_is_plain_or_mirrored && form.b.trans == form.a.trans;
    }
    return form;
}

template blas_form as_blas_form(const request<float>&) noexcept;
template blas_form as_blas_form(const request<double>&) noexcept;
template blas_form as_blas_form(const request<cfloat>&) noexcept;
template blas_form as_blas_form(const request<cdouble>&) noexcept;

}  // namespace pentad::detail
