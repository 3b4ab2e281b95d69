#include "testsuite/process/interposed.hpp"

#include <dlfcn.h>
#include <fcntl.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <cstdarg>
#include <cstdlib>
#include <cstring>
#include <string>

pentad::test::interposed_state pentad::test::interposed;

namespace {

using pentad::test::interposed;

bool grants(std::size_t bytes) {
    if (interposed.refuses_memory) {
        ++interposed.refusals;
        errno = ENOMEM;
        return false;
    }
    ++interposed.allocations;
    interposed.allocated_bytes += bytes;
    return true;
}

template <class Function>
Function* original(const char* name) {
    return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

}  // namespace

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

// Meson asks for large-file support, under which the headers give the definitions here their 64-bit names.
int open(const char* path, int flags, ...) {
    std::va_list rest;
    va_start(rest, flags);
    const mode_t mode = (flags & O_CREAT) != 0 ? va_arg(rest, mode_t) : 0;
    va_end(rest);
    const int file = interposed.root != nullptr
                         ? openat(AT_FDCWD, (std::string(interposed.root) + path).c_str(), flags, mode)
                         : -1;
    return file >= 0 ? file : openat(AT_FDCWD, path, flags, mode);
}

void* dlopen(const char* file, int flags) noexcept {
    if (file != nullptr && interposed.slow_file != nullptr &&
        std::strstr(file, interposed.slow_file) != nullptr) {
        interposed.is_lingering = true;
        usleep(100'000);
        interposed.is_lingering = false;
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
    return original<function>("pthread_create")(thread, options, body, argument);
}
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
