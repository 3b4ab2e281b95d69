// How the functions of <pentad/factor.hpp> reach the library. Nothing here is for programs to name.
#pragma once

#include <span>

#include <pentad/context.hpp>
#include <pentad/request.hpp>

namespace pentad::detail {

/// Programs hold these values, so a new one goes at the end.
enum class factor_operation : std::uint8_t {
    getrf,
    getrs,
    gesv,
    laswp,
    potrf,
    potrs,
    posv,
    geqrf,
    geqrs,
    larfb
};

template <class T>
struct factor_request {
    factor_operation op;
    matrix_view<const T> a = {};
    matrix_view<T> b = {};
    std::span<const index_t> pivots = {};
    std::span<const T> tau = {};
    triangle half = triangle::lower;
    bool unit_diagonal = false;
    side place = side::left;
};

/// Returns LAPACK's `info`, or -1 after an error.
template <class T>
PENTAD_API index_t perform_factorisation(const factor_request<T>& what, const options& how);

}  // namespace pentad::detail
