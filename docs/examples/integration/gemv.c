// Calls only CBLAS.
#include <cblas.h>
#include <stdio.h>

int main(void) {
    const double a[] = {1, 2, 3, 4, 5, 6}, x[] = {1, -1};
    double y[3];
    cblas_dgemv(CblasRowMajor, CblasTrans, 2, 3, 1, a, 3, x, 1, 0, y, 1);
    printf("%g with %zu-bit integers\n", cblas_dasum(3, y, 1), 8 * sizeof(CBLAS_INT));
}
