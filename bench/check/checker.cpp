#include "bench/check/checker.hpp"

#include "bench/check/test_bed.hpp"

namespace pentad::bench {
namespace {

/// A test_bed without its element type.
struct any_bed {
    std::function<std::optional<violation>(const tile_case&)> attempt;
    std::function<std::optional<violation>(const void*)> blame;
};

std::optional<failure> first_failure_among(const any_bed& bed, const std::vector<tile_case>& calls) {
    return first_failure({calls.size(), [&](std::size_t i) { return bed.attempt(calls[i]); }, bed.blame});
}

std::optional<kernel_fault> check(const any_bed& bed, const kernel_traits& traits) {
    const std::vector<tile_case> calls = cases_for(traits);
    auto failed = first_failure_among(bed, calls);
    if (!failed) return std::nullopt;
    tile_case smallest = calls.at(failed->index);

    // Small tiles came first already, which leaves k to shrink.
    std::vector<tile_case> shorter(smallest.panels.k - 1, smallest);
    for (index_t k = 0; tile_case & call : shorter) call.panels.k = ++k;
    if (const auto other = first_failure_among(bed, shorter);
        other && other->found.broken == failed->found.broken) {
        failed = other;
        smallest = shorter.at(other->index);
    }
    return fault_of(*failed->found.broken,
                    join("Smallest failing case: ", describe(smallest), ".\n", failed->found.detail));
}

template <class T>
std::string descriptor_fault(const method_of<T>& kernel) {
    if (kernel.name == nullptr) return "`name` is null.\n";
    if (kernel.tiles.run == nullptr) return "`run` is null.\n";
    if (std::min(kernel.mr, kernel.nr) < 1 || std::max(kernel.mr, kernel.nr) > max_tile_extent)
        return join("The tile is ", kernel.mr, " x ", kernel.nr, "; each side is 1 to ", max_tile_extent,
                    ".\n");
    if (is_low_precision<T> && (kernel.a.pack == nullptr || kernel.b.pack == nullptr))
        return "A low-precision kernel needs packers of its own.\n";
    return {};
}

}  // namespace

template <class T>
std::optional<kernel_fault> check_kernel(const method_of<T>& kernel) {
    if (const std::string fault = descriptor_fault(kernel); !fault.empty())
        return fault_of(rules::descriptor, fault);
    test_bed<T> bed(kernel);
    return check({.attempt = [&](const tile_case& call) { return bed.attempt(call); },
                  .blame = [&](const void* address) { return bed.blame(address); }},
                 {.mr = kernel.mr,
                  .nr = kernel.nr,
                  .is_complex = detail::is_complex<T>,
                  .is_integer = std::is_integral_v<T>,
                  .has_fixed_order = !is_low_precision<T> && kernel.order == detail::sum_order::fused_chain});
}

template std::optional<kernel_fault> check_kernel(const method_of<float>&);
template std::optional<kernel_fault> check_kernel(const method_of<double>&);
template std::optional<kernel_fault> check_kernel(const method_of<detail::cfloat>&);
template std::optional<kernel_fault> check_kernel(const method_of<detail::cdouble>&);
template std::optional<kernel_fault> check_kernel(const method_of<bfloat16>&);
template std::optional<kernel_fault> check_kernel(const method_of<float16>&);
template std::optional<kernel_fault> check_kernel(const method_of<detail::int8>&);

}  // namespace pentad::bench
