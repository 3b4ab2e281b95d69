#include "frame/api/serve_factor.hpp"

#include "frame/api/call_log.hpp"
#include "frame/factor/engine.hpp"
#include "frame/plan/sharing.hpp"

namespace pentad::detail {
namespace {

template <class T>
logged_call logged_form(const factor_call<T>& call) {
    using enum factor_operation;
    static constexpr const char* stems[] = {"getrf", "getrs", "gesv",  "laswp", "potrf",
                                            "potrs", "posv",  "geqrf", "geqrs", "larfb"};
    logged_call form = {.name = {input_types[type_of<T>.id].blas_prefix, stems[static_cast<int>(call.op)]},
                        .m = call.op == laswp ? call.steps : call.a.rows,
                        .n = call.op == laswp ? call.b.cols : call.a.cols,
                        .k = call.op == laswp ? 0 : call.b.cols};
    if (call.stored != part::whole && call.op != larfb)
        form.flags[0] = call.stored == part::lower ? 'L' : 'U';
    if (call.op == getrs) form.flags[0] = (call.transposes ? "TC" : "NR")[call.a.conjugate];
    return form;
}

template <class T>
resources resources_for(const factor_call<T>& call, const call_settings& settings) {
    const thresholds& t = settings.tuning->planner;
    const bool is_tiny = (call.a.rows | call.a.cols | call.b.cols | call.steps) < t.tiny_extent;
    const index_t cycles = is_tiny ? 0 : cycles_of(call, *settings.tuning);
    resources available = resources_of(cycles < t.unshared_factor_cycles, settings);
    if (available.threads > 1) available.threads = threads_for(cycles, available);
    return available;
}

}  // namespace

template <class T>
index_t serve(const factor_call<T>& call, const call_settings& settings) noexcept {
    const index_t start = settings.logs ? nanoseconds_now() : 0;
    const resources available = resources_for(call, settings);
    const index_t info = execute(call, available, settings.on);
    if (settings.logs) [[unlikely]] {
        const index_t nanoseconds = nanoseconds_now() - start;
        write_log(logged_form(call), plan{.route = path::factor, .threads = available.threads}, nanoseconds);
    }
    return info;
}

#define PENTAD_INSTANTIATE(T) template index_t serve(const factor_call<T>&, const call_settings&) noexcept;
PENTAD_FOR_EACH_BLAS_TYPE(PENTAD_INSTANTIATE)

}  // namespace pentad::detail
