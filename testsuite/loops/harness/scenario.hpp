// One call of the engine, described in full, as a plain value that can be drawn, printed, read back and
// shrunk.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "frame/plan/plan.hpp"
#include "testsuite/support/matrix.hpp"

namespace pentad::test {

using detail::a_access;
using detail::path;
using detail::split;

/// In the order of `detail::input_types`.
enum class element : std::uint8_t { s, d, c, z, bf16, i8, f16 };

/// her2k is one of its two products. trmm and trsm take an m x n X (laid out as C) and an n x n T (as B).
enum class operation : std::uint8_t { gemm, symm, hemm, gemmt, syrk, herk, her2k, trmm, trsm };

enum class scalar : std::uint8_t { one, zero, minus_one, real, imaginary, general };

enum class data_kind : std::uint8_t {
    random,
    non_finite,  // NaN, both infinities and zeros, scattered
    infinite,    // infinities that the definition never turns into NaN, though an idle lane would
    subnormal,   // for trsm, the pivots too
    zeros,       // -1, -0, +0 and 1, so that the signs of zeros show
    extreme,     // the ends of the int8 range, or huge pivots
};

enum class rounding : std::uint8_t { nearest, up, down, to_zero };

enum class crew : std::uint8_t {
    pool,      // Pentad's own threads, which seldom arrive in time for a small product
    helpers,   // the other threads do everything before the caller starts
    together,  // all start at once
};

enum class memory : std::uint8_t { plenty, none, first_only, alternate };
enum class side : std::uint8_t { neither, left, right };
enum class batching : std::uint8_t { none, strided, pointers };

struct scenario {
    element type = element::s;
    const char* row = nullptr;     // of the registry; null for the general one of this instruction set
    const char* kernel = nullptr;  // null for the row's own
    blocksizes blocks = {};
    detail::cache_sizes caches = {};
    bool portable = false;
    /// Unless zero, seeds for the planner's thresholds: those that decide the bits, and the others.
    std::uint32_t order_thresholds = 0, speed_thresholds = 0;

    operation op = operation::gemm;
    index_t m = 1, n = 1, k = 1;
    bool upper = false;     // the triangle that is stored or updated
    bool on_right = false;  // symm and hemm
    bool unit_diagonal = false;
    bool conj_a = false, conj_b = false;
    scalar alpha = scalar::one, beta = scalar::one;
    layout a = {}, b = {}, c = {};
    data_kind data = data_kind::random;
    std::uint32_t seed = 0;
    bool unsigned_a = false, unsigned_b = false;
    std::int32_t a_zero = 0, b_zero = 0;

    bool row_bias = false, col_bias = false, clamps = false;
    activation function = activation::none;
    bool on_tile = false;
    side prepacked = side::neither;
    batching batch = batching::none;
    index_t count = 1;
    side shared = side::neither;  // within the batch

    detail::forcing forced = {};
    int threads = 1, l3_groups = 1;
    crew workers = crew::pool;
    memory supply = memory::plenty;
    rounding mode = rounding::nearest;
    bool foreign_plan = false;  // the plan was made for other addresses and scalars
    bool against_blis = false;
    bool records_hints = false;  // needs a scalar kernel

    bool is_triangular() const { return op == operation::trmm || op == operation::trsm; }
    bool is_mirrored() const { return op == operation::symm || op == operation::hemm; }
    bool updates_triangle() const { return op != operation::gemm && !is_mirrored() && !is_triangular(); }
    bool is_rank_k() const { return op == operation::syrk || op == operation::herk; }
    bool has_real_diagonal() const { return op == operation::herk || op == operation::her2k; }
    bool is_complex() const { return type == element::c || type == element::z; }
    bool is_low_precision() const { return type >= element::bf16; }
    bool has_builtin() const { return row_bias || col_bias || clamps || function != activation::none; }
    bool has_epilogue() const { return has_builtin() || on_tile; }
    detail::element_type input_type() const { return detail::input_types[static_cast<int>(type)].type; }
    part triangle() const { return upper ? part::upper : part::lower; }
};

/// Calls `function(T{})` with the scenario's element type.
template <class Function>
auto with_element_type(element type, const Function& function) {
    switch (type) {
        case element::s: return function(float{});
        case element::d: return function(double{});
        case element::c: return function(cfloat{});
        case element::z: return function(cdouble{});
        case element::bf16: return function(bfloat16{});
        case element::f16: return function(float16{});
        default: return function(detail::int8{});
    }
}

/// Drops or adjusts whatever the type and the operation do not allow, so that any field may be set freely.
scenario made_valid(scenario s);

/// The fields that are not at their defaults, as words like `m=3`.
std::string text_of(const scenario& s);
std::string text_of(const detail::plan& how);

/// The inverse of `text_of`. The words must outlive the result. Throws std::invalid_argument.
scenario scenario_from(std::span<const char* const> words);

/// Scenarios that differ from `s` in one field, and are simpler there.
std::vector<scenario> simplifications(const scenario& s);

}  // namespace pentad::test
