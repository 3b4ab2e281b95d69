// The forms of level 1's functions that the overlay leaves to its host: Fortran's complex dot products, whose
// convention differs among libraries, and the subroutines through which Netlib's CBLAS gets a function's
// result.
//
// They call the names with 64-bit integers, which are not exported, so no other library can take those calls.
#include <pentad/pentad.h>

#include <cmath>

#include "blas/integer.hpp"

namespace pentad::blas {

using wide = std::int64_t;
using cell = const integer*;
// C's complex types, which are returned as gfortran returns its own.
__extension__ using complex_float = __complex__ float;
__extension__ using complex_double = __complex__ double;

#define PENTAD_OF_ONE_VECTOR(name, Result)                                         \
    Result cblas_##name##_64(wide n, const void* x, wide incx);                    \
    PENTAD_API void name##sub_(cell n, const void* x, cell incx, Result* result) { \
        *result = cblas_##name##_64(*n, x, *incx);                                 \
    }

#define PENTAD_INDEX(name)                                                          \
    wide name##_64_(const wide* n, const void* x, const wide* incx);                \
    PENTAD_API void name##sub_(cell n, const void* x, cell incx, integer* result) { \
        const wide length = *n, step = *incx;                                       \
        *result = static_cast<integer>(name##_64_(&length, x, &step));              \
    }

#define PENTAD_REAL_DOT(name, Result)                                                                        \
    Result cblas_##name##_64(wide n, const void* x, wide incx, const void* y, wide incy);                    \
    PENTAD_API void name##sub_(cell n, const void* x, cell incx, const void* y, cell incy, Result* result) { \
        *result = cblas_##name##_64(*n, x, *incx, y, *incy);                                                 \
    }

#define PENTAD_COMPLEX_DOT(name, Result)                                                                     \
    void cblas_##name##_sub_64(wide n, const void* x, wide incx, const void* y, wide incy, void* result);    \
    PENTAD_API void name##sub_(cell n, const void* x, cell incx, const void* y, cell incy, Result* result) { \
        cblas_##name##_sub_64(*n, x, *incx, y, *incy, result);                                               \
    }                                                                                                        \
    PENTAD_API Result name##_(cell n, const void* x, cell incx, const void* y, cell incy) {                  \
        Result result = 0;                                                                                   \
        cblas_##name##_sub_64(*n, x, *incx, y, *incy, &result);                                              \
        return result;                                                                                       \
    }

#define PENTAD_ABS1(name, Real)                                                        \
    PENTAD_API Real name##_(const Real* z) { return std::abs(z[0]) + std::abs(z[1]); } \
    PENTAD_API Real cblas_##name(const Real* z) { return name##_(z); }                 \
    PENTAD_API void name##sub_(const Real* z, Real* result) { *result = name##_(z); }

// clang-format off
extern "C" {

PENTAD_OF_ONE_VECTOR(sasum, float)
PENTAD_OF_ONE_VECTOR(dasum, double)
PENTAD_OF_ONE_VECTOR(scasum, float)
PENTAD_OF_ONE_VECTOR(dzasum, double)
PENTAD_OF_ONE_VECTOR(snrm2, float)
PENTAD_OF_ONE_VECTOR(dnrm2, double)
PENTAD_OF_ONE_VECTOR(scnrm2, float)
PENTAD_OF_ONE_VECTOR(dznrm2, double)
PENTAD_INDEX(isamax)
PENTAD_INDEX(idamax)
PENTAD_INDEX(icamax)
PENTAD_INDEX(izamax)
PENTAD_REAL_DOT(sdot, float)
PENTAD_REAL_DOT(ddot, double)
PENTAD_REAL_DOT(dsdot, double)
PENTAD_COMPLEX_DOT(cdotc, complex_float)
PENTAD_COMPLEX_DOT(cdotu, complex_float)
PENTAD_COMPLEX_DOT(zdotc, complex_double)
PENTAD_COMPLEX_DOT(zdotu, complex_double)
PENTAD_ABS1(scabs1, float)
PENTAD_ABS1(dcabs1, double)
// clang-format on

float cblas_sdsdot_64(wide n, float addend, const void* x, wide incx, const void* y, wide incy);
PENTAD_API void sdsdotsub_(cell n, const float* addend, const void* x, cell incx, const void* y, cell incy,
                           float* result) {
    *result = cblas_sdsdot_64(*n, *addend, x, *incx, y, *incy);
}

}  // extern "C"

}  // namespace pentad::blas
