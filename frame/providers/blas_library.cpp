#include "frame/providers/blas_library.hpp"

#include <climits>

#include "config/registry.hpp"
#include "config/text.hpp"
#include "frame/providers/blas_form.hpp"
#include "frame/providers/choice.hpp"
#include "frame/providers/requests.hpp"
#include "os/shared_object.hpp"

namespace pentad::detail {
namespace {

struct known_blas {
    std::string_view name;
    std::array<const char*, 5> files;  // tried in order; the rest are null
};

constexpr std::array<known_blas, 4> known_libraries = {{
    {"openblas", {"libopenblas.so.0", "libopenblas.so"}},
    {"blis", {"libblis.so.4", "libblis-mt.so.5", "libblis-mt.so.4", "libblis.so", "libblis-mt.so"}},
    {"mkl", {"libmkl_rt.so.3", "libmkl_rt.so.2", "libmkl_rt.so.1", "libmkl_rt.so"}},
    {"accelerate", {"/System/Library/Frameworks/Accelerate.framework/Accelerate"}},
}};

const known_blas* find_known(std::string_view name) noexcept {
    for (const known_blas& known : known_libraries) {
        if (equals_ignoring_case(known.name, name)) return &known;
    }
    return nullptr;
}

[[noreturn]] void refuse(std::string_view name, std::string_view reason) {
    throw config_error(config_error::cause::unknown_name,
                       "the provider \"" + std::string(name) + "\" " + std::string(reason));
}

void* open_library(std::string_view name) {
    const std::string path(name);
    const known_blas* known = find_known(name);
    if (known == nullptr && !is_path(name)) {
        refuse(name, "is not registered, and is not pentad, openblas, blis, mkl, accelerate or a path");
    }
    std::string first_failure;
    for (const char* file : known != nullptr ? known->files : decltype(known_blas::files){path.c_str()}) {
        if (file == nullptr) break;
        if (void* library = os::open_shared_object(file)) return library;
        const char* failure = os::open_failure();
        if (first_failure.empty()) first_failure = failure;
    }
    refuse(name, "cannot be loaded: " + first_failure);
}

/// Fortran passes the length of each flag after the other arguments.
template <std::size_t... Flags, class... Arguments>
void call(void* routine, const blas_form& form, std::index_sequence<Flags...> /*flags*/,
          const Arguments*... arguments) {
    using signature = void (*)(decltype(&form.flags[Flags])..., const Arguments*..., decltype(Flags)...);
    reinterpret_cast<signature>(routine)(&form.flags[Flags]..., arguments..., (Flags * 0 + 1)...);
}

// The sizes are 64 bits wide with a zero upper half, so they suit a library with either width of integer.
// Likewise a real scalar is the first half of a complex one.
static_assert(std::endian::native == std::endian::little);

void call(void* routine, const blas_form& f, const void* alpha, const void* beta) {
    constexpr std::make_index_sequence<2> two_flags;
    const auto with_three_matrices = [&](auto flags, const auto*... sizes) {
        call(routine, f, flags, sizes..., alpha, f.a.data, &f.a.ld, f.b.data, &f.b.ld, beta, f.c.data,
             &f.c.ld);
    };
    if (f.op == operation::gemm) {
        with_three_matrices(two_flags, &f.m, &f.n, &f.k);
    } else if (f.op == operation::gemmt) {
        with_three_matrices(std::make_index_sequence<3>{}, &f.n, &f.k);
    } else if (is_among(f.op, symmetric_products)) {
        with_three_matrices(two_flags, &f.m, &f.n);
    } else if (is_among(f.op, rank_2k_updates)) {
        with_three_matrices(two_flags, &f.n, &f.k);
    } else if (is_among(f.op, rank_k_updates)) {
        call(routine, f, two_flags, &f.n, &f.k, alpha, f.a.data, &f.a.ld, beta, f.c.data, &f.c.ld);
    } else {
        call(routine, f, std::make_index_sequence<4>{}, &f.m, &f.n, alpha, f.a.data, &f.a.ld, f.c.data,
             &f.c.ld);
    }
}

using routine_table = std::array<void*, operation_names.size()>;

// Only the Fortran symbols: some libraries' CBLAS functions call whichever sgemm_ comes first in the
// process, which may be Pentad's.
routine_table find_routines(void* library, std::string_view prefix) {
    routine_table routines = {};
    for (std::size_t i = 0; i < routines.size(); ++i) {
        const std::string name = std::string(prefix).append(operation_names[i]);
        routines[i] = os::find_symbol(library, (name + "_").c_str());
        if (i == index_of(operation::gemmt) && routines[i] == nullptr) {
            routines[i] = os::find_symbol(library, (name + "r_").c_str());
        }
    }
    return routines;
}

template <class T>
service<T> service_of(void* library) {
    const routine_table routines = find_routines(library, input_types[type_of<T>.id].blas_prefix);
    operation offered = {};
    for (std::size_t i = 0; i < routines.size(); ++i) {
        if (routines[i] != nullptr) offered = offered | static_cast<operation>(1U << i);
    }
    if (offered == operation{}) return {};
    const auto run = [routines](const request<T>& r) {
        call(routines[index_of(r.op)], as_blas_form(problem_of(r)), &r.alpha, &r.beta);
    };
    const auto accepts = [](const request<T>& r) {
        const blas_form f = as_blas_form(problem_of(r));
        return f.exact && std::max({f.m, f.n, f.k, f.a.ld, f.b.ld, f.c.ld}) <= INT_MAX;
    };
    return {offered, run, accepts};
}

}  // namespace

bool is_known_blas(std::string_view name) noexcept { return find_known(name) != nullptr; }

provider load_blas(std::string_view name) {
    void* library = open_library(name);
    if (os::find_symbol(library, "pentad_version") != nullptr)
        refuse(name, "is Pentad itself, whose name is \"pentad\"");
    const known_blas* known = find_known(name);
    provider loaded = {.name = std::string(known != nullptr ? known->name : name.substr(name.rfind('/') + 1)),
                       .for_float = service_of<float>(library),
                       .for_double = service_of<double>(library),
                       .for_complex_float = service_of<cfloat>(library),
                       .for_complex_double = service_of<cdouble>(library)};
    if (!offers_anything(loaded)) refuse(name, "has no level-3 BLAS symbol such as sgemm_");
    return loaded;
}

}  // namespace pentad::detail
