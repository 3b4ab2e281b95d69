#include "bench/shapes/shape.hpp"

#include <algorithm>

#include "bench/text.hpp"

namespace pentad::bench {
namespace {

extents stored(const shape& call, index_t rows, index_t cols, char transposition = 'N') {
    if (transposition != 'N') std::swap(rows, cols);
    return {rows, cols, std::max({rows, call.ld, index_t{1}})};
}

}  // namespace

char shape::flag(char role) const {
    const std::size_t position = kind->flags.find(role);
    return position == std::string_view::npos ? 'N' : flags[position];
}

index_t shape::depth() const {
    if (!is_sided()) return k;
    return flag('s') == 'L' ? m : n;
}

extents shape::a() const {
    return is_sided() ? stored(*this, depth(), depth()) : stored(*this, m, k, flag('a'));
}

extents shape::b() const {
    if (is(operation::gemm, operation::gemmt)) return stored(*this, k, n, flag('b'));
    if (is(operation::syr2k, operation::her2k)) return a();
    return is(operation::symm, operation::hemm) ? c() : extents{};
}

extents shape::c() const { return stored(*this, m, n); }

double shape::flops() const {
    const bool does_half = is_triangular() || is(operation::gemmt, operation::syrk, operation::herk);
    return (does_half ? 1.0 : 2.0) * (is_complex(type) ? 4 : 1) * m * n * depth() * batch;
}

double shape::bytes() const {
    const auto size = [](const extents& x) { return static_cast<double>(x.span()); };
    return ((size(a()) + size(b())) * input_bytes(type) + size(c()) * output_bytes(type)) * batch;
}

std::string shape::routine_name() const { return join(element_prefixes[static_cast<int>(type)], kind->name); }

std::string shape::text() const {
    std::string line = join(routine_name(), ' ', flags, ' ', m, ' ', n, ' ', k);
    if (ld != 0) line += join(" ld=", ld);
    if (batch != 1) line += join(" batch=", batch);
    if (beta != 1) line += join(" beta=", beta);
    return line;
}

std::size_t input_bytes(element type) {
    constexpr std::array<std::size_t, 6> bytes{4, 8, 8, 16, 2, 1};
    return bytes[static_cast<int>(type)];
}

std::size_t output_bytes(element type) { return is_narrow(type) ? 4 : input_bytes(type); }

}  // namespace pentad::bench
