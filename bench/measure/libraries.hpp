// Calls BLAS libraries that are loaded at run time.
#pragma once

#include "bench/measure/shape_race.hpp"

namespace pentad::bench {

/// A shared library that stays loaded for as long as the process lives.
class library {
public:
    explicit library(const std::string& path);

    void* find(const std::string& symbol) const;
    /// A routine such as dgemv, under any of the names that BLAS libraries give it.
    void* find_fortran(const std::string& name) const;
    void* find_cblas(const std::string& name) const;

private:
    void* handle_;
};

/// Calls a function from `find`, whose parameters have exactly the types of these arguments.
template <class... Arguments>
timed_call bind_symbol(void* function, Arguments... arguments) {
    if (function == nullptr) return {};
    return [=] { reinterpret_cast<void (*)(Arguments...)>(function)(arguments...); };
}

namespace cblas {
inline constexpr int row_major = 101, column_major = 102;
constexpr int transposition(char flag) { return flag == 'N' ? 111 : flag == 'T' ? 112 : 113; }
}  // namespace cblas

/// The calls, one after another. Empty if any of them is.
timed_call for_each_item(const operands& x, const std::function<timed_call(index_t item)>& bind_item);

struct named_library {
    std::string name;
    std::string path;  // or a file name for the loader to search for
};

/// From "NAME=PATH", a path, or one of the names blis, openblas, mkl, onednn and libxsmm.
named_library parse_library(const std::string& text);

/// Call this before anything asks for the topology. hwloc's plugins would bring in the system's C++ runtime,
/// and then a library that needs a newer one could not be loaded.
void load_topology_without_plugins();

/// For a library with the Fortran BLAS symbols, oneDNN or LIBXSMM.
entrant library_entrant(const named_library& which);

/// What a library calls the kernels that it chose for this CPU. Empty if it will not say.
std::string kernels_chosen_by(const library& loaded);

/// The libpentad_blas that was built or installed with this program.
std::string overlay_path();

}  // namespace pentad::bench
