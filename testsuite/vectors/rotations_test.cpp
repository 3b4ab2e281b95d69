// rotg and rotmg, judged by what their rotations do, in long double.
#include <gtest/gtest.h>

#include <cmath>

#include "testsuite/support/text.hpp"
#include "testsuite/vectors/harness/verify.hpp"

namespace pentad::test {
namespace {

using wide = std::complex<long double>;

constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

template <class Function>
Function* symbol_of(const spelling& spelt, char type, const char* name) {
    const std::string symbol = spelt.prefix + (type + std::string(name)) + spelt.suffix;
    void* found = dlsym(RTLD_DEFAULT, symbol.c_str());
    if (found == nullptr) throw std::runtime_error("the library lacks " + symbol);
    return reinterpret_cast<Function*>(found);
}

struct rotation {
    cdouble r, z, c, s;  // z is what became of b
    int flags;
};

template <class T>
rotation call_rotg(const spelling& spelt, char type, T a, T b) {
    detail::real_t<T> c = 99;
    T s = 99;
    const auto rotg = symbol_of<void(T*, T*, decltype(&c), T*)>(spelt, type, "rotg");
    std::feclearexcept(all_but_inexact);
    rotg(&a, &b, &c, &s);
    return {a, b, c, s, std::fetestexcept(all_but_inexact)};
}

rotation rotg(char type, cdouble a, cdouble b, const spelling& spelt = all_spellings()[0]) {
    if (type == 's')
        return call_rotg(spelt, type, static_cast<float>(a.real()), static_cast<float>(b.real()));
    if (type == 'd') return call_rotg(spelt, type, a.real(), b.real());
    return type == 'c' ? call_rotg(spelt, type, cfloat(a), cfloat(b)) : call_rotg(spelt, type, a, b);
}

/// Within `roundings` of `scale`, or the smallest subnormal.
bool is_near(char type, wide actual, wide exact, long double scale, int roundings) {
    const precision digits = precision_of_type(type);
    return std::abs(actual - exact) <= roundings * scale * digits.epsilon / 2 + digits.tiniest;
}

TEST(rotations, rotg_is_accurate_over_the_whole_range) {
    random_source random = random_for_this_test();
    for (const char type : {'s', 'd', 'c', 'z'}) {
        const bool is_real = type == 's' || type == 'd';
        const int lowest = std::ilogb(precision_of_type(type).tiniest),
                  highest = type == 's' || type == 'c' ? 126 : 1022;
        for (std::size_t round = 0; round < (is_quick() ? 100 : 4000); ++round) {
            const bool is_moderate = round % 3 == 0;
            const index_t exponent = is_moderate ? 0 : random.between(lowest, highest);
            const auto draw = [&](index_t power) {
                const cdouble x = random.one_in(12)  ? 0
                                  : random.one_in(8) ? cdouble(0, -1)
                                                     : random.value<cdouble>();
                return rounded_to(type, x * std::scalbln(1, power));
            };
            const cdouble a = draw(exponent),
                          b = random.one_in(20)
                                  ? -a
                                  : draw(round % 3 == 1 ? random.between(lowest, highest) : exponent);
            const rotation made = rotg(type, a, b, all_spellings()[round % 10]);

            // r has the direction of a, or for real numbers the sign of the larger.
            const wide x = a, y = b, leader = is_real && std::abs(y) >= std::abs(x) ? y : x;
            const long double length = std::sqrt(std::norm(x) + std::norm(y));
            const wide r = leader == wide() ? length : leader / std::abs(leader) * length;
            const wide c = y == wide() ? 1 : x / r, s = y == wide() ? 0 : std::conj(y / r);
            const wide z = !is_real                                   ? y
                           : y == wide() || std::abs(x) > std::abs(y) ? s
                           : made.c == 0.0                            ? 1
                                                                      : 1.0L / wide(made.c);
            // The longest formula, that of a complex s, has 12 roundings.
            const auto near = [&](cdouble actual, wide exact) {
                return is_near(type, actual, exact, std::abs(exact), 12);
            };
            const bool z_overflows = std::isinf(rounded_to(type, cdouble(z)).real());
            ASSERT_TRUE(near(made.r, r) && near(made.c, c) && near(made.s, s) &&
                        (z_overflows || near(made.z, z)) &&
                        (made.flags & (is_moderate ? all_but_inexact : FE_INVALID | FE_DIVBYZERO)) == 0)
                << type << "rotg(" << number_text(a) << ", " << number_text(b)
                << ") gives r = " << number_text(made.r) << ", z = " << number_text(made.z)
                << ", c = " << number_text(made.c) << ", s = " << number_text(made.s) << " and the flags "
                << made.flags;
        }
    }
}

TEST(rotations, rotg_treats_nan_and_inf_as_the_reference_does) {
    const auto text = [](const rotation& made) {
        std::string line;
        for (const cdouble x : {made.r, made.c, made.s})
            line += (std::isnan(x.real()) || std::isnan(x.imag()) ? "nan" : number_text(x + cdouble())) + " ";
        return line;
    };
    struct example {
        const char* types;
        cdouble a, b;
        const char* r_c_s;
    };
    const example examples[] = {
        {"sdcz", not_a_number, 0, "nan 1 0 "},      {"sdcz", -infinity, 0, "-inf 1 0 "},
        {"sdcz", not_a_number, 1, "nan nan nan "},  {"sdcz", 1, not_a_number, "nan nan nan "},
        {"sd", 0, not_a_number, "nan 0 1 "},        {"sd", 0, -infinity, "-inf 0 1 "},
        {"sd", infinity, 1, "inf nan 0 "},          {"sd", 1, -infinity, "-inf 0 nan "},
        {"sd", infinity, infinity, "inf nan nan "}, {"cz", 0, not_a_number, "nan 0 nan "},
        {"cz", 0, {0, -infinity}, "inf 0 nan "},    {"cz", infinity, 1, "nan nan nan "},
        {"cz", 1, infinity, "nan nan nan "},
    };
    for (const auto& [types, a, b, expected] : examples)
        for (const char type : std::string_view(types))
            EXPECT_EQ(text(rotg(type, a, b)), expected)
                << type << "rotg(" << number_text(a) << ", " << number_text(b) << ")";
}

struct modified_rotation {
    double d1, d2, x1, flag;
    std::array<double, 4> h;  // by columns, with the entries that the flag implies
};

template <class R>
modified_rotation call_rotmg(const spelling& spelt, char type, const std::array<double, 4>& given) {
    R d1 = static_cast<R>(given[0]), d2 = static_cast<R>(given[1]), x1 = static_cast<R>(given[2]);
    const auto y1 = static_cast<R>(given[3]);
    constexpr R unwritten = 99;
    R p[5] = {unwritten, unwritten, unwritten, unwritten, unwritten};
    if (spelt.is_fortran)
        symbol_of<void(R*, R*, R*, const R*, R*)>(spelt, type, "rotmg")(&d1, &d2, &x1, &y1, p);
    else symbol_of<void(R*, R*, R*, R, R*)>(spelt, type, "rotmg")(&d1, &d2, &x1, y1, p);
    const auto imply = [&](int i, R value) { EXPECT_EQ(std::exchange(p[i], value), unwritten); };
    if (p[0] == 0 || p[0] == -2) imply(1, 1), imply(4, 1);
    if (p[0] == 1 || p[0] == -2) imply(2, p[0] == 1 ? -1 : 0), imply(3, p[0] == 1 ? 1 : 0);
    return {d1, d2, x1, p[0], {p[1], p[2], p[3], p[4]}};
}

/// `given` is d1, d2, x1 and y1.
modified_rotation rotmg(char type, const std::array<double, 4>& given,
                        const spelling& spelt = all_spellings()[0]) {
    return type == 's' ? call_rotmg<float>(spelt, type, given) : call_rotmg<double>(spelt, type, given);
}

TEST(rotations, rotmg_clears_y_and_keeps_the_weighted_length) {
    random_source random = random_for_this_test();
    for (const char type : {'s', 'd'}) {
        for (std::size_t round = 0; round < (is_quick() ? 100 : 4000); ++round) {
            const index_t range = round % 3 == 0 ? 2 : type == 's' ? 35 : 250;
            const auto draw = [&](index_t most) {
                return rounded_to(type, std::scalbln(random.value<double>(), random.between(-most, most)))
                    .real();
            };
            const std::array given = {std::abs(draw(2 * range)), std::abs(draw(2 * range)), draw(range / 3),
                                      draw(range / 3)};
            const modified_rotation made = rotmg(type, given, all_spellings()[round % 10]);
            // Two terms add up to a third. An entry of H has up to 3 roundings and a weight 7, and a term has
            // two of the former and one of the latter.
            const auto add_up = [&](long double p, long double q, long double sum) {
                return is_near(type, p + q, sum, std::abs(p) + std::abs(q), 16);
            };
            const long double d1 = made.d1, d2 = made.d2, x = given[2], y = given[3];
            const auto [h11, h21, h12, h22] = made.h;
            const auto is_in_range = [](long double d) { return d >= 0x1p-24 && d <= 0x1p24; };
            ASSERT_TRUE(add_up(h11 * x, h12 * y, made.x1) && add_up(h21 * x, h22 * y, 0) &&
                        add_up(d1 * h11 * h11, d2 * h21 * h21, given[0]) &&
                        add_up(d1 * h12 * h12, d2 * h22 * h22, given[1]) &&
                        add_up(d1 * h11 * h12, d2 * h21 * h22, 0) && is_in_range(d1) && is_in_range(d2))
                << type << "rotmg(" << given[0] << ", " << given[1] << ", " << given[2] << ", " << given[3]
                << ")";
        }
    }
}

TEST(rotations, rotmg_has_the_special_cases_of_the_reference) {
    const auto all_of = [](const modified_rotation& m) {
        return std::array{m.flag, m.d1, m.d2, m.x1, m.h[0], m.h[1], m.h[2], m.h[3]};
    };
    using numbers = std::array<double, 8>;
    for (const char type : {'s', 'd'}) {
        EXPECT_EQ(all_of(rotmg(type, {2, 3, 4, 0})), (numbers{-2, 2, 3, 4, 1, 0, 0, 1}));
        EXPECT_EQ(all_of(rotmg(type, {2, 0, 4, 5})), (numbers{-2, 2, 0, 4, 1, 0, 0, 1}));
        EXPECT_EQ(all_of(rotmg(type, {2, 3, 0, 5})), (numbers{1, 3, 2, 5, 0, -1, 1, 0}));
        EXPECT_EQ(all_of(rotmg(type, {2, -1, 1, 1})), (numbers{0, 4, -2, 0.5, 1, -1, -0.5, 1}));
        // No rotation exists for these.
        EXPECT_EQ(all_of(rotmg(type, {-1, 3, 4, 5})), numbers{-1});
        EXPECT_EQ(all_of(rotmg(type, {1, -3, 1, 5})), numbers{-1});
        // The reference never returns from an infinite weight.
        for (std::size_t i = 0; i < 8; ++i) {
            std::array<double, 4> given = {2, 3, 4, 5};
            given.at(i % 4) = i < 4 ? not_a_number : infinity;
            const numbers made = all_of(rotmg(type, given));
            EXPECT_TRUE(std::any_of(made.begin(), made.end(), [](double x) { return !std::isfinite(x); }) ||
                        made == numbers{-1})
                << i;
        }
    }
}

}  // namespace
}  // namespace pentad::test
