#include "bench/measure/libraries.hpp"

#include <dlfcn.h>

#include <climits>

#include "bench/input_error.hpp"
#include "bench/measure/factor_calls.hpp"
#include "bench/measure/vector_calls.hpp"
#include "bench/shapes/parse.hpp"
#include "bench/text.hpp"
#include "config/topology.hpp"

namespace pentad::bench {
namespace {

const void* scalar(element type, index_t zero_or_one) {
    // The first part of a complex number serves as a real one.
    static constexpr std::array<std::complex<float>, 2> singles{0, 1};
    static constexpr std::array<std::complex<double>, 2> doubles{0, 1};
    if (type == element::d || type == element::z) return &doubles[zero_or_one];
    return &singles[zero_or_one];
}

constexpr std::int32_t no_offset = 0;

// The sizes are 64 bits wide, which on a little-endian CPU also suits a library that reads 32.
timed_call bind_fortran(void* function, const operands& x, index_t item) {
    const shape& call = x.call;
    const char* f = call.flags.c_str();
    const void* alpha = scalar(call.type, 1);
    const void* beta = scalar(call.type, call.beta);
    const auto [a, b, c] = std::array{x.a.data(item), x.b.data(item), x.c.data(item)};
    const auto [lda, ldb, ldc] = std::array{&x.a.size.ld, &x.b.size.ld, &x.c.size.ld};
    const auto [m, n, k] = std::array{&call.m, &call.n, &call.k};
    const std::size_t one = 1;  // the hidden length of each flag
    if (call.is(operation::gemm))
        return bind_symbol(function, f, f + 1, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc, one, one);
    if (call.is(operation::gemmt))
        return bind_symbol(function, f, f + 1, f + 2, n, k, alpha, a, lda, b, ldb, beta, c, ldc, one, one,
                           one);
    if (call.is(operation::syrk, operation::herk))
        return bind_symbol(function, f, f + 1, n, k, alpha, a, lda, beta, c, ldc, one, one);
    if (call.is_triangular())
        return bind_symbol(function, f, f + 1, f + 2, f + 3, m, n, alpha, a, lda, c, ldc, one, one, one, one);
    const auto [first, second] = call.is_sided() ? std::pair{m, n} : std::pair{n, k};
    return bind_symbol(function, f, f + 1, first, second, alpha, a, lda, b, ldb, beta, c, ldc, one, one);
}

timed_call bind_integer(const library& blas, const operands& x, index_t item) {
    constexpr int fixed_offset = 173;
    const shape& call = x.call;
    return bind_symbol(blas.find("cblas_gemm_s8u8s32"), cblas::column_major,
                       cblas::transposition(call.flags[0]), cblas::transposition(call.flags[1]), fixed_offset,
                       call.m, call.n, call.k, 1.0F, x.a.data(item), x.a.size.ld, 0, x.b.data(item),
                       x.b.size.ld, 0, static_cast<float>(call.beta), x.c.data(item), x.c.size.ld,
                       &no_offset);
}

timed_call bind_batch(const library& blas, const operands& x) {
    // In OpenBLAS 0.3.34 this call rejects valid arguments, and the other batch calls crash on small sizes.
    if (blas.find("openblas_get_config") != nullptr) return {};
    const shape& call = x.call;
    const auto with = [&](auto alpha, auto beta) {
        return bind_symbol(blas.find(join("cblas_", call.routine_name(), "_batch_strided")),
                           cblas::column_major, cblas::transposition(call.flags[0]),
                           cblas::transposition(call.flags[1]), call.m, call.n, call.k, alpha, x.a.data(),
                           x.a.size.ld, x.a.size.span(), x.b.data(), x.b.size.ld, x.b.size.span(), beta,
                           x.c.data(), x.c.size.ld, x.c.size.span(), call.batch);
    };
    if (call.type == element::s) return with(1.0F, static_cast<float>(call.beta));
    if (call.type == element::d) return with(1.0, static_cast<double>(call.beta));
    return with(scalar(call.type, 1), scalar(call.type, call.beta));
}

timed_call bind_blas(const library& blas, const operands& x) {
    if (x.call.is_lapack()) return bind_factor_call(blas, x);
    if (x.call.level() < 3) return bind_vector_call(blas, x);
    if (x.call.batch > 1 && !is_narrow(x.call.type))
        if (timed_call whole = bind_batch(blas, x)) return whole;
    void* function = blas.find_fortran(x.call.routine_name());
    return for_each_item(x, [&](index_t item) {
        return x.call.type == element::i8 ? bind_integer(blas, x, item) : bind_fortran(function, x, item);
    });
}

// oneDNN is row-major, so it computes the transposed product.
timed_call bind_onednn(const library& onednn, const operands& x, index_t item) {
    const shape& call = x.call;
    if (!call.is(operation::gemm)) return {};
    const auto flag = [&](int i) { return call.flags[i] == 'N' ? 'N' : 'T'; };
    const auto beta = static_cast<float>(call.beta);
    if (call.type == element::i8)
        return bind_symbol(onednn.find("dnnl_gemm_u8s8s32"), flag(1), flag(0), 'F', call.n, call.m, call.k,
                           1.0F, x.b.data(item), x.b.size.ld, 0, x.a.data(item), x.a.size.ld, 0, beta,
                           x.c.data(item), x.c.size.ld, &no_offset);
    void* function = call.type == element::s ? onednn.find("dnnl_sgemm") : nullptr;
    if (call.type == element::bf16) {
        // It has bfloat16 on some CPUs only, and says so through its status.
        function = onednn.find("dnnl_gemm_bf16bf16f32");
        using gemm = int(char, char, index_t, index_t, index_t, float, void*, index_t, void*, index_t, float,
                         float*, index_t);
        float probe = 0;
        if (function == nullptr || reinterpret_cast<gemm*>(function)('N', 'N', 1, 1, 1, 1, x.a.data(), 1,
                                                                     x.b.data(), 1, 0, &probe, 1) != 0)
            return {};
    }
    return bind_symbol(function, flag(1), flag(0), call.n, call.m, call.k, 1.0F, x.b.data(item), x.b.size.ld,
                       x.a.data(item), x.a.size.ld, beta, x.c.data(item), x.c.size.ld);
}

timed_call bind_libxsmm(const library& libxsmm, const operands& x, index_t item) {
    // It hands anything else to another BLAS.
    const shape& call = x.call;
    const bool is_its_own = call.is(operation::gemm) &&
                            (call.type == element::s || call.type == element::d) && call.flags[0] == 'N' &&
                            call.flops() / call.batch <= 2.0 * 64 * 64 * 64;
    return bind_fortran(is_its_own ? libxsmm.find("libxsmm_" + call.routine_name()) : nullptr, x, item);
}

binder binder_for(const std::string& path) {
    const library loaded(path);
    for (const auto& [mark, bind] : {std::pair{"dnnl_sgemm", &bind_onednn}, {"libxsmm_dgemm", &bind_libxsmm}})
        if (loaded.find(mark) != nullptr)
            return [loaded, bind = bind](const operands& x) {
                return for_each_item(x, [&](index_t item) { return bind(loaded, x, item); });
            };
    if (loaded.find_fortran("sgemm") == nullptr && loaded.find_fortran("dgemm") == nullptr)
        throw input_error(path + " is not a BLAS library: it has neither sgemm_ nor dgemm_");
    return [loaded](const operands& x) { return bind_blas(loaded, x); };
}

}  // namespace

// Lazily, since LIBXSMM leaves symbols undefined; globally, since MKL's parts look for each other.
library::library(const std::string& path) : handle_(dlopen(path.c_str(), RTLD_LAZY | RTLD_GLOBAL)) {
    if (handle_ == nullptr) throw input_error(join("cannot load ", dlerror()));
}

void* library::find(const std::string& symbol) const { return dlsym(handle_, symbol.c_str()); }

void* library::find_fortran(const std::string& name) const {
    for (const char* prefix : {"", "scipy_"})
        for (const char* suffix : {"_", "_64_"})
            if (void* function = find(prefix + name + suffix)) return function;
    if (name == "sbgemm") return find("gemm_bf16bf16f32_");
    return name.ends_with("gemmt") ? find_fortran(name + 'r') : nullptr;
}

void* library::find_cblas(const std::string& name) const {
    for (const char* prefix : {"cblas_", "scipy_cblas_"})
        for (const char* suffix : {"", "64_"})
            if (void* function = find(prefix + name + suffix)) return function;
    return nullptr;
}

timed_call for_each_item(const operands& x, const std::function<timed_call(index_t item)>& bind_item) {
    std::vector<timed_call> calls{bind_item(0)};
    if (x.call.batch == 1 || !calls.front()) return calls.front();
    for (index_t item = 1; item < x.call.batch; ++item) calls.push_back(bind_item(item));
    return [calls = std::move(calls)] {
        for (const timed_call& call : calls) call();
    };
}

named_library parse_library(const std::string& text) {
    const std::size_t equals = text.find('=');
    const bool has_name = equals < text.find('/');
    std::string path = has_name ? text.substr(equals + 1) : text;
    if (path.empty() || equals == 0)
        throw input_error(join("'", text, "' is not a library's path or NAME=PATH"));
    std::string name = path.substr(path.rfind('/') + 1);
    name = name.substr(0, name.find(".so"));
    if (name.starts_with("lib") && name != "libxsmm") name.erase(0, 3);
    if (has_name) name = text.substr(0, equals);

    for (const auto& [known, file] : {std::pair{"blis", "libblis.so.4"},
                                      {"openblas", "libopenblas.so.0"},
                                      {"mkl", "libmkl_rt.so"},
                                      {"onednn", "libdnnl.so"},
                                      {"libxsmm", "libxsmm.so"}})
        if (lower_case(path) == known) return {name, file};
    if (path.find('/') == std::string::npos && access(path.c_str(), F_OK) == 0) path = "./" + path;
    return {name, path};
}

void load_topology_without_plugins() {
    constexpr const char* variable = "HWLOC_PLUGINS_PATH";
    if (std::getenv(variable) != nullptr) return;
    setenv(variable, "/dev/null", 0);
    detail::host_topology();
    unsetenv(variable);
}

entrant library_entrant(const named_library& which) {
    return {{which.name}, [path = which.path] { return binder_for(path); }};
}

std::string kernels_chosen_by(const library& loaded) {
    for (const char* query :
         {"openblas_get_corename", "scipy_openblas_get_corename", "libxsmm_get_target_arch"})
        if (void* name = loaded.find(query)) return reinterpret_cast<const char* (*)()>(name)();
    void* const id = loaded.find("bli_arch_query_id");
    if (void* name = loaded.find("bli_arch_string"); name != nullptr && id != nullptr)
        return reinterpret_cast<const char* (*)(int)>(name)(reinterpret_cast<int (*)()>(id)());
    struct mkl_version {
        std::array<int, 4> numbers;
        const char *status, *build, *processor, *platform;
    } version = {};
    if (void* fill = loaded.find("MKL_Get_Version")) reinterpret_cast<void (*)(mkl_version*)>(fill)(&version);
    return version.processor != nullptr ? version.processor : "";
}

std::string overlay_path() {
    std::array<char, PATH_MAX> resolved{};
    if (realpath("/proc/self/exe", resolved.data()) == nullptr)
        throw input_error("cannot find " PENTAD_OVERLAY_FILE " without /proc/self/exe; is /proc mounted?");
    std::string folder = resolved.data();
    folder.erase(folder.rfind('/') + 1);
    const std::string_view way = PENTAD_BINDIR_TO_LIBDIR;
    const std::string libdir = join(way.starts_with('/') ? "" : folder, way, '/');
    for (const std::string& place : {folder, libdir, folder + "../"})
        if (realpath((place + PENTAD_OVERLAY_FILE).c_str(), resolved.data()) != nullptr)
            return resolved.data();
    throw input_error(join("cannot find " PENTAD_OVERLAY_FILE " in ", folder, " or ", libdir));
}

}  // namespace pentad::bench
