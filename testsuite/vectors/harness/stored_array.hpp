// Elements at any places in guarded memory, with signalling NaNs around and between them.
#pragma once

#include "testsuite/support/guarded_buffer.hpp"
#include "testsuite/vectors/harness/call.hpp"

namespace pentad::test {

class stored_array {
public:
    /// An element lies at data() + run * fence_stride() + offset.
    struct site {
        index_t run, offset;
    };

    /// In elements. A fenced run must fit a page.
    static index_t fence_stride(char type);

    /// `type` is a BLAS letter. Every element starts as a signalling NaN.
    stored_array(char type, const std::vector<site>& sites, const placement& place);

    /// It may lie in a guard page, where an element that holds no data would be.
    std::byte* data() const { return data_; }
    void store(std::size_t element, cdouble value, bool real_part_only = false);
    std::vector<cdouble> load() const;

    /// Remembers the memory as it is now. Unless it is an output, its first run becomes read-only.
    void seal(bool is_output);
    /// Whether nothing has changed since then, but for the elements of an output.
    bool is_intact() const;

private:
    std::vector<std::byte> snapshot() const;

    index_t real_bytes_, parts_;
    std::vector<site> sites_;
    site lowest_ = {}, highest_ = {};
    index_t watched_bytes_;  // of each run
    guarded_buffer memory_;
    std::byte *watched_, *data_;
    index_t run_bytes_;
    bool is_output_ = false;
    std::vector<std::byte> sealed_;
};

}  // namespace pentad::test
