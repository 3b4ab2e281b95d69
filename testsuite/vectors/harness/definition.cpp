// What each routine of levels 1 and 2 computes, element by element, in double-double arithmetic.
#include "testsuite/support/exact.hpp"
#include "testsuite/support/text.hpp"
#include "testsuite/vectors/harness/trial.hpp"

namespace pentad::test {
namespace {

using values = std::vector<cdouble>;

class definition {
public:
    definition(const vector_call& call, const vector_values& before, const vector_values& after)
        : call_(call),
          routine_(*call.routine),
          type_(precision_of_type(routine_.type)),
          before_(before),
          after_(after) {}

    std::string first_fault() {
        if (routine_.does == action::dot) check_dot();
        else if (routine_.does == action::nrm2) check_nrm2();
        else if (routine_.does == action::asum) check_asum();
        else if (routine_.does == action::iamax) check_iamax();
        else if (call_.returns_at_once()) return {};  // its outputs were read-only
        else if (!routine_.has_matrix()) check_level1_update();
        else if (routine_.does == action::mv) check_product();
        else if (routine_.does == action::trmv) check_trmv();
        else if (routine_.does == action::trsv) check_trsv();
        else check_rank_update();
        return fault_;
    }

private:
    static cdouble element(const values& vector, index_t i) {
        return vector.data()[vector.size() == 1 ? 0 : i];
    }
    cdouble x(index_t i) const { return element(before_.x, i); }
    cdouble y(index_t i) const { return element(before_.y, i); }
    cdouble mirror_image(cdouble z) const { return call_.is_hermitian ? std::conj(z) : z; }
    index_t length() const { return call_.returns_at_once() ? 0 : call_.n; }

    void report(const char* name, index_t i, const std::string& fault) {
        if (!fault.empty() && fault_.empty()) fault_ = name + ("[" + std::to_string(i) + "]") + fault;
    }

    void expect_within(const char* name, index_t i, const exact_element& exact, cdouble actual,
                       double bound) {
        report(name, i, judge(exact, actual, call_.is_exact ? 0 : bound, type_.is_complex));
    }

    void expect(const char* name, index_t i, const exact_element& exact, cdouble actual,
                index_t extra_roundings = 0) {
        expect_within(name, i, exact, actual, error_bound(exact, extra_roundings, type_));
    }

    /// alpha p + beta q. Unlike exact_element::add_scaled, it multiplies by zero too.
    static exact_element combination(std::initializer_list<std::pair<cdouble, cdouble>> terms) {
        exact_element sum;
        for (const auto& [scalar, value] : terms) {
            exact_element alone;
            alone.add(value);
            sum.add_scaled(scalar, alone);
        }
        return sum;
    }

    void check_dot() {
        const bool conjugates = routine_.name.ends_with("dotc_sub");
        exact_element sum;
        if (routine_.takes(parameter::alpha)) sum.add(call_.alpha);
        for (index_t i = 0, n = length(); i < n; ++i)
            sum.add_product(conjugates ? std::conj(x(i)) : x(i), y(i), type_.is_complex);
        if (!routine_.name.ends_with("dsdot")) return expect("result", 0, sum, after_.result);
        // These two sum in double, and sdsdot then rounds once to float.
        const double bound = error_bound(sum, 0, precision_of<double>);
        const double last = (std::abs(sum.re.value()) + bound) * type_.epsilon / 2;
        expect_within("result", 0, sum, after_.result, routine_.name == "dsdot" ? bound : bound + last);
    }

    void check_asum() {
        exact_element sum;
        for (index_t i = 0, n = length(); i < n; ++i)
            for (const double part : {x(i).real(), x(i).imag()}) sum.add(std::abs(part));
        expect("result", 0, sum, after_.result, length());
    }

