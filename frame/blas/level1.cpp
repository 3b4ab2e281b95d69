// The symbols of level 1.
#include "frame/blas/level1.hpp"

#include "frame/blas/vector_symbol.hpp"
#include "frame/vectors/rotations.hpp"

namespace pentad::blas {
namespace {

template <class Routine, class Result = void>
using body = vector_routine<1, Routine, Result>;

struct rotg {
    template <class T>
    static void apply(on_engine /*run*/, T* a, T* b, real_t<T>* c, T* s) {
        make_rotation(a, b, c, s);
    }
};

struct rotmg {
    template <class R>
    static void apply(on_engine /*run*/, R* d1, R* d2, R* x1, R y1, R* h) {
        make_modified_rotation(d1, d2, x1, y1, h);
    }
};

using copy = copy_or_swap<vector_operation::copy>;
using swap = copy_or_swap<vector_operation::swap>;

}  // namespace

#define PENTAD_ON_ONE(symbol, in, self, Routine, Result, T)                      \
    PENTAD_FUNCTION Result symbol(in::integer n, const T* x, in::integer incx) { \
        return body<Routine, Result>::call_inline(self, n, x, incx);             \
    }

#define PENTAD_ON_TWO(symbol, in, self, Routine, Result, T)                                              \
    PENTAD_FUNCTION Result symbol(in::integer n, const T* x, in::integer incx, T* y, in::integer incy) { \
        return body<Routine, Result>::call_inline(self, n, x, incx, y, incy);                            \
    }

#define PENTAD_DOT_SUB(symbol, in, self, Routine, T)                                                \
    PENTAD_SYMBOL symbol(in::integer n, const T* x, in::integer incx, const T* y, in::integer incy, \
                         T* result) {                                                               \
        body<Routine>::call_inline(self, n, x, incx, y, incy, result);                              \
    }

#define PENTAD_SDSDOT(symbol, in, self, T)                                                                 \
    PENTAD_FUNCTION T symbol(in::integer n, in::scalar<T> start, const T* x, in::integer incx, const T* y, \
                             in::integer incy) {                                                           \
        return body<widened_dot, T>::call(self, n, start, x, incx, y, incy);                               \
    }

#define PENTAD_SCAL(symbol, in, self, Scalar, T)                                            \
    PENTAD_SYMBOL symbol(in::integer n, in::scalar<Scalar> alpha, T* x, in::integer incx) { \
        body<scal>::call_inline(self, n, alpha, x, incx);                                   \
    }

#define PENTAD_AXPY(symbol, in, self, T)                                                         \
    PENTAD_SYMBOL symbol(in::integer n, in::scalar<T> alpha, const T* x, in::integer incx, T* y, \
                         in::integer incy) {                                                     \
        body<axpy>::call_inline(self, n, alpha, x, incx, y, incy);                               \
    }

#define PENTAD_AXPBY(symbol, in, self, T)                                                  \
    PENTAD_SYMBOL symbol(in::integer n, in::scalar<T> alpha, const T* x, in::integer incx, \
                         in::scalar<T> beta, T* y, in::integer incy) {                     \
        body<axpby>::call(self, n, alpha, x, incx, beta, y, incy);                         \
    }

#define PENTAD_ROT(symbol, in, self, T)                                                 \
    PENTAD_SYMBOL symbol(in::integer n, T* x, in::integer incx, T* y, in::integer incy, \
                         in::scalar<real_t<T>> c, in::scalar<real_t<T>> s) {            \
        body<rot>::call_inline(self, n, x, incx, y, incy, c, s);                        \
    }

#define PENTAD_ROTM(symbol, in, self, T)                                                              \
    PENTAD_SYMBOL symbol(in::integer n, T* x, in::integer incx, T* y, in::integer incy, const T* h) { \
        body<rotm>::call(self, n, x, incx, y, incy, h);                                               \
    }

#define PENTAD_ROTG(symbol, in, self, T) \
    PENTAD_SYMBOL symbol(T* a, T* b, real_t<T>* c, T* s) { body<rotg>::call(self, a, b, c, s); }

#define PENTAD_ROTMG(symbol, in, self, T)                               \
    PENTAD_SYMBOL symbol(T* d1, T* d2, T* x1, in::scalar<T> y1, T* h) { \
        body<rotmg>::call(self, d1, d2, x1, y1, h);                     \
    }

// `real` is the prefix of the type of T's parts, if T is complex.
#define PENTAD_ROUTINES_OF_EVERY_TYPE(prefix, real, T)                         \
    PENTAD_ALL_NAMES(PENTAD_ON_TWO, prefix##copy, copy, void, T)               \
    PENTAD_ALL_NAMES(PENTAD_ON_TWO, prefix##swap, swap, void, T)               \
    PENTAD_ALL_NAMES(PENTAD_SCAL, prefix##scal, T, T)                          \
    PENTAD_ALL_NAMES(PENTAD_AXPY, prefix##axpy, T)                             \
    PENTAD_ALL_NAMES(PENTAD_AXPBY, prefix##axpby, T)                           \
    PENTAD_ALL_NAMES(PENTAD_ROT, prefix##real##rot, T)                         \
    PENTAD_ALL_NAMES(PENTAD_ROTG, prefix##rotg, T)                             \
    PENTAD_ALL_NAMES(PENTAD_ON_ONE, real##prefix##asum, asum, real_t<T>, T)    \
    PENTAD_ALL_NAMES(PENTAD_ON_ONE, real##prefix##nrm2, nrm2, real_t<T>, T)    \
    PENTAD_FORTRAN_NAMES(PENTAD_ON_ONE, i##prefix##amax, iamax<1>, index_t, T) \
    PENTAD_CBLAS_NAMES(PENTAD_ON_ONE, i##prefix##amax, iamax<0>, index_t, T)

#define PENTAD_REAL_ROUTINES(prefix, T)                       \
    PENTAD_ROUTINES_OF_EVERY_TYPE(prefix, , T)                \
    PENTAD_ALL_NAMES(PENTAD_ON_TWO, prefix##dot, dot<>, T, T) \
    PENTAD_ALL_NAMES(PENTAD_ROTM, prefix##rotm, T)            \
    PENTAD_ALL_NAMES(PENTAD_ROTMG, prefix##rotmg, T)

// Libraries differ in how a Fortran function returns a complex value, so the overlay leaves those to the
// host.
#define PENTAD_COMPLEX_ROUTINES(prefix, real, T)                        \
    PENTAD_ROUTINES_OF_EVERY_TYPE(prefix, real, T)                      \
    PENTAD_ALL_NAMES(PENTAD_SCAL, prefix##real##scal, real_t<T>, T)     \
    PENTAD_CBLAS_NAMES(PENTAD_DOT_SUB, prefix##dotu_sub, dot<false>, T) \
    PENTAD_CBLAS_NAMES(PENTAD_DOT_SUB, prefix##dotc_sub, dot<true>, T)

PENTAD_REAL_ROUTINES(s, float)
PENTAD_REAL_ROUTINES(d, double)
PENTAD_COMPLEX_ROUTINES(c, s, cfloat)
PENTAD_COMPLEX_ROUTINES(z, d, cdouble)
PENTAD_ALL_NAMES(PENTAD_ON_TWO, dsdot, widened_dot, double, float)
PENTAD_ALL_NAMES(PENTAD_SDSDOT, sdsdot, float)

}  // namespace pentad::blas
