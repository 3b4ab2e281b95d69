#include <pentad/pentad.h>

#include "frame/api/cblas_arguments.hpp"

namespace {

using namespace pentad::detail;

template <class T>
bool overflows(const stored_matrix<T>& x) {
    pentad::index_t bytes = 0;
    return __builtin_mul_overflow(x.ld, x.by_columns ? x.cols : x.rows, &bytes) ||
           __builtin_mul_overflow(bytes, sizeof(T), &bytes);
}

template <class T>
pentad_status checked_gemm(int layout, int transa, int transb, int64_t m, int64_t n, int64_t k,
                           const void* alpha, const void* a, int64_t lda, const void* b, int64_t ldb,
                           const void* beta, void* c, int64_t ldc) {
    const auto value_at = [](const void* scalar) { return scalar ? *static_cast<const T*>(scalar) : T{}; };
    // Only the overlay takes that extension: pentad.h has no name for it.
    const auto if_standard = [](int trans) { return trans == conj_no_trans ? 0 : trans; };
    const gemm_arguments<T> x = {
        layout, if_standard(transa), if_standard(transb),      m,   n,
        k,      value_at(alpha),     static_cast<const T*>(a), lda, static_cast<const T*>(b),
        ldb,    value_at(beta),      static_cast<T*>(c),       ldc};
    const pentad_status by_blas_rules = x.first_invalid();
    if (by_blas_rules != PENTAD_OK && by_blas_rules < PENTAD_INVALID_ALPHA) return by_blas_rules;

    const bool writes = m > 0 && n > 0;
    const bool reads = writes && k > 0 && x.alpha != T{};
    if (alpha == nullptr) return PENTAD_INVALID_ALPHA;
    if (reads && a == nullptr) return PENTAD_INVALID_A;
    if (x.op_a().ld_is_short() || overflows(x.op_a())) return PENTAD_INVALID_LDA;
    if (reads && b == nullptr) return PENTAD_INVALID_B;
    if (x.op_b().ld_is_short() || overflows(x.op_b())) return PENTAD_INVALID_LDB;
    if (beta == nullptr) return PENTAD_INVALID_BETA;
    if (writes && c == nullptr) return PENTAD_INVALID_C;
    if (x.op_c().ld_is_short() || overflows(x.op_c())) return PENTAD_INVALID_LDC;
    unchecked::gemm(x.as_product());
    return PENTAD_OK;
}

}  // namespace

pentad_status pentad_sgemm(int layout, int transa, int transb, int64_t m, int64_t n, int64_t k, float alpha,
                           const float* a, int64_t lda, const float* b, int64_t ldb, float beta, float* c,
                           int64_t ldc) {
    return checked_gemm<float>(layout, transa, transb, m, n, k, &alpha, a, lda, b, ldb, &beta, c, ldc);
}

pentad_status pentad_dgemm(int layout, int transa, int transb, int64_t m, int64_t n, int64_t k, double alpha,
                           const double* a, int64_t lda, const double* b, int64_t ldb, double beta, double* c,
                           int64_t ldc) {
    return checked_gemm<double>(layout, transa, transb, m, n, k, &alpha, a, lda, b, ldb, &beta, c, ldc);
}

pentad_status pentad_cgemm(int layout, int transa, int transb, int64_t m, int64_t n, int64_t k,
                           const void* alpha, const void* a, int64_t lda, const void* b, int64_t ldb,
                           const void* beta, void* c, int64_t ldc) {
    return checked_gemm<cfloat>(layout, transa, transb, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc);
}

pentad_status pentad_zgemm(int layout, int transa, int transb, int64_t m, int64_t n, int64_t k,
                           const void* alpha, const void* a, int64_t lda, const void* b, int64_t ldb,
                           const void* beta, void* c, int64_t ldc) {
    return checked_gemm<cdouble>(layout, transa, transb, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc);
}

