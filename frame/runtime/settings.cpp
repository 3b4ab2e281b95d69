#include "frame/runtime/settings.hpp"

#include <algorithm>
#include <array>
#include <cstdio>
#include <initializer_list>
#include <stdexcept>

#include "config/config_text.hpp"
#include "config/once.hpp"
#include "config/registry.hpp"
#include "config/text.hpp"
#include "os/files.hpp"

namespace pentad::detail {

constinit std::atomic<const settings*> loaded_settings{nullptr};

namespace {

// Static, because the program may change its environment and there may be no memory for a copy.
constinit std::array<char, 8192> provider_list{};

bool is_one_of(std::string_view value, std::initializer_list<std::string_view> words) {
    return std::ranges::any_of(words,
                               [&](std::string_view word) { return equals_ignoring_case(value, word); });
}

bool is_off(std::string_view value) { return is_one_of(value, {"0", "off", "no", "false"}); }

void require(bool is_usable, const char* reason) {
    if (!is_usable) throw std::invalid_argument(reason);
}

/// Passes a variable that is set to `use`, which throws if the value is unusable.
template <class Function>
void read_variable(const char* name, bool warns, Function use) noexcept {
    const std::string_view value = environment_value(name);
    try {
        if (!value.empty()) use(value);
    } catch (const std::exception& error) {
        if (warns) warn_of_setting(name, value, error.what());
    }
}

config read_row(bool warns) {
    std::optional<config> named;
    read_variable("PENTAD_CONFIG", warns, [&](std::string_view value) { named = config_named(value); });
    return named ? *named : automatic_config();
}

settings read_settings() {
    settings read{.tuning = read_row(true)};
    read_variable("PENTAD_REPRODUCIBLE", true, [&](std::string_view value) {
        if (is_off(value)) return;
        require(equals_ignoring_case(value, "portable"), "expected portable or off");
        read.tuning = with_portable_bits(read.tuning);
    });
    read_variable("PENTAD_ACCURACY", true, [&](std::string_view value) {
        require(is_one_of(value, {"elementwise", "normwise"}), "expected elementwise or normwise");
        read.tuning.allows_normwise = equals_ignoring_case(value, "normwise");
    });
    read_variable("PENTAD_BLOCKSIZES", true,
                  [&](std::string_view value) { read.tuning = with_blocksizes(read.tuning, value); });
    read_variable("PENTAD_THRESHOLDS", true,
                  [&](std::string_view value) { read.tuning = with_thresholds(read.tuning, value); });
    read_variable("PENTAD_VERBOSE", true, [&](std::string_view value) {
        read.verbose = is_one_of(value, {"1", "on", "yes", "true"});
        require(read.verbose || is_off(value), "expected 1 or 0");
    });
    read_variable("PENTAD_OVERLAY", true, [&](std::string_view value) {
        require(is_one_of(value, {"all", "blas", "level3"}), "expected all, blas or level3");
        if (equals_ignoring_case(value, "blas")) read.overlay = overlay_scope::blas;
        if (equals_ignoring_case(value, "level3")) read.overlay = overlay_scope::level3;
    });
    read_variable("PENTAD_PROVIDERS", true, [&](std::string_view value) {
        require(value.size() < provider_list.size(), "the list is too long");
        *std::ranges::copy(value, provider_list.begin()).out = '\0';
        read.providers = provider_list.data();
    });

    read.foreign_threads = read_thread_variables();
    read_variable("PENTAD_NUM_THREADS", true, [&](std::string_view value) {
        const int threads = positive_number(value).value_or(0);
        require(threads > 0, "expected a positive whole number");
        read.threads = threads;
    });
    return read;
}

}  // namespace

const settings& load_settings() noexcept {
    static constinit once_flag loaded;
    static constinit settings stored;
    // A row may need the topology, and hwloc must not wait for the dynamic linker while others wait for us.
    read_row(false);
    loaded.call([] {
        stored = read_settings();
        loaded_settings.store(&stored, std::memory_order_release);
    });
    return stored;
}

std::string_view environment_value(const char* name) noexcept {
    return trimmed(os::environment_variable(name));
}

void warn_of_setting(std::string_view name, std::string_view value, std::string_view reason) noexcept {
    std::array<char, 1024> line{};
    constexpr std::size_t longest_value = 200;
    std::size_t length = 0;
    for (const std::string_view piece : std::initializer_list<std::string_view>{
             "pentad: ignoring ", name, "=", value.substr(0, longest_value), ": ", reason}) {
        for (const char c : piece.substr(0, line.size() - 1 - length)) line[length++] = c == '\n' ? ' ' : c;
    }
    line[length++] = '\n';
    static_cast<void>(std::fwrite(line.data(), 1, length, stderr));
}

}  // namespace pentad::detail
