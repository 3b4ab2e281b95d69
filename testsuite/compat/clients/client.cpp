// A program for the C++ interface of release 1.0, which calls every function that libpentad exported.
// Its argument is the path of the kernels. Elements are small integers, so every result is exact.
#include <algorithm>
#include <array>
#include <atomic>
#include <cstring>
#include <stdexcept>

#include <pentad/pentad.hpp>

#include "check.h"

extern "C" bool kernel_was_called_well();

namespace {

using namespace pentad;
using cfloat = std::complex<float>;
using cdouble = std::complex<double>;

constexpr index_t n = 5;

/// The exact n x n matrix that some operand stands for, by columns.
struct exact {
    cdouble at[n * n] = {};

    cdouble& operator()(index_t i, index_t j) { return at[i + j * n]; }
    cdouble operator()(index_t i, index_t j) const { return at[i + j * n]; }
    bool operator==(const exact&) const = default;
};

/// The matrix whose elements are element(i, j).
template <class Function>
exact tabulate(Function element) {
    exact x;
    for (index_t e = 0; e < n * n; ++e) x.at[e] = element(e % n, e / n);
    return x;
}

exact drawn(int seed, bool is_complex) {
    return tabulate([=](index_t i, index_t j) {
        return cdouble((seed + 2 * i + j * j) % 3, is_complex ? (seed + i * j + i) % 3 - 1 : 0);
    });
}

exact operator*(const exact& a, const exact& b) {
    exact c;
    for (index_t e = 0; e < n * n; ++e)
        for (index_t p = 0; p < n; ++p) c.at[e] += a(e % n, p) * b(p, e / n);
    return c;
}

exact operator*(double scalar, exact x) {
    for (cdouble& element : x.at) element *= scalar;
    return x;
}

exact operator+(exact x, const exact& y) {
    for (index_t e = 0; e < n * n; ++e) x.at[e] += y.at[e];
    return x;
}

exact flipped(const exact& x, bool conjugates) {
    return tabulate([&](index_t i, index_t j) { return conjugates ? std::conj(x(j, i)) : x(j, i); });
}

/// The lower triangle of one matrix, and the rest of another.
exact joined(const exact& below, const exact& above) {
    return tabulate([&](index_t i, index_t j) { return i >= j ? below(i, j) : above(i, j); });
}

exact with_diagonal(exact x, cdouble value) {
    for (index_t i = 0; i < n; ++i) x(i, i) = value;
    return x;
}

template <class T>
constexpr bool is_complex = std::is_same_v<T, cfloat> || std::is_same_v<T, cdouble>;

template <class T>
struct matrix {
    T at[n * n];

