// A client of libblas.so.3 or libblas64.so.3 through Pentad's cblas.h. It prints what Netlib's testers do not
// reach, and must print the same over the reference library. With OWN_HANDLER it has a xerbla_ of its own.
#include <cblas.h>
#include <complex.h>
#include <stdio.h>
#include <string.h>

typedef CBLAS_INT integer;
typedef const integer* cell;
typedef const void* input;

// With neighbours that would spoil a 32-bit integer which was read as a 64-bit one.
#define AT(value) ((const integer[]){value, -1})

static const float s[] = {3, -4, 4, 12, -84, 0, 2, 5};
static const double d[] = {3, -4, 4, 12, -84, 0, 2, 5};

// The second element shows a result that was stored too wide, and the first one that was too narrow.
#define SHOW(name, Result, ...)                                                            \
    {                                                                                      \
        Result result[2] = {-1, -1};                                                       \
        name(__VA_ARGS__, result);                                                         \
        printf(#name " %g %g %g\n", creal(result[0]), cimag(result[0]), creal(result[1])); \
    }
#define OF_ONE_VECTOR(name, Result, x)     \
    void name(cell, input, cell, Result*); \
    SHOW(name, Result, AT(2), x, AT(2))
#define DOT(name, Result, x)                            \
    void name(cell, input, cell, input, cell, Result*); \
    SHOW(name, Result, AT(2), x, AT(2), x + 2, AT(-1))
#define COMPLEX_DOT(name, Result, x)                             \
    DOT(name##sub_, Result, x)                                   \
    Result name##_(cell, input, cell, input, cell);              \
    const Result name = name##_(AT(2), x, AT(2), x + 2, AT(-1)); \
    printf(#name " %g %g\n", creal(name), cimag(name));

static void functions(void) {
    // clang-format off
    OF_ONE_VECTOR(sasumsub_, float, s) OF_ONE_VECTOR(scasumsub_, float, s)
    OF_ONE_VECTOR(dasumsub_, double, d) OF_ONE_VECTOR(dzasumsub_, double, d)
    OF_ONE_VECTOR(snrm2sub_, float, s) OF_ONE_VECTOR(scnrm2sub_, float, s)
    OF_ONE_VECTOR(dnrm2sub_, double, d) OF_ONE_VECTOR(dznrm2sub_, double, d)
    OF_ONE_VECTOR(isamaxsub_, integer, s) OF_ONE_VECTOR(icamaxsub_, integer, s)
    OF_ONE_VECTOR(idamaxsub_, integer, d) OF_ONE_VECTOR(izamaxsub_, integer, d)
    DOT(sdotsub_, float, s) DOT(ddotsub_, double, d) DOT(dsdotsub_, double, s)
    COMPLEX_DOT(cdotc, float complex, s) COMPLEX_DOT(cdotu, float complex, s)
    COMPLEX_DOT(zdotc, double complex, d) COMPLEX_DOT(zdotu, double complex, d)

    void sdsdotsub_(cell, input, input, cell, input, cell, float*), scabs1sub_(input, float*), dcabs1sub_(input, double*);
    SHOW(sdsdotsub_, float, AT(2), s + 3, s, AT(1), s + 6, AT(1))
    SHOW(scabs1sub_, float, s) SHOW(dcabs1sub_, double, d)
        // clang-format on

        float scabs1_(input);
    double dcabs1_(input);
    int lsame_(const char*, const char*, size_t, size_t);
    printf("%g %g %g %g\n", scabs1_(s), dcabs1_(d), cblas_scabs1(s), cblas_dcabs1(d));
    printf("%d %d %d %d\n", lsame_("n", "N", 1, 1), lsame_("Up", "u", 2, 1), lsame_("N", "T", 1, 1),
           lsame_("[", "{", 1, 1));
    double y[] = {1, 1};
    cblas_dgemv(CblasRowMajor, CblasNoTrans, 2, 3, 2, d, 4, d + 2, -1, 1, y, 1);
    printf("%g %g %zu %g\n", y[0], y[1], cblas_idamax(8, d, 1), cblas_ddot(3, d, -2, d, 1));
}

#ifdef OWN_HANDLER
void xerbla_(const char* name, cell position, size_t length) {
    printf("own '%.*s' %d\n", (int)length, name, (int)*position);
}
#endif

static void errors(void) {
    void dger_(cell, cell, input, input, cell, input, cell, double*, cell), xerbla_array_(input, cell, cell);
    double a[] = {7};
    dger_(AT(1), AT(1), d, d, AT(0), d, AT(1), a, AT(1));
    cblas_dger(CblasColMajor, 1, 1, 1, d, 1, d, 0, a, 1);
    xerbla_array_("DGETRFX", AT(6), AT(4));
    printf("%g\n", a[0]);
}

int main(int count, char** words) {
    if (count > 1 && strcmp(words[1], "errors") == 0) {
        errors();
    } else {
        functions();
    }
}
