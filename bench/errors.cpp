// pentad-errors: the error of normwise products beside that of ordinary ones, as a table for
// docs/guarantees.md.
#include <cmath>
#include <complex>
#include <vector>

#include <pentad/pentad.hpp>

#include "bench/random.hpp"
#include "bench/text.hpp"
#include "kernels/elements.hpp"

namespace pentad::bench {
namespace {

enum class data : std::uint8_t { random, graded_outside, graded_inside, sparse, cancelling };
constexpr const char* data_names[] = {"random", "rows of A and columns of B graded", "graded along k",
                                      "sparse", "cancelling"};

/// A is stored by rows and B by columns, so that both are `order` lines along k.
template <class T>
std::vector<T> lines_of(data kind, bool is_b, index_t order) {
    using real = detail::real_t<T>;
    random_numbers random(is_b ? 2 : 1);
    const auto grade = [](index_t index) { return static_cast<int>(index % 21) - 10; };
    std::vector<T> x(order * order);
    for (index_t at = 0; at < order * order; ++at) {
        const index_t p = at % order;
        x[at] = static_cast<real>(random.signed_unit());
        if constexpr (detail::is_complex<T>) x[at].imag(static_cast<real>(random.signed_unit()));
        if (kind == data::graded_outside) x[at] *= std::ldexp(real{1}, grade(at / order));
        if (kind == data::graded_inside) x[at] *= std::ldexp(real{1}, is_b ? -grade(p) : grade(p));
        if (kind == data::sparse && random.below(100) != 0) x[at] = 0;
        if (kind == data::cancelling && p % 2 == 1) x[at] = is_b ? -x[at - 1] : x[at - 1];
    }
    return x;
}

/// In units of u: relative to the element's own |A| |B|, and to the greatest of its row and its column.
template <class T>
std::string errors_of(const std::vector<T>& a, const std::vector<T>& b, index_t order, accuracy wanted) {
    using wide = std::complex<long double>;
    std::vector<T> c(order * order);
    gemm(T{1}, row_major(a.data(), order, order), col_major(b.data(), order, order), T{},
         col_major(c.data(), order, order), {.accuracy = wanted});
    constexpr int samples = 2000;
    constexpr long double unit = std::numeric_limits<detail::real_t<T>>::epsilon() / 2;
    random_numbers random(3);
    long double elementwise = 0, normwise = 0;
    for (int sample = 0; sample < samples; ++sample) {
        const index_t i = random.below(order);
        const index_t j = random.below(order);
        wide sum = 0;
        long double magnitude = 0, of_row = 0, of_col = 0;
        for (index_t p = 0; p < order; ++p) {
            const wide x(std::real(a[i * order + p]), std::imag(a[i * order + p]));
            const wide y(std::real(b[j * order + p]), std::imag(b[j * order + p]));
            sum += x * y, magnitude += std::sqrt(std::norm(x) * std::norm(y));
            of_row = std::max(of_row, std::norm(x)), of_col = std::max(of_col, std::norm(y));
        }
        const long double error =
            std::abs(wide(std::real(c[i + j * order]), std::imag(c[i + j * order])) - sum) / unit;
        if (error == 0) continue;
        elementwise = std::max(elementwise, error / magnitude);
        normwise = std::max(normwise, error / std::sqrt(of_row * of_col));
    }
    return format(" %.3g | %.3g |", static_cast<double>(elementwise), static_cast<double>(normwise));
}

template <class T>
void print_rows(const char* routine, index_t order) {
    const auto square = col_major<T>(nullptr, order, order);
    const std::string details = explain(square, square, square, {.accuracy = accuracy::normwise}).details;
    const std::size_t level = details.find("level ");
    for (std::size_t kind = 0; kind < std::size(data_names); ++kind) {
        const std::vector<T> a = lines_of<T>(static_cast<data>(kind), false, order);
        const std::vector<T> b = lines_of<T>(static_cast<data>(kind), true, order);
        print(join("| `", routine, "` ", order, " | ", level == std::string::npos ? '0' : details[level + 6],
                   " | ", data_names[kind], " |", errors_of(a, b, order, accuracy::elementwise),
                   errors_of(a, b, order, accuracy::normwise), '\n'));
    }
}

}  // namespace
}  // namespace pentad::bench

int main() try {
    using namespace pentad::bench;
    print(
        "| Product | Levels | Data | Ordinary, by element | by row and column | Normwise, by element | by "
        "row and column |\n"
        "| --- | --: | --- | --: | --: | --: | --: |\n");
    print_rows<float>("sgemm", 2000);
    print_rows<double>("dgemm", 4000);
    print_rows<std::complex<double>>("zgemm", 1000);
    return 0;
} catch (const std::exception& error) {
    pentad::bench::print(pentad::bench::join("pentad-errors: ", error.what(), '\n'), stderr);
    return 2;
}
