// Makes configs from the registry's rows, and variations of them.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>

#include "config/rows.hpp"

namespace pentad::detail {

/// Its message is a whole sentence without the full stop, fit to show to a user.
class config_error : public std::invalid_argument {
public:
    enum class cause : std::uint8_t { unknown_name, missing_feature, wrong_contract, invalid_value };

    config_error(cause why, const std::string& message) : std::invalid_argument(message), why_(why) {}
    cause why() const noexcept { return why_; }

private:
    cause why_;
};

/// Kernels that were built against earlier headers keep working.
constexpr bool is_known_contract(int version) noexcept {
    return version >= 1 && version <= kernel_contract_version;
}

/// The first row whose features `cpu` has and that matches it.
const config_row& row_for(const cpu_identity& cpu) noexcept;

/// The config that `row` gives on a CPU with these features and caches. The row's stand in for unknown ones.
config make_config(const config_row& row, cpu_features features, const cache_sizes& caches) noexcept;

/// For this CPU, whatever the environment says.
config automatic_config() noexcept;

/// A row's name or "auto", in any letter case. Throws config_error if it is unknown or cannot run here.
config config_named(std::string_view name);

/// KC is portable_kc for each floating type, now and after any later override; every multiply-add is fused;
/// and bfloat16 is widened.
config with_portable_bits(config base) noexcept;

/// Runs T on `kernel`, which must outlive the result, with that kernel's default blocksizes. Throws
/// config_error if the descriptor is unusable. T is any of the six element types.
template <class T>
config with_kernel(config base, const gemm_kernel<T>& kernel);

/// Overrides each positive size, rounded to what tuned_kernel promises, and keeps the others.
template <class T>
config with_blocksizes(config base, blocksizes wanted) noexcept;

}  // namespace pentad::detail
