// What makes an argument of a BLAS routine invalid.
#pragma once

#include <initializer_list>

#include "frame/blas/parameters.hpp"

namespace pentad::blas {

struct rule {
    int position;
    bool is_broken;
};

/// The position of the first broken rule, or 0.
[[gnu::always_inline]] inline int first_broken(std::initializer_list<rule> rules) {
#pragma GCC unroll 16
    for (const rule& each : rules) {
        if (each.is_broken) return each.position;
    }
    return 0;
}

constexpr bool is_uplo(int uplo) { return uplo == upper_flag || uplo == lower_flag; }
constexpr bool is_side(int place) { return place == left_flag || place == right_flag; }
constexpr bool is_diag(int diag) { return diag == unit_flag || diag == non_unit_flag; }

}  // namespace pentad::blas
