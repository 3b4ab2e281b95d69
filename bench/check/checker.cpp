#include "bench/check/checker.hpp"

#include <array>
#include <csignal>
#include <functional>

#include "bench/check/test_bed.hpp"
#include "bench/child.hpp"

namespace pentad::bench {
namespace {

/// What the child has got to. It is in shared memory, so it outlives a crash.
struct progress {
    std::size_t call = 0;
    bool finished = false;
    const rule* broken = nullptr;
    int signal = 0;
    const void* fault_address = nullptr;
    std::array<char, std::size_t{4} * max_tile_extent * max_tile_extent> detail = {};
};

progress* progress_of_child = nullptr;

void record_crashes(progress& to) {
    progress_of_child = &to;
    struct sigaction action = {};
    action.sa_flags = SA_SIGINFO;
    action.sa_sigaction = [](int signal, siginfo_t* info, void*) {
        progress_of_child->signal = signal;
        if (signal == SIGSEGV || signal == SIGBUS) progress_of_child->fault_address = info->si_addr;
        _exit(1);
    };
    for (const int signal : {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP, SIGPROF})
        sigaction(signal, &action, nullptr);
}

violation incomplete(const progress& child, int status) {
    if (child.signal == SIGPROF)
        return {&rules::completion,
                join("It was still running after ", patience_seconds, " s of CPU time.\n")};
    const std::string cause = child.signal != 0 ? describe_signal(child.signal) : describe_end(status);
    const char* advice = child.signal == SIGILL ? " Does `needs` list each feature that it uses?" : "";
    return {&rules::completion, join("It crashed: ", cause, ".", advice, "\n")};
}

/// A test_bed without its element type.
struct any_bed {
    std::function<std::optional<violation>(const tile_case&)> attempt;
    std::function<std::optional<violation>(const void*)> blame;
};

struct failure {
    tile_case call;
    violation found;
};

std::optional<failure> first_failure(const any_bed& bed, const std::vector<tile_case>& calls) {
    const pages shared(sizeof(progress), MAP_SHARED);
    progress& child = *new (shared.data()) progress;
    const int status = wait_for(start_child([&] {
        record_crashes(child);
        for (; child.call < calls.size(); ++child.call) {
            if (const auto found = bed.attempt(calls[child.call])) {
                found->detail.copy(child.detail.data(), child.detail.size() - 1);
                child.broken = found->broken;
                return;
            }
        }
        child.finished = true;
    }));
    if (child.finished) return std::nullopt;
    const tile_case& call = calls.at(child.call);
    if (child.broken != nullptr) return failure{call, {child.broken, child.detail.data()}};
    return failure{call, bed.blame(child.fault_address).value_or(incomplete(child, status))};
}

kernel_fault fault_of(const rule& broken, const std::string& detail) {
    return {broken.name, join("Rule ", broken.name, ": ", broken.statement, ".\n", detail)};
}

std::optional<kernel_fault> check(const any_bed& bed, const kernel_traits& traits) {
    auto smallest = first_failure(bed, cases_for(traits));
    if (!smallest) return std::nullopt;

    // Small tiles came first already, which leaves k to shrink.
    std::vector<tile_case> shorter(smallest->call.panels.k - 1, smallest->call);
    for (index_t k = 0; tile_case & call : shorter) call.panels.k = ++k;
    if (const auto other = first_failure(bed, shorter);
        other && other->found.broken == smallest->found.broken)
        smallest = other;
    return fault_of(*smallest->found.broken,
                    join("Smallest failing case: ", describe(smallest->call), ".\n", smallest->found.detail));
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
template std::optional<kernel_fault> check_kernel(const method_of<detail::int8>&);

}  // namespace pentad::bench
