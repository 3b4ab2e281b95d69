#include "os/cpus.hpp"

#include <pthread.h>
#include <sched.h>
#include <sys/auxv.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <bit>

#include "os/thread_pools.hpp"

namespace pentad::os {
namespace {

/// The system's masks and std::bitset are both arrays of `unsigned long`, with the lowest bit first.
using system_mask = std::array<cpu_set_t, most_cpus / CPU_SETSIZE>;

/// Zero stands for this thread. All that are online, if the system does not say.
cpu_set cpus_of_system_thread(pid_t thread) {
    system_mask mask{};
    if (sched_getaffinity(thread, sizeof mask, mask.data()) == 0) return std::bit_cast<cpu_set>(mask);
    return ~(~cpu_set{} << static_cast<std::size_t>(online_cpu_count()));
}

}  // namespace

int online_cpu_count() noexcept { return static_cast<int>(std::max(sysconf(_SC_NPROCESSORS_ONLN), 1L)); }

int current_cpu() noexcept {
    const int cpu = sched_getcpu();
    return static_cast<std::size_t>(cpu) < most_cpus ? cpu : 0;
}

cpu_set cpus_of_process() noexcept {
    const cpu_set of_main_thread = cpus_of_system_thread(getpid());
    const cpu_set cpus = of_main_thread | cpus_of_system_thread(0);
    if (cpus.count() >= static_cast<std::size_t>(online_cpu_count())) return cpus;
    // With OMP_PROC_BIND, GNU's runtime binds the main thread as it is loaded. Only its places recall the
    // rest.
    look_for_thread_pools();
    return cpus | openmp_places_around(of_main_thread);
}

int first_cpu_of_process() noexcept {
    const cpu_set cpus = cpus_of_system_thread(getpid());
    std::size_t first = 0;
    while (first + 1 < most_cpus && !cpus[first]) ++first;
    return static_cast<int>(first);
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
    const auto offers_newer = [](unsigned long ability) { return (getauxval(AT_HWCAP2) & ability) != 0; };
    return {offers(HWCAP_ASIMD), offers(HWCAP_ASIMDDP), offers_newer(HWCAP2_I8MM), offers_newer(HWCAP2_BF16),
            offers(HWCAP_CPUID)};
#else
    return {};
#endif
}

bool ask_for_tile_registers() noexcept {
#if defined(__x86_64__)
    // Headers before Linux 5.16 lack these two.
    constexpr long request_permission = 0x1023;
    constexpr long tile_data = 18;
    return syscall(SYS_arch_prctl, request_permission, tile_data) == 0;
#else
    return false;
#endif
}

}  // namespace pentad::os
