// Reference LAPACK's factorisations over OpenBLAS, with and without the overlay.
#include <cmath>
#include <numeric>

#include "bench/input_error.hpp"
#include "bench/random.hpp"
#include "bench/studies/studies.hpp"
#include "bench/text.hpp"

namespace pentad::bench {
namespace {

constexpr int n = 2000;
constexpr index_t last = n - 1;

enum class method { lu, cholesky, qr };

class factorisation {
public:
    explicit factorisation(method kind) : kind_(kind) {
        random_numbers random(1);
        for (double& x : original_) x = random.signed_unit();
        if (kind == method::cholesky)
            for (index_t i = 0; i < n; ++i) original_[i + i * n] = n;
    }

    /// The time includes the copy that restores the matrix, which is the same with any BLAS.
    timed_call bind(const library& lapack) {
        const int* size = &n;
        double* a = a_.data();
        const std::array calls{
            bind_symbol(lapack.find("dgetrf_"), size, size, a, size, pivots_.data(), &info_),
            bind_symbol(lapack.find("dpotrf_"), "L", size, a, size, &info_, std::size_t{1}),
            bind_symbol(lapack.find("dgeqrf_"), size, size, a, size, tau_.data(), work_.data(), &work_size,
                        &info_)};
        return [this, call = calls[static_cast<int>(kind_)]] {
            std::ranges::copy(original_, a_.begin());
            call();
        };
    }

    /// Rebuilds one number of the matrix from the factors' last row and column, which depend on all the rest.
    std::string fault() const {
        std::vector<double> column(original_.end() - n, original_.end());
        if (kind_ == method::lu)
            for (index_t i = 0; i < n; ++i) std::swap(column[i], column[pivots_[i] - 1]);
        const double wanted = kind_ == method::qr
                                  ? std::inner_product(column.begin(), column.end(), column.begin(), 0.0)
                                  : column[last];
        double rebuilt = 0;
        double magnitude = 0;
        for (index_t p = 0; p < n; ++p) {
            const double in_row = kind_ == method::lu && p == last ? 1 : a_[last + p * n];
            const double in_column = a_[p + last * n];
            const double term =
                (kind_ == method::qr ? in_column : in_row) * (kind_ == method::cholesky ? in_row : in_column);
            rebuilt += term;
            magnitude += std::abs(term);
        }
        const double bound = 4.0 * n * std::numeric_limits<double>::epsilon() * magnitude;
        if (info_ == 0 && std::abs(rebuilt - wanted) <= bound) return {};
        return format("info is %d, and the factors give %.17g for %.17g", info_, rebuilt, wanted);
    }

private:
    static constexpr int work_size = 128 * n;

    method kind_;
    std::vector<double> original_ = std::vector<double>(index_t{n} * n), a_ = original_;
    std::vector<double> tau_ = std::vector<double>(n), work_ = std::vector<double>(work_size);
    std::vector<int> pivots_ = std::vector<int>(n);
    int info_ = 0;
};

job_maker open_lapack(const std::string& path, bool with_overlay) {
    // What is loaded first comes first in the search for a symbol, as if it were preloaded.
    if (with_overlay) (void)library(overlay_path());
    const library lapack(path);
    if (lapack.find("openblas_get_config") == nullptr || lapack.find("dgetrf_") == nullptr)
        throw input_error(path +
                          " is not a LAPACK over OpenBLAS; put OpenBLAS's libblas.so.3 on LD_LIBRARY_PATH");
    return [lapack](std::size_t row) {
        const auto problem = std::make_shared<factorisation>(static_cast<method>(row));
        const timed_call call = problem->bind(lapack);
        call();
        return job{.call = call, .data = problem, .fault = problem->fault()};
    };
}

}  // namespace

void study_lapack(table& results, const study_options& wanted) {
    const std::string path = wanted.path_of("lapack");
    if (path.empty())
        throw input_error("the lapack study needs --peer lapack=PATH, for the reference LAPACK");
    const double third_of_cube = std::pow(n, 3) / 3;
    results.rows = {{join("dgetrf ", n), 2 * third_of_cube},
                    {join("dpotrf ", n), third_of_cube},
                    {join("dgeqrf ", n), 4 * third_of_cube}};
    race(results,
         {{{"with overlay"}, [&] { return open_lapack(path, true); }},
          {{"openblas alone"}, [&] { return open_lapack(path, false); }}},
         wanted.how);
}

}  // namespace pentad::bench
