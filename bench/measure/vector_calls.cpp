#include "bench/measure/vector_calls.hpp"

#include "bench/shapes/parse.hpp"

namespace pentad::bench {
namespace {

/// Each argument is an address or an integer, and so is passed as one word. A callee never sees the words
/// beyond its own, so two signatures serve every routine.
class argument_list {
public:
    /// Fortran takes even an integer by its address.
    explicit argument_list(bool is_fortran) : is_fortran_(is_fortran) {}

    void add_word(std::intptr_t word) { words_.at(count_++) = word; }
    void add_address(const void* address) { add_word(reinterpret_cast<std::intptr_t>(address)); }
    /// It is 64 bits wide, which on a little-endian CPU also suits a library that reads 32.
    void add_integer(index_t value) {
        if (is_fortran_) add_address(&(integers_.at(count_) = value));
        else add_word(value);
    }

    template <class Result>
    Result call(void* function) const {
        const auto with = [&](auto... place) {
            return reinterpret_cast<Result (*)(decltype(+words_[place])...)>(function)(words_[place]...);
        };
        // A short call must not pay for words on the stack.
        return count_ <= 6 ? with(0, 1, 2, 3, 4, 5) : with(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13);
    }

private:
    static constexpr std::size_t most = 14;  // as gbmv has
    std::array<std::intptr_t, most> words_{};
    std::array<index_t, most> integers_{};
    std::size_t count_ = 0;
    bool is_fortran_;
};

/// No standard flag conjugates without transposing. But a row-major call with C does, to the same memory.
void add_row_major_flags(argument_list& list, const shape& call) {
    constexpr int upper = 121, lower = 122, non_unit = 131, unit = 132;
    list.add_word(cblas::row_major);
    if (call.is_triangular()) list.add_word(call.flag('u') == 'L' ? upper : lower);
    list.add_word(cblas::transposition('C'));
    if (call.is_triangular()) list.add_word(call.flag('d') == 'U' ? unit : non_unit);
}

void add_operand(argument_list& list, const operands& x, char name) {
    list.add_address(x.start_of(name));
    if (name != 'A') list.add_integer(1);
    else if (!x.call.is_packed()) list.add_integer(x.holder_of(name).size.ld);
}

void add_argument(argument_list& list, const operands& x, std::string_view name) {
    const shape& call = x.call;
    const bool is_row_major = call.flag('a') == 'R';
    const auto scalar = [&](scalar_name which) { return x.scalars.column(static_cast<index_t>(which)); };
    if (name == "m" || name == "n") list.add_integer((name == "m") != is_row_major ? call.m : call.n);
    else if (name == "k") list.add_integer(call.k);
    else if (name == "kl" || name == "ku")
        list.add_integer((name == "kl") != is_row_major ? call.kl : call.k - call.kl);
    else if (name.ends_with("alpha")) list.add_address(scalar(scalar_name::alpha));
    else if (name == "beta") list.add_address(scalar(scalar_name::beta));
    else if (name == "c") list.add_address(scalar(scalar_name::cosine));
    else if (name == "s") list.add_address(scalar(scalar_name::sine));
    else if (name == "param") list.add_address(scalar(scalar_name::form));
    else add_operand(list, x, name.front());
}

template <class Result>
timed_call keeping_value(void* function, const std::shared_ptr<argument_list>& list, const matrix& result) {
    return [=, value = result.data<Result>()] { *value = list->call<Result>(function); };
}

}  // namespace

timed_call bind_vector_call(const library& blas, const operands& x) {
    const shape& call = x.call;
    const std::string name = call.routine_name();
    // Fortran compilers return a complex value in different ways, and no symbol says which a library has.
    const bool returns_complex = call.does(action::dot) && is_complex(call.type);
    const bool is_row_major = call.flag('a') == 'R';
    const bool is_fortran = !returns_complex && !is_row_major;
    void* function =
        is_fortran ? blas.find_fortran(name) : blas.find_cblas(returns_complex ? name + "_sub" : name);
    if (function == nullptr) return {};

    const auto list = std::make_shared<argument_list>(is_fortran);
    const std::size_t letters = is_fortran ? call.flags.size() : 0;
    if (is_row_major) add_row_major_flags(*list, call);
    for (std::size_t i = 0; i < letters; ++i) list->add_address(&call.flags[i]);
    for (const std::string& each : split(call.kind->arguments, " ")) add_argument(*list, x, each);
    for (std::size_t i = 0; i < letters; ++i) list->add_word(1);  // the hidden length of each flag
    if (returns_complex) list->add_address(x.c.data());

    if (!call.returns_value() || returns_complex) return [=] { list->call<void>(function); };
    if (name.front() == 'i') return keeping_value<std::int32_t>(function, list, x.c);
    return name.front() == 's' ? keeping_value<float>(function, list, x.c)
                               : keeping_value<double>(function, list, x.c);
}

}  // namespace pentad::bench
