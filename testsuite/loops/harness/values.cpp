#include "testsuite/loops/harness/values.hpp"

#include <cfenv>
#include <cmath>

#include "testsuite/loops/harness/subjects.hpp"

namespace pentad::test {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

/// Half of the non-finite scenarios hold no NaN, so that one in the result proves an invalid operation.
bool inputs_hold_nan(const scenario& s) { return s.data == data_kind::non_finite && s.seed % 2 == 1; }

/// Without unpacked tiles, gemmt can only compute a tile on the diagonal whole.
bool computes_other_triangle(const scenario& s) {
    return s.op == operation::gemmt && !method_of(s).offers.row_panel;
}

/// Makes an operand in the widest type, to be rounded to the scenario's.
class operand_maker {
public:
    operand_maker(const scenario& s, role operand, index_t item)
        : s_(s),
          operand_(operand),
          random_((std::uint64_t{s.seed} << 32U) + static_cast<std::uint64_t>(3 * item) +
                  static_cast<unsigned>(operand)),
          x_(random_dense<cdouble>(operand == role::b ? s.k : s.m, operand == role::a ? s.k : s.n, random_)) {
    }

    dense<cdouble> make() && {
        if (x_.values.empty()) return std::move(x_);
        if (s_.type == element::i8) {
            make_integers();
        } else {
            if (s_.data == data_kind::zeros) make_zeros();
            if (s_.data == data_kind::infinite) make_positive();
            if (is_factor()) make_well_conditioned();
            scale();
            if (s_.data == data_kind::non_finite) scatter_special_values();
            if (s_.data == data_kind::infinite) place_infinities();
        }
        return std::move(x_);
    }

private:
    bool is_factor() const { return s_.is_triangular() && operand_ == role::b; }
    bool may_be_non_finite() const { return !is_factor() || s_.op == operation::trmm; }

    /// Edges are where padding is made, so favour them.
    index_t draw_index(index_t extent) {
        return random_.pick<index_t>(
            {0, extent - 1, random_.between(0, extent - 1), random_.between(0, extent - 1)});
    }
    cdouble& draw_element() {
        const index_t i = draw_index(x_.m);
        return x_(i, draw_index(x_.n));
    }

    void make_integers() {
        const bool is_unsigned = operand_ == role::a ? s_.unsigned_a : s_.unsigned_b;
        const index_t low = operand_ == role::c ? INT32_MIN : is_unsigned ? 0 : -128;
        const index_t high = operand_ == role::c ? INT32_MAX : low + 255;
        // A whole operand at one end is what saturates a 16-bit sum of pairs.
        const auto ends = random_.pick<std::pair<index_t, index_t>>({{low, low}, {high, high}, {low, high}});
        for (cdouble& x : x_.values)
            x = static_cast<double>(s_.data == data_kind::extreme ? random_.pick({ends.first, ends.second})
                                                                  : random_.between(low, high));
    }

    void make_zeros() {
        const auto draw = [&] { return random_.pick({-1.0, -0.0, -0.0, 0.0, 0.0, 1.0}); };
        for (cdouble& x : x_.values) x = cdouble{draw(), draw()};
    }

    void make_positive() {
        for (cdouble& x : x_.values) x = {0.1 + std::abs(x.real()), 0.1 + std::abs(x.imag())};
    }

    void make_well_conditioned() {
        // A solve subtracts, so negative neighbours keep every infinity positive.
        const double sign = s_.op == operation::trsm ? -1 : 1;
        const double damping = sign / std::exp2(std::ceil(std::log2(2 * x_.n)));
        for (index_t j = 0; j < x_.n; ++j)
            for (index_t i = 0; i < x_.m; ++i) {
                cdouble& x = x_(i, j);
                if (i != j) x *= damping;
                else if (s_.is_complex() && random_.one_in(2))
                    x.imag(x.imag() + std::copysign(1.5, x.imag()));
                else x += std::copysign(1.5, x.real());
            }
    }

    void scale() {
        const bool is_double = s_.type == element::d || s_.type == element::z;
        const int lowest = is_double ? -1022 : -126, highest = is_double ? 1023 : 127;
        const bool has_pivots = s_.op == operation::trsm && !s_.unit_diagonal;
        int exponent = 0;
        if (s_.data == data_kind::subnormal) {
            const role small_input = s_.seed % 2 == 0 || s_.is_triangular() ? role::a : role::b;
            if (operand_ == small_input || operand_ == role::c) exponent = lowest - 1;
            if (s_.is_rank_k() && operand_ == role::a) exponent = lowest / 2 - 1;
            if (has_pivots && s_.seed % 2 == 1) exponent = lowest - 6;  // the reciprocal overflows
        }
        if (s_.data == data_kind::extreme && has_pivots) exponent = highest - (is_factor() ? 2 : 5);
        if (exponent != 0)
            for (cdouble& x : x_.values) x = {std::ldexp(x.real(), exponent), std::ldexp(x.imag(), exponent)};
    }

