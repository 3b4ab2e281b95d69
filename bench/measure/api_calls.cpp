#include "bench/measure/api_calls.hpp"

#include "bench/measure/libraries.hpp"

namespace pentad::bench {
namespace {

using addresses = std::array<void*, 3>;

template <class T>
matrix_view<T> view_at(void* data, const extents& size) {
    return col_major(static_cast<T*>(data), size.rows, size.cols, size.ld);
}

/// Calls `use` with a request, or for the narrow types with the views A, B and C.
template <class Use>
auto with_arguments(const shape& call, const addresses& at, const Use& use) {
    const auto a_of = [&]<class T>(T) { return with_flag(view_at<T>(at[0], call.a()), call.flag('a')); };
    const auto b_of = [&]<class T>(T) {
        const bool follows_a = call.is(operation::syr2k, operation::her2k);
        return with_flag(view_at<T>(at[1], call.b()), call.flag(follows_a ? 'a' : 'b'));
    };
    const auto request_of = [&]<class T>(T zero) {
        const bool flips_half = call.is_triangular() && call.flag('a') != 'N';
        return request<T>{.op = call.kind->op,
                          .a = a_of(zero),
                          .b = b_of(zero),
                          .beta = call.beta == 0 ? zero : T{1},
                          .c = view_at<T>(at[2], call.c()),
                          .side = call.flag('s') == 'R' ? side::right : side::left,
                          .half = (call.flag('u') == 'L') != flips_half ? triangle::lower : triangle::upper,
                          .unit_diagonal = call.flag('d') == 'U'};
    };
    switch (call.type) {
        case element::s: return use(request_of(float{}));
        case element::d: return use(request_of(double{}));
        case element::c: return use(request_of(std::complex<float>{}));
        case element::z: return use(request_of(std::complex<double>{}));
        case element::bf16: return use(a_of(bfloat16{}), b_of(bfloat16{}), view_at<float>(at[2], call.c()));
        case element::f16: return use(a_of(float16{}), b_of(float16{}), view_at<float>(at[2], call.c()));
        default:
            return use(a_of(std::int8_t{}), b_of(std::uint8_t{}), view_at<std::int32_t>(at[2], call.c()));
    }
}

/// For a real type, 'C' means 'T'.
shape without_idle_conjugation(shape call) {
    if (!is_complex(call.type)) std::ranges::replace(call.flags, 'C', 'T');
    return call;
}

}  // namespace

timed_call bind_api(const operands& x, const context& where) {
    const shape call = without_idle_conjugation(x.call);
    const options how{.context = &where};
    const auto bind = [&](const auto& first, const auto&... others) -> timed_call {
        if constexpr (sizeof...(others) == 0) return [=] { perform(first, how); };
        else
            return [=, beta = static_cast<int>(call.beta), b_and_c = std::pair{others...}] {
                gemm(1, first, b_and_c.first, beta, b_and_c.second, how);
            };
    };
    return for_each_item(x, [&](index_t item) {
        return with_arguments(call, {x.a.data(item), x.b.data(item), x.c.data(item)}, bind);
    });
}

entrant api_entrant(std::string name, const context& where) {
    return {{std::move(name)},
            [where]() -> binder { return [where](const operands& x) { return bind_api(x, where); }; }};
}

explanation explain_shape(const shape& call, const context& where) {
    return with_arguments(without_idle_conjugation(call), {}, [&](const auto&... arguments) {
        return explain(arguments..., {.context = &where});
    });
}

}  // namespace pentad::bench
