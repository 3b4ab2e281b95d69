// A product with one column or one row, handed to level 2.
#pragma once

#include "frame/vectors/engine.hpp"
#include "frame/vectors/stretch.hpp"

namespace pentad::detail {

/// The part of a call that describes its matrix, which has a unit stride.
template <class T>
[[gnu::always_inline]] inline matrix_call<T> call_on_matrix(vector_operation op, const operand& a) {
    const bool transposes = a.rs != 1;
    const operand by_columns = transposes ? transposed(a) : a;
    return {.op = op,
            .form = storage::full,
            .stored = by_columns.stored,
            .a = full_matrix(static_cast<const T*>(a.data), by_columns.rows, by_columns.cols, by_columns.cs,
                             by_columns.stored),
            .x = {},
            .transposes = transposes,
            .conjugates_a = a.conjugate,
            .unit_diagonal = a.unit_diagonal};
}

/// For a plan whose path is `vector`. Alpha is not zero.
template <class T>
[[gnu::always_inline]] inline void run_matrix_vector(const problem& p, const crew& workers) {
    using enum vector_operation;
    const bool is_column = p.n() == 1;
    const operand& input = is_column ? p.b : p.a;
    const stepped<T> output = {p.c.as<T>().data, is_column ? p.c.rs : p.c.cs};
    const vector_operation op = p.op == operation::gemm ? gemv : p.op == operation::trmm ? trmv : trsv;
    matrix_call<T> call = call_on_matrix<T>(op, is_column ? p.a : transposed(p.b));
    if (op == gemv) {
        call.x = {input.as<T>().data, is_column ? input.rs : input.cs}, call.conjugates_x = input.conjugate;
        call.y = output, call.alpha = p.alpha.as<T>(), call.beta = p.beta.as<T>();
        return execute(call, workers);
    }
    call.x = output;
    if (op == trmv) execute(call, workers);
    scale_output(workers.kernels<T>(), call.a.cols, p.alpha.as<T>(), output);
    if (op == trsv) execute(call, workers);
}

}  // namespace pentad::detail
