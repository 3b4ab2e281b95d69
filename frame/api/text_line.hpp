// A line of text that is built without allocating, and is the same in every locale.
#pragma once

#include <algorithm>
#include <array>
#include <charconv>
#include <initializer_list>
#include <string_view>

#include <pentad/types.hpp>

namespace pentad::detail {

/// Words or a whole number.
class text_piece {
public:
    text_piece(std::string_view words) noexcept : words_(words) {}
    text_piece(const char* words) noexcept : words_(words) {}
    text_piece(index_t number) noexcept : number_(number), is_number_(true) {}

private:
    friend class text_line;
    std::string_view words_;
    index_t number_ = 0;
    bool is_number_ = false;
};

/// Drops what does not fit.
class text_line {
public:
    text_line() = default;
    text_line(std::initializer_list<text_piece> pieces) noexcept { append(pieces); }

    [[gnu::noinline]] void append(std::initializer_list<text_piece> pieces) noexcept {
        for (const text_piece& piece : pieces) {
            std::array<char, 20> digits{};
            std::string_view words = piece.words_;
            if (piece.is_number_) {
                words = {digits.data(), std::to_chars(digits.begin(), digits.end(), piece.number_).ptr};
            }
            size_ += words.copy(text_.data() + size_, text_.size() - size_);
        }
    }

    std::string_view view() const noexcept { return {text_.data(), size_}; }

private:
    std::array<char, 512> text_;
    std::size_t size_ = 0;
};

}  // namespace pentad::detail