    /// The root halves the relative error of a sum of squares. Four more roundings allow for the root itself,
    /// here and in the library, and for joining sums of different scales.
    void check_nrm2() {
        double largest = 0, not_finite = 0;
        for (index_t i = 0, n = length(); i < n; ++i) {
            for (const double part : {std::abs(x(i).real()), std::abs(x(i).imag())}) {
                if (std::isfinite(part)) largest = std::max(largest, part);
                else not_finite += part;
            }
        }
        const int exponent = largest == 0 ? 0 : std::ilogb(largest);
        long_sum squares;
        for (index_t i = 0, n = length(); i < n; ++i)
            for (const double part : {x(i).real(), x(i).imag()})
                squares.add_product(std::scalbn(part, -exponent), std::scalbn(part, -exponent));
        const double root = not_finite != 0 ? not_finite : std::scalbn(std::sqrt(squares.value()), exponent);
        const double roundings =
            4 + static_cast<double>(call_.is_exact ? 0 : length()) / (type_.is_complex ? 1 : 2);
        exact_element norm;
        norm.re.add_product(
            1, std::isfinite(rounded_to(routine_.type, root).real()) || std::isnan(root) ? root : INFINITY);
        report("result", 0,
               judge(norm, after_.result,
                     roundings * type_.epsilon / 2 * root + (root == 0 ? 0 : type_.tiniest), false));
    }

    /// A real NaN wins only if it is first. Of complex numbers, NaN beats Inf, which beats a sum that
    /// overflows.
    void check_iamax() {
        const auto rank = [&](cdouble z) -> std::pair<int, double> {
            const double re = std::abs(z.real()), im = std::abs(z.imag());
            if (!type_.is_complex) return {0, re};
            if (!is_finite(z)) return {std::isnan(re + im) ? 3 : 2, 0};
            const double sum = rounded_to(routine_.type, re + im).real();
            return std::isfinite(sum) ? std::pair(0, sum)
                                      : std::pair(1, rounded_to(routine_.type, re / 4 + im / 4).real());
        };
        index_t best = length() == 0 ? -1 : 0;
        for (index_t i = 1, n = length(); i < n; ++i)
            if (rank(x(i)) > rank(x(best))) best = i;
        if (after_.result != static_cast<double>(best))
            report("result", 0, " is " + number_text(after_.result) + ", not " + std::to_string(best));
    }

    std::pair<exact_element, exact_element> updated(cdouble x, cdouble y) const {
        const auto& [alpha, beta] = std::pair(call_.alpha, call_.beta);
        const auto& h = call_.rotation;
        switch (routine_.does) {
            case action::scal: return {combination({{alpha, x}}), {}};
            case action::copy: return {{}, combination({{1, x}})};
            case action::swap: return {combination({{1, y}}), combination({{1, x}})};
            case action::rot:
                return {combination({{alpha, x}, {beta, y}}), combination({{-beta, x}, {alpha, y}})};
            case action::rotm:
                return {combination({{h[1], x}, {h[3], y}}), combination({{h[2], x}, {h[4], y}})};
            default: return {{}, combination({{alpha, alpha == 0.0 ? 0 : x}, {beta, beta == 0.0 ? 0 : y}})};
        }
    }

    /// One element after another, as an output whose increment is zero is used again. Only exact values can
    /// be judged then.
    void check_level1_update() {
        const bool writes_x = routine_.writes_x(), writes_y = routine_.writes_y();
        const bool only_moves = routine_.does == action::copy || routine_.does == action::swap;
        cdouble last_x = 0, last_y = 0;
        for (index_t i = 0; i < call_.n; ++i) {
            const cdouble from_x = writes_x && call_.incx == 0 && i > 0 ? last_x : x(i);
            const cdouble from_y = !writes_y ? 0 : call_.incy == 0 && i > 0 ? last_y : y(i);
            const auto [new_x, new_y] = updated(from_x, from_y);
            const auto expect_final = [&](const char* name, index_t increment, const exact_element& exact,
                                          const values& actual) {
                if (increment != 0 || i + 1 == call_.n)
                    expect_within(name, i, exact, element(actual, i),
                                  only_moves ? 0 : error_bound(exact, 0, type_));
            };
            if (writes_x) expect_final("x", call_.incx, new_x, after_.x);
            if (writes_y) expect_final("y", call_.incy, new_y, after_.y);
            last_x = new_x.value();
            last_y = new_y.value();
        }
    }

