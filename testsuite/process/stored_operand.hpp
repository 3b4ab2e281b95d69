// A column-major matrix in guarded memory, whose element type is chosen at run time.
#pragma once

#include <optional>

#include "testsuite/process/trial.hpp"

namespace pentad::test {

/// `type` is a BLAS letter, b for bfloat16, i for a byte or w for a 32-bit integer.
void write_element(char type, std::byte* to, cdouble value);

class stored_operand {
public:
    /// Each value is stored times 2^exponent. A NaN whose sign is set is stored as a signalling one.
    stored_operand(char type, const dense<cdouble>& contents, const conditions& how, int exponent);
    stored_operand(const stored_operand&) = delete;
    stored_operand& operator=(const stored_operand&) = delete;
    ~stored_operand();

    std::byte* data() const { return data_; }
    int ld() const { return static_cast<int>(ld_); }

    void store(const dense<cdouble>& contents);
    dense<cdouble> load() const;
    void freeze();
    bool gaps_intact() const { return !guarded_ || guarded_->gaps_intact(); }

private:
    struct guarded_matrix : untyped_matrix {
        using untyped_matrix::origin;
        using untyped_matrix::untyped_matrix;
    };

    char type_;
    index_t m_, n_, bytes_, ld_ = 0;
    double scale_;
    std::optional<guarded_matrix> guarded_;  // otherwise a sparse mapping
    std::byte* data_ = nullptr;
};

}  // namespace pentad::test
