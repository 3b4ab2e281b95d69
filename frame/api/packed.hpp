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
    const void* identity;  // of the method, or of the program's kernel, which each context adapts anew
    const char* method_name;
    index_t kc;
    bool portable_bits;
};

struct packed_state : std::enable_shared_from_this<packed_state> {
    static constexpr std::align_val_t alignment{64};
    struct deleter {
        void operator()(std::byte* block) const noexcept { operator delete(block, alignment); }
    };

    side place = side::left;
    packing_rules rules = {};
    std::unique_ptr<std::byte, deleter> storage;
    std::size_t bytes = 0;
    prepacked layout;
    operand stand_in;
};

/// Throws unless at most one is given, and it was packed for its side and this config.
void check_packed(const packed_state* a, const packed_state* b, const config& tuning);

}  // namespace pentad::detail
