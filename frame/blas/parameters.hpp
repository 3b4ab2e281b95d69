// The parameters of the BLAS symbols, and how each is read into the value that CBLAS would have passed.
//
// Each kind of parameter has a type of its own, so a routine is declared once for both languages and both
// widths of integer. An integer by value is declared 64 bits wide: it has a whole register or stack slot
// either way, and the upper half is dropped if the caller passes 32.
#pragma once

#include <array>

#include "frame/api/cblas_arguments.hpp"

namespace pentad::blas {

using namespace detail;

// CBLAS's other enumerators.
enum : int { upper_flag = 121, lower_flag, non_unit_flag = 131, unit_flag, left_flag = 141, right_flag };

/// A Fortran flag. Its letters, in lower case, stand for CBLAS's enumerators from `First` on.
template <int First, char... Letters>
struct flag_text;

template <class T>
struct scalar_cell;
struct integer_cell;
struct integer_cells;
enum class integer_word : std::int64_t {};

struct fortran {
    using trans = const flag_text<PENTAD_NO_TRANS, 'n', 't', 'c', 'r'>*;
    using uplo = const flag_text<upper_flag, 'u', 'l'>*;
    using diag = const flag_text<non_unit_flag, 'n', 'u'>*;
    using side = const flag_text<left_flag, 'l', 'r'>*;
    using integer = const integer_cell*;
    template <class T>
    using scalar = const scalar_cell<T>*;
};

struct cblas {
    using trans = int;
    using uplo = int;
    using diag = int;
    using side = int;
    using integer = integer_word;
    using integers = const integer_cells*;
    template <class T>
    using scalar = std::conditional_t<is_complex<T>, const scalar_cell<T>*, T>;
};

/// Integers in memory, of either width.
struct integer_array {
    const void* data;
    bool is_wide;

    [[gnu::always_inline]] index_t operator[](index_t i) const {
        return is_wide ? static_cast<const std::int64_t*>(data)[i]
                       : static_cast<const std::int32_t*>(data)[i];
    }
};

/// C callers pass no length, so a flag of blanks has no known end: this looks only a little way, and never
/// into the next page.
[[gnu::always_inline]] inline char first_letter(const char* flag) {
    constexpr int most_blanks = 8;
    constexpr std::uintptr_t smallest_page = 4096;
    for (int i = 0; i < most_blanks && (*flag == ' ' || *flag == '\t'); ++i) {
        if (reinterpret_cast<std::uintptr_t>(flag + 1) % smallest_page == 0) break;
        ++flag;
    }
    return *flag;
}

/// Turns an argument into its value. A flag that it does not know gives 0, which is no enumerator.
struct argument_reader {
    bool is_wide;
    bool skips_blanks;

    template <int First, char... Letters>
    [[gnu::always_inline]] int operator()(const flag_text<First, Letters...>* flag) const {
        const char* text = reinterpret_cast<const char*>(flag);
        const int lower_case = (skips_blanks ? first_letter(text) : *text) | 0x20;
        // The first is the usual one, and a tiny product feels each jump.
        if (lower_case == std::array{Letters...}[0]) [[likely]]
            return First;
        int value = First;
        return ((lower_case == Letters || (++value, false)) || ...) ? value : 0;
    }
    [[gnu::always_inline]] index_t operator()(const integer_cell* x) const {
        return integer_array{x, is_wide}[0];
    }
    [[gnu::always_inline]] integer_array operator()(const integer_cells* x) const { return {x, is_wide}; }
    [[gnu::always_inline]] index_t operator()(integer_word x) const {
        return is_wide ? static_cast<std::int64_t>(x) : static_cast<std::int32_t>(x);
    }
    template <class T>
    [[gnu::always_inline]] T operator()(const scalar_cell<T>* x) const {
        return *reinterpret_cast<const T*>(x);
    }
    template <class Other>
    [[gnu::always_inline]] Other operator()(Other x) const {
        return x;
    }
};

}  // namespace pentad::blas
