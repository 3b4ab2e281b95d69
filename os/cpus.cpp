#include "os/cpus.hpp"

#include <pthread.h>
#include <sched.h>
#include <sys/auxv.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <bit>

namespace pentad::os {
namespace {

/// The system's masks and std::bitset are both arrays of `unsigned long`, with the lowest bit first.
using system_mask = std::array<cpu_set_t, most_cpus / CPU_SETSIZE>;

}  // namespace

int online_cpu_count() noexcept { return static_cast<int>(std::max(sysconf(_SC_NPROCESSORS_ONLN), 1L)); }

int current_cpu() noexcept {
    const int cpu = sched_getcpu();
    return static_cast<std::size_t>(cpu) < most_cpus ? cpu : 0;
}

cpu_set cpus_of_process() noexcept {
    cpu_set cpus;
    for (const pid_t thread : {getpid(), pid_t{0}}) {
        system_mask mask{};
        if (sched_getaffinity(thread, sizeof mask, mask.data()) == 0) cpus |= std::bit_cast<cpu_set>(mask);
    }
    return cpus.any() ? cpus : ~(~cpus << static_cast<std::size_t>(online_cpu_count()));
}

cpu_set cpus_of(thread_id thread) noexcept {
    system_mask mask{};
    pthread_getaffinity_np(std::bit_cast<pthread_t>(thread), sizeof mask, mask.data());
    return std::bit_cast<cpu_set>(mask);
}

bool confine(thread_id thread, const cpu_set& cpus) noexcept {
    const auto mask = std::bit_cast<system_mask>(cpus);
    return pthread_setaffinity_np(std::bit_cast<pthread_t>(thread), sizeof mask, mask.data()) == 0;
}

arm_abilities offered_arm_abilities() noexcept {
#if defined(__aarch64__)
    const auto offers = [](unsigned long ability) { return (getauxval(AT_HWCAP) & ability) != 0; };
    return {offers(HWCAP_ASIMD), offers(HWCAP_ASIMDDP), offers(HWCAP_CPUID)};
#else
    return {};
#endif
}

}  // namespace pentad::os
