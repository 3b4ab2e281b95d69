/* The C interface: gemm in the shape of CBLAS, and linear layers. Sizes have 64 bits, and errors are
 * returned. */
#ifndef PENTAD_PENTAD_H
#define PENTAD_PENTAD_H

#include <pentad/version.h>
#include <stddef.h>
#include <stdint.h>

#define PENTAD_API __attribute__((visibility("default")))

#ifdef __cplusplus
extern "C" {
#endif

/* These have the values of CBLAS's enumerators, which may be passed in their place. */
enum { PENTAD_ROW_MAJOR = 101, PENTAD_COL_MAJOR = 102 };
enum { PENTAD_NO_TRANS = 111, PENTAD_TRANS = 112, PENTAD_CONJ_TRANS = 113 };

/* Names the first invalid argument. Later versions may add values. After an error nothing is written. */
typedef enum pentad_status {
    PENTAD_OK = 0,
    PENTAD_INVALID_LAYOUT = 1,
    PENTAD_INVALID_TRANSA = 2,
    PENTAD_INVALID_TRANSB = 3,
    PENTAD_INVALID_M = 4,
    PENTAD_INVALID_N = 5,
    PENTAD_INVALID_K = 6,
    PENTAD_INVALID_ALPHA = 7,
    PENTAD_INVALID_A = 8,
    PENTAD_INVALID_LDA = 9,
    PENTAD_INVALID_B = 10,
    PENTAD_INVALID_LDB = 11,
    PENTAD_INVALID_BETA = 12,
    PENTAD_INVALID_C = 13,
    PENTAD_INVALID_LDC = 14,
    /* Of weights and linear layers. */
    PENTAD_UNKNOWN_FORMAT = 15,
    PENTAD_INVALID_OUTPUTS = 16,
    PENTAD_INVALID_INPUTS = 17,
    PENTAD_RAGGED_BLOCK = 18,
    PENTAD_WRONG_BYTE_COUNT = 19,
    PENTAD_NULL_ARRAY = 20,
    PENTAD_INVALID_OUT = 21,
    PENTAD_INVALID_BITS = 22,
    PENTAD_INVALID_BLOCK_SIZE = 23,
    PENTAD_WRONG_SCALE_COUNT = 24,
    PENTAD_INVALID_ZERO_POINTS = 25,
    PENTAD_INVALID_TOKENS = 26,
    PENTAD_INVALID_X = 27,
    PENTAD_INVALID_LDX = 28,
    PENTAD_INVALID_WEIGHTS = 29,
    PENTAD_INVALID_ACTIVATIONS = 30,
    PENTAD_INVALID_Y = 31,
    PENTAD_INVALID_LDY = 32,
    PENTAD_INVALID_STRUCT_SIZE = 33,
    PENTAD_INVALID_EPILOGUE = 34,
    PENTAD_INVALID_UP = 35,
    PENTAD_INVALID_OUTPUT_FORMAT = 36,
    PENTAD_INVALID_MAX_THREADS = 37,
    PENTAD_OUT_OF_MEMORY = 38
} pentad_status;

/* C = alpha op(A) op(B) + beta C. A complex number is its real part followed by its imaginary part. */
PENTAD_API pentad_status pentad_sgemm(int layout, int transa, int transb, int64_t m, int64_t n, int64_t k,
                                      float alpha, const float* a, int64_t lda, const float* b, int64_t ldb,
                                      float beta, float* c, int64_t ldc);
PENTAD_API pentad_status pentad_dgemm(int layout, int transa, int transb, int64_t m, int64_t n, int64_t k,
                                      double alpha, const double* a, int64_t lda, const double* b,
                                      int64_t ldb, double beta, double* c, int64_t ldc);
PENTAD_API pentad_status pentad_cgemm(int layout, int transa, int transb, int64_t m, int64_t n, int64_t k,
                                      const void* alpha, const void* a, int64_t lda, const void* b,
                                      int64_t ldb, const void* beta, void* c, int64_t ldc);
PENTAD_API pentad_status pentad_zgemm(int layout, int transa, int transb, int64_t m, int64_t n, int64_t k,
                                      const void* alpha, const void* a, int64_t lda, const void* b,
                                      int64_t ldb, const void* beta, void* c, int64_t ldc);

/* The weights of a linear layer, with a row for each output. They are immutable, and threads may share them.
   The functions that return an int return a pentad_status. */
typedef struct pentad_weights pentad_weights;

/* GGUF's types, with ggml's numbers. */
enum {
    PENTAD_F32 = 0,
    PENTAD_F16 = 1,
    PENTAD_Q4_0 = 2,
    PENTAD_Q5_0 = 6,
    PENTAD_Q5_1 = 7,
    PENTAD_Q8_0 = 8,
    PENTAD_Q4_K = 12,
    PENTAD_Q5_K = 13,
    PENTAD_Q6_K = 14,
    PENTAD_IQ4_NL = 20,
    PENTAD_BF16 = 30,
    PENTAD_MXFP4 = 39
};

/* Copies a tensor as GGUF stores it, from any address. */
PENTAD_API int pentad_weights_pack(int format, int64_t outputs, int64_t inputs, const void* data,
                                   int64_t bytes, pentad_weights** out);

/* The inputs of ONNX Runtime's MatMulNBits. Set `size` to the struct's sizeof, and whatever is not used to
 * zero. */
typedef struct pentad_nbits_arrays {
    size_t size;
    int64_t outputs, inputs; /* its N and K */
    int bits, block_size;
    const uint8_t* codes;
    int64_t code_bytes;
    const float* scales;
    int64_t scale_count;
    const uint8_t* zero_points; /* at most one of these two */
    const float* float_zero_points;
    int64_t zero_point_count; /* of bytes, or of floats */
} pentad_nbits_arrays;

PENTAD_API int pentad_weights_pack_nbits(const pentad_nbits_arrays* arrays, pentad_weights** out);

/* The memory that they take. */
PENTAD_API int64_t pentad_weights_bytes(const pentad_weights* w);

/* Null is ignored. */
PENTAD_API void pentad_weights_free(pentad_weights* w);

/* Whether each 32 inputs of a token may be rounded to 8 bits. */
enum { PENTAD_EXACT = 0, PENTAD_ROUNDED = 1 };
enum { PENTAD_NO_ACTIVATION = 0, PENTAD_RELU = 1, PENTAD_GELU = 2, PENTAD_SILU = 3 };

/* Set `size` to the struct's sizeof. Zero is the default of every other member, and later versions add more.
 */
typedef struct pentad_linear_options {
    size_t size;
    /* y = clamp(activation(x W' + bias)) * (x Up' + up_bias). A bias has an element for each output. */
    const float* bias;
    int activation;
    int clamps;
    float low, high;
    const pentad_weights* up;
    const float* up_bias;
    /* With PENTAD_F16 or PENTAD_BF16, y points to 16-bit elements, and ldy counts those. */
    int output_format;
    int max_threads;
    /* In place of Pentad's threads, `max_threads` of the caller's. It calls work(argument) on up to `threads`
       of them, counting its own, and returns when those calls have. Pentad does whatever is left. */
    void (*run_threads)(void* threads_state, int threads, void (*work)(void*), void* argument);
    void* threads_state;
} pentad_linear_options;

/* y = x W', where x and y have a row for each token, and those are ldx and ldy elements apart. `options` may
   be null. */
PENTAD_API int pentad_linear(int64_t tokens, const float* x, int64_t ldx, const pentad_weights* w,
                             int activations, float* y, int64_t ldy, const pentad_linear_options* options);

/* Names the argument and the rule that it broke. Never null. */
PENTAD_API const char* pentad_status_message(pentad_status status);

/* The most threads that a call uses, for the whole process. Zero or less restores the default. */
PENTAD_API int pentad_get_num_threads(void);
PENTAD_API void pentad_set_num_threads(int threads);

/* The library's version, as "major.minor.patch". */
PENTAD_API const char* pentad_version(void);

#ifdef __cplusplus
}
#endif

#endif
