#include "bench/measure/vector_definition.hpp"

#include <cmath>

namespace pentad::bench {
namespace {

using wide = std::complex<long double>;

wide at(const matrix& x, index_t i, index_t j = 0) { return x(i, j); }

wide conjugated_if(bool wanted, wide x) { return wanted ? std::conj(x) : x; }

/// Element (i, j) of the whole matrix that A stands for, before any transposition.
wide element_of_a(const operands& x, index_t i, index_t j) {
    const shape& call = x.call;
    if (i == j && call.flag('d') == 'U') return 1;
    if (const auto place = stored_at(call, i, j)) {
        const wide stored = at(x.a, place->i, place->j);
        return i == j && call.is_hermitian() ? stored.real() : stored;
    }
    if (call.is_general() || call.is_triangular()) return 0;
    const auto mirror = stored_at(call, j, i);
    return mirror ? conjugated_if(call.is_hermitian(), at(x.a, mirror->i, mirror->j)) : 0;
}

/// Element i of op(A) times the vector.
wide product(const operands& x, const matrix& vector, index_t i) {
    const shape& call = x.call;
    const bool transposes = call.transposes();
    const bool conjugates = call.conjugates();
    const index_t reach = call.is_band() ? call.k : std::max(call.m, call.n);
    wide sum = 0;
    for (index_t p = std::max<index_t>(i - reach, 0); p < std::min(i + reach + 1, vector.size.rows); ++p)
        sum += conjugated_if(conjugates, transposes ? element_of_a(x, p, i) : element_of_a(x, i, p)) *
               at(vector, p);
    return sum;
}

/// In full storage, the other triangle must keep its values.
wide present_element(const operands& x, index_t i, index_t j) {
    if (!x.call.is_packed()) return at(x.c, i, j);
    const auto place = stored_at(x.call, i, j);
    return place ? at(x.c, place->i) : 0;
}

wide updated_element(const operands& x, index_t i, index_t j) {
    const shape& call = x.call;
    wide sum = present_element(x, i, j);
    if (!stored_at(call, i, j)) return sum;
    const bool conjugates = call.conjugates();
    const wide alpha = x.scalar(scalar_name::alpha);
    const matrix& y = call.takes("y") ? x.a : x.b;
    sum += alpha * at(x.b, i) * conjugated_if(conjugates, at(y, j));
    if (call.takes("y") && !call.is_general())
        sum += at(y, i) * conjugated_if(conjugates, alpha * at(x.b, j));
    return i == j && call.is_hermitian() ? sum.real() : sum;
}

long double size_of(wide x) { return std::abs(x.real()) + std::abs(x.imag()); }

wide reduction(const operands& x) {
    const shape& call = x.call;
    const bool conjugates = call.conjugates();
    wide sum = call.takes("alpha") ? x.scalar(scalar_name::alpha) : 0;
    for (index_t i = 0; i < call.m; ++i) {
        const wide each = at(x.b, i);
        if (call.does(action::dot)) sum += conjugated_if(conjugates, each) * at(x.a, i);
        else sum += call.does(action::norm) ? std::norm(each) : size_of(each);
    }
    return call.does(action::norm) ? std::sqrt(sum.real()) : sum;
}

/// From 1, as Fortran counts. The operands have one element that is clearly the largest.
index_t place_of_largest(const matrix& x) {
    index_t best = 0;
    for (index_t i = 1; i < x.size.rows; ++i)
        if (size_of(at(x, i)) > size_of(at(x, best))) best = i;
    return best + 1;
}

wide wanted_element(const operands& x, index_t i, index_t j) {
    const wide alpha = x.scalar(scalar_name::alpha);
    const wide beta = x.call.takes("beta") ? x.scalar(scalar_name::beta) : 1;
    const wide cosine = x.scalar(scalar_name::cosine), sine = x.scalar(scalar_name::sine);
    switch (x.call.kind->does) {
        case action::search: return static_cast<long double>(place_of_largest(x.b));
        case action::copy: return at(x.b, i);
        case action::swap: return at(x.c, i, 1 - j);
        case action::scale: return alpha * at(x.c, i);
        case action::add: return alpha * at(x.b, i) + beta * at(x.c, i);
        case action::rotate: return cosine * at(x.c, i, j) + (j == 0 ? sine : -sine) * at(x.c, i, 1 - j);
        case action::product: return alpha * product(x, x.b, i) + beta * at(x.c, i);
        case action::multiply: return product(x, x.c, i);
        case action::solve: return at(x.c, i);
        case action::update: return updated_element(x, i, j);
        default: return reduction(x);
    }
}

/// A solution is judged by what A makes of it.
wide found_element(const operands& x, index_t i, index_t j) {
    if (x.call.does(action::solve)) return product(x, x.c, i);
    return x.call.does(action::update) ? present_element(x, i, j) : at(x.c, i, j);
}

}  // namespace

expectation vector_expectation(const operands& x) {
    const auto through = [&x](wide (*element)(const operands&, index_t, index_t)) {
        return
            [&x, element](index_t i, index_t j, index_t) { return std::complex<double>(element(x, i, j)); };
    };
    return {.wanted = through(wanted_element), .found = through(found_element)};
}

}  // namespace pentad::bench
