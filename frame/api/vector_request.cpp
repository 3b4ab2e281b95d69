// The C++ entry to levels 1 and 2.
#include "frame/api/serve.hpp"
#include "frame/api/serve_vectors.hpp"
#include "frame/api/vector_checks.hpp"
#include "frame/loops/matrix_vector.hpp"
#include "frame/providers/requests.hpp"

namespace pentad::detail {
namespace {

using enum vector_operation;

template <class T>
matrix_view<const T> as_column(const vector_view<const T>& x) {
    return {x.data, x.size, 1, x.stride, 1, x.conjugate};
}

template <class T>
stepped<T> elements_of(const vector_view<const T>& x) {
    return stepped_from(x.data, x.stride);
}

template <class T>
index_t perform_level1(const vector_request<T>& r, T* value, const call_settings& settings) {
    const bool conjugates_y = is_complex<T> && r.y.conjugate;
    const real_t<T> c = std::real(r.alpha);
    const real_t<T> s = std::real(r.beta);
    vector_call<T> call = {r.op,
                           r.x.size,
                           elements_of(r.x),
                           elements_of(r.y),
                           r.alpha,
                           r.beta,
                           (is_complex<T> && r.x.conjugate) != conjugates_y,
                           {c, s, -s, c}};
    if (r.op == axpy && call.conjugates_x) call.op = axpby, call.beta = T{1};
    const vector_result<T> result = !settings.logs && fits_at_once(call)
                                        ? run_at_once(*settings.tuning->vectors, call)
                                        : serve(call, settings);
    if (r.op == dot) *value = result.dot;
    if (r.op == asum) *value = static_cast<real_t<T>>(result.sum);
    if (r.op == nrm2) *value = norm_of(result.of_squares);
    if constexpr (is_complex<T>) {
        if (conjugates_y) *value = std::conj(*value);
    }
    return r.x.size > 0 ? result.index : -1;
}

/// For what level 2 of BLAS cannot express.
template <class T>
request<T> as_level3(const vector_request<T>& r) {
    const auto writable = [](const matrix_view<const T>& x) {
        return matrix_view<T>{const_cast<T*>(x.data), x.rows, x.cols, x.row_stride, x.col_stride};
    };
    const matrix_view<const T> x = as_column(r.x);
    const matrix_view<const T> y = as_column(r.y);
    const auto with = [&](operation op, matrix_view<const T> a, matrix_view<const T> b,
                          matrix_view<const T> c) {
        return request<T>{op, r.alpha, a, b, r.beta, writable(c), side::left, r.half, r.unit_diagonal};
    };
    switch (r.op) {
        case gemv: return with(operation::gemm, r.a, x, y);
        case symv: return with(operation::symm, r.a, x, y);
        case hemv: return with(operation::hemm, r.a, x, y);
        case trmv: return with(operation::trmm, r.a, {}, x);
        case trsv: return with(operation::trsm, r.a, {}, x);
        case ger: return with(operation::gemm, x, pentad::transposed(y), r.a);
        case syr: return with(operation::syrk, x, {}, r.a);
        case her: return with(operation::herk, x, {}, r.a);
        case syr2: return with(operation::syr2k, x, y, r.a);
        default: return with(operation::her2k, x, y, r.a);
    }
}

template <class T>
void perform_level2(const vector_request<T>& r, operand a, call_settings settings) {
    if (a.rows == 1 && a.cs != 1) a.rs = 1;
    const bool is_complex_symmetric = is_complex<T> && (r.op == symv || r.op == syr || r.op == syr2);
    if ((a.rs != 1 && a.cs != 1) || a.empty() || is_complex_symmetric) {
        settings.providers = {};
        return serve(problem_of(as_level3(r)), settings, caller::cpp);
    }
    matrix_call<T> call = call_on_matrix<T>(r.op == hemv   ? symv
                                            : r.op == her  ? syr
                                            : r.op == her2 ? syr2
                                                           : r.op,
                                            a);
    call.x = elements_of(r.x), call.conjugates_x = is_complex<T> && r.x.conjugate;
    call.y = elements_of(r.y), call.conjugates_y = is_complex<T> && r.y.conjugate;
    call.alpha = r.alpha, call.beta = r.beta;
    if (call.op != gemv && !call.is_triangular()) call = without_transposition(call);
    serve(call, settings);
}

}  // namespace

template <class T>
index_t perform_on_vectors(const vector_request<T>& what, T* value, const options& how) {
    index_t index = -1;
    reporting_to(how.status, [&] {
        vector_operands given = {what.op, operand_of(what.a), operand_of(as_column(what.x)),
                                 operand_of(as_column(what.y)), what.alpha == T{}};
        given.take_triangle(what.half, what.unit_diagonal);
        given.check();
        if (what.op >= gemv) return perform_level2(what, given.a, settings_of(how));
        index = perform_level1(what, value, settings_of(how));
    });
    return index;
}

#define PENTAD_INSTANTIATE(T) \
    template index_t perform_on_vectors(const vector_request<T>&, T*, const options&);
PENTAD_FOR_EACH_BLAS_TYPE(PENTAD_INSTANTIATE)

}  // namespace pentad::detail
