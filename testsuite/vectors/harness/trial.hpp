// A call with its operands in memory, ready to run.
#pragma once

#include <dlfcn.h>

#include <optional>

#include "testsuite/vectors/harness/stored_array.hpp"

namespace pentad::test {

/// Inputs are read-only. Whatever the call must not read is a signalling NaN, or behind a null pointer.
class vector_trial {
public:
    vector_trial(const vector_call& what, vector_values values, void* library = RTLD_DEFAULT);
    explicit vector_trial(const vector_call& what, void* library = RTLD_DEFAULT)
        : vector_trial(what, draw_values(what), library) {}

    /// Calls the BLAS symbol. Allocates nothing itself.
    void run();

    /// The outputs and the result, as they are now.
    vector_values outcome() const;
    /// Empty if one run has left the right outcome and touched nothing else.
    std::string check() const;
    bool touched_only_outputs() const { return a_->is_intact() && x_->is_intact() && y_->is_intact(); }

    /// A flag, as its letter, or an integer. A test may spoil it.
    index_t& argument(parameter which) { return arguments_.at(static_cast<std::size_t>(which)); }

    /// For another way to make the call: element (i, j) is data[i * row_stride + j * col_stride].
    struct view {
        void* data;
        index_t row_stride, col_stride;
    };
    view a = {}, x = {}, y = {};
    cdouble result = 0;

    const vector_call call;
    const vector_values given;

private:
    void store_matrix();
    view store_vector(std::optional<stored_array>& stored, const std::vector<cdouble>& values,
                      parameter increment, bool conjugate, bool is_read);

    void* function_;
    std::optional<stored_array> a_, x_, y_;
    std::array<index_t, static_cast<std::size_t>(parameter::alpha)> arguments_;
};

/// Empty if the outputs of `after` are what the definition makes of `before`. It is in definition.cpp.
std::string check_against_definition(const vector_call& call, const vector_values& before,
                                     const vector_values& after);

/// NaNs count as equal.
bool have_same_bits(const vector_values& one, const vector_values& other);

}  // namespace pentad::test
