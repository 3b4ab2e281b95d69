#include "testsuite/vectors/harness/sets.hpp"

#include <gtest/gtest.h>

#include "config/registry.hpp"
#include "frame/api/call_settings.hpp"
#include "frame/api/unchecked.hpp"
#include "kernels/catalog.hpp"
#include "testsuite/kernels/twins.hpp"
#include "testsuite/support/effort.hpp"

namespace pentad::test {
namespace {

/// Stands in for the default context's.
detail::config& installed_config() {
    static detail::config tuning = detail::automatic_config();
    detail::plain_default = &tuning;
    return tuning;
}

void install(const detail::vector_set* kernels) {
    detail::unchecked::plain_vectors = installed_config().vectors = kernels;
}

}  // namespace

void for_each_vector_set(const std::function<void()>& body) {
    const detail::vector_set* usual = installed_config().vectors;
    const auto run_on = [&](const detail::vector_set* kernels) {
        if (kernels == nullptr || !detail::is_runnable(kernels->needs)) return;
        SCOPED_TRACE(kernels->name);
        install(kernels);
        body();
    };
    for (const detail::vector_set* kernels : detail::vector_catalog()) run_on(kernels);
    // An emulator would learn nothing new from it.
    if (!is_quick()) run_on(vector_twin());
    install(usual);
}

eager_threads::eager_threads(int count) {
    set_num_threads(count);
    installed_config().planner.cycles_per_thread = installed_config().planner.streamed_bytes_per_cycle = 1;
}

eager_threads::~eager_threads() {
    set_num_threads(0);
    installed_config().planner = detail::automatic_config().planner;
}

}  // namespace pentad::test
