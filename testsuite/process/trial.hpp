// One call of a BLAS symbol in the shared library, with its operands and a check of its result.
//
// The operands hold small integers, so every order of summation gives the exact result and raises no flag.
// That lets the check multiply by a random vector, at a fraction of the cost of the call.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "testsuite/support/matrix.hpp"

namespace pentad::test {

/// The order matters: each kind of operation is a range.
enum class routine { gemm, gemm_batch, gemmt, syrk, herk, syr2k, her2k, symm, hemm, trmm, trsm };

/// C is m x n, or m x m where one triangle is updated. trmm and trsm overwrite C, which BLAS calls B.
struct call {
    char type = 'd';  // s, d, c or z; for gemm also b (bfloat16) or i (8-bit integers)
    routine op = routine::gemm;
    int m = 0, n = 0, k = 0;
    char transa = 'N', transb = 'N', side = 'L', uplo = 'L', diag = 'N';
    cdouble alpha = 1, beta = 1;

    bool is_product() const { return op <= routine::gemm_batch; }
    bool updates_triangle() const { return op >= routine::gemmt && op <= routine::her2k; }
    bool has_square_a() const { return op >= routine::symm; }
    bool is_in_place() const { return op >= routine::trmm; }
    bool is_complex() const { return type == 'c' || type == 'z'; }
    std::string symbol() const;
    std::string text() const;
};

/// Every routine and type, at shapes that reach every path, with flags and scalars drawn from `seed`.
std::vector<call> every_call(std::uint64_t seed);

/// Large enough for the five loops, a workspace and several threads.
inline constexpr call large_call{.m = 500, .n = 400, .k = 300, .transa = 'T'};

/// The matrices as they are stored, before any transposition.
struct values {
    dense<cdouble> a, b, c;
};

struct conditions {
    layout storage = {};
    bool far_apart = false;  // the last column starts over 2^32 elements after the first
    bool subnormal = false;  // C and every product are scaled to be so
    std::function<void(values&)> adjust = {};
};

/// Opens the overlay on first use.
void* overlay();

class stored_operand;

/// Inputs are read-only. Whatever the call must not read is a signalling NaN, or behind a null pointer.
class trial {
public:
    explicit trial(const call& what, const conditions& how = {}, void* library = overlay());
    trial(const trial&) = delete;
    trial& operator=(const trial&) = delete;
    ~trial();

    /// Allocates nothing itself.
    void run() const;
    /// Puts C back as it was.
    void reset();
    dense<cdouble> result() const;
    /// Empty if one run has left the right result and touched nothing else.
    std::string check() const;

private:
    call call_;
    void* function_;
    values given_;
    std::unique_ptr<stored_operand> a_, b_, c_;
};

}  // namespace pentad::test
