#include "bench/shapes/shape.hpp"

#include <algorithm>

#include "bench/text.hpp"

namespace pentad::bench {
namespace {

extents stored(const shape& call, index_t rows, index_t cols, char transposition = 'N') {
    if (transposition != 'N') std::swap(rows, cols);
    return {rows, cols, std::max({rows, call.ld, index_t{1}})};
}

extents vector_of(index_t length) { return {length, 1, length}; }

extents level_2_matrix(const shape& call) {
    if (call.is_packed()) return vector_of(call.n * (call.n + 1) / 2);
    return stored(call, call.is_band() ? call.k + 1 : call.m, call.n);
}

/// The elements of a matrix that lie more than so many diagonals below the main one.
index_t corner(index_t rows, index_t cols, index_t diagonals) {
    const auto triangle = [](index_t side) { return side > 0 ? side * (side + 1) / 2 : 0; };
    return triangle(rows - diagonals - 1) - triangle(rows - diagonals - 1 - cols);
}

/// The elements that a call of level 1 or 2 works on. A symmetric product uses most of them twice.
index_t elements(const shape& call) {
    if (call.level() == 1) return call.m;
    const index_t count = call.m * call.n - corner(call.m, call.n, call.diagonals_below()) -
                          corner(call.n, call.m, call.diagonals_above());
    return call.does(action::product) && !call.is_general() ? 2 * count - call.n : count;
}

double lapack_flops(const shape& call) {
    const std::string_view name = call.kind->name;
    const auto thin = static_cast<double>(std::min(call.m, call.n));
    const auto wide = static_cast<double>(std::max(call.m, call.n));
    const double of_lu = thin * thin * (wide - thin / 3);
    const double of_solve = 2 * thin * wide * static_cast<double>(call.k);
    if (name == "laswp") return thin * wide;
    if (call.does(action::untimed)) return 2 * of_solve;
    if (name.ends_with("trs")) return of_solve;
    return of_lu * (name == "geqrf" ? 2 : name.starts_with("po") ? 0.5 : 1) + of_solve;
}

}  // namespace

bool shape::takes(std::string_view argument) const {
    for (std::string_view rest = kind->arguments; !rest.empty();) {
        const std::string_view first = rest.substr(0, rest.find(' '));
        if (first == argument) return true;
        rest.remove_prefix(std::min(first.size() + 1, rest.size()));
    }
    return false;
}

char shape::flag(char role) const {
    const std::size_t position = kind->flags.find(role);
    return position == std::string_view::npos ? 'N' : flags[position];
}

bool shape::conjugates() const {
    return flag('a') == 'C' || flag('a') == 'R' || kind->name.ends_with('c') ||
           (does(action::update) && is_hermitian());
}

index_t shape::depth() const {
    if (is_lapack()) return does(action::solve_system) && k == 0 ? 0 : n;
    if (is_sided()) return flag('s') == 'L' ? m : n;
    if (level() == 3) return k;
    if (level() == 1 || does(action::update)) return returns_value() ? m : 1;
    const index_t length = transposes() ? m : n;
    return is_band() ? std::min(length, (is_general() || is_triangular() ? k : 2 * k) + 1) : length;
}

index_t shape::diagonals_below() const {
    if (is_general()) return is_band() ? kl : m;
    return flag('u') == 'U' ? 0 : is_band() ? k : m;
}

index_t shape::diagonals_above() const {
    if (is_general()) return is_band() ? k - kl : n;
    return flag('u') == 'L' ? 0 : is_band() ? k : n;
}

extents shape::a() const {
    if (is_lapack()) return c();
    if (does(action::dot)) return vector_of(m);
    if (does(action::update)) return takes("y") ? vector_of(n) : extents{};
    if (level() < 3) return takes("A") ? level_2_matrix(*this) : extents{};
    return is_sided() ? stored(*this, depth(), depth()) : stored(*this, m, k, flag('a'));
}

extents shape::b() const {
    if (is_lapack()) return {128 * n, 3, 128 * n};
    if (does(action::product)) return vector_of(transposes() ? m : n);
    if (level() < 3) return overwrites_x() ? extents{} : vector_of(m);
    if (is(operation::gemm, operation::gemmt)) return stored(*this, k, n, flag('b'));
    if (is(operation::syr2k, operation::her2k)) return a();
    return is(operation::symm, operation::hemm) ? c() : extents{};
}

extents shape::c() const {
    if (is_lapack()) return stored(*this, m, n + k);
    if (level() == 3) return stored(*this, m, n);
    if (does(action::update)) return level_2_matrix(*this);
    // y starts as far into a cache line as x does, and in other sets of the cache.
    if (does(action::swap, action::rotate)) return {m, 2, (m + 15) / 16 * 16 + 80};
    return vector_of(returns_value() ? 1 : transposes() ? n : m);
}

double shape::flops() const {
    if (is_lapack()) return (is_complex(type) ? 4 : 1) * lapack_flops(*this);
    if (level() < 3)
        return static_cast<double>(elements(*this)) *
               (is_complex(type) ? kind->complex_flops : kind->real_flops);
    const bool does_half = is_triangular() || is(operation::gemmt, operation::syrk, operation::herk);
    return (does_half ? 1.0 : 2.0) * (is_complex(type) ? 4 : 1) * m * n * depth() * batch;
}

double shape::bytes() const {
    const auto size = [](const extents& x) { return static_cast<double>(x.span()); };
    return (size(a()) + size(b())) * input_bytes(type) * batch + result_bytes();
}

double shape::result_bytes() const {
    // A returned value need not have the type of the vectors.
    return static_cast<double>(c().span()) * output_bytes(returns_value() ? element::z : type) * batch;
}

std::string shape::routine_name() const { return join(kind->prefixes[static_cast<int>(type)], kind->name); }

std::string shape::text() const {
    std::string line = join(routine_name(), ' ', flags.empty() ? "-" : flags, ' ', m, ' ', n, ' ', k);
    if (takes("kl")) line += join(" kl=", kl);
    if (ld != 0) line += join(" ld=", ld);
    if (batch != 1) line += join(" batch=", batch);
    if (beta != 1) line += join(" beta=", beta);
    return line;
}

std::size_t input_bytes(element type) {
    constexpr std::array<std::size_t, 7> bytes{4, 8, 8, 16, 2, 1, 2};
    return bytes[static_cast<int>(type)];
}

std::size_t output_bytes(element type) { return is_narrow(type) ? 4 : input_bytes(type); }

}  // namespace pentad::bench
