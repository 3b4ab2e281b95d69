// The few instructions that the runtime needs and that C++ lacks. <cfenv> knows nothing of flushing to
// zero, and saves far more state than a hand-off between threads has time for.
#pragma once

#include <cstdint>

#if defined(__x86_64__)
#include <xmmintrin.h>
#elif !defined(__aarch64__)
#include <cfenv>
#endif

namespace pentad::detail {

/// A thread's floating-point state.
struct fp_state {
    std::uint32_t control = 0;  // rounding, flushing and traps
    std::uint32_t flags = 0;    // the exceptions raised so far
};

#if defined(__x86_64__)

inline void relax_while_spinning() noexcept { _mm_pause(); }

inline fp_state read_fp_state() noexcept {
    const std::uint32_t both = _mm_getcsr();
    return {both & ~std::uint32_t{_MM_EXCEPT_MASK}, both & _MM_EXCEPT_MASK};
}

inline void write_fp_state(fp_state state) noexcept { _mm_setcsr(state.control | state.flags); }

constexpr std::uint32_t without_traps(std::uint32_t control) noexcept { return control | _MM_MASK_MASK; }

#elif defined(__aarch64__)

// `yield` takes no time on cores without SMT.
inline void relax_while_spinning() noexcept { asm volatile("isb" ::: "memory"); }

inline fp_state read_fp_state() noexcept {
    std::uint64_t control = 0;
    std::uint64_t flags = 0;
    asm volatile("mrs %0, fpcr\n\tmrs %1, fpsr" : "=r"(control), "=r"(flags)::"memory");
    return {static_cast<std::uint32_t>(control), static_cast<std::uint32_t>(flags)};
}

inline void write_fp_state(fp_state state) noexcept {
    // Writing the control register drains the pipeline.
    if (read_fp_state().control != state.control) {
        asm volatile("msr fpcr, %0" ::"r"(std::uint64_t{state.control}) : "memory");
    }
    asm volatile("msr fpsr, %0" ::"r"(std::uint64_t{state.flags}) : "memory");
}

constexpr std::uint32_t without_traps(std::uint32_t control) noexcept {
    constexpr std::uint32_t trap_enables = 0x9f00;
    return control & ~trap_enables;
}

#else

inline void relax_while_spinning() noexcept {}

inline fp_state read_fp_state() noexcept {
    return {static_cast<std::uint32_t>(std::fegetround()),
            static_cast<std::uint32_t>(std::fetestexcept(FE_ALL_EXCEPT))};
}

inline void write_fp_state(fp_state state) noexcept {
    std::fesetround(static_cast<int>(state.control));
    std::feclearexcept(FE_ALL_EXCEPT);
    std::feraiseexcept(static_cast<int>(state.flags));
}

constexpr std::uint32_t without_traps(std::uint32_t control) noexcept { return control; }

#endif

/// Adds to this thread's exception flags, without trapping.
inline void raise_fp_flags(std::uint32_t flags) noexcept {
    const fp_state now = read_fp_state();
    if ((flags & ~now.flags) != 0) write_fp_state({now.control, now.flags | flags});
}

/// Until it is destroyed, this thread has the given modes, no traps, and flags of its own.
class borrowed_fp_modes {
public:
    explicit borrowed_fp_modes(std::uint32_t control) noexcept : saved_(read_fp_state()) {
        write_fp_state({without_traps(control), 0});
    }
    borrowed_fp_modes(const borrowed_fp_modes&) = delete;
    borrowed_fp_modes& operator=(const borrowed_fp_modes&) = delete;
    borrowed_fp_modes(borrowed_fp_modes&&) = delete;
    borrowed_fp_modes& operator=(borrowed_fp_modes&&) = delete;
    ~borrowed_fp_modes() { write_fp_state(saved_); }

private:
    fp_state saved_;
};

}  // namespace pentad::detail
