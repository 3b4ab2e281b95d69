#include "testsuite/machines/machines.hpp"

#include <dlfcn.h>
#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <cstring>

// Nothing here allocates, since some tests refuse all memory.

namespace pentad::test {
namespace {

constinit const synthetic_machine* machine = nullptr;
constinit bool is_chosen = false;
constinit const char* other_root = nullptr;
constinit pthread_t main_thread{};

template <class Function>
Function* original(const char* name) {
    return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

/// A thread's affinity, as the CPUs that it may not use, so that it starts with all.
using forbidden_cpus = std::array<bool, 2048>;
static_assert(std::ranges::max(synthetic_machines, {}, &synthetic_machine::cpus).cpus() <=
              std::ssize(forbidden_cpus{}));

/// With this model it lies at the same distance from each thread's pthread_t, where other threads can find
/// it.
[[gnu::tls_model("initial-exec")]] constinit thread_local forbidden_cpus own_forbidden{};

forbidden_cpus& forbidden_to(pthread_t thread) {
    return *reinterpret_cast<forbidden_cpus*>(reinterpret_cast<std::uintptr_t>(&own_forbidden) -
                                              pthread_self() + thread);
}

pthread_t thread_of(pid_t id) { return id == getpid() ? main_thread : pthread_self(); }

int get_affinity(pthread_t thread, std::size_t bytes, cpu_set_t* mask) {
    if (8 * bytes < static_cast<std::size_t>(machine->cpus())) return EINVAL;  // as the kernel does
    std::memset(mask, 0, bytes);
    for (int cpu = 0; cpu < machine->cpus(); ++cpu) {
        if (!forbidden_to(thread).data()[cpu]) CPU_SET_S(cpu, bytes, mask);
    }
    return 0;
}

int set_affinity(pthread_t thread, std::size_t bytes, const cpu_set_t* mask) {
    forbidden_cpus wanted{};
    bool allows_any = false;
    for (int cpu = 0; cpu < machine->cpus(); ++cpu) {
        wanted.data()[cpu] = !CPU_ISSET_S(cpu, bytes, mask);
        allows_any = allows_any || !wanted.data()[cpu];
    }
    if (allows_any) forbidden_to(thread) = wanted;
    return allows_any ? 0 : EINVAL;
}

int as_system_call(int error) {
    if (error != 0) errno = error;
    return error != 0 ? -1 : 0;
}

/// A new thread starts with its creator's affinity.
struct thread_start {
    void* (*body)(void*);
    void* argument;
    forbidden_cpus inherited = own_forbidden;
    std::atomic<bool> has_begun{false};

    static void* run(void* self) {
        auto& start = *static_cast<thread_start*>(self);
        const auto [body, argument] = std::pair(start.body, start.argument);
        own_forbidden = start.inherited;
        start.has_begun = true;
        return body(argument);
    }
};

/// A file of /sys/devices/system/cpu/cpuN/, where the caches are L1 for data, L1 for instructions, L2 and L3.
int open_cpu_file(int cpu, std::string_view name) {
    const int file = memfd_create("cpu", MFD_CLOEXEC);
    const int first = cpu - cpu % machine->cpus_in_core;
    const int index = name.starts_with("cache/index") ? name[std::strlen("cache/index")] - '0' : 0;
    const std::array kib{machine->l1_kib, machine->l1_kib, machine->l2_kib, machine->l3_kib};
    if (index < 4 && name.ends_with("/level")) dprintf(file, "%d\n", std::max(index, 1));
    if (index < 4 && name.ends_with("/size")) dprintf(file, "%dK\n", kib.data()[index]);
    if (index < 3 && name.ends_with("_list"))
        dprintf(file, "%d-%d\n", first, first + machine->cpus_in_core - 1);
    lseek(file, 0, SEEK_SET);
    return file;
}

/// hwloc may have come with a library that the program opened, and then is not in the global scope.
template <class Function>
Function* in_hwloc(const char* name) {
    return reinterpret_cast<Function*>(dlsym(dlopen("libhwloc.so.15", RTLD_LAZY | RTLD_NOLOAD), name));
}

/// Whether the program has made up a machine of its own for the topology that it is about to load.
[[gnu::tls_model("initial-exec")]] constinit thread_local bool is_described = false;

std::array<char, 256> description_of(const synthetic_machine& made_up) {
    std::array<char, 256> text{};
    std::snprintf(text.data(), text.size(),
                  "pack:%d numa:1 l3:1(size=%d) l2:%d(size=%d) l1d:1(size=%d) core:1 pu:%d", made_up.sockets,
                  made_up.l3_kib << 10, made_up.cores_in_socket, made_up.l2_kib << 10, made_up.l1_kib << 10,
                  made_up.cpus_in_core);
    return text;
}

void note_main_thread() { main_thread = pthread_self(); }

[[gnu::constructor]] void choose_at_load_time() { pretended_machine(); }

}  // namespace

void pretend_to_be(std::string_view name) {
    if (!is_chosen) pthread_atfork(nullptr, nullptr, note_main_thread);
    is_chosen = true;
    note_main_thread();
    const auto* found = std::ranges::find(synthetic_machines, name, &synthetic_machine::name);
    machine = found != synthetic_machines.end() ? found : nullptr;
    if (machine != nullptr || name == "host") return;
    std::fprintf(stderr, "there is no synthetic machine named %.*s\n", static_cast<int>(name.size()),
                 name.data());
    std::abort();
}

const synthetic_machine* pretended_machine() {
    // Another library's constructor may ask before this one's has run.
    if (!is_chosen) {
        const char* name = std::getenv("PENTAD_TEST_MACHINE");
        pretend_to_be(name != nullptr ? name : "dual");
    }
    return machine;
}

void pretend_files_under(const char* root) { other_root = root; }

}  // namespace pentad::test

using namespace pentad::test;

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
extern "C" {

int sched_getaffinity(pid_t id, std::size_t bytes, cpu_set_t* mask) noexcept {
    if (pretended_machine() != nullptr) return as_system_call(get_affinity(thread_of(id), bytes, mask));
    return original<decltype(sched_getaffinity)>("sched_getaffinity")(id, bytes, mask);
}

int sched_setaffinity(pid_t id, std::size_t bytes, const cpu_set_t* mask) noexcept {
    if (pretended_machine() != nullptr) return as_system_call(set_affinity(thread_of(id), bytes, mask));
    return original<decltype(sched_setaffinity)>("sched_setaffinity")(id, bytes, mask);
}

int pthread_getaffinity_np(pthread_t thread, std::size_t bytes, cpu_set_t* mask) noexcept {
    if (pretended_machine() != nullptr) return get_affinity(thread, bytes, mask);
    return original<decltype(pthread_getaffinity_np)>("pthread_getaffinity_np")(thread, bytes, mask);
}

int pthread_setaffinity_np(pthread_t thread, std::size_t bytes, const cpu_set_t* mask) noexcept {
    if (pretended_machine() != nullptr) return set_affinity(thread, bytes, mask);
    return original<decltype(pthread_setaffinity_np)>("pthread_setaffinity_np")(thread, bytes, mask);
}

int pthread_create(pthread_t* thread, const pthread_attr_t* options, void* (*body)(void*),
                   void* argument) noexcept {
    auto* const create = original<decltype(pthread_create)>("pthread_create");
    if (own_forbidden == forbidden_cpus{}) return create(thread, options, body, argument);
    thread_start start{body, argument};
    const int error = create(thread, options, thread_start::run, &start);
    while (error == 0 && !start.has_begun) sched_yield();
    return error;
}

/// Each thread has a CPU by its id, so that a team is spread over the machine.
int sched_getcpu() noexcept {
    if (pretended_machine() == nullptr) return original<int()>("sched_getcpu")();
    int cpu = gettid() % machine->cpus() * 97 % machine->cpus();
    while (own_forbidden.data()[cpu]) cpu = (cpu + 1) % machine->cpus();
    return cpu;
}

long sysconf(int name) noexcept {
    const bool counts_cpus = name == _SC_NPROCESSORS_ONLN || name == _SC_NPROCESSORS_CONF;
    return counts_cpus && pretended_machine() != nullptr ? machine->cpus() : __sysconf(name);
}

// Meson asks for large-file support, under which the headers give this definition its 64-bit name.
int open(const char* path, int flags, ...) {
    std::va_list rest;
    va_start(rest, flags);
    const mode_t mode = (flags & O_CREAT) != 0 || (flags & O_TMPFILE) == O_TMPFILE ? va_arg(rest, mode_t) : 0;
    va_end(rest);
    if (other_root != nullptr) {
        std::array<char, 1024> moved{};
        std::snprintf(moved.data(), moved.size(), "%s%s", other_root, path);
        if (const int file = openat(AT_FDCWD, moved.data(), flags, mode); file >= 0) return file;
    }
    constexpr std::string_view cpus = "/sys/devices/system/cpu/cpu";
    if (pretended_machine() != nullptr && std::string_view(path).starts_with(cpus)) {
        char* name = nullptr;
        const auto cpu = static_cast<int>(std::strtol(path + cpus.size(), &name, 10));
        return open_cpu_file(cpu, name + 1);
    }
    const bool hides_quota = machine != nullptr && std::strcmp(path, "/proc/self/mountinfo") == 0;
    return openat(AT_FDCWD, hides_quota ? "/dev/null" : path, flags, mode);
}

int hwloc_topology_set_synthetic(void* topology, const char* description) {
    auto* const describe = in_hwloc<int(void*, const char*)>("hwloc_topology_set_synthetic");
    is_described = describe(topology, description) == 0;
    return is_described ? 0 : -1;
}

int hwloc_topology_load(void* topology) {
    if (!is_described && pretended_machine() != nullptr)
        hwloc_topology_set_synthetic(topology, description_of(*machine).data());
    is_described = false;
    return in_hwloc<decltype(hwloc_topology_load)>("hwloc_topology_load")(topology);
}
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
