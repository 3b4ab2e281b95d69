// One copy of OpenBLAS or MKL that the program has loaded, and the thread count that it holds.
//
// BLIS is not among them: its count is one until somebody raises it, so that a one there says nothing.
#pragma once

#include <array>
#include <cstddef>

namespace pentad::os {

class other_blas {
public:
    /// Each defines one of these, which gives its count. Wheels and 64-bit builds rename OpenBLAS's
    /// functions. MKL's is that of its threading layer, since the public one would make libmkl_rt choose a
    /// layer too soon.
    static constexpr std::array<const char*, 7> telltales{
        "mkl_serv_get_max_threads",         "openblas_get_num_threads",
        "openblas_get_num_threads64_",      "openblas_get_num_threads_64",
        "scipy_openblas_get_num_threads",   "scipy_openblas_get_num_threads64_",
        "scipy_openblas_get_num_threads_64"};

    other_blas() = default;
    other_blas(void* shared_object, const char* file, std::size_t which_telltale) noexcept;

    /// The function with which a program sets its count.
    const char* setter() const noexcept { return setter_; }

    /// `threads`, or fewer if the program has asked it for fewer.
    int within_limit(int threads) noexcept;

private:
    int (*count_)() = nullptr;  // null in a build that has no threads of its own
    const char* setter_ = "";
    int usual_ = 0;  // only a count below this is a limit
};

}  // namespace pentad::os
