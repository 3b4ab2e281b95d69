// Reusable plans.
#include <pentad/plan.hpp>

#include "frame/api/product_call.hpp"
#include "frame/api/serve.hpp"

namespace pentad::detail {

template <class In, class Out>
struct plan_state {
    plan_state(const operands<In, Out>& given, const problem& shape, const options& how,
               const call_settings& settings)
        : x(given),
          screen(shape),
          kept(shape, settings),
          chosen_context(how.context != nullptr ? *how.context : context()),
          max_threads(how.max_threads),
          wanted(how.accuracy) {
        if (x.c.steps != nullptr) {
            steps = *x.c.steps;
            x.c.steps = &steps;
        }
        if (const packed_state* given_packed = x.a.packed ? x.a.packed : x.b.packed)
            packed = given_packed->shared_from_this();
    }

    operands<In, Out> x;
    address_screen screen;
    kept_plan kept;

    pentad::epilogue<scalar_t<Out>> steps;
    std::shared_ptr<const packed_state> packed;
    context chosen_context;
    int max_threads;
    accuracy wanted;
};

namespace {

template <class In, class Out>
[[gnu::noinline]] void check_and_serve(const plan_state<In, Out>* state, scalar_t<Out> alpha, const In* a,
                                       const In* b, scalar_t<Out> beta, Out* c, status* outcome) {
    reporting_to(outcome, [&] {
        if (state == nullptr)
            fail(errc::invalid_argument, {"the plan is empty: it was moved from, or never made"});
        product_call call(alpha, state->x, beta);
        problem& p = call.described;
        if (!p.a.was_prepacked) p.a.data = a;
        if (!p.b.was_prepacked) p.b.data = b;
        p.c.data = c;
        if (!state->screen.passes(a, b, c)) check_addresses(p);
        check_values(p);
        serve(p,
              settings_of({.max_threads = state->max_threads,
                           .context = &state->chosen_context,
                           .accuracy = state->wanted}),
              caller::cpp, &state->kept);
        call.after.rethrow();
    });
}

}  // namespace

template <class In, class Out>
std::shared_ptr<const plan_state<In, Out>> plan_product(const operands<In, Out>& x, const options& how) {
    return reporting_to(how.status, [&] {
        const call_settings settings = settings_of(how);
        const product_call<In, Out> call(1, x, 0, *settings.tuning);
        return std::make_shared<const plan_state<In, Out>>(x, call.described, how, settings);
    });
}

template <class In, class Out, class Scalar>
void multiply_planned(const plan_state<In, Out>* state, Scalar alpha, const In* a, const In* b, Scalar beta,
                      Out* c, status* outcome) {
    if constexpr (blas_element<In>) {
        const config* tuning = state != nullptr ? plain_config_of(&state->chosen_context) : nullptr;
        if (tuning != nullptr && state->kept.how.route == path::tiny && state->screen.passes(a, b, c)) {
            product<In> p = product_of(alpha, state->x, beta);
            p.a.data = a, p.b.data = b, p.c.data = c;
            if (try_tiny(down_the_columns(p), *tuning)) return report_success(outcome);
        }
    }
    check_and_serve(state, alpha, a, b, beta, c, outcome);
}

#define PENTAD_INSTANTIATE(In, Out)                                                                 \
    template std::shared_ptr<const plan_state<In, Out>> plan_product(const operands<In, Out>&,      \
                                                                     const options&);               \
    template void multiply_planned(const plan_state<In, Out>*, scalar_t<Out>, const In*, const In*, \
                                   scalar_t<Out>, Out*, status*);
PENTAD_FOR_EACH_PRODUCT_TYPE(PENTAD_INSTANTIATE)

}  // namespace pentad::detail
