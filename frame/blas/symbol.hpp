// From a BLAS symbol to its routine.
//
// A routine is a function of CBLAS's arguments, as values. It computes and returns 0, or touches nothing and
// returns the position of the first invalid argument. One list of parameters then gives all ten of its
// symbols. A name cannot be a template's argument, so macros stamp them out.
#pragma once

#include "frame/blas/errors.hpp"
#include "frame/blas/parameters.hpp"

namespace pentad::blas {

template <auto Routine, language Spoken, class... Arguments>
[[gnu::always_inline]] inline int read_and_run(argument_reader value_of, Arguments... arguments) {
    if constexpr (Spoken == language::fortran) {
        return Routine(PENTAD_COL_MAJOR, value_of(arguments)...);
    } else {
        return Routine(value_of(arguments)...);
    }
}

inline argument_reader reader_for(language spoken, naming named, const void* caller) {
    const bool is_wide = named == naming::plain
                             ? !is_known_narrow(spoken, caller) && passes_wide_integers(spoken, caller)
                             : named == naming::wide;
    return {.is_wide = is_wide, .skips_blanks = true};
}

/// Fortran passes a length for each flag, of which there are at most four. Spare ones do no harm.
template <class Result, class... Arguments>
Result call_host(void* host, Arguments... arguments) {
    using length = std::size_t;
    return reinterpret_cast<Result (*)(Arguments..., length, length, length, length)>(host)(arguments..., 1,
                                                                                            1, 1, 1);
}

/// Serves any call. The symbol's arguments come first, so that they stay in their registers.
template <auto Routine, language Spoken, class... Arguments>
[[gnu::noinline]] void serve(Arguments... arguments, const char* name, naming named, const void* caller) {
    const int position = read_and_run<Routine, Spoken>(reader_for(Spoken, named, caller), arguments...);
    if (position == 0) [[likely]]
        return;
    if (void* host = report_or_find_host({name, Spoken, named}, caller, position))
        call_host<void>(host, arguments...);
}

/// The body of a symbol, given its return address.
template <language Spoken, naming Named>
struct entry {
    const char* name;
    const void* caller;

    template <auto Routine, class... Arguments>
    [[gnu::always_inline]] void call(Arguments... arguments) const {
        serve<Routine, Spoken, Arguments...>(arguments..., name, Named, caller);
    }

    /// The same, but tries a short cut that is compiled into the symbol, for a routine that may be over in 50
    /// cycles.
    template <auto ShortCut, auto Routine, class... Arguments>
    [[gnu::always_inline]] void call_inline(Arguments... arguments) const {
        constexpr argument_reader value_of = {.is_wide = Named == naming::wide, .skips_blanks = false};
        const bool knows_width = Named != naming::plain || is_known_narrow(Spoken, caller);
        if (!knows_width || read_and_run<ShortCut, Spoken>(value_of, arguments...) != 0) [[unlikely]]
            call<Routine>(arguments...);
    }
};

}  // namespace pentad::blas

// `define` is given the symbol, its language and an expression for its entry, then the other arguments.
// clang-format off
#ifndef PENTAD_BINDING
#define PENTAD_BINDING
#endif
#define PENTAD_FUNCTION extern "C" PENTAD_API PENTAD_BINDING
#define PENTAD_SYMBOL PENTAD_FUNCTION void
#define PENTAD_ALIAS(name, target) PENTAD_FUNCTION __attribute__((alias(#target))) decltype(target) name;
#define PENTAD_NAME(define, symbol, spoken, named, name, ...) \
    define(symbol, spoken, (entry<language::spoken, naming::named>{#name, __builtin_return_address(0)}), __VA_ARGS__)

// Only CBLAS has a layout.
#define PENTAD_ONLY_IN_cblas(...) __VA_ARGS__
#define PENTAD_ONLY_IN_fortran(...)
#define PENTAD_LAYOUT_PARAMETER(spoken) PENTAD_ONLY_IN_##spoken(int layout,)
#define PENTAD_LAYOUT_ARGUMENT(spoken) PENTAD_ONLY_IN_##spoken(layout,)

#define PENTAD_FORTRAN_NAMES(define, name, ...)                             \
    PENTAD_NAME(define, name##_, fortran, plain, name, __VA_ARGS__)         \
    PENTAD_NAME(define, scipy_##name##_, fortran, scipy, name, __VA_ARGS__) \
    PENTAD_NAME(define, name##_64_, fortran, wide, name, __VA_ARGS__)       \
    PENTAD_ALIAS(scipy_##name##_64_, name##_64_)                            \
    PENTAD_ALIAS(name##_64, name##_64_)

// All that the extensions of MKL alone have.
#define PENTAD_MKL_NAMES(define, name, ...)                        \
    PENTAD_NAME(define, cblas_##name, cblas, plain, name, __VA_ARGS__) \
    PENTAD_NAME(define, cblas_##name##_64, cblas, wide, name, __VA_ARGS__)

#define PENTAD_CBLAS_NAMES(define, name, ...)                            \
    PENTAD_MKL_NAMES(define, name, __VA_ARGS__)                          \
    PENTAD_NAME(define, scipy_cblas_##name, cblas, scipy, name, __VA_ARGS__) \
    PENTAD_ALIAS(cblas_##name##64_, cblas_##name##_64)                   \
    PENTAD_ALIAS(scipy_cblas_##name##64_, cblas_##name##_64)

#define PENTAD_ALL_NAMES(define, name, ...)         \
    PENTAD_FORTRAN_NAMES(define, name, __VA_ARGS__) \
    PENTAD_CBLAS_NAMES(define, name, __VA_ARGS__)
// clang-format on
