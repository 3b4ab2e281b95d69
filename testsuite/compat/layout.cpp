// Prints the layouts and values that are compiled into programs and kernels. It is built with the release's
// headers and with today's, and the two must print the same. A new member takes its room from `reserved`, so
// that is the one member left out.
#define CL_TARGET_OPENCL_VERSION 120

#include <cstddef>
#include <cstdio>

#include <pentad/pentad.h>
#include <pentad/pentad.hpp>
#ifdef WITH_OPENCL
#include <pentad/opencl.hpp>
#endif

// Only a macro can turn a name into text.
#define MEMBER(name) print_member(whole, #name, offsetof(type, name), sizeof(decltype(type::name)))
#define VALUE(name) std::printf("%s: %lld, in %zu bytes\n", #name, static_cast<long long>(name), sizeof(name))

namespace {

using namespace pentad;

void print_member(const std::string& whole, const char* name, std::size_t offset, std::size_t size) {
    std::printf("%s::%s: offset %zu, size %zu\n", whole.c_str(), name, offset, size);
}

/// Whether a type is trivial to copy decides whether it is passed in registers.
template <class Type>
std::string print_whole(const char* name, const std::string& element = "") {
    std::string whole = element.empty() ? name : name + ('<' + element + '>');
    std::printf("%s: size %zu, alignment %zu, %s to copy\n", whole.c_str(), sizeof(Type), alignof(Type),
                std::is_trivially_copyable_v<Type> ? "trivial" : "not trivial");
    return whole;
}

template <class T>
void print_operands(const char* element) {
    {
        using type = matrix_view<T>;
        const auto whole = print_whole<type>("matrix_view", element);
        MEMBER(data), MEMBER(rows), MEMBER(cols), MEMBER(row_stride), MEMBER(col_stride), MEMBER(conjugate);
        MEMBER(zero_point);
    }
    {
        using type = detail::input<T>;
        const auto whole = print_whole<type>("detail::input", element);
        MEMBER(view), MEMBER(packed), MEMBER(is_unsigned);
    }
    {
        using type = detail::output<T>;
        const auto whole = print_whole<type>("detail::output", element);
        MEMBER(view), MEMBER(steps), MEMBER(is_unsigned);
    }
    {
        using type = detail::operands<T, T>;
        const auto whole = print_whole<type>("detail::operands", element);
        MEMBER(a), MEMBER(b), MEMBER(c);
    }
    {
        using type = epilogue<scalar_t<T>>;
        const auto whole = print_whole<type>("epilogue", element);
        MEMBER(scale), MEMBER(row_scale), MEMBER(bias), MEMBER(row_bias), MEMBER(activation), MEMBER(clamp);
        MEMBER(on_tile), MEMBER(output_scale);
    }
    {
        using type = fused_view<T>;
        const auto whole = print_whole<type>("fused_view", element);
        MEMBER(matrix), MEMBER(steps);
    }
    {
        using type = batch_view<matrix_view<T>>;
        const auto whole = print_whole<type>("batch_view", element);
        MEMBER(first), MEMBER(items);
    }
    print_whole<packed<T>>("packed", element);
    print_whole<gemm_plan<T>>("gemm_plan", element);
}

template <class T>
void print_blas_type(const char* element) {
    print_operands<T>(element);
    {
        using type = triangular_view<T>;
        const auto whole = print_whole<type>("triangular_view", element);
        MEMBER(matrix), MEMBER(half), MEMBER(unit_diagonal);
    }
    {
        using type = request<T>;
        const auto whole = print_whole<type>("request", element);
        MEMBER(op), MEMBER(alpha), MEMBER(a), MEMBER(b), MEMBER(beta), MEMBER(c), MEMBER(side), MEMBER(half);
        MEMBER(unit_diagonal);
    }
    {
        using type = service<T>;
        const auto whole = print_whole<type>("service", element);
        MEMBER(operations), MEMBER(run), MEMBER(accepts);
    }
    {
        using type = tile_args<T>;
        const auto whole = print_whole<type>("tile_args", element);
        MEMBER(m), MEMBER(n), MEMBER(k), MEMBER(a), MEMBER(b), MEMBER(c), MEMBER(ldc), MEMBER(alpha);
        MEMBER(beta), MEMBER(conj_a), MEMBER(conj_b);
    }
    {
        using type = gemm_kernel<T>;
        const auto whole = print_whole<type>("gemm_kernel", element);
        MEMBER(contract), MEMBER(name), MEMBER(needs), MEMBER(mr), MEMBER(nr), MEMBER(run), MEMBER(blocks);
        MEMBER(slots);
    }
}

void print_plain_structs() {
    {
        using type = bfloat16;
        const auto whole = print_whole<type>("bfloat16");
        MEMBER(bits);
    }
    {
        using type = status;
        const auto whole = print_whole<type>("status");
        MEMBER(code), MEMBER(message);
    }
    {
        using type = options;
        const auto whole = print_whole<type>("options");
        MEMBER(max_threads), MEMBER(context), MEMBER(status);
    }
    {
        using type = interval;
        const auto whole = print_whole<type>("interval");
        MEMBER(low), MEMBER(high);
    }
    {
        using type = blocksizes;
        const auto whole = print_whole<type>("blocksizes");
        MEMBER(mc), MEMBER(kc), MEMBER(nc);
    }
    {
        using type = auxinfo_t;
        const auto whole = print_whole<type>("auxinfo_t");
        MEMBER(a_next), MEMBER(b_next), MEMBER(c_next), MEMBER(m_next), MEMBER(n_next), MEMBER(ldc_next);
    }
    {
        using type = detail::spacing;
        const auto whole = print_whole<type>("detail::spacing");
        MEMBER(stride), MEMBER(pointers), MEMBER(pointer_count);
    }
    {
        using type = detail::batch_spacing;
        const auto whole = print_whole<type>("detail::batch_spacing");
        MEMBER(count), MEMBER(a), MEMBER(b), MEMBER(c);
    }
    {
        using type = context_options;
        const auto whole = print_whole<type>("context_options");
        MEMBER(config), MEMBER(portable_bits), MEMBER(blocks), MEMBER(providers), MEMBER(executor);
        MEMBER(kernel_library), MEMBER(sgemm_kernel), MEMBER(dgemm_kernel), MEMBER(cgemm_kernel);
        MEMBER(zgemm_kernel), MEMBER(status);
    }
    {
        using type = explanation;
        const auto whole = print_whole<type>("explanation");
        MEMBER(provider), MEMBER(config), MEMBER(kernel), MEMBER(mr), MEMBER(nr), MEMBER(path),
            MEMBER(blocks);
        MEMBER(threads), MEMBER(details);
    }
    {
        using type = provider;
        const auto whole = print_whole<type>("provider");
        MEMBER(name), MEMBER(rank), MEMBER(for_float), MEMBER(for_double), MEMBER(for_complex_float);
        MEMBER(for_complex_double);
    }
#ifdef WITH_OPENCL
    {
        using type = opencl::buffer_view<float>;
        const auto whole = print_whole<type>("opencl::buffer_view");
        MEMBER(buffer), MEMBER(offset), MEMBER(rows), MEMBER(cols), MEMBER(row_stride), MEMBER(col_stride);
        MEMBER(conjugate);
    }
    {
        using type = opencl::options;
        const auto whole = print_whole<type>("opencl::options");
        MEMBER(status);
    }
#endif
}

/// Their members are private. The C++ client shows that the library finds them.
void print_classes() {
    print_whole<error>("error");
    print_whole<context>("context");
    print_whole<executor>("executor");
    print_whole<executor::job>("executor::job");
}

void print_values() {
    print_whole<index_t>("index_t");
    VALUE(activation::none), VALUE(activation::relu), VALUE(activation::gelu), VALUE(relu), VALUE(gelu);
    VALUE(triangle::lower), VALUE(triangle::upper), VALUE(side::left), VALUE(side::right);

    VALUE(errc::ok), VALUE(errc::invalid_argument), VALUE(errc::shape_mismatch), VALUE(errc::overlap);
    VALUE(errc::overflow), VALUE(errc::wrong_config), VALUE(errc::unavailable), VALUE(errc::out_of_memory);
    VALUE(errc::callback_failed);

    VALUE(operation::gemm), VALUE(operation::gemmt), VALUE(operation::symm), VALUE(operation::hemm);
    VALUE(operation::syrk), VALUE(operation::herk), VALUE(operation::syr2k), VALUE(operation::her2k);
    VALUE(operation::trmm), VALUE(operation::trsm);

    VALUE(cpu_features::none), VALUE(cpu_features::avx2), VALUE(cpu_features::fma),
        VALUE(cpu_features::avx512);
    VALUE(cpu_features::avx512_vnni), VALUE(cpu_features::avx512_bf16), VALUE(cpu_features::neon);
    VALUE(cpu_features::neon_dot);

    VALUE(PENTAD_VERSION_MAJOR), VALUE(PENTAD_ROW_MAJOR), VALUE(PENTAD_COL_MAJOR), VALUE(PENTAD_NO_TRANS);
    VALUE(PENTAD_TRANS), VALUE(PENTAD_CONJ_TRANS);

    VALUE(PENTAD_OK), VALUE(PENTAD_INVALID_LAYOUT), VALUE(PENTAD_INVALID_TRANSA),
        VALUE(PENTAD_INVALID_TRANSB);
    VALUE(PENTAD_INVALID_M), VALUE(PENTAD_INVALID_N), VALUE(PENTAD_INVALID_K), VALUE(PENTAD_INVALID_ALPHA);
    VALUE(PENTAD_INVALID_A), VALUE(PENTAD_INVALID_LDA), VALUE(PENTAD_INVALID_B), VALUE(PENTAD_INVALID_LDB);
    VALUE(PENTAD_INVALID_BETA), VALUE(PENTAD_INVALID_C), VALUE(PENTAD_INVALID_LDC);
}

}  // namespace

int main() {
    print_blas_type<float>("float");
    print_blas_type<double>("double");
    print_blas_type<std::complex<float>>("complex<float>");
    print_blas_type<std::complex<double>>("complex<double>");
    print_operands<bfloat16>("bfloat16");
    print_operands<std::int8_t>("int8_t");
    print_operands<std::int32_t>("int32_t");
    print_plain_structs();
    print_classes();
    print_values();
}
