// What the environment asks for. It is read once, on first use; docs/settings.md has the rules.
#pragma once

#include <atomic>
#include <string_view>

#include "config/config.hpp"
#include "frame/runtime/thread_variables.hpp"

namespace pentad::detail {

/// What the overlay takes from its host.
enum class overlay_scope : std::uint8_t { all, blas, level3 };

/// Never changes, and is never destroyed.
struct settings {
    config tuning = {};          // after PENTAD_CONFIG and the variables that change a config
    bool verbose = false;        // PENTAD_VERBOSE
    const char* providers = "";  // PENTAD_PROVIDERS as it was given; empty when unset or blank
    int threads = 0;             // PENTAD_NUM_THREADS; zero unless it is usable
    overlay_scope overlay = overlay_scope::all;  // PENTAD_OVERLAY
    thread_variables foreign_threads = {};
};

/// Null until the settings have been read.
[[gnu::visibility("hidden")]] extern constinit std::atomic<const settings*> loaded_settings;

[[gnu::cold]] const settings& load_settings() noexcept;

inline const settings& current_settings() noexcept {
    const settings* loaded = loaded_settings.load(std::memory_order_acquire);
    return loaded != nullptr ? *loaded : load_settings();
}

inline const config& default_config() noexcept { return current_settings().tuning; }

/// Without surrounding blanks. Empty when it is unset, and in a set-user-ID program.
std::string_view environment_value(const char* name) noexcept;

/// Writes "pentad: ignoring NAME=value: reason" to stderr as one line.
void warn_of_setting(std::string_view name, std::string_view value, std::string_view reason) noexcept;

}  // namespace pentad::detail
