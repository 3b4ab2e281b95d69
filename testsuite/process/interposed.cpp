#include "testsuite/process/interposed.hpp"

#include <dlfcn.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>

pentad::test::interposed_state pentad::test::interposed;

namespace {

using pentad::test::interposed;

std::atomic<int> forks_begun{0};
std::atomic<int> forks_ended{0};

/// Waits for a fork to begin, and then gives it time to end, which it must not if the library holds it back.
void linger() {
    const int earlier = forks_begun;
    interposed.is_lingering = true;
    while (forks_begun == earlier) usleep(100);
    for (int polls = 0; polls < 100 && forks_ended == earlier; ++polls) usleep(100);
    interposed.is_lingering = false;
}

bool grants(std::size_t bytes) {
    if (interposed.refuses_memory) {
        ++interposed.refusals;
        errno = ENOMEM;
        return false;
    }
    if (++interposed.allocations == interposed.lingers_at_allocation) linger();
    interposed.allocated_bytes += bytes;
    return true;
}

template <class Function>
Function* original(const char* name) {
    return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

}  // namespace

void pentad::test::watch_forks() {
    pthread_atfork([] { ++forks_begun; }, [] { ++forks_ended; }, nullptr);
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
extern "C" {

void* __libc_malloc(std::size_t bytes);
void* __libc_calloc(std::size_t count, std::size_t bytes);
void* __libc_memalign(std::size_t alignment, std::size_t bytes);

void* malloc(std::size_t bytes) noexcept { return grants(bytes) ? __libc_malloc(bytes) : nullptr; }

void* calloc(std::size_t count, std::size_t bytes) noexcept {
    return grants(count * bytes) ? __libc_calloc(count, bytes) : nullptr;
}

void* aligned_alloc(std::size_t alignment, std::size_t bytes) noexcept {
    return grants(bytes) ? __libc_memalign(alignment, bytes) : nullptr;
}

int posix_memalign(void** memory, std::size_t alignment, std::size_t bytes) noexcept {
    *memory = aligned_alloc(alignment, bytes);
    return *memory != nullptr ? 0 : ENOMEM;
}

void* mmap(void* place, std::size_t bytes, int access, int flags, int file, off_t offset) noexcept {
    if (!grants(bytes)) return MAP_FAILED;
    return reinterpret_cast<void*>(
        syscall(SYS_mmap, place, bytes, long{access}, long{flags}, long{file}, offset));
}

void* dlopen(const char* file, int flags) noexcept {
    const char* const part = interposed.lingers_at_file;
    if (file != nullptr && part != nullptr && std::strstr(file, part) != nullptr) {
        interposed.lingers_at_file = nullptr;
        linger();
    }
    return original<void*(const char*, int)>("dlopen")(file, flags);
}

int pthread_create(pthread_t* thread, const pthread_attr_t* options, void* (*body)(void*),
                   void* argument) noexcept {
    if (interposed.refuses_threads) {
        ++interposed.refusals;
        return EAGAIN;
    }
    using function = int(pthread_t*, const pthread_attr_t*, void* (*)(void*), void*);
    const int error = original<function>("pthread_create")(thread, options, body, argument);
    if (error == 0) interposed.newest_thread = *thread;
    return error;
}
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
