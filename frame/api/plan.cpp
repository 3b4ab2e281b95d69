// Reusable plans.
#include <pentad/plan.hpp>

#include "frame/api/instantiate.hpp"
#include "frame/api/posed_product.hpp"
#include "frame/api/product_checks.hpp"

namespace pentad::detail {

template <class In, class Out>
struct plan_state {
    plan_state(const operands<In, Out>& given, const options& how, const site& where)
        : x(given),
          screen(given),
          planned(given, where),
          is_turned(is_posed_turned(given)),
          chosen_context(how.context != nullptr ? *how.context : context()),
          max_threads(how.max_threads) {
        if (x.c.steps != nullptr) {
            steps = *x.c.steps;
            x.c.steps = &steps;
        }
        if (const packed_state* packed = x.a.packed ? x.a.packed : x.b.packed)
            kept = packed->shared_from_this();
    }

    operands<In, Out> x;
    address_screen screen;
    planned_shape<In, Out> planned;
    bool is_turned;

    pentad::epilogue<scalar_t<Out>> steps;
    std::shared_ptr<const packed_state> kept;
    context chosen_context;
    int max_threads;
};

namespace {

template <class In, class Out>
[[gnu::noinline]] void check_and_run(const plan_state<In, Out>* state, scalar_t<Out> alpha, const In* a,
                                     const In* b, scalar_t<Out> beta, Out* c, status* outcome) {
    reporting_to(outcome, [&] {
        if (state == nullptr) fail(errc::invalid_argument, {"the plan is empty"});
        const operands<In, Out> x = at_addresses(state->x, a, b, c);
        if (!state->screen.passes(a, b, c)) check_addresses(x, alpha != scalar_t<Out>{});
        const site where = site_of({.max_threads = state->max_threads, .context = &state->chosen_context});
        run_product(alpha, x, beta, where, [&](const problem<In>& p) {
            const plan& how = state->planned.how;
            // Inside a parallel region, for one, there are fewer threads than when the plan was made.
            const bool lacks_threads = how.threads > 1 && threads_at(where) < how.threads;
            if (lacks_threads || (p.c.data != nullptr) != state->planned.stores_sums)
                return compute(p, where);
            execute(p, how, state->planned.available, where.on);
            return how;
        });
    });
}

}  // namespace

template <class In, class Out>
std::shared_ptr<const plan_state<In, Out>> plan_product(const operands<In, Out>& x, const options& how) {
    return reporting_to(how.status, [&] {
        const site where = site_of(how);
        check_shapes(x, *where.tuning);
        return std::make_shared<const plan_state<In, Out>>(x, how, where);
    });
}

template <class In, class Out, class Scalar>
void multiply_planned(const plan_state<In, Out>* state, Scalar alpha, const In* a, const In* b, Scalar beta,
                      Out* c, status* outcome) {
    if constexpr (!std::is_same_v<In, int8>) {
        const config* tuning = state != nullptr ? plain_config_of(&state->chosen_context) : nullptr;
        if (tuning != nullptr && is_bare(state->x) && state->planned.how.threads == 1 &&
            state->screen.passes(a, b, c)) {
            product<In> p = state->planned.shape;
            p.a.data = state->is_turned ? b : a;
            p.b.data = state->is_turned ? a : b;
            p.c.data = c;
            p.alpha = alpha;
            p.beta = beta;
            if (!try_tiny(p, tuning->get<In>()))
                execute(problem<In>{p}, state->planned.how, state->planned.available, nullptr);
            return report_success(outcome);
        }
    }
    check_and_run(state, alpha, a, b, beta, c, outcome);
}

#define PENTAD_INSTANTIATE(In, Out)                                                                 \
    template std::shared_ptr<const plan_state<In, Out>> plan_product(const operands<In, Out>&,      \
                                                                     const options&);               \
    template void multiply_planned(const plan_state<In, Out>*, scalar_t<Out>, const In*, const In*, \
                                   scalar_t<Out>, Out*, status*);
PENTAD_FOR_EACH_PRODUCT_TYPE(PENTAD_INSTANTIATE)

}  // namespace pentad::detail
