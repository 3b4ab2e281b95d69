// The routines that a shape may name. Parsing, counting, calling and verifying all follow this table.
#pragma once

#include <array>
#include <string_view>

#include <pentad/request.hpp>

namespace pentad::bench {

enum class element : std::uint8_t { s, d, c, z, bf16, i8, f16 };

constexpr bool is_complex(element type) { return type == element::c || type == element::z; }
constexpr bool is_narrow(element type) { return type >= element::bf16; }

/// What comes before a routine's name, in the order of `element`. It is empty for a type that has no such
/// routine.
using prefix_list = std::array<std::string_view, 7>;

inline constexpr prefix_list element_prefixes{"s", "d", "c", "z", "sb", "i8", "sh"};
inline constexpr prefix_list blas_types{"s", "d", "c", "z"};
inline constexpr prefix_list real_types{"s", "d"};
inline constexpr prefix_list complex_types{"", "", "c", "z"};

/// What a routine of level 1 does, from `product` on one of level 2, and last one of LAPACK.
enum class action : std::uint8_t {
    none,
    dot,
    norm,
    sum,
    search,
    copy,
    swap,
    scale,
    add,  // y = alpha x + y, or alpha x + beta y
    rotate,
    product,   // y = alpha A x + beta y
    multiply,  // x = A x
    solve,
    update,  // of A, by one outer product or two
    factorise,
    solve_system,  // with k right-hand sides
    untimed,       // a log names it, but does not tell all its arguments
};

/// Above level 1, a name starts with its matrix: general, symmetric, Hermitian or triangular. At level 2, a b
/// or a p follows for band or packed storage. A last c conjugates a vector.
struct routine {
    std::string_view name;
    prefix_list prefixes;
    /// The flags in argument order: side, uplo, A's transposition, B's, and diag.
    std::string_view flags;
    operation op = {};  // at level 3
    action does = action::none;
    /// At levels 1 and 2, those after the flags, without increments and the leading dimension.
    std::string_view arguments = {};
    /// For each element of the vector or the matrix. To move or to compare a real number counts as one.
    int real_flops = 2, complex_flops = 8;
};

constexpr routine level_1(std::string_view name, const prefix_list& prefixes, action does,
                          std::string_view arguments, int real_flops = 2, int complex_flops = 8) {
    return {name, prefixes, "", {}, does, arguments, real_flops, complex_flops};
}

constexpr routine level_2(std::string_view name, const prefix_list& prefixes, std::string_view flags,
                          action does, std::string_view arguments, int products = 1) {
    return {name, prefixes, flags, {}, does, arguments, 2 * products, 8 * products};
}

constexpr routine lapack(std::string_view name, std::string_view flags, action does) {
    return {name, blas_types, flags, {}, does};
}

inline constexpr std::array routines{
    routine{"gemm", element_prefixes, "ab", operation::gemm},
    routine{"gemmt", blas_types, "uab", operation::gemmt},
    routine{"symm", blas_types, "su", operation::symm},
    routine{"hemm", complex_types, "su", operation::hemm},
    routine{"syrk", blas_types, "ua", operation::syrk},
    routine{"herk", complex_types, "ua", operation::herk},
    routine{"syr2k", blas_types, "ua", operation::syr2k},
    routine{"her2k", complex_types, "ua", operation::her2k},
    routine{"trmm", blas_types, "suad", operation::trmm},
    routine{"trsm", blas_types, "suad", operation::trsm},

    level_2("gemv", blas_types, "a", action::product, "m n alpha A x beta y"),
    level_2("gbmv", blas_types, "a", action::product, "m n kl ku alpha A x beta y"),
    level_2("symv", real_types, "u", action::product, "n alpha A x beta y"),
    level_2("sbmv", real_types, "u", action::product, "n k alpha A x beta y"),
    level_2("spmv", real_types, "u", action::product, "n alpha A x beta y"),
    level_2("hemv", complex_types, "u", action::product, "n alpha A x beta y"),
    level_2("hbmv", complex_types, "u", action::product, "n k alpha A x beta y"),
    level_2("hpmv", complex_types, "u", action::product, "n alpha A x beta y"),
    level_2("trmv", blas_types, "uad", action::multiply, "n A x"),
    level_2("tbmv", blas_types, "uad", action::multiply, "n k A x"),
    level_2("tpmv", blas_types, "uad", action::multiply, "n A x"),
    level_2("trsv", blas_types, "uad", action::solve, "n A x"),
    level_2("tbsv", blas_types, "uad", action::solve, "n k A x"),
    level_2("tpsv", blas_types, "uad", action::solve, "n A x"),
    level_2("ger", real_types, "", action::update, "m n alpha x y A"),
    level_2("geru", complex_types, "", action::update, "m n alpha x y A"),
    level_2("gerc", complex_types, "", action::update, "m n alpha x y A"),
    level_2("syr", real_types, "u", action::update, "n alpha x A"),
    level_2("spr", real_types, "u", action::update, "n alpha x A"),
    level_2("her", complex_types, "u", action::update, "n real_alpha x A"),
    level_2("hpr", complex_types, "u", action::update, "n real_alpha x A"),
    level_2("syr2", real_types, "u", action::update, "n alpha x y A", 2),
    level_2("spr2", real_types, "u", action::update, "n alpha x y A", 2),
    level_2("her2", complex_types, "u", action::update, "n alpha x y A", 2),
    level_2("hpr2", complex_types, "u", action::update, "n alpha x y A", 2),

    level_1("dot", real_types, action::dot, "m x y"),
    level_1("dot", {"ds"}, action::dot, "m x y"),
    level_1("dot", {"sds"}, action::dot, "m alpha x y"),
    level_1("dotu", complex_types, action::dot, "m x y"),
    level_1("dotc", complex_types, action::dot, "m x y"),
    level_1("nrm2", {"s", "d", "sc", "dz"}, action::norm, "m x", 2, 4),
    level_1("asum", {"s", "d", "sc", "dz"}, action::sum, "m x", 1, 2),
    level_1("amax", {"is", "id", "ic", "iz"}, action::search, "m x", 1, 2),
    level_1("copy", blas_types, action::copy, "m x y", 1, 2),
    level_1("swap", blas_types, action::swap, "m x y", 2, 4),
    level_1("scal", blas_types, action::scale, "m alpha x", 1, 6),
    level_1("scal", {"", "", "cs", "zd"}, action::scale, "m real_alpha x", 1, 2),
    level_1("axpy", blas_types, action::add, "m alpha x y"),
    level_1("axpby", blas_types, action::add, "m alpha x beta y", 3, 14),
    level_1("rot", {"s", "d", "cs", "zd"}, action::rotate, "m x y c s", 6, 12),
    level_1("rotm", real_types, action::rotate, "m x y param", 6),

    lapack("getrf", "", action::factorise),
    lapack("potrf", "u", action::factorise),
    lapack("geqrf", "", action::factorise),
    lapack("gesv", "", action::solve_system),
    lapack("getrs", "a", action::solve_system),
    lapack("posv", "u", action::solve_system),
    lapack("potrs", "u", action::solve_system),
    lapack("laswp", "", action::untimed),
    lapack("larfb", "", action::untimed),
    lapack("geqrs", "", action::untimed),
};

}  // namespace pentad::bench
