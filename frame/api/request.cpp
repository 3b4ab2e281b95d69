// The C++ entry to level 3.
#include "frame/api/dispatch.hpp"
#include "frame/api/instantiate.hpp"

namespace pentad::detail {
namespace {

/// A request's matrices, and the checks that need no element type.
struct request_footprints {
    operation op;
    footprint a, b, c;

    template <class T>
    explicit request_footprints(const request<T>& r) : op(r.op), a("a", r.a), b("b", r.b), c("c", r.c) {
        if (op == operation::gemm) return;
        footprint& square = is_among(op, with_square_a) ? a : c;
        square.used = r.half == triangle::lower ? part::lower : part::upper;
        square.skips_diagonal = r.unit_diagonal;
    }

    void check_shapes(side place, bool c_is_conjugated) const {
        const auto bits = static_cast<std::uint32_t>(op);
        if (!std::has_single_bit(bits) || index_of(op) >= operation_names.size()) {
            fail(errc::invalid_argument, {"op is ", bits, ", which is not one operation"});
        }
        check_extents(a);
        if (is_among(op, with_b)) check_extents(b);
        check_output_extents(c, c_is_conjugated);
        if (a.used != part::whole) check_equal("a.rows", a.rows, "a.cols", a.cols);
        if (c.used != part::whole) check_equal("c.rows", c.rows, "c.cols", c.cols);
        if ((a.skips_diagonal || c.skips_diagonal) && !is_among(op, triangular_operations)) {
            fail(errc::invalid_argument,
                 {operation_names[index_of(op)], " does not take a triangle with a unit diagonal"});
        }

        if (is_among(op, general_products)) {
            check_product_shape(a, b, c);
        } else if (is_among(op, with_square_a)) {
            const footprint& other = is_among(op, with_b) ? b : c;
            check_product_shape(place == side::left ? a : other, place == side::left ? other : a, c);
        } else {
            check_equal("a.rows", a.rows, "c.rows", c.rows);
            if (!is_among(op, with_b)) return;
            check_equal("b.rows", b.rows, "c.rows", c.rows);
            check_equal("a.cols", a.cols, "b.cols", b.cols);
        }
    }

    void check_addresses(bool reads_inputs) const {
        check_address(c);
        if (!reads_inputs) return;
        check_input_address(a, c);
        if (is_among(op, with_b)) check_input_address(b, c);
    }
};

/// Clears what the operation or the element type ignores, so that nothing downstream has to.
template <class T>
request<T> normalised(request<T> r) {
    if (!is_among(r.op, with_b)) r.b = {};
    if constexpr (is_complex<T>) {
        if (r.op == operation::herk) r.alpha = r.alpha.real();
        if (r.op == operation::herk || r.op == operation::her2k) r.beta = r.beta.real();
    } else {
        r.a.conjugate = r.b.conjugate = r.c.conjugate = false;
        if (r.op == operation::hemm) r.op = operation::symm;
        if (r.op == operation::herk) r.op = operation::syrk;
        if (r.op == operation::her2k) r.op = operation::syr2k;
    }
    return r;
}

}  // namespace
}  // namespace pentad::detail

namespace pentad {

template <class T>
void perform(const request<T>& what, const options& how) {
    using namespace detail;
    reporting_to(how.status, [&] {
        const request<T> r = normalised(what);
        const request_footprints footprints(r);
        footprints.check_shapes(r.side, r.c.conjugate);
        footprints.check_addresses(multiplies_anything(r));
        const site where = site_of(how);
        logged<T>(where.logs, [&] { return r; }, [&] { return dispatch(r, where, on_throw::propagate); });
    });
}

template <class T>
explanation explain(const request<T>& what, const options& how) {
    using namespace detail;
    return reporting_to(how.status, [&] {
        const request<T> r = normalised(what);
        request_footprints(r).check_shapes(r.side, r.c.conjugate);
        return explain_request(r, site_of(how));
    });
}

#define PENTAD_INSTANTIATE(T)                                 \
    template void perform(const request<T>&, const options&); \
    template explanation explain(const request<T>&, const options&);
PENTAD_FOR_EACH_BLAS_TYPE(PENTAD_INSTANTIATE)

}  // namespace pentad
