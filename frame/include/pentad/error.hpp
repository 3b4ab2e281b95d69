// How a call fails. An invalid call writes nothing.
#pragma once

#include <exception>

#include <pentad/types.hpp>

namespace pentad {

enum class errc {
    ok = 0,
    invalid_argument,  ///< a negative size, a null pointer, or a value out of range
    shape_mismatch,    ///< extents that must be equal are not
    overlap,           ///< the output overlaps itself or an input
    overflow,          ///< a matrix spans more than the address space
    wrong_config,      ///< an operand was packed for another config
    unavailable,       ///< a config, kernel or provider does not exist, or cannot run here
    out_of_memory,    ///< for a packed operand, a plan or a context; a product never fails for lack of memory
    callback_failed,  ///< the program's provider or tile callback threw; the output is unspecified
};

/// The outcome of a call that was given `options::status`, and so does not throw.
struct status {
    errc code = errc::ok;
    char message[252] = {};  ///< names the argument and its value; empty when all is well

    constexpr bool ok() const noexcept { return code == errc::ok; }
};

class PENTAD_API error : public std::exception {
public:
    explicit error(const status& cause) noexcept : cause_(cause) {}

    errc code() const noexcept { return cause_.code; }
    const char* what() const noexcept override;

private:
    status cause_;
};

}  // namespace pentad
