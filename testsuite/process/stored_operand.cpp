#include "testsuite/process/stored_operand.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <stdexcept>

namespace pentad::test {
namespace {

/// Calls `function` with a value of the type.
template <class Function>
auto with_type(char type, Function function) {
    switch (type) {
        case 's': return function(float{});
        case 'd': return function(double{});
        case 'c': return function(cfloat{});
        case 'z': return function(cdouble{});
        case 'b': return function(bfloat16{});
        case 'i': return function(std::int8_t{});
        default: return function(std::int32_t{});
    }
}

template <class T>
T narrowed(cdouble value) {
    if (std::isnan(value.real()) && std::signbit(value.real())) return poison<T>();
    if constexpr (std::is_same_v<T, bfloat16>) {
        return {static_cast<std::uint16_t>(std::bit_cast<std::uint32_t>(narrowed<float>(value)) >> 16U)};
    } else if constexpr (detail::is_complex<T>) {
        return static_cast<T>(value);
    } else {
        return static_cast<T>(value.real());
    }
}

cdouble read_element(char type, const std::byte* from) {
    return with_type(type, [&]<class T>(T value) -> cdouble {
        std::memcpy(&value, from, sizeof value);
        if constexpr (std::is_same_v<T, bfloat16>)
            return std::bit_cast<float>(std::uint32_t{value.bits} << 16U);
        else return value;
    });
}

}  // namespace

void write_element(char type, std::byte* to, cdouble value) {
    with_type(type, [&]<class T>(T) {
        const T element = narrowed<T>(value);
        std::memcpy(to, &element, sizeof element);
    });
}

stored_operand::stored_operand(char type, const dense<cdouble>& contents, const conditions& how, int exponent)
    : type_(type),
      m_(contents.m),
      n_(contents.n),
      bytes_(with_type(type, [](auto value) { return index_t{sizeof value}; })),
      scale_(std::ldexp(1.0, exponent)) {
    if (how.far_apart && n_ > 0) {
        ld_ = std::min<index_t>((index_t{1} << 32U) / std::max<index_t>(n_ - 1, 1) + m_, INT32_MAX);
        const auto size = static_cast<std::size_t>(n_ * ld_ * bytes_);
        void* sparse =
            mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
        if (sparse == MAP_FAILED) throw std::runtime_error("this system allows no sparse mapping");
        madvise(sparse, size, MADV_NOHUGEPAGE);
        data_ = static_cast<std::byte*>(sparse);
    } else {
        std::array<std::byte, sizeof(cdouble)> filler{};
        write_element(type, filler.data(), -std::nan(""));
        layout storage = how.storage;
        storage.fenced = storage.fenced && n_ <= 1000;  // a process may have only so many mappings
        const index_t real_bytes = type == 'c' || type == 'z' ? bytes_ / 2 : bytes_;
        guarded_.emplace(m_, n_, storage, untyped_matrix::element_type{bytes_, real_bytes, filler.data()});
        data_ = guarded_->origin();
        ld_ = guarded_->ld();
    }
    store(contents);
}

stored_operand::~stored_operand() {
    if (!guarded_) munmap(data_, static_cast<std::size_t>(n_ * ld_ * bytes_));
}

void stored_operand::store(const dense<cdouble>& contents) {
    for (index_t j = 0; j < n_; ++j)
        for (index_t i = 0; i < m_; ++i)
            write_element(type_, data_ + (i + j * ld_) * bytes_, contents(i, j) * scale_);
}

dense<cdouble> stored_operand::load() const {
    return tabulate<cdouble>(m_, n_, [&](index_t i, index_t j) {
        return read_element(type_, data_ + (i + j * ld_) * bytes_) / scale_;
    });
}

void stored_operand::freeze() {
    if (guarded_) guarded_->freeze();
}

}  // namespace pentad::test
