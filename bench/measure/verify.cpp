#include "bench/measure/verify.hpp"

#include <cmath>

#include "bench/measure/vector_definition.hpp"
#include "bench/random.hpp"
#include "bench/text.hpp"

namespace pentad::bench {
namespace {

using value = std::complex<double>;

/// The definition of each operation, one element at a time.
class definition {
public:
    explicit definition(const operands& x)
        : x_(x),
          call_(x.call),
          lower_(call_.flag('u') == 'L'),
          unit_diagonal_(call_.flag('d') == 'U'),
          trans_a_(call_.flag('a')),
          trans_b_(call_.flag('b')) {}

    bool is_stored(index_t i, index_t j) const { return lower_ ? i >= j : i <= j; }

    /// Element (i, j) of the product. For trsm, that is the triangle times the present C.
    value product(index_t i, index_t j, index_t item) const {
        if (call_.is_sided()) {
            const matrix& other = call_.is_triangular() ? x_.c : x_.b;
            if (call_.flag('s') == 'L')
                return sum([&](index_t p) { return std::pair{square(i, p), other(p, j)}; });
            return sum([&](index_t p) { return std::pair{other(i, p), square(p, j)}; });
        }
        if (call_.is(operation::gemm, operation::gemmt))
            return sum([&](index_t p) {
                return std::pair{op(x_.a, trans_a_, i, p, item), op(x_.b, trans_b_, p, j, item)};
            });
        const auto outer = [&](const matrix& left, const matrix& right) {
            return sum([&](index_t p) {
                return std::pair{op(left, trans_a_, i, p), mirror(op(right, trans_a_, j, p))};
            });
        };
        if (call_.is(operation::syrk, operation::herk)) return outer(x_.a, x_.a);
        return outer(x_.a, x_.b) + outer(x_.b, x_.a);
    }

private:
    template <class Factors>
    value sum(const Factors& factors) const {
        long double re = 0;
        long double im = 0;
        for (index_t p = 0, depth = call_.depth(); p < depth; ++p) {
            const auto [left, y] = factors(p);
            const std::complex<long double> x = left;
            re += x.real() * y.real() - x.imag() * y.imag();
            im += x.real() * y.imag() + x.imag() * y.real();
        }
        return {static_cast<double>(re), static_cast<double>(im)};
    }

    static value op(const matrix& x, char transposition, index_t i, index_t j, index_t item = 0) {
        if (transposition != 'N') std::swap(i, j);
        const value stored = x(i, j + item * x.size.cols);
        return transposition == 'C' ? std::conj(stored) : stored;
    }

    value mirror(value x) const { return call_.is_hermitian() ? std::conj(x) : x; }

    /// An element of the symmetric, Hermitian or triangular A.
    value square(index_t i, index_t j) const {
        if (call_.is_triangular()) {
            if (i == j && unit_diagonal_) return 1;
            return is_stored(i, j) == (trans_a_ == 'N') || i == j ? op(x_.a, trans_a_, i, j) : 0;
        }
        if (i == j && call_.is_hermitian()) return x_.a(i, i).real();
        return is_stored(i, j) ? x_.a(i, j) : mirror(x_.a(j, i));
    }

    const operands& x_;
    const shape& call_;
    bool lower_, unit_diagonal_;
    char trans_a_, trans_b_;
};

// The worst-case bound, k epsilon times the sum of k magnitudes, would pass anything at a long k. But these
// terms are random and below one, so their partial sums stay near sqrt(k), or near the result where all have
// one sign, and the k rounding errors add up as a random walk of steps that size. 16 is many deviations.
class tolerance {
public:
    explicit tolerance(const operands& x)
        : root_(std::sqrt(static_cast<double>(x.call.depth()) + 4)), unit_(16 * x.c.epsilon() * root_) {}

