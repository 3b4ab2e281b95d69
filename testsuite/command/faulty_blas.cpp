// A BLAS with few routines, and faults in them.
#include <cmath>
#include <cstdlib>
#include <utility>

// Only NN. It crashes when k is 13, and gets one inner element wrong when k is 14.
extern "C" void dgemm_(const char*, const char*, const int* m, const int* n, const int* k, const double*,
                       const double* a, const int* lda, const double* b, const int* ldb, const double*,
                       double* c, const int* ldc) {
    if (*k == 13) std::abort();
    for (int j = 0; j < *n; ++j)
        for (int p = 0; p < *k; ++p)
            for (int i = 0; i < *m; ++i) c[i + j * *ldc] += a[i + p * *lda] * b[p + j * *ldb];
    if (*k == 14) c[101 + 77 * *ldc] += 1e-9;
}

// One routine of each kind that does nothing.
extern "C" {
double ddot_() { return 0; }
double dnrm2_() { return 0; }
double dasum_() { return 0; }
int idamax_() { return 0; }
void dcopy_() {}
void dswap_() {}
void dscal_() {}
void daxpy_() {}
void drot_() {}
void dgbmv_() {}
void dtpmv_() {}
void dtrsv_() {}
void dspr2_() {}
}

// These are right, but they crash once repeated calls have let a value drift far from where it began.
namespace {
float steady(float x) {
    if (!(std::abs(x) > 1e-6F && std::abs(x) < 1e3F)) std::abort();
    return x;
}
}  // namespace

extern "C" void sscal_(const int* n, const float* alpha, float* x) {
    for (int i = 0; i < *n; ++i) x[i] = steady(*alpha * x[i]);
}

extern "C" void srot_(const int* n, float* x, const int*, float* y, const int*, const float* c,
                      const float* s) {
    for (int i = 0; i < *n; ++i) x[i] = steady(*c * x[i] + *s * std::exchange(y[i], *c * y[i] - *s * x[i]));
}

extern "C" void stpsv_(const char*, const char*, const char*, const int* n, const float* lower, float* x) {
    for (int j = 0; j < *n; ++j) {
        x[j] = steady(x[j] / *lower++);
        for (int i = j + 1; i < *n; ++i) x[i] -= *lower++ * x[j];
    }
}
