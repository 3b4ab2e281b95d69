#include "os/symbol_scope.hpp"

#include <dlfcn.h>
#include <link.h>

#include <span>

#include "os/fork.hpp"

namespace pentad::os {
namespace {

/// The child of a fork would inherit the dynamic linker's lock, or its tables in mid-change.
template <class Action>
auto between_forks(const Action& action) {
    for (;;) {
        const bool is_stuck = !wait_for_forks();
        if (const fork_delay no_fork; no_fork || is_stuck) return action();
    }
}

/// The file that is loaded at an address: "" for the main program, and null for none.
const char* file_at(const void* address) noexcept {
    struct search {
        std::uintptr_t address;
        const char* file;
    } state = {reinterpret_cast<std::uintptr_t>(address), nullptr};
    // Not dladdr, which reads every symbol of the library.
    const auto visit = [](dl_phdr_info* library, std::size_t /*size*/, void* data) {
        search& wanted = *static_cast<search*>(data);
        for (const auto& segment : std::span(library->dlpi_phdr, library->dlpi_phnum)) {
            const std::uintptr_t offset = wanted.address - library->dlpi_addr - segment.p_vaddr;
            if (segment.p_type == PT_LOAD && offset < segment.p_memsz) wanted.file = library->dlpi_name;
        }
        return wanted.file != nullptr ? 1 : 0;
    };
    between_forks([&] { return dl_iterate_phdr(visit, &state); });
    return state.file;
}

/// A failure here is not the program's business, so its next dlerror must not find one.
void* quietly(void* result) noexcept {
    if (result == nullptr) dlerror();
    return result;
}

}  // namespace

void* next_definition(const char* name) noexcept {
    return between_forks([&] { return quietly(dlsym(RTLD_NEXT, name)); });
}

void* definition_within(const void* library, const char* name) noexcept {
    const char* file = file_at(library);
    if (file == nullptr || *file == '\0') return nullptr;
    return between_forks([&]() -> void* {
        void* handle = quietly(dlopen(file, RTLD_LAZY | RTLD_NOLOAD));
        if (handle == nullptr) return nullptr;
        void* definition = quietly(dlsym(handle, name));
        dlclose(handle);
        return definition;
    });
}

bool library_defines(const void* library, const char* name) noexcept {
    const void* definition = definition_within(library, name);
    return definition != nullptr && in_same_file(definition, library);
}

bool in_same_file(const void* one, const void* other) noexcept { return file_at(one) == file_at(other); }

std::uint64_t libraries_unloaded() noexcept {
    std::uint64_t count = 0;
    const auto read_from_first = [](dl_phdr_info* library, std::size_t /*size*/, void* data) {
        *static_cast<std::uint64_t*>(data) = library->dlpi_subs;
        return 1;
    };
    between_forks([&] { return dl_iterate_phdr(read_from_first, &count); });
    return count;
}

}  // namespace pentad::os