const char* pentad_status_message(pentad_status status) {
    switch (status) {
        case PENTAD_OK: return "success";
        case PENTAD_INVALID_LAYOUT: return "layout is neither PENTAD_ROW_MAJOR nor PENTAD_COL_MAJOR";
        case PENTAD_INVALID_TRANSA: return "transa is not PENTAD_NO_TRANS, PENTAD_TRANS or PENTAD_CONJ_TRANS";
        case PENTAD_INVALID_TRANSB: return "transb is not PENTAD_NO_TRANS, PENTAD_TRANS or PENTAD_CONJ_TRANS";
        case PENTAD_INVALID_M: return "m is negative";
        case PENTAD_INVALID_N: return "n is negative";
        case PENTAD_INVALID_K: return "k is negative";
        case PENTAD_INVALID_ALPHA: return "alpha is null";
        case PENTAD_INVALID_A: return "a is null";
        case PENTAD_INVALID_LDA: return "lda is shorter than a row or column of a, or its size overflows";
        case PENTAD_INVALID_B: return "b is null";
        case PENTAD_INVALID_LDB: return "ldb is shorter than a row or column of b, or its size overflows";
        case PENTAD_INVALID_BETA: return "beta is null";
        case PENTAD_INVALID_C: return "c is null";
        case PENTAD_INVALID_LDC: return "ldc is shorter than a row or column of c, or its size overflows";
        case PENTAD_UNKNOWN_FORMAT: return "format is not a GGUF type that Pentad takes";
        case PENTAD_INVALID_OUTPUTS: return "outputs is negative, or above 2147483647";
        case PENTAD_INVALID_INPUTS: return "inputs is negative, or above 262144";
        case PENTAD_RAGGED_BLOCK: return "inputs is no multiple of the format's block, which is 32 or 256";
        case PENTAD_WRONG_BYTE_COUNT: return "the count of bytes is not what the shape and the format need";
        case PENTAD_NULL_ARRAY: return "an array of the weights is null";
        case PENTAD_INVALID_OUT: return "out is null";
        case PENTAD_INVALID_BITS: return "bits is neither 4 nor 8";
        case PENTAD_INVALID_BLOCK_SIZE: return "block_size is not 16, 32, 64, 128 or 256";
        case PENTAD_WRONG_SCALE_COUNT: return "scale_count is not one for each block of each output";
        case PENTAD_INVALID_ZERO_POINTS:
            return "zero_point_count does not fit the zero points, or both kinds are given";
        case PENTAD_INVALID_TOKENS: return "tokens is negative";
        case PENTAD_INVALID_X: return "x is null, or its size overflows";
        case PENTAD_INVALID_LDX: return "ldx is less than the inputs";
        case PENTAD_INVALID_WEIGHTS: return "w is null";
        case PENTAD_INVALID_ACTIVATIONS: return "activations is neither PENTAD_EXACT nor PENTAD_ROUNDED";
        case PENTAD_INVALID_Y: return "y is null, or overlaps x, or its size overflows";
        case PENTAD_INVALID_LDY: return "ldy is less than the outputs";
        case PENTAD_INVALID_STRUCT_SIZE:
            return "the struct's size is not set, or it uses a member of a later version";
        case PENTAD_INVALID_EPILOGUE:
            return "activation is unknown, or low is not at most high, or a bias overlaps y";
        case PENTAD_INVALID_UP: return "up has another shape than w, or is null beside up_bias";
        case PENTAD_INVALID_OUTPUT_FORMAT:
            return "output_format is not PENTAD_F32, PENTAD_F16 or PENTAD_BF16";
        case PENTAD_INVALID_MAX_THREADS: return "max_threads is negative, or is zero beside run_threads";
        case PENTAD_OUT_OF_MEMORY: return "there is not enough memory";
    }
    return "unknown status";
}

int pentad_get_num_threads() { return pentad::num_threads(); }

void pentad_set_num_threads(int threads) { pentad::set_num_threads(threads); }

const char* pentad_version() { return pentad::version(); }
