#include "os/shared_object.hpp"

#include <dlfcn.h>

#include "os/fork.hpp"

namespace pentad::os {
namespace {

void* open_between_forks(const char* file, int flags) {
    for (;;) {
        const bool is_stuck = !wait_for_forks();
        const fork_delay no_fork;
        if (no_fork || is_stuck) return dlopen(file, flags);
    }
}

}  // namespace

void* open_shared_object(const char* file) noexcept {
    return open_between_forks(file, RTLD_NOW | RTLD_LOCAL);
}

const char* open_failure() noexcept {
    const char* reason = dlerror();
    return reason != nullptr ? reason : "";
}

void* find_symbol(void* shared_object, const char* name) noexcept { return dlsym(shared_object, name); }

void keep_library_loaded() noexcept {
    static constexpr char in_this_library = 0;
    Dl_info self{};
    if (dladdr(&in_this_library, &self) == 0) return;
    if (open_between_forks(self.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE) == nullptr) {
        dlerror();  // the failure is not the program's business
    }
}

}  // namespace pentad::os
