#include "testsuite/vectors/harness/call.hpp"

#include "testsuite/support/text.hpp"

namespace pentad::test {
namespace {

cdouble draw_number(char type, bool is_exact, random_source& random) {
    if (!is_exact) return rounded_to(type, random.value<cdouble>());
    const std::uint64_t bits = random.bits();
    const auto digit = [](std::uint64_t from) { return static_cast<double>(from % 4) * 2 - 3; };
    return rounded_to(type, {digit(bits), digit(bits / 4)});
}

/// Makes x the product of the triangle and what x was, which is then the solution.
void make_solvable_exactly(const vector_call& call, vector_values& values) {
    std::vector<cdouble> product = values.x;
    if (call.diag != 'U') std::fill(product.begin(), product.end(), 0);
    call.for_each_element([&](index_t i, index_t j, std::size_t at) {
        if (call.transposes()) std::swap(i, j);
        const cdouble a = call.trans == 'C' || call.trans == 'R' ? std::conj(values.a[at]) : values.a[at];
        product.data()[i] += a * values.x.data()[j];
    });
    values.x = product;
}

}  // namespace

bool vector_call::ignores_inputs() const {
    const action does = routine->does;
    return alpha == 0.0 &&
           (does == action::axpy || does == action::axpby || does == action::mv || routine->writes_a());
}

bool vector_call::returns_at_once() const {
    const action does = routine->does;
    if (!is_in_cpp && (m <= 0 || n <= 0)) return true;
    if (!is_in_cpp && incx <= 0 && routine->needs_positive_increment()) return true;
    if (does == action::scal) return alpha == 1.0;
    if (does == action::rotm) return rotation[0] == -2;
    return ignores_inputs() && (!routine->takes(parameter::beta) || beta == 1.0);
}

std::pair<index_t, index_t> vector_call::diagonals() const {
    const index_t below = routine->is_band() ? kl : m, above = routine->is_band() ? ku : n;
    if (!routine->takes(parameter::uplo)) return {below, above};
    const index_t none = diag == 'U' ? -1 : 0;
    return {uplo == 'L' ? below : none, uplo == 'L' ? none : above};
}

std::string vector_call::text() const {
    std::string line = symbol() + (by_rows ? " by rows " : " ") + std::string{uplo, trans, diag};
    const std::pair<const char*, index_t> numbers[] = {{" m=", m},
                                                       {" n=", n},
                                                       {" kl=", kl},
                                                       {" ku=", ku},
                                                       {" incx=", incx},
                                                       {" incy=", incy},
                                                       {" pad=", pad},
                                                       {" step=", step},
                                                       {" line_sign=", line_sign},
                                                       {" shift=", place.shift}};
    for (const auto& [name, value] : numbers) line += name + std::to_string(value);
    const std::pair<const char*, bool> facts[] = {
        {" at_start", place.at_start}, {" fenced", place.fenced},         {" exact", is_exact},
        {" in_cpp", is_in_cpp},        {" not_hermitian", !is_hermitian}, {" conjugate_x", conjugate_x},
        {" conjugate_y", conjugate_y}, {" conjugate_a", conjugate_a}};
    for (const auto& [name, holds] : facts) line += holds ? name : "";
    return line + " alpha=" + number_text(alpha) + " beta=" + number_text(beta);
}

void draw_storage(vector_call& call, random_source& random) {
    const auto increment = [&] { return random.pick<index_t>({1, 1, 1, -1, 2, -3}); };
    const bool contiguous = random.one_in(2);
    call.incx = contiguous ? 1 : increment();
    call.incy = contiguous ? 1 : increment();
    if (!call.is_in_cpp && call.routine->needs_positive_increment()) call.incx = std::abs(call.incx);
    call.pad = random.pick<index_t>({0, 0, 1, 3, 16});
    call.place = {.at_start = random.one_in(2), .shift = random.one_in(3) ? random.between(1, 15) : 0};
}

vector_call draw_call(const vector_routine& routine, index_t rows, index_t cols, random_source& random,
                      bool is_exact) {
    using enum parameter;
    vector_call call = {.routine = &routine,
                        .m = routine.takes(m) ? rows : cols,
                        .n = cols,
                        .is_exact = is_exact,
                        .seed = random.bits()};
    if (routine.is_band()) {
        // From the main diagonal alone to more than there are.
        call.kl = random.size_up_to(call.m + 3) - 1;
        call.ku = routine.takes(ku) ? random.size_up_to(cols + 3) - 1 : call.kl;
    }
    if (routine.takes(uplo)) call.uplo = random.pick({'L', 'U'});
    if (routine.takes(trans)) call.trans = random.pick({'N', 'N', 'T', 'C', 'R'});
    if (routine.takes(diag)) call.diag = random.pick({'N', 'N', 'U'});
    const auto scalar = [&](parameter complex) -> cdouble {
        const cdouble any = draw_number(routine.type, is_exact, random);
        return routine.takes(complex) ? random.pick<cdouble>({1, -1, any.real(), any, any, any}) : any.real();
    };
    if (routine.takes(alpha) || routine.takes(real_alpha)) call.alpha = scalar(alpha);
    if (routine.takes(beta) || routine.takes(real_beta)) call.beta = scalar(beta);
    if (routine.takes(beta) && random.one_in(4)) call.beta = 0;
    if (routine.takes(rotation)) {
        auto& h = call.rotation;
        for (double& entry : h) entry = scalar(alpha).real();
        h[0] = random.pick({-1, 0, 1});
        if (h[0] == 0) h[1] = h[4] = 1;
        if (h[0] == 1) h[2] = -(h[3] = 1);
    }
    if (routine.has_fortran_names() && random.one_in(3)) call.spelt = all_spellings()[0];
    call.by_rows = routine.has_matrix() && !call.spelt.is_fortran && random.one_in(2);
    draw_storage(call, random);
    return call;
}

vector_values draw_values(const vector_call& call) {
    const vector_routine& routine = *call.routine;
    random_source random(call.seed);
    const auto number = [&] { return draw_number(routine.type, call.is_exact, random); };
    const auto draw_vector = [&](index_t size, index_t increment) {
        std::vector<cdouble> values(
            static_cast<std::size_t>(std::clamp<index_t>(size, 0, increment == 0 ? 1 : INT64_MAX)));
        for (cdouble& value : values) value = number();
        return values;
    };
    vector_values values = {.a = {}, .x = draw_vector(call.x_size(), call.incx), .y = {}};
    if (routine.takes(parameter::y)) values.y = draw_vector(call.y_size(), call.incy);

    const bool solves = routine.does == action::trsv;
    const auto width = static_cast<double>(routine.is_band() ? call.kl + 1 : call.n);
    call.for_each_element([&](index_t i, index_t j, std::size_t) {
        cdouble value = number();
        if (solves && i == j) {
            const cdouble power = random.pick<cdouble>({2, -2, routine.is_complex() ? cdouble(0, 2) : 4});
            value = call.is_exact ? power : rounded_to(routine.type, power + value);
        } else if (solves && !call.is_exact) {
            value = rounded_to(routine.type, value / width);
        }
        values.a.push_back(value);
    });
    if (solves && call.is_exact) make_solvable_exactly(call, values);
    return values;
}

}  // namespace pentad::test