    bool allows(value result, value wanted) const {
        const auto size = [](value z) { return std::abs(z.real()) + std::abs(z.imag()); };
        return size(result - wanted) <= unit_ * (root_ + size(wanted));
    }

private:
    double root_, unit_;
};

std::string describe(value x) { return format(x.imag() == 0 ? "%.9g" : "%.9g%+.9gi", x.real(), x.imag()); }

struct sample {
    index_t i, j, item;
    value wanted = 0;
};

std::vector<sample> samples_of(const shape& call) {
    constexpr index_t affordable_terms = 100'000;
    const index_t last = call.batch - 1;
    const auto [m, n] =
        call.does(action::update) ? std::pair{call.m, call.n} : std::pair{call.c().rows, call.c().cols};
    std::vector<sample> all;
    if (call.level() < 3 && m * n <= std::max<index_t>(affordable_terms / call.depth(), 1)) {
        for (index_t place = 0; place < m * n; ++place) all.push_back({place % m, place / m, 0});
        return all;
    }
    all = {{0, 0, 0}, {m - 1, 0, 0}, {0, n - 1, last}, {m - 1, n - 1, last}};
    random_numbers random(4);
    for (index_t left = std::clamp<index_t>(affordable_terms / call.depth(), 4, 200); left > 0; --left)
        all.push_back({random.below(m), random.below(n), random.below(call.batch)});
    return all;
}

expectation level_3_expectation(const operands& x, const finishing& finish) {
    const definition exact(x);
    const bool solves = x.call.is(operation::trsm);
    const auto c_at = [&x](index_t i, index_t j, index_t item) { return x.c(i, j + item * x.call.n); };
    return {.wanted =
                [=, &call = x.call](index_t i, index_t j, index_t item) {
                    value wanted = c_at(i, j, item);
                    if (solves || (call.updates_triangle() && !exact.is_stored(i, j))) return wanted;
                    if (call.beta == 0 || call.is_triangular()) wanted = 0;
                    wanted += exact.product(i, j, item);
                    if (call.is(operation::herk, operation::her2k) && i == j) wanted.imag(0);
                    return finish ? finish(wanted.real(), i, j) : wanted;
                },
            .found = [=](index_t i, index_t j,
                         index_t item) { return solves ? exact.product(i, j, 0) : c_at(i, j, item); }};
}

std::string name_of(const shape& call, index_t i, index_t j) {
    if (call.returns_value()) return "the result";
    if (call.level() == 3 || call.does(action::update)) return join("element (", i, ", ", j, ")");
    return join("element ", i, call.overwrites_x() && j == 0 ? " of x" : " of y");
}

}  // namespace

std::string verify(const operands& x, const timed_call& call, const finishing& finish) {
    const expectation exact = x.call.level() == 3 ? level_3_expectation(x, finish) : vector_expectation(x);
    std::vector<sample> samples = samples_of(x.call);
    for (sample& at : samples) at.wanted = exact.wanted(at.i, at.j, at.item);
    call();
    const char* remark = x.call.is(operation::trsm)   ? " of the solution times A"
                         : x.call.does(action::solve) ? ", from A times the solution,"
                                                      : "";
    const tolerance limit(x);
    for (const sample& at : samples)
        if (const value result = exact.found(at.i, at.j, at.item); !limit.allows(result, at.wanted))
            return join(name_of(x.call, at.i, at.j), remark, " is ", describe(result), ", but should be ",
                        describe(at.wanted));
    return {};
}

std::string cross_check(const operands& x, const std::byte* other_c, std::string_view other_name) {
    const tolerance limit(x);
    for (index_t j = 0; j < x.c.size.cols * x.call.batch; ++j)
        for (index_t i = 0; i < x.c.size.rows; ++i)
            if (const value other = x.c.element_at(other_c, i, j); !limit.allows(x.c(i, j), other))
                return join(name_of(x.call, i, j % x.c.size.cols), " is ", describe(x.c(i, j)), ", but ",
                            other_name, " has ", describe(other));
    return {};
}

}  // namespace pentad::bench
