#pragma once

#include <krene/core/io/detail/text.hpp>

#include <array>
#include <cstdint>
#include <cstring>

namespace krene::io::detail {

/// Reads words and numbers in turn, whatever lines they are on. It throws InputError, with the file and the place, for
/// what is not there. So a loop over a count that the file gives ends with the file.
class Tokens {
public:
    /// With `has_comments`, the rest of a line after a # is passed over.
    Tokens(std::string_view bytes, const std::string& file_name, bool has_comments);

    /// Numbers are read as bytes from the next line on, until the next word.
    void begin_binary();

    [[nodiscard]] bool at_end();
    std::string_view word();
    std::string_view rest_of_line();

    /// Moves to just past `marker`.
    void skip_past(std::string_view marker);

    double real();
    std::array<double, 3> point(int dimensions);

    /// `Stored` is its type in a binary file.
    template <class Stored = std::int32_t>
    std::int64_t integer() {
        return binary_ ? static_cast<std::int64_t>(take<Stored>()) : parsed_integer();
    }

    template <class Stored = std::int32_t>
    std::int64_t integer(std::string_view name, std::int64_t low, std::int64_t high = INT64_MAX) {
        return in_range(integer<Stored>(), name, low, high);
    }

    [[noreturn]] void refuse(std::string_view cause) const;

private:
    template <class Stored>
    Stored take() {
        if (bytes_.size() - at_ < sizeof(Stored)) {
            refuse("the file is cut short");
        }
        Stored value;
        std::memcpy(&value, bytes_.data() + at_, sizeof(value));
        at_ += sizeof(value);
        return value;
    }

    std::int64_t parsed_integer();
    [[nodiscard]] std::int64_t in_range(std::int64_t value, std::string_view name, std::int64_t low,
                                        std::int64_t high) const;

    std::string_view bytes_;
    const std::string& file_name_;
    bool has_comments_;
    bool binary_ = false;
    std::size_t at_ = 0;
};

} // namespace krene::io::detail
