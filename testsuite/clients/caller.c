// A client of BLAS, to be built as a program or a plugin, with INTEGER as the integer type of its BLAS.
// Each argument names one call, after which it prints C.
#define _DEFAULT_SOURCE
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#ifndef INTEGER
#define INTEGER int32_t
#endif
typedef INTEGER integer;
typedef const integer* cell;
typedef const char* flag;
typedef const double* input;

void dgemm_(flag, flag, cell, cell, cell, input, input, cell, input, cell, input, double*, cell);
void zgemm_(flag, flag, cell, cell, cell, input, input, cell, input, cell, input, double*, cell);
void dtrsm_(flag, flag, flag, flag, cell, cell, input, input, cell, double*, cell);
void cblas_dgemm(int, int, int, integer, integer, integer, double, input, integer, input, integer, double,
                 double*, integer);
void cblas_zgemm(int, int, int, integer, integer, integer, input, input, integer, input, integer, input,
                 double*, integer);
void cblas_dsyrk(int, int, int, integer, integer, double, input, integer, double, double*, integer);
void daxpy_(cell, input, input, cell, double*, cell);
void dgemv_(flag, cell, cell, input, input, cell, input, cell, input, double*, cell);
double cblas_ddot(integer, input, integer, input, integer);
integer idamax_(cell, input, cell);
// Not every host has these.
__attribute__((weak)) void dgesv_(cell, cell, double*, cell, integer*, double*, cell, integer*);
__attribute__((weak)) void cblas_dgemm_batch(int, const int*, const int*, cell, cell, cell, input,
                                             const input*, cell, const input*, cell, input, double* const*,
                                             cell, integer, cell);

enum { by_rows = 101, by_columns, no_trans = 111, conj_no_trans = 114, upper = 121 };

// With neighbours that would spoil a 32-bit integer which was read as a 64-bit one.
#define AT(value) ((const integer[]){value, -1})

/// The matrix with the columns (1, 2) and (3, 4). Only their pages take any memory.
static input spread(integer ld) {
    double* a = mmap(NULL, (ld + 2) * sizeof(double), PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    for (int j = 0; j < 2; ++j) {
        char* column = (char*)(a + j * ld);
        mprotect(column - (uintptr_t)column % getpagesize(), 1, PROT_READ | PROT_WRITE);
        a[j * ld] = 2 * j + 1;
        a[j * ld + 1] = 2 * j + 2;
    }
    return a;
}

void call(const char* name) {
    // Where that fits, the low half alone would be a valid leading dimension too.
    const integer far = (integer)((INT64_C(1) << 32) + 2);
    const double one[] = {1, 0}, two[] = {2, 0}, x[] = {1, 2, 3, 4};
    double c[] = {1, 0, 0, 1};
    double* const outputs[] = {c, c + 2};
    const input a = spread(far), lefts[] = {a, a}, rights[] = {x, x + 2};
    const int flags[] = {no_trans, no_trans};
    const integer ones[] = {1, 1}, twos[] = {2, 2}, fars[] = {far, far};
    const double scalars[] = {1, 1};

#define IS(text) (strcmp(name, text) == 0)
    if (IS("dgemm")) dgemm_("N", "N", AT(2), AT(2), AT(2), one, a, AT(far), x, AT(2), one, c, AT(2));
    if (IS("dtrsm")) dtrsm_("L", "U", "N", "N", AT(2), AT(2), one, a, AT(far), c, AT(2));
    if (IS("cblas_dgemm")) cblas_dgemm(by_columns, no_trans, no_trans, 2, 2, 2, 1, a, far, x, 2, 1, c, 2);
    if (IS("cblas_dsyrk")) cblas_dsyrk(by_rows, upper, no_trans, 2, 2, 1, a, far, 1, c, 2);
    if (IS("batch"))
        cblas_dgemm_batch(by_columns, flags, flags, twos, ones, twos, scalars, lefts, fars, rights, twos,
                          scalars, outputs, twos, 2, ones);

    if (IS("daxpy")) daxpy_(AT(2), two, a, AT(far), c, AT(1));
    if (IS("dgemv")) dgemv_("T", AT(2), AT(2), one, a, AT(far), x, AT(1), one, c, AT(1));
    if (IS("cblas_ddot")) c[0] = cblas_ddot(2, a, far, x, 1);
    if (IS("idamax")) c[0] = (double)idamax_(AT(3), x, AT(1));

    if (IS("dgesv") || IS("dgesv_short_lda")) {
        double factors[] = {1, 2, 3, 4};
        integer pivots[] = {-1, -1, -1}, info[] = {-9, -9};
        dgesv_(AT(2), AT(1), factors, AT(IS("dgesv") ? 2 : 1), pivots, c, AT(2), info);
        c[2] = (double)(100 * pivots[0] + 10 * pivots[1] + pivots[2]);
        c[3] = (double)(10 * info[0] + info[1]);
    }

    if (IS("R")) zgemm_("R", "N", AT(1), AT(1), AT(1), one, x, AT(1), x + 2, AT(1), two, c, AT(1));
    if (IS("ConjNoTrans"))
        cblas_zgemm(by_rows, conj_no_trans, no_trans, 1, 1, 1, one, x, 1, x + 2, 1, two, c, 1);

    if (IS("short_lda")) dgemm_("N", "N", AT(2), AT(2), AT(2), one, x, AT(1), x, AT(2), one, c, AT(2));
    if (IS("no_step")) dgemv_("N", AT(2), AT(2), one, x, AT(2), x, AT(0), one, c, AT(1));
    if (IS("no_side")) dtrsm_("?", "U", "N", "N", AT(2), AT(2), one, x, AT(2), c, AT(2));
    if (IS("cblas_short_lda")) cblas_dgemm(by_columns, no_trans, no_trans, 2, 2, 2, 1, x, 1, x, 2, 1, c, 2);
    if (IS("cblas_negative_n")) cblas_dsyrk(by_rows, upper, no_trans, -2, 2, 1, x, 2, 1, c, 2);
    if (IS("cblas_no_layout")) cblas_dgemm(0, no_trans, no_trans, 2, 2, 2, 1, x, 2, x, 2, 1, c, 2);
    if (IS("bad_batch"))
        cblas_dgemm_batch(by_columns, flags, flags, twos, ones, twos, scalars, lefts, ones, rights, twos,
                          scalars, outputs, twos, 2, ones);

    printf("%s: %g %g %g %g\n", name, c[0], c[1], c[2], c[3]);
    fflush(stdout);
}

int main(int count, char** names) {
    for (int i = 1; i < count; ++i) call(names[i]);
}
