// Eigen has no BLAS interface, but it can serve sgemm as a provider. All else stays with Pentad.
#include <Eigen/Core>
#include <cstdio>
#include <pentad/pentad.hpp>

namespace {

using float_request = pentad::request<float>;

template <class Matrix, class T>
auto as_eigen(const pentad::matrix_view<T>& x) {
    return Eigen::Map<Matrix, 0, Eigen::OuterStride<>>(x.data, x.rows, x.cols, {x.col_stride});
}

bool is_column_major(const float_request& r) {
    const auto fits = [](const auto& x) { return x.row_stride == 1 && x.col_stride >= x.rows; };
    return fits(r.a) && fits(r.b) && fits(r.c);
}

void eigen_sgemm(const float_request& r) {
    auto c = as_eigen<Eigen::MatrixXf>(r.c);
    if (r.beta == 0) c.setZero();  // C may hold NaN
    else c *= r.beta;
    c.noalias() += r.alpha * as_eigen<const Eigen::MatrixXf>(r.a) * as_eigen<const Eigen::MatrixXf>(r.b);
}

}  // namespace

int main() {
    pentad::register_provider(
        {.name = "eigen", .rank = 1, .for_float = {.run = eigen_sgemm, .accepts = is_column_major}});

    const Eigen::MatrixXf a = Eigen::MatrixXf::Random(40, 40);
    Eigen::MatrixXf by_eigen(40, 40);
    Eigen::MatrixXf by_pentad(40, 40);
    const auto x = pentad::view_of(a);
    pentad::gemm(2, x, x, 0, pentad::view_of(by_eigen));
    // The same product, transposed. Eigen's provider declines these strides, so the engine takes it.
    pentad::gemm(2, transposed(x), transposed(x), 0, pentad::view_of(by_pentad.transpose()));

    const std::string first = pentad::explain(x, x, pentad::view_of(by_eigen)).provider;
    const std::string second =
        pentad::explain(transposed(x), transposed(x), pentad::view_of(by_pentad.transpose())).provider;
    std::printf("served by %s, then by %s\n", first.c_str(), second.c_str());
    return first == "eigen" && second == "pentad" && by_eigen.isApprox(by_pentad) ? 0 : 1;
}
