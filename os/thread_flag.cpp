#include "os/thread_flag.hpp"

#include <pthread.h>

#include "os/shared_object.hpp"

namespace pentad::os {
namespace {

// Neither is null, which a thread could store without making room.
constexpr bool yes = true;
constexpr bool no = false;

}  // namespace

bool thread_flag::get() const noexcept {
    const std::int64_t key = key_.load();
    return key != no_key && pthread_getspecific(static_cast<pthread_key_t>(key)) == &yes;
}

bool thread_flag::set(bool value) noexcept {
    if (std::int64_t expected = no_key; key_.load() == expected) {
        pthread_key_t made{};
        if (pthread_key_create(&made, nullptr) != 0) return false;
        if (key_.compare_exchange_strong(expected, made)) {
            keep_library_loaded();  // or each load would use up another of the process's keys
        } else {
            pthread_key_delete(made);
        }
    }
    return pthread_setspecific(static_cast<pthread_key_t>(key_.load()), value ? &yes : &no) == 0;
}

}  // namespace pentad::os
