#include "testsuite/process/trial.hpp"

#include <dlfcn.h>

#include <array>
#include <cmath>
#include <stdexcept>

#include "testsuite/process/stored_operand.hpp"

namespace pentad::test {
namespace {

using enum routine;
using wide = dense<cdouble>;

constexpr cdouble unread = -std::numeric_limits<double>::quiet_NaN();

part half_of(const call& what) { return what.uplo == 'L' ? part::lower : part::upper; }
part updated_by(const call& what) { return what.updates_triangle() ? half_of(what) : part::whole; }
bool is_hermitian(const call& what) { return what.op == herk || what.op == her2k || what.op == hemm; }
bool ignores_c(const call& what) { return (what.is_in_place() ? what.alpha : what.beta) == 0.0; }

template <class Function>
void for_each_element(wide& x, Function function) {
    for (index_t j = 0; j < x.n; ++j)
        for (index_t i = 0; i < x.m; ++i) function(x(i, j), i, j);
}

/// Element (i, j) is u(i) / u(j) for units u, so the inverse is bidiagonal and a solution stays small.
wide solvable_triangle(index_t order, bool is_complex, random_source& random) {
    const wide units = tabulate<cdouble>(order, 1, [&](index_t, index_t) {
        return random.pick({1.0, -1.0}) * (is_complex && random.one_in(2) ? cdouble(0, 1) : 1);
    });
    return tabulate<cdouble>(order, order,
                             [&](index_t i, index_t j) { return units(i, 0) * std::conj(units(j, 0)); });
}

values make_values(const call& what, const conditions& how) {
    random_source random(static_cast<std::uint64_t>(what.m) * 1000 + static_cast<std::uint64_t>(what.n));
    const auto integers = [&](index_t m, index_t n, char transposition = 'N') {
        if (transposition != 'N') std::swap(m, n);
        const double shift = what.type == 'i' ? 0 : 1.5;  // B's bytes are unsigned
        return tabulate<cdouble>(m, n, [&](index_t, index_t) {
            const std::uint64_t bits = random.bits();
            const auto digit = [&](std::uint64_t from) {
                return 2 * (static_cast<double>(from % 4) - shift);
            };
            return cdouble(digit(bits), what.is_complex() ? digit(bits / 4) : 0);
        });
    };
    const index_t order = what.side == 'L' ? what.m : what.n;
    values given{.a = {}, .b = {}, .c = integers(what.m, what.n)};
    if (what.op == trsm) given.a = solvable_triangle(order, what.is_complex(), random);
    else given.a = what.has_square_a() ? integers(order, order) : integers(what.m, what.k, what.transa);
    if (what.op <= gemmt) given.b = integers(what.k, what.n, what.transb);
    if (what.op == syr2k || what.op == her2k) given.b = integers(what.m, what.k, what.transa);
    if (what.op == symm || what.op == hemm) given.b = integers(what.m, what.n);
    if (how.adjust) how.adjust(given);

    for_each_element(given.c, [&](cdouble& x, index_t i, index_t j) {
        if (i == j && what.updates_triangle() && is_hermitian(what)) x.imag(0);
        if (ignores_c(what) || !in_part(updated_by(what), i, j)) x = unread;
    });
    if (!what.has_square_a()) return given;
    for_each_element(given.a, [&](cdouble& x, index_t i, index_t j) {
        if (!in_part(half_of(what), i, j) || (i == j && what.is_in_place() && what.diag == 'U')) x = unread;
    });
    return given;
}

wide as_seen(const wide& x, char transposition) {
    return transposition == 'N' ? x : conjugated(transposed(x), transposition == 'C');
}

wide square_a_as_seen(const call& what, wide a) {
    if (!what.is_in_place()) return mirrored(a, half_of(what), is_hermitian(what));
    for_each_element(a, [&](cdouble& x, index_t i, index_t j) {
        if (std::isnan(x.real())) x = i == j ? 1 : 0;
    });
    return as_seen(a, what.transa);
}

/// Keeps the sum of terms M x, for a random x.
class projection {
public:
    projection(index_t m, index_t n, part region) : region_(region), x_(n, 1), sum_(m, 1) {
        random_source random(7);
        for (cdouble& each : x_.values) each = static_cast<double>(random.between(1, 1000));
    }

