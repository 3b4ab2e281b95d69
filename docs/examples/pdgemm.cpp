// Multiplies two matrices that are spread over MPI ranks, and checks every element of the product.
// Nothing here names Pentad: the overlay takes the dgemm calls that ScaLAPACK makes on each rank.
#include <algorithm>
#include <array>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <vector>

// ScaLAPACK installs no header.
extern "C" {
void Cblacs_pinfo(int* rank, int* ranks);
void Cblacs_get(int context, int what, int* value);
void Cblacs_gridinit(int* context, const char* order, int rows, int cols);
void Cblacs_gridinfo(int context, int* rows, int* cols, int* row, int* col);
void Cblacs_barrier(int context, const char* scope);
void Cblacs_exit(int keep_mpi);
void Cigsum2d(int context, const char* scope, const char* topology, int m, int n, int* a, int lda, int to_row,
              int to_col);
void pdgemm_(const char* trans_a, const char* trans_b, const int* m, const int* n, const int* k,
             const double* alpha, const double* a, const int* ia, const int* ja, const int* desc_a,
             const double* b, const int* ib, const int* jb, const int* desc_b, const double* beta, double* c,
             const int* ic, const int* jc, const int* desc_c);
}

namespace {

constexpr int block = 256;

// The global rows or columns that one process holds when blocks are dealt out in turn.
std::vector<int> owned_indices(int n, int process, int processes) {
    std::vector<int> indices;
    for (int i = 0; i < n; ++i)
        if (i / block % processes == process) indices.push_back(i);
    return indices;
}

// This process's part of the matrix whose elements are element(i, j), by columns.
template <class Element>
std::vector<double> local_part(const std::vector<int>& rows, const std::vector<int>& cols, Element element) {
    std::vector<double> part;
    for (const int j : cols)
        for (const int i : rows) part.push_back(element(i, j));
    return part;
}

}  // namespace

int main(int argc, char** argv) {
    const long size = argc > 1 ? std::strtol(argv[1], nullptr, 10) : 2000;
    if (size < 1 || size > 100'000) {
        std::fprintf(stderr, "usage: pdgemm [SIZE], with SIZE from 1 to 100000\n");
        return 2;
    }
    const int n = static_cast<int>(size);

    // The squarest grid that uses every rank.
    int rank = 0, ranks = 0, grid = 0, grid_rows = 1, grid_cols = 0, my_row = 0, my_col = 0;
    Cblacs_pinfo(&rank, &ranks);
    for (int rows = 1; rows * rows <= ranks; ++rows)
        if (ranks % rows == 0) grid_rows = rows;
    Cblacs_get(-1, 0, &grid);
    Cblacs_gridinit(&grid, "Row", grid_rows, ranks / grid_rows);
    Cblacs_gridinfo(grid, &grid_rows, &grid_cols, &my_row, &my_col);

    const auto rows = owned_indices(n, my_row, grid_rows);
    const auto cols = owned_indices(n, my_col, grid_cols);
    const int leading_dimension = std::max(1, static_cast<int>(rows.size()));
    const std::array descriptor{1, grid, n, n, block, block, 0, 0, leading_dimension};

    // The sum over p of (i + p)(p - j) has a closed form, and every step of it is exact in double.
    const auto a = local_part(rows, cols, [](double i, double p) { return i + p; });
    const auto b = local_part(rows, cols, [](double p, double j) { return p - j; });
    const double k = n, sum = k * (k - 1) / 2, sum_of_squares = (k - 1) * k * (2 * k - 1) / 6;
    const auto expected = local_part(
        rows, cols, [&](double i, double j) { return sum_of_squares + (i - j) * sum - k * i * j; });
    std::vector<double> c(expected.size());

    const int origin = 1;
    const double alpha = 1, beta = 0;
    Cblacs_barrier(grid, "All");
    const auto start = std::chrono::steady_clock::now();
    pdgemm_("N", "N", &n, &n, &n, &alpha, a.data(), &origin, &origin, descriptor.data(), b.data(), &origin,
            &origin, descriptor.data(), &beta, c.data(), &origin, &origin, descriptor.data());
    Cblacs_barrier(grid, "All");
    const std::chrono::duration<double> seconds = std::chrono::steady_clock::now() - start;

    int wrong_ranks = c == expected ? 0 : 1;
    Cigsum2d(grid, "All", " ", 1, 1, &wrong_ranks, 1, -1, -1);
    if (rank == 0)
        std::printf("n = %d on a %d x %d grid: %.1f GFLOP/s, %s\n", n, grid_rows, grid_cols,
                    2 * k * k * k / seconds.count() / 1e9, wrong_ranks == 0 ? "correct" : "WRONG");
    Cblacs_exit(0);
    return wrong_ranks == 0 ? 0 : 1;
}
