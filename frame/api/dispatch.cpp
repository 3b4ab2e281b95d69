#include "frame/api/dispatch.hpp"

#include <cstdio>

#include "frame/api/instantiate.hpp"

namespace pentad::detail {
namespace {

constexpr part part_of(triangle half) { return half == triangle::lower ? part::lower : part::upper; }

/// The engine keeps its triangle on the right.
template <class T>
triangular_problem<T> triangular_problem_of(const request<T>& given) {
    const request<T> r = given.side == side::left ? for_transposed_c(given) : given;
    return {r.op == operation::trsm, r.c.rows, r.c.cols,      strides_of(r.c), strides_of(r.a),
            part_of(r.half),         r.alpha,  r.a.conjugate, r.unit_diagonal};
}

/// For a rank-2k update, the first of its two products.
template <class T>
problem<T> problem_of(const request<T>& r) {
    const auto times = [&](const matrix_view<const T>& a, const matrix_view<const T>& b) {
        return problem<T>{product_of<T>(r.alpha, a, b, r.beta, strides_of(r.c))};
    };
    const bool hermitian = is_among(r.op, hermitian_operations);
    if (r.op == operation::gemm) return {with_contiguous_columns<T>(times(r.a, r.b))};
    if (is_among(r.op, symmetric_products)) {
        problem<T> p = r.side == side::left ? times(r.a, r.b) : times(r.b, r.a);
        operand_traits<T>& of_square = r.side == side::left ? p.a_traits : p.b_traits;
        of_square.stored = part_of(r.half);
        of_square.hermitian = hermitian;
        return p;
    }
    const matrix_view<const T> mirrored = transposed(is_among(r.op, rank_k_updates) ? r.a : r.b);
    problem<T> p = times(r.a, r.op == operation::gemmt ? r.b : hermitian ? conjugated(mirrored) : mirrored);
    p.updated = part_of(r.half);
    p.real_diagonal = hermitian;
    p.mirrored_product = r.op != operation::gemmt;
    return p;
}

template <class T>
plan run_on_engine(const request<T>& r, const site& where) noexcept {
    if (is_among(r.op, triangular_operations)) return compute(triangular_problem_of(r), where);
    const plan how = compute(problem_of(r), where);
    if (is_among(r.op, rank_2k_updates) && multiplies_anything(r)) {
        request<T> second = r;
        std::swap(second.a, second.b);
        second.beta = T{1};
        if constexpr (is_complex<T>) second.alpha = r.op == operation::her2k ? std::conj(r.alpha) : r.alpha;
        compute(problem_of(second), where);
    }
    return how;
}

constinit std::atomic<bool> has_warned_of_throw = false;

[[gnu::cold]] void handle_provider_exception(on_throw policy) {
    if (policy == on_throw::propagate) throw;
    status cause;
    report_exception(&cause);
    if (has_warned_of_throw.exchange(true)) return;
    std::fprintf(stderr, "pentad: a provider failed, so the built-in engine took the call: %s\n",
                 cause.message);
}

/// Returns the provider that served, or null if the request is left to the engine.
template <class T>
const provider* offer_to_providers(const request<T>& r, const site& where, on_throw policy) {
    try {
        return calling_back([&] {
            const provider* chosen = choose(where.providers, r);
            if (chosen != nullptr) serve(*chosen, r);
            return chosen;
        });
    } catch (...) {
        handle_provider_exception(policy);
        return nullptr;
    }
}

}  // namespace

template <class T>
served dispatch(const request<T>& r, const site& where, on_throw policy) {
    if (!where.providers.empty()) [[unlikely]] {
        if (const provider* outside = offer_to_providers(r, where, policy)) return *outside;
    }
    return run_on_engine(r, where);
}

template <class T>
served dispatch_batch(const problem<T>& shape, const batch<T>& items, const site& where, on_throw policy) {
    if (items.count == 0) return {};
    if (!where.providers.empty()) [[unlikely]] {
        const auto item = [&](index_t i) {
            request<T> r = request_of<T>(shape);
            r.a.data = item_of(r.a.data, items.a, i);
            r.b.data = item_of(r.b.data, items.b, i);
            r.c.data = item_of(r.c.data, items.c, i);
            return r;
        };
        if (const provider* outside = offer_to_providers(item(0), where, policy)) {
            for (index_t i = 1; i < items.count; ++i) dispatch(item(i), where, policy);
            return *outside;
        }
    }
    return execute_batch(shape, items, resources_for(where, shape, items.count), where.on);
}

template <class T>
explanation explain_request(const request<T>& r, const site& where) {
    const provider* outside = calling_back([&] { return choose(where.providers, r); });
    if (outside != nullptr) return {.provider = outside->name};
    const auto explain_problem = [&](const auto& p) {
        return explain_plan(make_plan(p, resources_for(where, p)), where);
    };
    return is_among(r.op, triangular_operations) ? explain_problem(triangular_problem_of(r))
                                                 : explain_problem(problem_of(r));
}

#define PENTAD_INSTANTIATE(T)                                                                  \
    template served dispatch(const request<T>&, const site&, on_throw);                        \
    template served dispatch_batch(const problem<T>&, const batch<T>&, const site&, on_throw); \
    template explanation explain_request(const request<T>&, const site&);
PENTAD_FOR_EACH_BLAS_TYPE(PENTAD_INSTANTIATE)

}  // namespace pentad::detail
