// What BLAS calls the operations of levels 1 and 2, for the log.
#pragma once

#include "frame/api/call_log.hpp"
#include "frame/vectors/calls.hpp"

namespace pentad::detail {

template <class T>
logged_call logged_form(const vector_call<T>& call) {
    using enum vector_operation;
    static constexpr const char* stems[] = {"copy", "swap", "scal",  "scal",   "axpy", "axpby", "rot",
                                            "rotm", "dot",  "dsdot", "sdsdot", "asum", "nrm2",  "amax"};
    const char* const own = input_types[type_of<T>.id].blas_prefix;
    const char* const of_parts = is_complex<T> ? input_types[type_of<real_t<T>>.id].blas_prefix : "";
    const char* const stem = stems[static_cast<int>(call.op)];
    logged_call form = {.name = {own, stem}, .m = std::max<index_t>(call.n, 0), .n = 1};
    if (call.op == scal_by_real || call.op == rot) form.name = {own, of_parts, stem};
    if (call.op == asum || call.op == nrm2) form.name = {of_parts, own, stem};
    if (call.op == iamax) form.name = {"i", own, stem};
    if (call.op == dsdot || call.op == sdsdot) form.name = {stem};
    if (call.op == dot && is_complex<T>) form.name = {own, stem, call.conjugates_x ? "c" : "u"};
    return form;
}

template <class T>
logged_call logged_form(const matrix_call<T>& call) {
    using enum vector_operation;
    using by_storage = std::array<const char*, 3>;
    const by_storage matrix = call.stored == part::whole ? by_storage{"ge", "gb", ""}
                              : call.is_triangular()     ? by_storage{"tr", "tb", "tp"}
                              : is_complex<T>            ? by_storage{"he", "hb", "hp"}
                                                         : by_storage{"sy", "sb", "sp"};
    const char* action = call.op == trsv ? "sv" : call.op == syr2 ? "r2" : call.op >= ger ? "r" : "mv";
    if (call.op == ger && is_complex<T>) action = call.conjugates_x || call.conjugates_y ? "rc" : "ru";
    logged_call form = {
        .name = {input_types[type_of<T>.id].blas_prefix, matrix[static_cast<int>(call.form)], action},
        .m = call.a.rows,
        .n = call.a.cols};
    char* flag = form.flags.data();
    if (call.stored != part::whole) *flag++ = call.stored == part::lower ? 'L' : 'U';
    if (call.op == gemv || call.is_triangular()) *flag++ = (call.transposes ? "TC" : "NR")[call.conjugates_a];
    if (call.is_triangular()) *flag++ = call.unit_diagonal ? 'U' : 'N';
    if (call.form != storage::band) return form;
    form.k = call.a.bottom - 1 - call.a.top;
    if (call.op == gemv) form.note = " kl=", form.noted = call.a.bottom - 1;
    return form;
}

}  // namespace pentad::detail
