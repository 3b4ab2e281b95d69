// What a `packed` value owns.
#pragma once

#include <memory>
#include <new>

#include <pentad/packed.hpp>

#include "config/config.hpp"
#include "frame/plan/problem.hpp"

namespace pentad::detail {

/// Everything that decides the layout of packed panels, and the way that they are summed.
struct packing_rules {
    const char* config_name;
    const void* kernel;
    const char* kernel_name;
    index_t kc;
    bool portable_bits;
};

template <class T>
packing_rules packing_rules_of(const config& tuning) noexcept {
    const tuned_kernel<T>& tuned = tuning.get<T>();
    return {tuning.name, tuned.kernel, tuned.kernel->name, tuned.blocks.kc, tuning.portable_bits};
}

struct packed_state : std::enable_shared_from_this<packed_state> {
    static constexpr std::align_val_t alignment{64};
    struct deleter {
        void operator()(std::byte* block) const noexcept { operator delete(block, alignment); }
    };

    side place = side::left;
    packing_rules rules = {};
    std::unique_ptr<std::byte, deleter> storage;
};

template <class T>
struct packed_panels : packed_state {
    prepacked<T> panels;
};

/// Throws unless `x` was packed for this side and these rules.
void check_packed(const packed_state& x, side place, const packing_rules& in_use);

}  // namespace pentad::detail