    explicit matrix(const exact& x) {
        for (index_t e = 0; e < n * n; ++e) {
            if constexpr (is_complex<T>) at[e] = static_cast<T>(x.at[e]);
            else if constexpr (std::is_same_v<T, bfloat16>) at[e] = to_bfloat16(x.at[e].real());
            else at[e] = static_cast<T>(x.at[e].real());
        }
    }
    matrix_view<T> view() { return col_major(at, n, n); }
    bool is(const exact& x) const { return std::equal(at, at + n * n, matrix(x).at); }
};

void check_for(const char* types, const char* what, bool holds) {
    check(holds, (std::string(what) + " for " + types).c_str());
}

template <class A, class B = A, class C = A>
void multiply(const char* types) {
    const exact x = drawn(0, is_complex<A>), y = drawn(1, is_complex<A>), z = drawn(2, is_complex<A>);
    const exact product = 2 * x * y + 3 * z;
    matrix<A> a(x);
    matrix<B> b(y);
    matrix<C> c[] = {matrix<C>(z), matrix<C>(z), matrix<C>(z), matrix<C>(z),
                     matrix<C>(z), matrix<C>(z), matrix<C>(z), matrix<C>(z)};

    gemm(2, a.view(), b.view(), 3, c[0].view());
    check_for(types, "gemm", c[0].is(product));

    gemm(2, pack_left(a.view()), b.view(), 3, c[1].view());
    const packed<B> right = pack_right(b.view());
    gemm(2, a.view(), right, 3, c[2].view());
    check_for(types, "packed operands", c[1].is(product) && c[2].is(product) && right.cols() == n);

    const gemm_plan plan(a.view(), b.view(), c[3].view());
    status outcome = {errc::overflow};
    plan(2, a.at, b.at, 3, c[3].at, &outcome);
    check_for(types, "gemm_plan", outcome.ok() && c[3].is(product));

    B* const each_b[] = {b.at, b.at};
    gemm_batch(2, 2, a.view(), batched(b.view(), each_b), 3, batched(c[4].view(), 2 * n * n));
    check_for(types, "gemm_batch", c[4].is(product) && c[5].is(z) && c[6].is(product));

    const scalar_t<C> bias[n] = {0, 1, 2, 3, 4};
    gemm(2, a.view(), b.view(), 3, fused(c[7].view(), {.bias = bias}));
    const exact columns = tabulate([](index_t, index_t j) { return j; });
    check_for(types, "a bias", c[7].is(product + columns));

    const explanation told = explain(a.view(), b.view(), c[0].view(), {.max_threads = 1});
    check_for(types, "explain",
              told.provider == "pentad" && !told.config.empty() && told.mr > 0 && told.nr > 0 &&
                  told.threads == 1 && to_string(told).find(told.path) != std::string::npos);
}

template <class T>
void level3(const char* type) {
    const exact x = with_diagonal(drawn(0, is_complex<T>), 1), y = drawn(1, is_complex<T>);
    const exact z = with_diagonal(drawn(2, is_complex<T>), 2);
    const exact symmetric = joined(x, flipped(x, false)), hermitian = joined(x, flipped(x, true));
    const exact triangle = joined(x, {});
    matrix<T> stored_a(x), stored_b(y), stored_c(z);
    const matrix_view<T> a = stored_a.view(), b = stored_b.view(), c = stored_c.view();
    const auto gives = [&](const char* what, const exact& result) {
        check_for(type, what, stored_c.is(result));
        stored_c = matrix<T>(z);
    };

    gemm(2, adjoint(a), transposed(b), 3, c);
    gives("gemm of transposes", 2 * flipped(x, true) * flipped(y, false) + 3 * z);
    gemmt(2, a, b, 3, lower(c));
    gives("gemmt", joined(2 * x * y + 3 * z, z));
    symm(2, lower(a), b, 3, c);
    gives("symm on the left", 2 * symmetric * y + 3 * z);
    symm(2, b, upper(transposed(a)), 3, c);
    gives("symm on the right", 2 * y * symmetric + 3 * z);
    hemm(2, lower(a), b, 3, c);
    gives("hemm on the left", 2 * hermitian * y + 3 * z);
    hemm(2, b, lower(a), 3, c);
    gives("hemm on the right", 2 * y * hermitian + 3 * z);
    syrk(2, a, 3, lower(c));
    gives("syrk", joined(2 * x * flipped(x, false) + 3 * z, z));
    herk(2, a, 3, lower(c));
    gives("herk", joined(2 * x * flipped(x, true) + 3 * z, z));
    syr2k(2, a, b, 3, lower(c));
    gives("syr2k", joined(2 * x * flipped(y, false) + 2 * y * flipped(x, false) + 3 * z, z));
    her2k(2, a, b, 3, lower(c));
    gives("her2k", joined(2 * x * flipped(y, true) + 2 * y * flipped(x, true) + 3 * z, z));
    trmm(2, lower(a), c);
    gives("trmm on the left", 2 * triangle * z);
    trmm(2, c, unit_lower(b));
    gives("trmm on the right", 2 * z * with_diagonal(joined(y, {}), 1));
    stored_c = matrix<T>(triangle * z * triangle);
    trsm(2, lower(a), c);
    trsm(3, c, lower(a));
    gives("trsm on both sides", 6 * z);

    const request<T> update = {.op = operation::syrk, .a = a, .c = c, .half = triangle::upper};
    perform(update);
    gives("perform", flipped(joined(x * flipped(x, false), flipped(z, false)), false));
    check_for(type, "explain of a request", explain(update).provider == "pentad" && explain(update).mr > 0);
}

/// Whether a product in this context is right, and who says that they would compute it.
template <class T>
explanation served(const context& where) {
    const exact x = drawn(0, is_complex<T>), y = drawn(1, is_complex<T>);
    matrix<T> a(x), b(y), c(x);
    gemm(2, adjoint(a.view()), b.view(), 3, c.view(), {.context = &where});
    if (!c.is(2 * flipped(x, true) * y + 3 * x)) return {.provider = "nobody, rightly"};
    return explain(a.view(), b.view(), c.view(), {.context = &where});
}

template <class T>
void use_kernel(const std::string& name, const context& loaded, const context& linked) {
    for (const context* where : {&loaded, &linked}) {
        const explanation told = served<T>(*where);
        check_for(name.c_str(), where == &loaded ? "kernel_library" : "a kernel's address",
                  kernel_was_called_well() && told.kernel == name && told.mr == 3 && told.nr == 2);
    }
}

void use_kernels(const char* path) {
    const context loaded({.kernel_library = path});
    const context linked({.sgemm_kernel = &pentad_sgemm_kernel,
                          .dgemm_kernel = &pentad_dgemm_kernel,
                          .cgemm_kernel = &pentad_cgemm_kernel,
                          .zgemm_kernel = &pentad_zgemm_kernel});
    use_kernel<float>("client_s", loaded, linked);
    use_kernel<double>("client_d", loaded, linked);
    use_kernel<cfloat>("client_c", loaded, linked);
    use_kernel<cdouble>("client_z", loaded, linked);
}

int requests_served = 0;

template <class T>
service<T> through_the_engine() {
    return {.operations = operation::gemm | operation::syrk,
            .run = [](const request<T>& r) { perform(r), ++requests_served; },
            .accepts = [](const request<T>& r) { return r.c.rows == n; }};
}

void use_provider() {
    register_provider({.name = "client",
                       .rank = 0,
                       .for_float = through_the_engine<float>(),
                       .for_double = through_the_engine<double>(),
                       .for_complex_float = through_the_engine<cfloat>(),
                       .for_complex_double = through_the_engine<cdouble>()});
    const context chosen({.providers = "client"});
    check(served<float>(chosen).provider == "client" && served<double>(chosen).provider == "client" &&
              served<cfloat>(chosen).provider == "client" && served<cdouble>(chosen).provider == "client" &&
              requests_served == 4,
          "a provider serves every type");
    const auto other = col_major<float>(nullptr, n + 1, n + 1);
    check(explain(other, other, other, {.context = &chosen}).provider == "pentad", "a provider may decline");
}

void use_executor() {
    struct counting final : executor {
        int offered = 0;
        int concurrency() const noexcept override { return 2; }
        void run(int threads, job work) override { offered = threads, work(); }
    } threads;
    const context with_threads({.executor = &threads});
    constexpr index_t size = 400;
    static float ones[size * size], sums[size * size];
    std::fill_n(ones, size * size, 1.0f);
    const auto a = col_major(ones, size, size);
    gemm(1, a, a, 0, col_major(sums, size, size), {.context = &with_threads});
    check(threads.offered == 2 && std::count(sums, sums + size * size, size) == size * size, "an executor");
}

void use_settings() {
    // A base class is built by another symbol than a whole object is.
    struct derived : context {
        explicit derived(const context_options& wanted) : context(wanted) {}
    };
    check(served<double>(derived({.config = "portable"})).config == "portable", "a config by name");

    const auto large = col_major<double>(nullptr, 2000, 2000);
    const context blocked({.blocks = {.kc = 64}});
    const context portable({.portable_bits = true, .blocks = {.kc = 64}});
    check(explain(large, large, large, {.context = &blocked}).blocks.kc == 64, "blocksizes");
    check(explain(large, large, large, {.context = &portable}).blocks.kc == 256, "portable bits");

    set_num_threads(3);
    check(num_threads() == 3 && explain(large, large, large, {.max_threads = 1}).threads == 1,
          "thread counts");
    check(std::string(version()).starts_with("1."), "version");
}

void use_every_step() {
    const std::uint8_t a[] = {13, 14};
    const std::int8_t b[] = {2, -3, 100};
    const float scale[] = {1, 1, 2}, row_scale[] = {1, 2}, bias[] = {1, 2, 3}, row_bias[] = {3, 1};
    std::array<std::uint8_t, 6> c = {};
    const auto add_column = [](matrix_view<float> tile, index_t, index_t col) {
        for (index_t i = 0; i < tile.rows; ++i)
            for (index_t j = 0; j < tile.cols; ++j) tile(i, j) += 2 * static_cast<float>(col + j);
    };
    gemm(1, quantized(row_major(a, 2, 1), 10), row_major(b, 1, 3), 0,
         fused(quantized(row_major(c.data(), 2, 3), 128),
               {scale, row_scale, bias, row_bias, relu, {-8, 50}, add_column, 2}));
    check(c == std::array<std::uint8_t, 6>{133, 129, 155, 137, 129, 155}, "every step of an epilogue");

    const float x = 1;
    float y = 0;
    gemm(1, col_major(&x, 1, 1), col_major(&x, 1, 1), 0, fused(col_major(&y, 1, 1), {.activation = gelu}));
    check(std::abs(y - 0.841345f) < 1e-4f, "gelu");
}

void use_errors() {
    float x[3] = {};
    const auto a = col_major(x, 1, 1), b = a.block(1, 0, 1, 1), c = a.block(2, 0, 1, 1);
    const auto code_of = [](const auto& left, const auto& right, const auto& result) {
        status outcome;
        gemm(1, left, right, 0, result, {.status = &outcome});
        return outcome.message[0] != '\0' ? outcome.code : errc::ok;
    };
    check(code_of(col_major<float>(nullptr, 1, 1), b, c) == errc::invalid_argument, "invalid_argument");
    check(code_of(a, b, a) == errc::overlap, "overlap");
    check(code_of(a, b, fused(c, {.on_tile = [](auto, auto, auto) { throw std::range_error("no"); }})) ==
              errc::callback_failed,
          "callback_failed");

    status outcome;
    const context unknown({.config = "no such config", .status = &outcome});
    check(outcome.code == errc::unavailable, "a context's status");
    register_provider({.name = "a,b"}, &outcome);
    check(outcome.code == errc::invalid_argument, "a provider's status");
    const error made(outcome);
    check(std::strcmp(made.error::what(), outcome.message) == 0, "an error that the program makes");

    errc caught = errc::ok;
    try {
        gemm(1, col_major(x, 1, 2), b, 0, c);
    } catch (const error& thrown) {
        if (*thrown.what() != '\0') caught = thrown.code();
    }
    check(caught == errc::shape_mismatch, "an error that the library throws");
}

}  // namespace

int main(int argc, char** argv) {
    if (argc != 2) return std::fputs("usage: client KERNEL_LIBRARY\n", stderr), 2;
    multiply<float>("float");
    multiply<double>("double");
    multiply<cfloat>("complex float");
    multiply<cdouble>("complex double");
    multiply<bfloat16, bfloat16, float>("bfloat16");
    multiply<std::uint8_t, std::int8_t, std::int32_t>("bytes into int32_t");
    multiply<std::int8_t, std::uint8_t, float>("bytes into float");
    multiply<std::int8_t>("bytes into bytes");
    level3<float>("float");
    level3<double>("double");
    level3<cfloat>("complex float");
    level3<cdouble>("complex double");
    use_kernels(argv[1]);
    use_provider();
    use_executor();
    use_settings();
    use_every_step();
    use_errors();
    return end_checks();
}