    /// Visits (i, j, element) for each element of op(A) that takes part in a product, but not a unit
    /// diagonal.
    template <class Visit>
    void for_each_factor(const Visit& visit) const {
        const bool conjugates = call_.trans == 'C' || call_.trans == 'R', mirrors = routine_.is_symmetric();
        call_.for_each_element([&](index_t i, index_t j, std::size_t at) {
            const cdouble a = conjugates ? std::conj(before_.a[at]) : before_.a[at];
            if (call_.transposes()) std::swap(i, j);
            visit(i, j, mirrors && i == j && call_.is_hermitian ? a.real() : a);
            if (mirrors && i != j) visit(j, i, mirror_image(a));
        });
    }

    std::vector<exact_element> times_a(const values& vector) const {
        std::vector<exact_element> sums(static_cast<std::size_t>(call_.y_size()));
        for (index_t i = 0; call_.diag == 'U' && i < call_.n; ++i) sums.data()[i].add(element(vector, i));
        for_each_factor([&](index_t i, index_t j, cdouble a) {
            sums.data()[i].add_product(a, element(vector, j), type_.is_complex);
        });
        return sums;
    }

    void check_product() {
        index_t i = 0;
        for (const exact_element& sum : times_a(before_.x)) {
            exact_element exact;
            exact.add_scaled(call_.beta, y(i));
            if (call_.alpha != 0.0 && sum.terms > 0) exact.add_scaled(call_.alpha, sum);
            expect("y", i, exact, element(after_.y, i));
            ++i;
        }
    }

    void check_trmv() {
        const std::vector<exact_element> sums = times_a(before_.x);
        for (index_t i = 0; i < call_.n; ++i) expect("x", i, sums.data()[i], element(after_.x, i));
    }

    /// By the residual. An unknown is finite exactly when all that it is computed from is; pivots must be.
    void check_trsv() {
        constexpr index_t division_roundings = 4;
        std::vector<exact_element> products = times_a(after_.x);
        values sources = before_.x;
        for_each_factor([&](index_t i, index_t j, cdouble a) {
            if (i == j) products.data()[i].gain += norm1(a);
            else if (!is_finite(a) || !is_finite(element(after_.x, j))) sources.data()[i] = NAN;
        });
        for (index_t i = 0; i < call_.n; ++i) {
            const cdouble unknown = element(after_.x, i);
            if (is_finite(unknown) != is_finite(element(sources, i)))
                report("x", i,
                       " is " + number_text(unknown) +
                           (is_finite(unknown) ? ", hiding a NaN or Inf" : ", from finite values"));
            if (!is_finite(unknown)) continue;
            exact_element& residual = products.data()[i];
            residual.add(-x(i));
            expect("the residual", i, residual, 0, division_roundings);
        }
    }

    void check_rank_update() {
        const bool is_hermitian = routine_.is_symmetric() && call_.is_hermitian,
                   has_y = routine_.takes(parameter::y);
        const bool conjugates = is_hermitian || routine_.name.ends_with("gerc");
        call_.for_each_element([&](index_t i, index_t j, std::size_t at) {
            const bool is_real = is_hermitian && i == j;
            exact_element exact;
            exact.add(is_real ? before_.a[at].real() : before_.a[at]);
            const auto add = [&](cdouble alpha, cdouble left, cdouble right) {
                exact_element product;
                product.add_product(left, conjugates ? std::conj(right) : right, type_.is_complex);
                exact.add_scaled(alpha, product);
            };
            add(call_.alpha, x(i), has_y ? y(j) : x(j));
            if (routine_.does == action::rank2) add(mirror_image(call_.alpha), y(i), x(j));
            const cdouble actual = after_.a[at];
            if (is_real) exact.im = {};
            expect("a", i + j * call_.m, exact, actual);
            if (is_real && actual.imag() != 0)
                report("a", i + j * call_.m, " is on the diagonal, but is " + number_text(actual));
        });
    }

    const vector_call& call_;
    const vector_routine& routine_;
    precision type_;
    const vector_values &before_, &after_;
    std::string fault_;
};

}  // namespace

std::string check_against_definition(const vector_call& call, const vector_values& before,
                                     const vector_values& after) {
    return definition(call, before, after).first_fault();
}

}  // namespace pentad::test
