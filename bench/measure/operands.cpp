#include "bench/measure/operands.hpp"

#include <sys/resource.h>

#include <cmath>
#include <limits>
#include <numeric>
#include <span>

#include <pentad/bfloat16.hpp>
#include <pentad/float16.hpp>

#include "bench/files.hpp"
#include "bench/random.hpp"

namespace pentad::bench {
namespace {

/// Calls `visit` with a pointer to the real numbers at `start`.
template <class Visit>
auto as_numbers(number kind, const std::byte* start, const Visit& visit) {
    void* data = const_cast<std::byte*>(start);
    switch (kind) {
        case number::f32: return visit(static_cast<float*>(data));
        case number::f64: return visit(static_cast<double*>(data));
        case number::bf16: return visit(static_cast<bfloat16*>(data));
        case number::f16: return visit(static_cast<float16*>(data));
        case number::s8: return visit(static_cast<std::int8_t*>(data));
        case number::u8: return visit(static_cast<std::uint8_t*>(data));
        default: return visit(static_cast<std::int32_t*>(data));
    }
}

double value_of(bfloat16 x) { return to_float(x); }
double value_of(float16 x) { return from_float16(x); }
double value_of(double x) { return x; }

/// Integers span a signed byte. Unsigned ones take seven bits, since some libraries saturate beyond that.
template <class T>
T number_for(double x) {
    if constexpr (std::is_same_v<T, bfloat16>) return to_bfloat16(static_cast<float>(x));
    else if constexpr (std::is_same_v<T, float16>) return to_float16(static_cast<float>(x));
    else if constexpr (std::is_integral_v<T>)
        return static_cast<T>(127.9 * (std::is_signed_v<T> ? x : std::abs(x)));
    else return static_cast<T>(x);
}

matrix operand_of(const shape& call, char name, const extents& size, std::size_t offset) {
    number kind = call.type == element::d || call.type == element::z ? number::f64 : number::f32;
    if (call.type == element::bf16 && name != 'c') kind = number::bf16;
    if (call.type == element::f16 && name != 'c') kind = number::f16;
    if (call.type == element::i8) kind = std::array{number::s8, number::u8, number::s32}[name - 'a'];
    bool has_two_parts = is_complex(call.type);
    if (name == 'c' && call.returns_value()) {
        // The first letter of a function's name is the type of its value.
        const char letter = call.routine_name().front();
        kind = letter == 'i' ? number::s32 : letter == 'd' || letter == 'z' ? number::f64 : number::f32;
        has_two_parts = letter == 'c' || letter == 'z';
    }
    // A third of a page apart, so that small operands do not compete for the same cache sets.
    constexpr std::size_t stagger = std::size_t{21} * 64;
    return {kind, has_two_parts, size, call.batch, offset + (name - 'a') * stagger};
}

matrix scalars_of(const shape& call) {
    return {call.type == element::d || call.type == element::z ? number::f64 : number::f32,
            is_complex(call.type),
            {1, 1, 1},
            static_cast<index_t>(scalar_name::count),
            0};
}

/// Sets each element of the diagonal of a triangular A to `change` of it.
template <class Change>
void change_diagonal(const shape& call, matrix& a, const Change& change) {
    for (index_t p = 0, order = call.level() == 3 ? call.depth() : call.n; p < order; ++p) {
        const auto [i, j] = call.level() == 3 ? position{p, p} : *stored_at(call, p, p);
        a.set(i, j, change(a(i, j)));
    }
}

/// Well conditioned, and definite. For LU the large elements are shuffled, so that rows must be exchanged.
void make_dominant(const shape& call, matrix& a) {
    const index_t order = std::min(call.m, call.n);
    std::vector<index_t> rows(call.m);
    std::iota(rows.begin(), rows.end(), 0);
    random_numbers random(4);
    for (index_t j = 0; j < order; ++j) {
        if (call.is_general()) std::swap(rows[j], rows[j + random.below(call.m - j)]);
        a.set(rows[j], j, 4 * std::sqrt(order) + 2);
    }
}

double available_bytes() {
    double least = static_cast<double>(sysconf(_SC_PHYS_PAGES)) * page_bytes();
    const auto limit_by = [&](const char* path, std::string_view label, double unit) {
        const std::string text = read_text(path);
        const std::size_t at = text.find(label);
        const double bytes = at < text.size() ? unit * std::strtod(&text[at + label.size()], nullptr) : 0;
        if (bytes > 0) least = std::min(least, bytes);
    };
    limit_by("/proc/meminfo", "MemAvailable:", 1024);
    limit_by("/sys/fs/cgroup/memory.max", "", 1);
    limit_by("/sys/fs/cgroup/memory/memory.limit_in_bytes", "", 1);
    if (rlimit space{}; getrlimit(RLIMIT_AS, &space) == 0) least = std::min<double>(least, space.rlim_cur);
    return least;
}

}  // namespace

matrix::matrix(number kind, bool is_complex, const extents& each, index_t count, std::size_t offset)
    : size(each),
      kind_(kind),
      parts_(is_complex ? 2 : 1),
      count_(count),
      pages_(offset + bytes() + 1),
      start_(pages_.data() + offset) {}

std::size_t matrix::element_bytes() const {
    return parts_ * as_numbers(kind_, nullptr, [](auto* x) { return sizeof *x; });
}

double matrix::epsilon() const {
    return as_numbers(kind_, nullptr,
                      []<class T>(T*) { return value_of(std::numeric_limits<T>::epsilon()); });
}

std::complex<double> matrix::element_at(const std::byte* copy, index_t i, index_t j) const {
    return as_numbers(kind_, copy, [&](auto* x) {
        x += (i + j * size.ld) * parts_;
        return std::complex(value_of(x[0]), parts_ == 2 ? value_of(x[1]) : 0);
    });
}

void matrix::set(index_t i, index_t j, std::complex<double> value) {
    as_numbers(kind_, start_, [&]<class T>(T* x) {
        x += (i + j * size.ld) * parts_;
        x[0] = number_for<T>(value.real());
        if (parts_ == 2) x[1] = number_for<T>(value.imag());
    });
}

void matrix::fill(std::uint64_t seed, double scale) {
    as_numbers(kind_, start_, [&]<class T>(T* x) {
        random_numbers random(seed);
        for (T& each : std::span(x, bytes() / sizeof(T))) each = number_for<T>(scale * random.signed_unit());
    });
}

std::optional<position> stored_at(const shape& call, index_t i, index_t j) {
    if (i - j > call.diagonals_below() || j - i > call.diagonals_above()) return std::nullopt;
    if (call.is_band()) return position{call.diagonals_above() + i - j, j};
    if (!call.is_packed()) return position{i, j};
    return position{i + j * (call.flag('u') == 'U' ? j + 1 : 2 * call.n - j - 1) / 2, 0};
}

operands::operands(const shape& of, std::size_t offset)
    : call(of),
      a(operand_of(of, 'a', of.a(), offset)),
      b(operand_of(of, 'b', of.b(), offset)),
      c(operand_of(of, 'c', of.c(), offset)),
      scalars(scalars_of(of)) {
    // A triangle of random numbers would be very ill-conditioned, unless they are small beside its diagonal.
    a.fill(1, call.is_triangular() ? 0.5 / std::sqrt(call.depth()) : 1);
    b.fill(2);
    c.fill(3);
    if (call.is_triangular()) change_diagonal(call, a, [](std::complex<double> x) { return x + 1.5; });
    if (call.is_lapack()) make_dominant(call, a);
    if (call.does(action::search)) b.set(random_numbers(4).below(call.m), 0, clear_winner);
    set_scalars({0.75, -0.5}, {-0.625, 0.25}, 0.6, 0.8);
}

const matrix& operands::holder_of(char name) const {
    if (name == 'A') return call.does(action::update) ? c : a;
    if (name == 'x') return call.overwrites_x() ? c : b;
    return call.does(action::dot, action::update) ? a : c;
}

void* operands::start_of(char name) const {
    const matrix& holder = holder_of(name);
    return holder.column(name == 'y' ? holder.size.cols - 1 : 0);
}

void operands::set_scalars(std::complex<double> alpha, std::complex<double> beta, double cosine,
                           double sine) {
    if (call.takes("real_alpha")) alpha.imag(0);
    if (call.beta == 0) beta = 0;
    constexpr double full_matrix = -1;
    index_t place = 0;
    for (const auto each :
         std::initializer_list<std::complex<double>>{alpha, beta, full_matrix, cosine, -sine, sine, cosine})
        scalars.set(0, place++, each);
}

void operands::make_repeatable() {
    // Libraries take short cuts for 0 and 1. This much is lost in rounding, but its products are not
    // subnormal.
    constexpr double trace = 0x1p-60;
    const std::complex<double> factor{-1, trace};
    set_scalars(factor, call.level() == 1 ? factor : 1, -1, trace);
    if (!call.is_triangular()) return;
    a.fill(1, 0x1p-30);
    change_diagonal(call, a, [](std::complex<double>) { return 1; });
}

void require_memory(const shape& call, std::size_t copies) {
    static const double available = available_bytes();
    // One more result is kept, to compare the others with.
    const double needed = call.bytes() * copies + call.result_bytes();
    if (needed > available)
        throw input_error(format("%s needs %.1f GB of memory, but %.1f GB is available", call.text(),
                                 needed / 1e9, available / 1e9));
}

}  // namespace pentad::bench
