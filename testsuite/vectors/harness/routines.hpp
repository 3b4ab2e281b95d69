// The routines of levels 1 and 2, as data.
#pragma once

#include <string>
#include <vector>

#include "testsuite/support/reference.hpp"

namespace pentad::test {

/// The order matters: each kind of action is a range. `mv` is y = alpha A x + beta y, for any kind of A.
enum class action {
    dot,
    nrm2,
    asum,
    iamax,
    copy,
    axpy,
    axpby,
    scal,
    swap,
    rot,
    rotm,
    mv,
    trmv,
    trsv,
    rank1,
    rank2
};

/// The cosine and sine of `rot` are its alpha and beta.
enum class parameter {
    layout,
    uplo,
    trans,
    diag,
    m,
    n,
    k,
    kl,
    ku,
    lda,
    incx,
    incy,
    alpha,
    beta,
    real_alpha,
    real_beta,
    a,
    x,
    y,
    rotation,
    result
};

struct vector_routine {
    std::string name;
    char type;  // of the elements: s, d, c or z
    action does;
    std::vector<parameter> parameters;  // in Fortran

    bool takes(parameter wanted) const;
    bool is_complex() const { return type == 'c' || type == 'z'; }
    bool is_single() const { return type == 's' || type == 'c'; }
    bool is_reduction() const { return does <= action::iamax; }
    bool has_matrix() const { return does >= action::mv; }
    bool is_triangular() const { return does == action::trmv || does == action::trsv; }
    bool is_symmetric() const { return takes(parameter::uplo) && !is_triangular(); }
    bool is_band() const { return takes(parameter::k) || takes(parameter::kl); }
    bool is_packed() const { return has_matrix() && !takes(parameter::lda); }
    bool writes_x() const { return (does >= action::scal && does <= action::rotm) || is_triangular(); }
    bool writes_y() const { return does >= action::copy && does <= action::mv && does != action::scal; }
    bool writes_a() const { return does >= action::rank1; }
    bool needs_positive_increment() const {
        return does == action::asum || does == action::iamax || does == action::scal;
    }
    /// Fortran compilers differ in how they return a complex number, so the overlay leaves those to its host.
    bool has_fortran_names() const { return !takes(parameter::result); }
};

/// All but rotg and rotmg, which take no vector.
const std::vector<vector_routine>& vector_routines();
const vector_routine& routine_named(const std::string& name);

precision precision_of_type(char type);
cdouble rounded_to(char type, cdouble x);

}  // namespace pentad::test
