// What the engine does to a vector on its way to a kernel.
#pragma once

#include "frame/plan/range.hpp"
#include "frame/vectors/at_once.hpp"

namespace pentad::detail {

/// Part of a vector, contiguous and as it is meant: where it lies if that will do, and otherwise a copy.
template <class T, index_t Capacity = vector_run<T>>
class stretch {
public:
    /// `is_read` is false for an output that will be overwritten.
    stretch(const vector_kernels<T>& kernels, stepped<T> whole, range part, bool conjugates = false,
            bool is_read = true)
        : kernels_(kernels), source_(whole.from(part.first)), size_(part.size()), data_(source_.data) {
        if (source_.step == 1 && !conjugates) return;
        data_ = reinterpret_cast<T*>(room_);
        if (is_read) kernels.copy(size_, source_, {data_}, conjugates);
    }
    stretch(const stretch&) = delete;
    stretch& operator=(const stretch&) = delete;

    T* data() const { return data_; }

    void write_back() const {
        if (data_ != source_.data) kernels_.copy(size_, {data_}, source_, false);
    }

private:
    const vector_kernels<T>& kernels_;
    stepped<T> source_;
    index_t size_;
    T* data_;
    alignas(64) std::byte room_[Capacity * sizeof(T)];
};

}  // namespace pentad::detail
