// From a symbol of level 1 or 2 to its routine. Unlike one of level 3, it may return a value, and a setting
// may leave it to the host.
#pragma once

// A program may link the overlay's archive beside another BLAS, whose definitions then win.
#define PENTAD_BINDING __attribute__((weak))

#include "frame/blas/symbol.hpp"
#include "frame/vectors/at_once.hpp"

namespace pentad::blas {

/// Runs any call.
struct on_engine {
    template <class Call>
    auto operator()(const Call& call) const {
        return unchecked::perform(call);
    }
};

/// Runs a call that is one call of a kernel, and declines any other.
struct on_kernel {
    const vector_set& kernels;
    bool& declined;

    template <class T>
    [[gnu::always_inline]] vector_result<T> operator()(const vector_call<T>& call) const {
        declined = !fits_at_once(call);
        return declined ? vector_result<T>{} : run_at_once(kernels, call);
    }
    template <class T>
    [[gnu::always_inline]] void operator()(const matrix_call<T>& call) const {
        declined = !try_at_once(kernels.of<T>(), call);
    }
};

/// The body of a symbol. A routine of level 2 has a layout, and returns the position of an invalid argument.
template <int Level, class Routine, class Result = void>
struct vector_routine {
    template <language Spoken, naming Named, class... Arguments>
    [[gnu::always_inline]] static Result call(entry<Spoken, Named> self, Arguments... arguments) {
        return serve<Spoken, Arguments...>(arguments..., self.name, Named, self.caller);
    }

    /// The same, but first tries a short cut that is compiled into the symbol.
    template <language Spoken, naming Named, class... Arguments>
    [[gnu::always_inline]] static Result call_inline(entry<Spoken, Named> self, Arguments... arguments) {
        const vector_set* kernels = unchecked::plain_vectors.load(std::memory_order_acquire);
        if (kernels != nullptr && (Named != naming::plain || is_known_narrow(Spoken, self.caller)))
            [[likely]] {
            bool declined = false;
            const auto outcome =
                apply<Spoken>(on_kernel{*kernels, declined},
                              {.is_wide = Named == naming::wide, .skips_blanks = false}, arguments...);
            if (!declined && (Level == 1 || outcome == 0)) [[likely]]
                return static_cast<Result>(outcome);
        }
        return call(self, arguments...);
    }

private:
    template <language Spoken, class... Arguments>
    [[gnu::always_inline]] static auto apply(auto run, argument_reader value_of, Arguments... arguments) {
        if constexpr (Level == 2 && Spoken == language::fortran) {
            return Routine::apply(run, PENTAD_COL_MAJOR, value_of(arguments)...);
        } else if constexpr (Level == 1 && std::is_void_v<Result>) {
            Routine::apply(run, value_of(arguments)...);
            return 0;
        } else {
            return Routine::apply(run, value_of(arguments)...);
        }
    }

    template <language Spoken, class... Arguments>
    [[gnu::noinline]] static Result serve(Arguments... arguments, const char* name, naming named,
                                          const void* caller) {
        void* host = host_of_vector_routine({name, Spoken, named}, caller);
        if (host == nullptr) [[likely]] {
            const auto outcome = apply<Spoken>(on_engine{}, reader_for(Spoken, named, caller), arguments...);
            if constexpr (Level == 2) {
                if (outcome != 0) host = report_or_find_host({name, Spoken, named}, caller, outcome);
            }
            if (host == nullptr) return static_cast<Result>(outcome);
        }
        return call_host<Result>(host, arguments...);
    }
};

}  // namespace pentad::blas
