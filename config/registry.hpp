// Makes configs from the registry's rows, and variations of them.
//
// A table that spelled out every CPU would be wrong for each new one. So a row says only what is particular
// to its CPU, and the rest comes from the catalog of methods and from the caches. The price is that a row
// does not show all that will run: `pentad info` does.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>

#include "config/rows.hpp"
#include "kernels/adapter.hpp"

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

offered_tiles offers_of(const method& any) noexcept;

/// The first row whose features `cpu` has and that matches it.
const config_row& row_for(const cpu_identity& cpu) noexcept;

/// The config that `row` gives on a CPU with these features and caches. The row's stand in for unknown ones.
config make_config(const config_row& row, cpu_features features, const cache_sizes& caches) noexcept;

/// For this CPU, whatever the environment says.
config automatic_config() noexcept;

/// A row's name or "auto", in any letter case. Throws config_error if it is unknown or cannot run here.
config config_named(std::string_view name);

/// Keeps only the methods that are exact or one chain of FMAs. The latter have a KC of portable_kc, now and
/// after any later override.
config with_portable_bits(config base) noexcept;

/// Puts a method, which must outlive the result, first for its kind of product, with its own blocksizes.
/// Throws config_error if it cannot run here, or if the config has no room for another kind.
config with_method(config base, const method& chosen);

/// A program's kernel as a method. Throws config_error if the descriptor is unusable.
template <class T>
typed_method<T> checked_method(const gemm_kernel<T>& kernel);

/// For each method that takes this type: overrides each positive size, rounded to what tuned_method promises,
/// and keeps the others.
config with_blocksizes(config base, element_type input, blocksizes wanted) noexcept;

}  // namespace pentad::detail
