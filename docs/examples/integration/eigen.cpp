// With EIGEN_USE_BLAS, Eigen's matrix and vector products go to the overlay.
#include <cstdio>

#include <Eigen/Core>

int main() {
    const Eigen::MatrixXd a = Eigen::MatrixXd::Constant(90, 70, 2);
    const Eigen::MatrixXd b = Eigen::MatrixXd::Constant(70, 50, 3);
    const Eigen::MatrixXd c = a * b;
    const Eigen::VectorXd row_sums = c * Eigen::VectorXd::Ones(50).eval();
    const bool correct = (row_sums.array() == 2 * 3 * 70 * 50).all();
    std::puts(correct ? "correct" : "wrong");
    return correct ? 0 : 1;
}
