// One level-3 call in BLAS terms, without its data.
#pragma once

#include <array>
#include <string>
#include <string_view>

#include <pentad/request.hpp>

namespace pentad::bench {

enum class element : std::uint8_t { s, d, c, z, bf16, i8 };

/// What comes before a routine's name, in the order of `element`.
inline constexpr std::array<std::string_view, 6> element_prefixes{"s", "d", "c", "z", "sb", "i8"};

constexpr bool is_complex(element type) { return type == element::c || type == element::z; }
constexpr bool is_narrow(element type) { return type == element::bf16 || type == element::i8; }

struct routine {
    std::string_view name;
    operation op;
    /// The flags in argument order: side, uplo, A's transposition, B's, and diag.
    std::string_view flags;
};

inline constexpr std::array<routine, 10> routines{{
    {"gemm", operation::gemm, "ab"},
    {"gemmt", operation::gemmt, "uab"},
    {"symm", operation::symm, "su"},
    {"hemm", operation::hemm, "su"},
    {"syrk", operation::syrk, "ua"},
    {"herk", operation::herk, "ua"},
    {"syr2k", operation::syr2k, "ua"},
    {"her2k", operation::her2k, "ua"},
    {"trmm", operation::trmm, "suad"},
    {"trsm", operation::trsm, "suad"},
}};

struct extents {
    index_t rows = 0, cols = 0, ld = 1;

    index_t span() const { return ld * cols; }
};

/// The operands are column-major and alpha is 1. The result is m x n; trmm and trsm keep it in C.
struct shape {
    element type = element::d;
    const routine* kind = routines.data();
    std::string flags = "NN";
    index_t m = 0, n = 0, k = 0;
    index_t ld = 0;  // of each operand whose columns are no longer than this
    index_t batch = 1;
    index_t beta = 1;

    template <class... Operations>
    bool is(Operations... any) const {
        return ((kind->op == any) || ...);
    }
    bool is_sided() const { return kind->flags.starts_with('s'); }
    bool is_triangular() const { return is(operation::trmm, operation::trsm); }
    bool is_hermitian() const { return is(operation::hemm, operation::herk, operation::her2k); }
    bool updates_triangle() const { return kind->flags.starts_with('u'); }
    bool is_empty() const { return m == 0 || n == 0 || depth() == 0 || batch == 0; }

    /// The flag with this letter in `routine::flags`, or 'N' if the routine has none.
    char flag(char role) const;
    /// The length of the longest sum.
    index_t depth() const;
    /// As they are stored.
    extents a() const;
    extents b() const;
    extents c() const;

    double flops() const;
    double bytes() const;
    std::string routine_name() const;
    /// As a line of a shape file, such as "dgemm NT 936 64 1024".
    std::string text() const;
};

inline shape gemm_shape(element type, const char* flags, index_t m, index_t n, index_t k) {
    return {.type = type, .flags = flags, .m = m, .n = n, .k = k};
}

/// Bytes in an element of A or B, and in one of C.
std::size_t input_bytes(element type);
std::size_t output_bytes(element type);

}  // namespace pentad::bench