    void add(cdouble scale, const wide& c) {
        for (index_t j = 0; j < c.n; ++j)
            for (index_t i = 0; i < c.m; ++i)
                if (in_part(region_, i, j)) sum_(i, 0) += scale * c(i, j) * x_(j, 0);
    }

    /// Each row of a triangle takes in one more column of `right` than the row before.
    void add(cdouble scale, const wide& left, const wide& right) {
        wide partial(right.m, 1);
        const auto take_column = [&](index_t j) {
            for (index_t p = 0; p < right.m; ++p) partial(p, 0) += right(p, j) * x_(j, 0);
        };
        for (index_t j = 0; region_ == part::whole && j < right.n; ++j) take_column(j);
        for (index_t step = 0; step < left.m; ++step) {
            const index_t i = region_ == part::upper ? left.m - 1 - step : step;
            if (region_ != part::whole) take_column(i);
            for (index_t p = 0; p < left.n; ++p) sum_(i, 0) += scale * left(i, p) * partial(p, 0);
        }
    }

    index_t first_nonzero_row() const {
        for (index_t i = 0; i < sum_.m; ++i)
            if (sum_(i, 0) != 0.0) return i;
        return -1;
    }

private:
    part region_;
    wide x_, sum_;
};

/// The definition's two sides, one subtracted from the other.
projection residual(const call& what, const values& given, const wide& after) {
    projection sum(what.m, what.n, updated_by(what));
    const auto add_sided = [&](cdouble scale, const wide& other) {
        const wide square = square_a_as_seen(what, given.a);
        sum.add(scale, what.side == 'L' ? square : other, what.side == 'L' ? other : square);
    };
    if (what.op == trsm && what.alpha != 0.0) {
        add_sided(-1, after);
        sum.add(what.alpha, given.c);
        return sum;
    }
    sum.add(-1, after);
    if (!what.is_in_place() && what.beta != 0.0) sum.add(what.beta, given.c);
    if (what.alpha == 0.0) return sum;

    if (what.has_square_a()) {
        add_sided(what.alpha, what.op == trmm ? given.c : given.b);
    } else if (what.op <= gemmt) {
        sum.add(what.alpha, as_seen(given.a, what.transa), as_seen(given.b, what.transb));
    } else {
        const char mirror = is_hermitian(what) ? 'C' : 'T';
        const wide a = as_seen(given.a, what.transa);
        const wide b = what.op <= herk ? a : as_seen(given.b, what.transa);
        sum.add(what.alpha, a, as_seen(b, mirror));
        if (what.op > herk)
            sum.add(mirror == 'C' ? std::conj(what.alpha) : what.alpha, b, as_seen(a, mirror));
    }
    return sum;
}

template <class... Arguments>
void invoke(void* function, Arguments... arguments) {
    reinterpret_cast<void (*)(Arguments...)>(function)(arguments...);
}

int cblas_code(char transposition) {
    return transposition == 'N' ? 111 : 112 + (transposition == 'C' ? 1 : 0);
}

}  // namespace

void* overlay() {
    static void* const library = dlopen(OVERLAY_PATH, RTLD_NOW);
    if (library == nullptr) throw std::runtime_error("cannot open " OVERLAY_PATH);
    return library;
}

trial::trial(const call& what, const conditions& how, void* library)
    : call_(what), function_(dlsym(library, what.symbol().c_str())), given_(make_values(what, how)) {
    if (function_ == nullptr) throw std::runtime_error("the library lacks " + what.symbol());
    const int exponent = !how.subnormal ? 0 : (what.type == 'd' || what.type == 'z' ? -1074 : -148);
    const int of_a = what.is_in_place() ? 0 : exponent / (what.op == syrk || what.op == herk ? 2 : 1);
    const char sums = what.type == 'b' ? 's' : (what.type == 'i' ? 'w' : what.type);
    a_ = std::make_unique<stored_operand>(what.type, given_.a, how, of_a);
    b_ = std::make_unique<stored_operand>(what.type, given_.b, how, 0);
    c_ = std::make_unique<stored_operand>(sums, given_.c, how, exponent);
    a_->freeze();
    b_->freeze();
}

trial::~trial() = default;

void trial::run() const {
    const auto& [type, op, m, n, k, transa, transb, side, uplo, diag, wide_alpha, wide_beta] = call_;
    const bool is_empty = m == 0 || n == 0;
    const bool reads_inputs = !is_empty && wide_alpha != 0.0 && (k != 0 || call_.has_square_a());
    const std::byte* a = reads_inputs ? a_->data() : nullptr;
    const std::byte* b = reads_inputs ? b_->data() : nullptr;
    std::byte* c = is_empty ? nullptr : c_->data();
    const int lda = a_->ld(), ldb = b_->ld(), ldc = c_->ld();

    // A real scalar is the first half of a complex one.
    alignas(cdouble) std::array<std::byte, 2 * sizeof(cdouble)> scalars{};
    std::byte* alpha = scalars.data();
    std::byte* beta = alpha + sizeof(cdouble);
    const char precision = type == 'd' || type == 'z' ? 'z' : 'c';
    write_element(precision, alpha, wide_alpha);
    write_element(precision, beta, wide_beta);
    const auto single_alpha = static_cast<float>(wide_alpha.real()),
               single_beta = static_cast<float>(wide_beta.real());

    constexpr int column_major = 102;
    if (type == 'i') {
        constexpr int fixed_offset = 173;
        const std::int32_t offset = 0;
        invoke(function_, column_major, cblas_code(transa), cblas_code(transb), fixed_offset, m, n, k,
               single_alpha, a, lda, std::int8_t{}, b, ldb, std::int8_t{}, single_beta, c, ldc, &offset);
    } else if (op == gemm_batch) {
        // The problems share A, and each has some of the columns. Their strides must fit an int.
        const int count = n % 3 == 0 ? 3 : (n % 5 == 0 ? 5 : n);
        const int width = is_empty ? n : n / count;
        const auto batch = [&](auto batch_alpha, auto batch_beta) {
            invoke(function_, column_major, cblas_code(transa), cblas_code(transb), m, width, k, batch_alpha,
                   a, lda, 0, b, ldb, width * ldb, batch_beta, c, ldc, width * ldc, count);
        };
        if (type == 's') batch(single_alpha, single_beta);
        else if (type == 'd') batch(wide_alpha.real(), wide_beta.real());
        else batch(alpha, beta);
    } else if (op == gemm) {
        invoke(function_, &transa, &transb, &m, &n, &k, alpha, a, &lda, b, &ldb, beta, c, &ldc);
    } else if (op == gemmt) {
        invoke(function_, &uplo, &transa, &transb, &m, &k, alpha, a, &lda, b, &ldb, beta, c, &ldc);
    } else if (op <= herk) {
        invoke(function_, &uplo, &transa, &m, &k, alpha, a, &lda, beta, c, &ldc);
    } else if (op <= her2k) {
        invoke(function_, &uplo, &transa, &m, &k, alpha, a, &lda, b, &ldb, beta, c, &ldc);
    } else if (op <= hemm) {
        invoke(function_, &side, &uplo, &m, &n, alpha, a, &lda, b, &ldb, beta, c, &ldc);
    } else {
        invoke(function_, &side, &uplo, &transa, &diag, &m, &n, alpha, a, &lda, c, &ldc);
    }
}

void trial::reset() { c_->store(given_.c); }

dense<cdouble> trial::result() const { return c_->load(); }

std::string trial::check() const {
    wide after = result();
    bool kept_the_rest = c_->gaps_intact();
    for_each_element(after, [&](const cdouble& x, index_t i, index_t j) {
        if (!in_part(updated_by(call_), i, j) && !std::isnan(x.real())) kept_the_rest = false;
    });
    if (!kept_the_rest) return call_.text() + " wrote outside its result";
    const index_t row = residual(call_, given_, after).first_nonzero_row();
    return row < 0 ? "" : call_.text() + " is wrong in row " + std::to_string(row);
}

}  // namespace pentad::test
