#include "testsuite/vectors/harness/trial.hpp"

#include <cmath>
#include <stdexcept>

namespace pentad::test {
namespace {

using site = stored_array::site;

index_t bytes_of(const vector_routine& routine) {
    return (routine.is_single() ? 4 : 8) * (routine.is_complex() ? 2 : 1);
}

/// A letter that is not among them gives the first number that is no enumerator.
index_t enumerator(parameter flag, index_t letter) {
    const std::string_view letters = flag == parameter::uplo ? "UL" : flag == parameter::diag ? "NU" : "NTCR";
    const index_t first = flag == parameter::uplo ? 121 : flag == parameter::diag ? 131 : 111;
    return first + static_cast<index_t>(std::min(letters.find(static_cast<char>(letter)), letters.size()));
}

/// Numbers in the routine's precision.
struct real_numbers {
    union {
        float singles[5];
        double doubles[5];
    };

    void set(bool is_single, int i, double value) {
        if (is_single) singles[i] = static_cast<float>(value);
        else doubles[i] = value;
    }
    double get(bool is_single, int i) const { return is_single ? singles[i] : doubles[i]; }
};

}  // namespace

vector_trial::vector_trial(const vector_call& what, vector_values values, void* library)
    : call(what),
      given(std::move(values)),
      function_(dlsym(library, what.symbol().c_str())),
      arguments_{what.by_rows ? 101 : 102,
                 what.uplo,
                 what.trans,
                 what.diag,
                 what.m,
                 what.n,
                 what.kl,
                 what.kl,
                 what.ku,
                 0,
                 what.incx,
                 what.incy} {
    if (function_ == nullptr) throw std::runtime_error("the library lacks " + what.symbol());
    const vector_routine& routine = *call.routine;
    const bool reads_y =
        routine.does != action::copy && !(routine.takes(parameter::beta) && call.beta == 0.0);
    store_matrix();
    x = store_vector(x_, given.x, parameter::incx, call.conjugate_x, true);
    y = store_vector(y_, given.y, parameter::incy, call.conjugate_y, reads_y);
    const bool writes = !call.returns_at_once();
    a_->seal(writes && routine.writes_a());
    x_->seal(writes && routine.writes_x());
    y_->seal(writes && routine.writes_y());
}

void vector_trial::store_matrix() {
    const vector_routine& routine = *call.routine;
    const bool is_band = routine.is_band(), is_packed = routine.is_packed(),
               is_hermitian = routine.is_symmetric() && call.is_hermitian;
    // By rows, a matrix is stored as its transpose would be by columns.
    const auto [below, above] = call.diagonals();
    const index_t before = std::max<index_t>(call.by_rows ? below : above, 0);
    const index_t after = std::max<index_t>(call.by_rows ? above : below, 0);
    const bool is_triangle = routine.takes(parameter::uplo), is_lower = (call.uplo == 'L') != call.by_rows;
    const index_t length =
        is_band ? before + after + 1 : std::max<index_t>(call.by_rows ? call.n : call.m, 1);

    // A leading dimension one short of the fences' stride keeps the diagonal at the edge of its page.
    const bool is_fenced = call.place.fenced && !is_packed;
    const index_t slope = is_triangle && !is_band && is_lower == call.place.at_start ? 1 : 0;
    const index_t ld = is_fenced ? stored_array::fence_stride(routine.type) - slope
                                 : ((length - 1) * std::abs(call.step) + 1 + call.pad) * call.line_sign;
    std::vector<site> sites;
    sites.reserve(given.a.size());
    call.for_each_element([&](index_t i, index_t j, std::size_t) {
        if (call.by_rows) std::swap(i, j);
        const index_t place = is_band ? before + i - j : i * call.step;
        if (is_packed) sites.push_back({0, i + (is_lower ? j * (2 * call.n - j - 1) : j * (j + 1)) / 2});
        else sites.push_back(is_fenced ? site{j, place - slope * j} : site{0, place + j * ld});
    });
    a_.emplace(routine.type, sites, call.place);
    call.for_each_element([&](index_t i, index_t j, std::size_t at) {
        a_->store(at, call.conjugate_a ? std::conj(given.a[at]) : given.a[at], is_hermitian && i == j);
    });
    argument(parameter::lda) = ld;
    a = {a_->data(), call.by_rows ? ld : call.step, call.by_rows ? call.step : ld};
}

vector_trial::view vector_trial::store_vector(std::optional<stored_array>& stored,
                                              const std::vector<cdouble>& values, parameter increment,
                                              bool conjugate, bool is_read) {
    index_t& step = argument(increment);
    const bool is_fenced = call.place.fenced && std::abs(step) > 1;
    if (is_fenced) step = (step < 0 ? -1 : 1) * stored_array::fence_stride(call.routine->type);
    // With a negative increment, BLAS is given the address of the last element.
    const auto size = static_cast<index_t>(values.size());
    const index_t distance = std::abs(step);
    std::vector<site> sites(values.size());
    for (index_t i = 0; i < size; ++i) {
        const index_t place = step < 0 ? size - 1 - i : i;
        sites.data()[i] = is_fenced ? site{place, 0} : site{0, place * distance};
    }
    stored.emplace(call.routine->type, sites, call.place);
    for (std::size_t i = 0; is_read && i < values.size(); ++i)
        stored->store(i, conjugate ? std::conj(values[i]) : values[i]);
    const index_t first = step < 0 && size > 0 ? (size - 1) * distance : 0;
    return {stored->data() + first * bytes_of(*call.routine), step, 0};
}

void vector_trial::run() {
    const vector_routine& routine = *call.routine;
    const bool is_fortran = call.spelt.is_fortran, is_single = routine.is_single();
    real_numbers alpha = {}, beta = {}, rotation = {}, written = {};
    for (int i = 0; i < 2; ++i) {
        alpha.set(is_single, i, i == 0 ? call.alpha.real() : call.alpha.imag());
        beta.set(is_single, i, i == 0 ? call.beta.real() : call.beta.imag());
        written.set(is_single, i, 12345);
    }
    for (int i = 0; i < 5; ++i) {
        const double flag = call.rotation[0];
        const bool is_implied = i != 0 && flag != -1 && (i == 1 || i == 4) == (flag == 0);
        rotation.set(is_single, i, is_implied ? NAN : call.rotation.data()[i]);
    }

    index_t words[most_words] = {}, *word = words;
    const void *reals[2] = {}, **real = reals;
    auto cells = arguments_;
    const auto pass = [&](const void* address) { *word++ = reinterpret_cast<index_t>(address); };
    const auto pass_operand = [&](const stored_array& operand, bool is_output) {
        pass(call.returns_at_once() || (call.ignores_inputs() && !is_output) ? nullptr : operand.data());
    };
    if (routine.has_matrix() && !is_fortran) *word++ = argument(parameter::layout);
    for (const parameter each : routine.parameters) {
        if (each < parameter::alpha) {
            index_t& cell = cells[static_cast<std::size_t>(each)];
            if (each <= parameter::diag && !is_fortran) cell = enumerator(each, cell);
            // What follows a 32-bit integer, in memory or in its register, must not matter.
            if (!call.spelt.is_wide) cell ^= index_t{0x55} << 40;
            if (is_fortran) pass(&cell);
            else *word++ = cell;
        } else if (each <= parameter::real_beta) {
            const void* scalar = each == parameter::alpha || each == parameter::real_alpha ? &alpha : &beta;
            if (is_fortran || (routine.is_complex() && each <= parameter::beta)) pass(scalar);
            else *real++ = scalar;
        } else if (each == parameter::a) {
            pass_operand(*a_, routine.writes_a());
        } else if (each <= parameter::y) {
            pass_operand(each == parameter::x ? *x_ : *y_, each == parameter::y);
        } else {
            pass(each == parameter::rotation ? &rotation : &written);
        }
    }

    if (routine.does == action::iamax) {
        const index_t index = is_fortran && !call.spelt.is_wide
                                  ? call_symbol<int, float>(function_, words, reals)
                                  : call_symbol<index_t, float>(function_, words, reals);
        // CBLAS counts from 0, and also gives 0 for none.
        result = static_cast<double>(is_fortran || call.returns_at_once() ? index - 1 : index);
    } else if (!routine.is_reduction() || routine.takes(parameter::result)) {
        (is_single ? call_symbol<void, float> : call_symbol<void, double>)(function_, words, reals);
        if (routine.is_reduction()) result = {written.get(is_single, 0), written.get(is_single, 1)};
    } else if (is_single && routine.name != "dsdot") {
        result = call_symbol<float, float>(function_, words, reals);
    } else {
        result = call_symbol<double, double>(function_, words, reals);
    }
}

vector_values vector_trial::outcome() const {
    const auto load_if = [](bool is_output, const stored_array& operand) {
        return is_output ? operand.load() : std::vector<cdouble>();
    };
    return {load_if(call.routine->writes_a(), *a_), load_if(call.routine->writes_x(), *x_),
            load_if(call.routine->writes_y(), *y_), result};
}

std::string vector_trial::check() const {
    const std::string fault = touched_only_outputs() ? check_against_definition(call, given, outcome())
                                                     : "it wrote outside its outputs";
    return fault.empty() ? fault : call.text() + ": " + fault;
}

bool have_same_bits(const vector_values& one, const vector_values& other) {
    const auto same_part = [](double x, double y) {
        return std::bit_cast<std::uint64_t>(x) == std::bit_cast<std::uint64_t>(y) ||
               (std::isnan(x) && std::isnan(y));
    };
    const auto same = [&](cdouble x, cdouble y) {
        return same_part(x.real(), y.real()) && same_part(x.imag(), y.imag());
    };
    for (const auto part : {&vector_values::a, &vector_values::x, &vector_values::y})
        if (!std::equal((one.*part).begin(), (one.*part).end(), (other.*part).begin(), (other.*part).end(),
                        same))
            return false;
    return same(one.result, other.result);
}

}  // namespace pentad::test