    void scatter_special_values() {
        if (!may_be_non_finite()) return;
        for (index_t zeros = 1 + x_.m * x_.n / 8; zeros > 0; --zeros) draw_element() = 0;
        for (index_t count = random_.between(0, 2); count > 0; --count) {
            const double special =
                random_.pick({infinity, -infinity, inputs_hold_nan(s_) ? std::nan("") : infinity});
            if (s_.is_complex() && random_.one_in(2)) draw_element().imag(special);
            else draw_element().real(special);
        }
    }

    void place_infinities() {
        if (s_.op == operation::gemmt) {
            spoil_the_other_triangle();
            return;
        }
        role chosen = s_.seed % 2 == 0 || s_.is_rank_k() ? role::a : role::b;
        if (s_.is_triangular() && (chosen == role::a || s_.op == operation::trsm)) chosen = role::c;
        if (operand_ == chosen)
            for (int count = 0; count < 4; ++count) draw_element().real(infinity);
    }

    /// One row of A holds Inf, and meets zeros of B only in elements that are not to be updated.
    void spoil_the_other_triangle() {
        const index_t row = s_.seed % s_.m;
        if (operand_ == role::a) x_(row, 0).real(infinity);
        if (operand_ == role::b)
            for (index_t j = 0; j < s_.n; ++j)
                if (!in_part(s_.triangle(), row, j)) x_(0, j) = 0;
    }

    const scenario& s_;
    role operand_;
    random_source random_;
    dense<cdouble> x_;
};

template <class T>
T narrowed(cdouble x) {
    if constexpr (detail::is_complex<T>) return static_cast<T>(x);
    else if constexpr (std::is_same_v<T, bfloat16>)
        return {static_cast<std::uint16_t>(std::bit_cast<std::uint32_t>(narrowed<float>(x)) >> 16U)};
    else if constexpr (std::is_same_v<T, float16>) return to_float16(narrowed<float>(x));
    else if constexpr (std::is_integral_v<T>) return static_cast<T>(static_cast<std::int64_t>(x.real()));
    else return static_cast<T>(x.real());
}

}  // namespace

template <class T>
dense<T> values_of(const scenario& s, role operand, index_t item) {
    const dense<cdouble> wide = operand_maker(s, operand, item).make();
    const role structured = s.is_triangular() || s.on_right ? role::b : role::a;
    const bool is_triangle = operand == role::c
                                 ? s.updates_triangle()
                                 : operand == structured && (s.is_mirrored() || s.is_triangular());
    const bool skips_diagonal = is_triangle && s.is_triangular() && s.unit_diagonal;
    const bool real_diagonal = is_triangle && (s.op == operation::hemm || s.has_real_diagonal());
    const bool unread = operand == role::c && (s.is_triangular() ? s.alpha : s.beta) == scalar::zero;
    return tabulate<T>(wide.m, wide.n, [&](index_t i, index_t j) {
        if (unread || (is_triangle && !in_part(s.triangle(), i, j)) || (skips_diagonal && i == j))
            return poison<T>();
        T x = narrowed<T>(wide(i, j));
        if constexpr (detail::is_complex<T>)
            if (real_diagonal && i == j) x.imag(poison<T>().imag());
        return x;
    });
}

template dense<float> values_of(const scenario&, role, index_t);
template dense<double> values_of(const scenario&, role, index_t);
template dense<cfloat> values_of(const scenario&, role, index_t);
template dense<cdouble> values_of(const scenario&, role, index_t);
template dense<bfloat16> values_of(const scenario&, role, index_t);
template dense<float16> values_of(const scenario&, role, index_t);
template dense<detail::int8> values_of(const scenario&, role, index_t);
template dense<std::int32_t> values_of(const scenario&, role, index_t);

std::string check_flags(const scenario& s, int raised, bool result_has_nan) {
    const bool has_infinities = s.data == data_kind::non_finite || s.data == data_kind::infinite;
    // The imaginary part of a Hermitian diagonal is Inf - Inf before it is cleared, and an epilogue compares.
    const bool may_lose_nan = has_infinities && (s.has_real_diagonal() || s.has_epilogue());
    const bool may_underflow = s.data == data_kind::subnormal || s.data == data_kind::extreme ||
                               s.function == activation::gelu ||
                               (s.op == operation::trsm && s.data == data_kind::zeros);
    const bool invalid = (raised & FE_INVALID) != 0;
    if (invalid && !result_has_nan && !may_lose_nan && !(has_infinities && computes_other_triangle(s)))
        return "it raised a false invalid flag";
    if (!invalid && result_has_nan && !inputs_hold_nan(s) && !multiplies_bf16_pairs(s))
        return "it made a NaN, but the invalid flag is clear";
    if ((raised & FE_UNDERFLOW) != 0 && !may_underflow) return "it raised a false underflow flag";
    if ((raised & FE_OVERFLOW) != 0) return "it raised a false overflow flag";
    if ((raised & FE_DIVBYZERO) != 0) return "it raised a false division-by-zero flag";
    return {};
}

}  // namespace pentad::test
