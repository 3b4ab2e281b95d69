// The C++ entry to the factorisations.
#include <vector>

#include "frame/api/serve_factor.hpp"
#include "frame/loops/staging.hpp"
#include "frame/providers/requests.hpp"

namespace pentad::detail {
namespace {

using enum factor_operation;

/// `list` is the pivots or tau, as a column.
struct factor_operands {
    factor_operation op;
    operand a, b, list;

    bool solves() const { return op == getrs || op == potrs || op == geqrs; }

    void check(side place) const {
        if (!solves() && op != getrf && op != potrf && op != geqrf)
            fail(errc::invalid_argument, {"op is ", static_cast<int>(op), ", which is no operation"});
        const char* const a_name = !solves() ? "a" : op == potrs ? "factor" : "factors";
        const char* const list_name = op == getrf || op == getrs ? "pivots" : "tau";
        check_side(place);
        check_extents(a_name, a);
        check_extents("b", b);
        if (op == getrs || op == potrf || op == potrs)
            check_equal(a_name, ".rows", a.rows, a_name, ".cols", a.cols);
        if (op == geqrs && a.rows < a.cols)
            fail(errc::shape_mismatch,
                 {"factors has ", a.rows, " rows, which is fewer than its ", a.cols, " columns"});
        if (op != potrf && op != potrs)
            check_equal(list_name, ".size", list.rows, a_name, a.rows < a.cols ? ".rows" : ".cols",
                        std::min(a.rows, a.cols));
        if (solves())
            check_equal("b", place == side::left ? ".rows" : ".cols", place == side::left ? b.rows : b.cols,
                        a_name, ".rows", a.rows);
        if (op == geqrs && a.conjugate)
            fail(errc::invalid_argument, {"factors is conjugated, which qr_solve does not take"});

        const char* const output_name = solves() ? "b" : "a";
        const operand& output = solves() ? b : a;
        check_output(output_name, output);
        if (output.empty() || a.empty()) return;
        check_address(a_name, a);
        if (solves()) check_address("b", b), check_apart("b", b, a_name, a);
        if (!list.empty()) check_address(list_name, list), check_apart(output_name, output, list_name, list);
    }
};

template <class T>
void check(const factor_request<T>& r) {
    factor_operands given = {r.op, operand_of(r.a), operand_of(r.b),
                             operand_of(col_major(r.tau.data(), std::ssize(r.tau), 1))};
    // For overlap, any element of the same size will do.
    if (r.op == getrf || r.op == getrs)
        given.list =
            operand_of(col_major(reinterpret_cast<const double*>(r.pivots.data()), std::ssize(r.pivots), 1));
    if (r.op == potrf || r.op == potrs) {
        check_half(r.half);
        if (r.unit_diagonal)
            fail(errc::invalid_argument, {"the triangle has a unit diagonal, which Cholesky does not take"});
        given.a.stored = r.half == triangle::lower ? part::lower : part::upper;
    }
    given.check(r.place);
    for (index_t i = 0; r.op == getrs && !given.b.empty() && i < r.a.rows; ++i) {
        if (const index_t row = r.pivots[i]; row < 0 || row >= r.a.rows)
            fail(errc::invalid_argument,
                 {"pivots[", i, "] is ", row, ", but factors has ", r.a.rows, " rows"});
    }
}

/// LU and QR search and reflect whole columns, which must be contiguous.
template <class T>
index_t serve_through_copy(factor_call<T> call, const call_settings& settings) {
    constexpr index_t small = 16384 / sizeof(T);
    alignas(T) std::byte room[small * sizeof(T)];
    const matrix_view<T> given = call.a;
    std::vector<T> heap(given.rows * given.cols > small ? given.rows * given.cols : 0);
    call.a = col_major(heap.empty() ? reinterpret_cast<T*>(room) : heap.data(), given.rows, given.cols);
    const auto& kernels = settings.tuning->sums_of<T>();
    const strided<T> elements = elements_of<T>(given);
    kernels.copy(call.a.data, given.rows, elements.untyped(), given.rows, given.cols);
    const index_t info = serve(call, settings);
    copy_matrix(kernels, elements, {call.a.data, 1, given.rows}, given.rows, given.cols);
    return info;
}

}  // namespace

template <class T>
index_t perform_factorisation(const factor_request<T>& what, const options& how) {
    index_t info = -1;
    reporting_to(how.status, [&] {
        check(what);
        const matrix_view<const T>& a = what.a;
        factor_call<T> call = {.op = what.op,
                               .a = {const_cast<T*>(a.data), a.rows, a.cols, a.row_stride, a.col_stride,
                                     is_complex<T> && a.conjugate},
                               .b = what.place == side::left ? what.b : pentad::transposed(what.b),
                               .exchanges = {const_cast<index_t*>(what.pivots.data())},
                               .tau = const_cast<T*>(what.tau.data()),
                               .transposes = what.place == side::right};
        call.b.conjugate = false;
        if (what.op == potrf || what.op == potrs)
            call.stored = what.half == triangle::lower ? part::lower : part::upper;
        const bool needs_copy =
            (what.op == getrf || what.op == geqrf) && a.row_stride != 1 && a.rows > 0 && a.cols > 0;
        info = needs_copy ? serve_through_copy(call, settings_of(how)) : serve(call, settings_of(how));
    });
    return info;
}

#define PENTAD_INSTANTIATE(T) \
    template index_t perform_factorisation(const factor_request<T>&, const options&);
PENTAD_FOR_EACH_BLAS_TYPE(PENTAD_INSTANTIATE)

}  // namespace pentad::detail
