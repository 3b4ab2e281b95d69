#include "config/registry.hpp"
#include "frame/api/call_log.hpp"
#include "frame/api/call_settings.hpp"
#include "frame/api/internal.hpp"
#include "frame/providers/directory.hpp"
#include "frame/runtime/settings.hpp"
#include "frame/runtime/thread_count.hpp"
#include "os/shared_object.hpp"

namespace pentad::detail {
namespace {

/// The library is never unloaded, since packed operands and explanations may outlive the context.
void* open_kernel_library(const std::string& path) {
    // Without a slash, dlopen would search the system's folders and miss the current one.
    const std::string file = path.find('/') == std::string::npos ? "./" + path : path;
    void* library = os::open_shared_object(file.c_str());
    if (library == nullptr) fail(errc::unavailable, {"cannot load kernel_library: ", os::open_failure()});
    return library;
}

void adopt_kernels(context_state& state, const context_options& wanted) {
    void* library = wanted.kernel_library.empty() ? nullptr : open_kernel_library(wanted.kernel_library);
    bool library_has_kernel = false;
    const auto adopt = [&]<class T>(const gemm_kernel<T>* kernel, const char* symbol) {
        const auto* loaded =
            static_cast<const gemm_kernel<T>*>(library ? os::find_symbol(library, symbol) : nullptr);
        library_has_kernel = library_has_kernel || loaded != nullptr;
        if (kernel == nullptr) kernel = loaded;
        if (kernel == nullptr) return;
        state.tuning =
            with_method(state.tuning, std::get<typed_method<T>>(state.adapted) = checked_method(*kernel));
    };
    adopt(wanted.sgemm_kernel, "pentad_sgemm_kernel");
    adopt(wanted.dgemm_kernel, "pentad_dgemm_kernel");
    adopt(wanted.cgemm_kernel, "pentad_cgemm_kernel");
    adopt(wanted.zgemm_kernel, "pentad_zgemm_kernel");
    if (library != nullptr && !library_has_kernel) {
        fail(errc::unavailable, {wanted.kernel_library.c_str(),
                                 " defines none of pentad_sgemm_kernel, pentad_dgemm_kernel, "
                                 "pentad_cgemm_kernel and pentad_zgemm_kernel"});
    }
}

void configure(context_state& state, const context_options& wanted) {
    config& tuning = state.tuning;
    tuning = wanted.config.empty() ? default_config() : config_named(wanted.config);
    if (wanted.portable_bits || default_config().portable_bits) tuning = with_portable_bits(tuning);
    check_accuracy(wanted.accuracy);
    tuning.allows_normwise = wanted.accuracy == accuracy::inherited ? default_config().allows_normwise
                                                                    : wanted.accuracy == accuracy::normwise;
    adopt_kernels(state, wanted);
    check_not_negative("blocks.mc", wanted.blocks.mc);
    check_not_negative("blocks.kc", wanted.blocks.kc);
    check_not_negative("blocks.nc", wanted.blocks.nc);
    for (const input_type& input : input_types) tuning = with_blocksizes(tuning, input.type, wanted.blocks);
}

std::vector<const provider*> providers_for(const context_options& wanted) {
    if (!wanted.providers.empty()) return ranking_named(wanted.providers);
    const ranking inherited = default_config().portable_bits ? ranking{} : default_ranking();
    return {inherited.begin(), inherited.end()};
}

std::shared_ptr<context_state> make_state(const context_options& wanted) {
    auto state = std::make_shared<context_state>();
    configure(*state, wanted);
    state->providers = providers_for(wanted);
    if (state->tuning.portable_bits) state->providers.clear();
    state->settings = {
        .tuning = &state->tuning, .logs = log_is_on(), .providers = state->providers, .on = wanted.executor};
    state->is_plain = state->providers.empty() && !log_is_on();
    return state;
}

}  // namespace

context make_context(const config& tuning, const forcing& forced, int threads, executor* on) {
    const auto state = std::make_shared<context_state>();
    state->tuning = tuning;
    state->settings = {
        .tuning = &state->tuning, .logs = log_is_on(), .forced = forced, .on = on, .fixed_threads = threads};
    return access::context_with(state);
}

const config& config_of(const context& from) noexcept {
    const context_state* state = access::state_of(&from);
    return state != nullptr ? state->tuning : default_config();
}

std::vector<std::string> provider_names(const context& from) {
    std::vector<std::string> names;
    const call_settings settings = settings_of({.context = &from});
    for (const provider* each : settings.providers) names.push_back(each->name);
    names.emplace_back(builtin_provider);
    return names;
}

}  // namespace pentad::detail

namespace pentad {

context::context(const context_options& wanted)
    : state_(detail::reporting_to(wanted.status, [&] { return detail::make_state(wanted); })) {}

void register_provider(const provider& offer, status* outcome) {
    detail::reporting_to(outcome, [&] {
        detail::add_provider(offer);
        detail::forget_default_settings();
    });
}

int num_threads() noexcept { return detail::thread_count(); }

void set_num_threads(int threads) noexcept { detail::set_thread_count(threads); }

const char* version() noexcept { return PENTAD_VERSION; }

}  // namespace pentad
