#include "testsuite/api/cases.hpp"

#include "testsuite/support/reference.hpp"

namespace pentad::test {
namespace {

constexpr operation rank_updates = operation::syrk | operation::herk | operation::syr2k | operation::her2k;

bool transposes(char flag) { return flag == 'T' || flag == 'C'; }
bool conjugates(char flag) { return flag == 'C' || flag == 'R'; }

dense<cdouble> applied(const wide_matrix& x, char flag) {
    const dense<cdouble>& values = x;
    return conjugated<cdouble>(transposes(flag) ? transposed<cdouble>(x) : values, conjugates(flag));
}

template <class View>
auto flagged(const View& x, char flag) -> decltype(conjugated(x)) {
    const View turned = transposes(flag) ? transposed(x) : x;
    return conjugates(flag) ? conjugated(turned) : conjugated(conjugated(turned));
}

layout layout_for(storage how, bool is_output, index_t slack, random_source& random) {
    if (how != storage::any) {
        return {.row_major = how == storage::blas_rows, .pad = random.pick({0, 0, 1, 5}), .shift = slack};
    }
    layout any = random_layout(random, is_output);
    any.shift += slack;
    any.fenced = any.fenced && slack == 0;
    return any;
}

std::string check_result(const call_shape& s, cdouble alpha, const wide_matrix& stored_a,
                         const wide_matrix& stored_b, cdouble beta, const wide_matrix& before,
                         const wide_matrix& after) {
    const dense<cdouble> a = applied(stored_a, s.transa);
    const dense<cdouble> b = applied(stored_b, s.transb);
    const part half_of_a = transposes(s.transa) ? detail::transposed(s.half()) : s.half();
    if (s.is_triangular()) {
        const auto check = s.op == operation::trmm ? check_trmm : check_trsm;
        return check(alpha, {a, half_of_a, s.is_unit, s.on_left}, before, after, {});
    }
    if (s.has_square_a()) {
        const dense<cdouble> whole = mirrored(a, half_of_a, s.is_hermitian());
        return check_product(alpha, s.on_left ? whole : b, s.on_left ? b : whole, beta, before, after);
    }
    const check_options options = {.updated = s.op == operation::gemm ? part::whole : s.half(),
                                   .real_diagonal = s.is_hermitian()};
    if (!s.is(rank_updates)) return check_product(alpha, a, b, beta, before, after, options);
    const char mirror = s.is_hermitian() ? 'C' : 'T';
    if (s.is(operation::syrk | operation::herk)) {
        return check_product(alpha, a, applied(a, mirror), beta, before, after, options);
    }
    return check_products({{alpha, a, applied(b, mirror)},
                           {s.is_hermitian() ? std::conj(alpha) : alpha, b, applied(a, mirror)}},
                          beta, before, after, options);
}

}  // namespace

call_shape::call_shape(operation which, storage stored, bool is_complex, index_t largest,
                       random_source& random)
    : op(which),
      how(stored),
      on_left(random.one_in(2)),
      is_lower(random.one_in(2)),
      is_unit(is_triangular() && random.one_in(2)),
      m(random.size_up_to(largest)),
      n(op == operation::gemm || has_square_a() ? random.size_up_to(largest) : m),
      k(has_square_a() ? (on_left ? m : n) : random.size_up_to(largest)) {
    if (how == storage::any) {
        transa = random.pick({'N', 'T', 'C', 'R'});
        transb = random.pick({'N', 'T', 'C', 'R'});
    } else if (is(rank_updates)) {
        const char mirror = is_complex ? (is_hermitian() ? 'C' : 'T') : random.pick({'T', 'C'});
        transa = transb = random.pick({'N', mirror});
    } else if (!is(operation::symm | operation::hemm)) {
        transa = random.pick({'N', 'T', 'C'});
        transb = random.pick({'N', 'T', 'C'});
    }
}

std::string call_shape::text() const {
    return std::string{transa, transb, ' ', on_left ? 'L' : 'R', is_lower ? 'L' : 'U', is_unit ? 'U' : 'N',
                       ' '} +
           std::to_string(m) + " " + std::to_string(n) + " " + std::to_string(k);
}

template <class T>
level3_case<T>::level3_case(operation which, storage stored, index_t largest, random_source& random,
                            index_t slack)
    : call_shape(which, stored, detail::is_complex<T>, largest, random),
      alpha(random.pick<T>({1, random.value<T>()})),
      beta(random.pick<T>({0, 1, random.value<T>()})),
      c_before(random_dense<T>(m, n, random)) {
    if (op == operation::herk) alpha = std::real(alpha);
    if (is(operation::herk | operation::her2k)) beta = std::real(beta);
    const auto store = [&](std::optional<matrix<T>>& to, index_t rows, index_t cols, char flag) {
        if (transposes(flag)) std::swap(rows, cols);
        to.emplace(random_dense<T>(rows, cols, random), layout_for(how, false, slack, random));
        to->freeze();
    };
    if (has_square_a()) {
        a.emplace(random_triangle<T>(k, half(), is_unit, random), layout_for(how, true, slack, random));
        a->freeze();
        store(b, m, n, transb);
    } else {
        store(a, m, k, transa);
        store(b, is(rank_updates) ? n : k, is(rank_updates) ? k : n, transb);
    }
    c.emplace(c_before, layout_for(how, true, slack, random));
}

template <class T>
request<T> level3_case<T>::as_request() const {
    const triangular_view<T> square = {view(*a),
                                       is_lower ? pentad::triangle::lower : pentad::triangle::upper};
    return {op,
            alpha,
            flagged(view(*a), transa),
            flagged(view(*b), transb),
            beta,
            view(*c),
            on_left ? side::left : side::right,
            has_square_a() ? flagged(square, transa).half : square.half,
            is_unit};
}

template <class T>
std::string level3_case<T>::check() const {
    if (!c->gaps_intact()) return text() + ": wrote outside C";
    const std::string wrong =
        check_result(*this, alpha, a->values(), b->values(), beta, c_before, c->values());
    return wrong.empty() ? wrong : text() + ": " + wrong;
}

template <class T>
bool level3_case<T>::c_is_untouched() const {
    return c->gaps_intact() && c->values().values == c_before.values;
}

template struct level3_case<float>;
template struct level3_case<double>;
template struct level3_case<cfloat>;
template struct level3_case<cdouble>;

}  // namespace pentad::test
