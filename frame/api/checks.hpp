// The rules that arguments of the C++ interface must keep. Each throws an error that names the argument.
#pragma once

#include <pentad/batch.hpp>

#include "frame/api/failure.hpp"
#include "frame/api/overlap.hpp"
#include "frame/plan/problem.hpp"

namespace pentad::detail {

inline void check_not_negative(const char* name, index_t value) {
    if (value < 0) fail(errc::invalid_argument, {name, " is ", value, " but must not be negative"});
}

inline void check_accuracy(accuracy wanted) {
    if (wanted > accuracy::normwise)
        fail(errc::invalid_argument, {"accuracy is ", static_cast<index_t>(wanted),
                                      ", which is not inherited, elementwise or normwise"});
}

inline void check_side(side place) {
    if (place != side::left && place != side::right)
        fail(errc::invalid_argument,
             {"side is ", static_cast<int>(place), ", which is neither left nor right"});
}

inline void check_half(triangle half) {
    if (half != triangle::lower && half != triangle::upper)
        fail(errc::invalid_argument,
             {"half is ", static_cast<int>(half), ", which is neither lower nor upper"});
}

/// Two sizes, each named by its operand and its member.
void check_equal(const char* name, const char* member, index_t value, const char* other_name,
                 const char* other_member, index_t other);

/// It is not conjugated, and no two of its elements have one address.
void check_output(const char* name, const operand& x);

void check_apart(const char* name, const operand& x, const char* other_name, const operand& other);

/// No size is negative, and no offset overflows.
void check_extents(const char* name, const operand& x);

/// For an operand that will be touched.
void check_address(const char* name, const operand& x);

/// Everything that does not depend on an address or a scalar.
void check_shapes(const problem& p);

void check_addresses(const problem& p);

/// All that concerns the epilogue, for a C that has been checked.
void check_steps(const problem& p);

/// The scalars and the values in the epilogue's vectors, once their addresses are known to be good.
void check_values(const problem& p);

/// In place of check_addresses. `given` is where `p.items` came from.
void check_items(const problem& p, const batch_spacing& given);

/// For a problem of known shapes at many addresses: a few comparisons that spare most of them
/// check_addresses.
class address_screen {
public:
    explicit address_screen(const problem& p) noexcept
        : a_(reach_of(p.a)),
          b_(reach_of(p.b)),
          c_(reach_of(p.c)),
          a_is_packed_(p.a.was_prepacked),
          b_is_packed_(p.b.was_prepacked),
          has_epilogue_(p.after != nullptr) {}

    bool passes(const void* a, const void* b, const void* c) const noexcept {
        const auto is_clear = [&](const void* x, reach of_x) {
            return x != nullptr && lie_apart(x, of_x, c, c_);
        };
        return c != nullptr && !has_epilogue_ && (a_is_packed_ || is_clear(a, a_)) &&
               (b_is_packed_ || is_clear(b, b_));
    }

private:
    reach a_, b_, c_;
    bool a_is_packed_, b_is_packed_, has_epilogue_;
};

}  // namespace pentad::detail
