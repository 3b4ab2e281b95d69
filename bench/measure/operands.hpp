// The matrices of one shape, filled alike in every process.
#pragma once

#include <complex>
#include <optional>

#include "bench/pages.hpp"
#include "bench/shapes/shape.hpp"

namespace pentad::bench {

enum class number : std::uint8_t { f32, f64, bf16, f16, s8, u8, s32 };

/// `count` column-major matrices, one after another, whose element type is chosen at run time.
class matrix {
public:
    /// The first starts `offset` bytes into a page.
    matrix(number kind, bool is_complex, const extents& each, index_t count, std::size_t offset);

    const extents size;

    template <class T = void>
    T* data(index_t item = 0) const {
        return reinterpret_cast<T*>(start_ + item * size.span() * element_bytes());
    }
    void* column(index_t j) const { return start_ + j * size.ld * element_bytes(); }
    template <class T>
    matrix_view<T> view(index_t item = 0) const {
        return col_major(data<T>(item), size.rows, size.cols, size.ld);
    }

    /// The columns of later items follow those of the first.
    std::complex<double> operator()(index_t i, index_t j) const { return element_at(start_, i, j); }
    /// The same element of a copy.
    std::complex<double> element_at(const std::byte* copy, index_t i, index_t j) const;
    void set(index_t i, index_t j, std::complex<double> value);
    /// Real and imaginary parts are uniform in [-scale, scale).
    void fill(std::uint64_t seed, double scale = 1);

    std::size_t bytes() const { return count_ * size.span() * element_bytes(); }
    /// The spacing of its numbers near one; zero for integers.
    double epsilon() const;

private:
    std::size_t element_bytes() const;

    number kind_;
    int parts_;
    index_t count_;
    pages pages_;
    std::byte* start_;
};

/// The scalars of a call of level 1 or 2. The last five are rotm's array, whose matrix is that of rot.
enum class scalar_name : std::uint8_t { alpha, beta, form, cosine, minus_sine, sine, second_cosine, count };

struct position {
    index_t i, j;
};

/// Where element (i, j) of A is kept. Null if it lies outside the band or the triangle of a level-2 call.
std::optional<position> stored_at(const shape& call, index_t i, index_t j);

/// One element of the vector that i?amax searches has this value. Were the two largest to differ only in the
/// last place, the answer would depend on each library's rounding.
inline constexpr std::complex<double> clear_winner{-1.25, 1};

struct operands {
    /// Each matrix starts `offset` bytes past a cache line.
    operands(const shape& of, std::size_t offset);

    /// Makes a triangular A so close to a diagonal of ones, and each factor so close to -1, that C neither
    /// overflows nor fades however often it is updated.
    void make_repeatable();

    std::complex<double> scalar(scalar_name which) const { return scalars(0, static_cast<index_t>(which)); }

    /// Below level 3, where the argument 'A', 'x' or 'y' is kept.
    const matrix& holder_of(char name) const;
    void* start_of(char name) const;

    shape call;
    matrix a, b, c, scalars;

private:
    void set_scalars(std::complex<double> alpha, std::complex<double> beta, double cosine, double sine);
};

/// Throws input_error unless this many copies of the operands fit in memory.
void require_memory(const shape& call, std::size_t copies);

}  // namespace pentad::bench
