// The symbols of level 2.
#include "frame/blas/level2.hpp"

#include "frame/blas/vector_symbol.hpp"

namespace pentad::blas {
namespace {

template <class Routine>
using body = vector_routine<2, Routine>;

using trmv = triangular_vector<vector_operation::trmv>;
using trsv = triangular_vector<vector_operation::trsv>;
using syr = symmetric_update<vector_operation::syr>;
using syr2 = symmetric_update<vector_operation::syr2>;

}  // namespace

// Parameters and arguments that only some forms of storage have.
// clang-format off
#define PENTAD_IF_BAND_full(...)
#define PENTAD_IF_BAND_band(...) __VA_ARGS__
#define PENTAD_IF_BAND_packed(...)
#define PENTAD_IF_LD_full(...) __VA_ARGS__
#define PENTAD_IF_LD_band(...) __VA_ARGS__
#define PENTAD_IF_LD_packed(...)

#define PENTAD_GEMV(symbol, in, self, how, form, T)                                                          \
    PENTAD_SYMBOL symbol(PENTAD_LAYOUT_PARAMETER(in) in::trans trans, in::integer m, in::integer n,          \
                         PENTAD_IF_BAND_##form(in::integer kl, in::integer ku,) in::scalar<T> alpha,         \
                         const T* a, in::integer lda, const T* x, in::integer incx, in::scalar<T> beta,      \
                         T* y, in::integer incy) {                                                           \
        body<gemv>::how(self, PENTAD_LAYOUT_ARGUMENT(in) trans, m, n, PENTAD_IF_BAND_##form(kl, ku,) alpha,  \
                        a, lda, x, incx, beta, y, incy);                                                     \
    }

#define PENTAD_SYMV(symbol, in, self, form, T)                                                               \
    PENTAD_SYMBOL symbol(PENTAD_LAYOUT_PARAMETER(in) in::uplo uplo, in::integer n,                           \
                         PENTAD_IF_BAND_##form(in::integer k,) in::scalar<T> alpha, const T* a,              \
                         PENTAD_IF_LD_##form(in::integer lda,) const T* x, in::integer incx,                 \
                         in::scalar<T> beta, T* y, in::integer incy) {                                       \
        body<symv>::call(self, PENTAD_LAYOUT_ARGUMENT(in) uplo, n, PENTAD_IF_BAND_##form(k,) alpha, a,       \
                         PENTAD_IF_LD_##form(lda,) x, incx, beta, y, incy);                                  \
    }

#define PENTAD_TRMV(symbol, in, self, Routine, form, T)                                                      \
    PENTAD_SYMBOL symbol(PENTAD_LAYOUT_PARAMETER(in) in::uplo uplo, in::trans trans, in::diag diag,          \
                         in::integer n, PENTAD_IF_BAND_##form(in::integer k,) const T* a,                    \
                         PENTAD_IF_LD_##form(in::integer lda,) T* x, in::integer incx) {                     \
        body<Routine>::call(self, PENTAD_LAYOUT_ARGUMENT(in) uplo, trans, diag, n,                           \
                            PENTAD_IF_BAND_##form(k,) a, PENTAD_IF_LD_##form(lda,) x, incx);                 \
    }

#define PENTAD_GER(symbol, in, self, Routine, T)                                                             \
    PENTAD_SYMBOL symbol(PENTAD_LAYOUT_PARAMETER(in) in::integer m, in::integer n, in::scalar<T> alpha,      \
                         const T* x, in::integer incx, const T* y, in::integer incy, T* a, in::integer lda) { \
        body<Routine>::call(self, PENTAD_LAYOUT_ARGUMENT(in) m, n, alpha, x, incx, y, incy, a, lda);         \
    }

#define PENTAD_SYR(symbol, in, self, form, T)                                                                \
    PENTAD_SYMBOL symbol(PENTAD_LAYOUT_PARAMETER(in) in::uplo uplo, in::integer n,                           \
                         in::scalar<real_t<T>> alpha, const T* x, in::integer incx,                          \
                         T* a PENTAD_IF_LD_##form(, in::integer lda)) {                                      \
        body<syr>::call(self, PENTAD_LAYOUT_ARGUMENT(in) uplo, n, alpha, x, incx,                            \
                        a PENTAD_IF_LD_##form(, lda));                                                       \
    }

#define PENTAD_SYR2(symbol, in, self, form, T)                                                               \
    PENTAD_SYMBOL symbol(PENTAD_LAYOUT_PARAMETER(in) in::uplo uplo, in::integer n, in::scalar<T> alpha,      \
                         const T* x, in::integer incx, const T* y, in::integer incy,                         \
                         T* a PENTAD_IF_LD_##form(, in::integer lda)) {                                      \
        body<syr2>::call(self, PENTAD_LAYOUT_ARGUMENT(in) uplo, n, alpha, x, incx, y, incy,                  \
                         a PENTAD_IF_LD_##form(, lda));                                                      \
    }
// clang-format on

// `dense` and `mirrored` are "sy" and "s" for a real type, and "he" and "h" for a complex one.
#define PENTAD_ROUTINES_OF_EVERY_TYPE(prefix, dense, mirrored, T)     \
    PENTAD_ALL_NAMES(PENTAD_GEMV, prefix##gemv, call_inline, full, T) \
    PENTAD_ALL_NAMES(PENTAD_GEMV, prefix##gbmv, call, band, T)        \
    PENTAD_ALL_NAMES(PENTAD_SYMV, prefix##dense##mv, full, T)         \
    PENTAD_ALL_NAMES(PENTAD_SYMV, prefix##mirrored##bmv, band, T)     \
    PENTAD_ALL_NAMES(PENTAD_SYMV, prefix##mirrored##pmv, packed, T)   \
    PENTAD_ALL_NAMES(PENTAD_TRMV, prefix##trmv, trmv, full, T)        \
    PENTAD_ALL_NAMES(PENTAD_TRMV, prefix##tbmv, trmv, band, T)        \
    PENTAD_ALL_NAMES(PENTAD_TRMV, prefix##tpmv, trmv, packed, T)      \
    PENTAD_ALL_NAMES(PENTAD_TRMV, prefix##trsv, trsv, full, T)        \
    PENTAD_ALL_NAMES(PENTAD_TRMV, prefix##tbsv, trsv, band, T)        \
    PENTAD_ALL_NAMES(PENTAD_TRMV, prefix##tpsv, trsv, packed, T)      \
    PENTAD_ALL_NAMES(PENTAD_SYR, prefix##dense##r, full, T)           \
    PENTAD_ALL_NAMES(PENTAD_SYR, prefix##mirrored##pr, packed, T)     \
    PENTAD_ALL_NAMES(PENTAD_SYR2, prefix##dense##r2, full, T)         \
    PENTAD_ALL_NAMES(PENTAD_SYR2, prefix##mirrored##pr2, packed, T)

PENTAD_ROUTINES_OF_EVERY_TYPE(s, sy, s, float)
PENTAD_ROUTINES_OF_EVERY_TYPE(d, sy, s, double)
PENTAD_ROUTINES_OF_EVERY_TYPE(c, he, h, cfloat)
PENTAD_ROUTINES_OF_EVERY_TYPE(z, he, h, cdouble)
PENTAD_ALL_NAMES(PENTAD_GER, sger, ger<>, float)
PENTAD_ALL_NAMES(PENTAD_GER, dger, ger<>, double)
PENTAD_ALL_NAMES(PENTAD_GER, cgeru, ger<false>, cfloat)
PENTAD_ALL_NAMES(PENTAD_GER, zgeru, ger<false>, cdouble)
PENTAD_ALL_NAMES(PENTAD_GER, cgerc, ger<true>, cfloat)
PENTAD_ALL_NAMES(PENTAD_GER, zgerc, ger<true>, cdouble)

}  // namespace pentad::blas
