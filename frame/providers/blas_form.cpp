#include "frame/providers/blas_form.hpp"

#include "frame/providers/requests.hpp"

namespace pentad::detail {
namespace {

blas_matrix as_blas_matrix(const operand& x) noexcept {
    const bool by_rows = x.rs == 1 ? x.conjugate && x.cs == 1 : x.cs == 1;
    const operand stored = by_rows ? transposed(x) : x;
    const index_t ld = stored.cols == 1 ? stored.rows : stored.cs;
    const bool fits = (stored.rs == 1 || stored.rows == 1) && ld >= stored.rows && (by_rows || !x.conjugate);
    return {x.data, by_rows ? (x.conjugate ? 'C' : 'T') : 'N', fits ? ld : 0};
}

}  // namespace

blas_form as_blas_form(const problem& given) noexcept {
    const problem r = as_blas_matrix(given.c).trans == 'N' ? given : transposed(given);
    const auto [a, b, a_is_on_right] = named_operands_of(r);
    blas_form form = {.op = r.op, .m = r.m(), .n = r.n(), .k = r.k()};
    form.a = as_blas_matrix(a);
    form.b = is_among(r.op, with_b) ? as_blas_matrix(b) : form.a;
    form.c = as_blas_matrix(r.c);

    const bool has_square_a = is_among(r.op, with_square_a);
    const bool flips_half = has_square_a && form.a.trans != 'N';
    const char uplo = ((has_square_a ? a : r.c).stored == part::lower) != flips_half ? 'L' : 'U';
    const char place = a_is_on_right ? 'R' : 'L';
    const char mirror = is_among(r.op, hermitian_operations) ? 'C' : 'T';
    const bool a_is_plain_or_mirrored = form.a.trans == 'N' || form.a.trans == mirror;

    form.exact = form.a.ld > 0 && form.b.ld > 0 && form.c.ld > 0;
    if (has_square_a) form.k = 0;
    if (r.op == operation::gemm) {
        form.flags = {form.a.trans, form.b.trans};
    } else if (r.op == operation::gemmt) {
        form.flags = {uplo, form.a.trans, form.b.trans};
    } else if (is_among(r.op, symmetric_products)) {
        form.flags = {place, uplo};
        form.exact = form.exact && a_is_plain_or_mirrored && form.b.trans == 'N';
    } else if (is_among(r.op, triangular_operations)) {
        form.flags = {place, uplo, form.a.trans, a.unit_diagonal ? 'U' : 'N'};
    } else {
        form.flags = {uplo, form.a.trans == 'N' ? 'N' : mirror};
        form.exact = form.exact && a_is_plain_or_mirrored && form.b.trans == form.a.trans;
    }
    return form;
}

}  // namespace pentad::detail
