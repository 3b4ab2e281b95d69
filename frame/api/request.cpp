// The C++ entry to level 3.
#include "frame/api/serve.hpp"
#include "frame/providers/requests.hpp"

namespace pentad::detail {
namespace {

void check_choices(operation op, side place, triangle half) {
    const auto bits = static_cast<std::uint32_t>(op);
    if (!std::has_single_bit(bits) || index_of(op) >= operation_names.size())
        fail(errc::invalid_argument, {"op is ", bits, ", which is not one operation"});
    if (is_among(op, with_square_a)) check_side(place);
    if (op != operation::gemm) check_half(half);
}

template <class T>
problem checked_problem(const request<T>& r) {
    check_choices(r.op, r.side, r.half);
    const problem p = problem_of(r);
    check_shapes(p);
    return p;
}

}  // namespace
}  // namespace pentad::detail

namespace pentad {

template <class T>
void perform(const request<T>& what, const options& how) {
    using namespace detail;
    reporting_to(how.status, [&] {
        const problem p = checked_problem(what);
        check_addresses(p);
        serve(p, settings_of(how), caller::cpp);
    });
}

template <class T>
explanation explain(const request<T>& what, const options& how) {
    using namespace detail;
    return reporting_to(how.status, [&] { return explanation_of(checked_problem(what), settings_of(how)); });
}

#define PENTAD_INSTANTIATE(T)                                 \
    template void perform(const request<T>&, const options&); \
    template explanation explain(const request<T>&, const options&);
PENTAD_FOR_EACH_BLAS_TYPE(PENTAD_INSTANTIATE)

}  // namespace pentad
