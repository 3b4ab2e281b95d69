// The symbols of LAPACK's routines.

// A program may link the overlay's archive beside a LAPACK, whose definitions then win.
#ifndef PENTAD_BINDING
#define PENTAD_BINDING __attribute__((weak))
#endif

#include "frame/blas/lapack.hpp"

#include "frame/blas/symbol.hpp"

namespace pentad::blas {
namespace {

using integer = fortran::integer;
using integers = const integer_cells*;

/// `info` is the symbol's last argument, or `nullptr` if it has none.
template <auto Routine, class Info, class... Arguments>
[[gnu::noinline]] void serve_lapack(const char* name, naming named, const void* caller, Info info,
                                    Arguments... arguments) {
    const routine self = {name, language::fortran, named};
    void* host = host_of_lapack_routine(self, caller);
    const argument_reader value_of = reader_for(language::fortran, named, caller);
    if constexpr (std::is_null_pointer_v<Info>) {
        host == nullptr ? static_cast<void>(Routine(value_of(arguments)...))
                        : call_host<void>(host, arguments...);
    } else {
        if (host == nullptr) [[likely]] {
            const index_t outcome = Routine(value_of(arguments)...);
            exchange_list{info, value_of.is_wide}.set(0, outcome);
            // The position counts a layout, as in CBLAS.
            if (outcome < 0) host = report_or_find_host(self, caller, static_cast<int>(1 - outcome));
        }
        if (host != nullptr) call_host<void>(host, arguments..., info);
    }
}

template <auto Routine, naming Named, class... Arguments>
[[gnu::always_inline]] inline void call(entry<language::fortran, Named> self, Arguments... arguments) {
    serve_lapack<Routine>(self.name, Named, self.caller, arguments...);
}

}  // namespace

#define PENTAD_GETRF(symbol, in, self, T)                                                      \
    PENTAD_SYMBOL symbol(integer m, integer n, T* a, integer lda, integers ipiv, void* info) { \
        call<lapack::getrf<T>>(self, info, m, n, a, lda, ipiv);                                \
    }

#define PENTAD_GETRS(symbol, in, self, T)                                                                  \
    PENTAD_SYMBOL symbol(in::trans trans, integer n, integer nrhs, T* a, integer lda, integers ipiv, T* b, \
                         integer ldb, void* info) {                                                        \
        call<lapack::getrs<T>>(self, info, trans, n, nrhs, a, lda, ipiv, b, ldb);                          \
    }

#define PENTAD_GESV(symbol, in, self, T)                                                               \
    PENTAD_SYMBOL symbol(integer n, integer nrhs, T* a, integer lda, integers ipiv, T* b, integer ldb, \
                         void* info) {                                                                 \
        call<lapack::gesv<T>>(self, info, n, nrhs, a, lda, ipiv, b, ldb);                              \
    }

#define PENTAD_LASWP(symbol, in, self, T)                                                     \
    PENTAD_SYMBOL symbol(integer n, T* a, integer lda, integer k1, integer k2, integers ipiv, \
                         integer step) {                                                      \
        call<lapack::laswp<T>>(self, nullptr, n, a, lda, k1, k2, ipiv, step);                 \
    }

#define PENTAD_POTRF(symbol, in, self, T)                                           \
    PENTAD_SYMBOL symbol(in::uplo uplo, integer n, T* a, integer lda, void* info) { \
        call<lapack::potrf<T>>(self, info, uplo, n, a, lda);                        \
    }

#define PENTAD_POTRS(symbol, in, self, op, T)                                                             \
    PENTAD_SYMBOL symbol(in::uplo uplo, integer n, integer nrhs, T* a, integer lda, T* b, integer ldb,    \
                         void* info) {                                                                    \
        call<lapack::solve_definite<factor_operation::op, T>>(self, info, uplo, n, nrhs, a, lda, b, ldb); \
    }

#define PENTAD_GEQRF(symbol, in, self, T)                                                         \
    PENTAD_SYMBOL symbol(integer m, integer n, T* a, integer lda, T* tau, T* work, integer lwork, \
                         void* info) {                                                            \
        call<lapack::geqrf<T>>(self, info, m, n, a, lda, tau, work, lwork);                       \
    }

#define PENTAD_LARFB(symbol, in, self, T)                                                                   \
    PENTAD_SYMBOL symbol(in::side place, in::trans trans, lapack::direction_text direction,                 \
                         lapack::storage_text storage, integer m, integer n, integer k, T* v, integer ldv,  \
                         T* t, integer ldt, T* c, integer ldc, T* work, integer ldwork) {                   \
        call<lapack::larfb<T>>(self, nullptr, place, trans, direction, storage, m, n, k, v, ldv, t, ldt, c, \
                               ldc, work, ldwork);                                                          \
    }

#define PENTAD_ROUTINES_OF_EVERY_TYPE(prefix, T)                \
    PENTAD_FORTRAN_NAMES(PENTAD_GETRF, prefix##getrf, T)        \
    PENTAD_FORTRAN_NAMES(PENTAD_GETRS, prefix##getrs, T)        \
    PENTAD_FORTRAN_NAMES(PENTAD_GESV, prefix##gesv, T)          \
    PENTAD_FORTRAN_NAMES(PENTAD_LASWP, prefix##laswp, T)        \
    PENTAD_FORTRAN_NAMES(PENTAD_POTRF, prefix##potrf, T)        \
    PENTAD_FORTRAN_NAMES(PENTAD_POTRS, prefix##potrs, potrs, T) \
    PENTAD_FORTRAN_NAMES(PENTAD_POTRS, prefix##posv, posv, T)   \
    PENTAD_FORTRAN_NAMES(PENTAD_GEQRF, prefix##geqrf, T)        \
    PENTAD_FORTRAN_NAMES(PENTAD_LARFB, prefix##larfb, T)

PENTAD_ROUTINES_OF_EVERY_TYPE(s, float)
PENTAD_ROUTINES_OF_EVERY_TYPE(d, double)
PENTAD_ROUTINES_OF_EVERY_TYPE(c, cfloat)
PENTAD_ROUTINES_OF_EVERY_TYPE(z, cdouble)

}  // namespace pentad::blas
