// A BLAS with only dgemm NN. It crashes when k is 13, and gets one inner element wrong when k is 14.
#include <cstdlib>

extern "C" void dgemm_(const char*, const char*, const int* m, const int* n, const int* k, const double*,
                       const double* a, const int* lda, const double* b, const int* ldb, const double*,
                       double* c, const int* ldc) {
    if (*k == 13) std::abort();
    for (int j = 0; j < *n; ++j)
        for (int p = 0; p < *k; ++p)
            for (int i = 0; i < *m; ++i) c[i + j * *ldc] += a[i + p * *lda] * b[p + j * *ldb];
    if (*k == 14) c[101 + 77 * *ldc] += 1e-9;
}
