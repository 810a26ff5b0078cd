#pragma once

#include <charconv>
#include <string>
#include <string_view>
#include <vector>

namespace krene::io::detail {

std::string lower_case(std::string_view text);

/// With its dot, in lower case.
std::string extension_of(const std::string& file_name);

/// Without a byte-order mark or blank space at its start.
std::string_view without_preamble(std::string_view text);

/// False unless all of `text` is one number.
template <class Number>
bool parse(std::string_view text, Number& value) {
    text.remove_prefix(text.starts_with('+') ? 1 : 0);
    const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    return stop == text.data() + text.size() && error == std::errc{};
}

/// Splits text into lines of words, with any line ending, and passes over blank lines.
class WordLines {
public:
    WordLines(std::string_view text, const std::string& file_name);

    /// False at the end of the text.
    bool next();

    [[nodiscard]] const std::vector<std::string_view>& words() const { return words_; }

    /// What follows the current line.
    [[nodiscard]] std::string_view rest() const { return rest_; }

    /// Throws InputError, as `refuse` does, unless the word is there and is a finite number.
    [[nodiscard]] double number(std::size_t word) const;

    /// The same for a whole number, of which `text` is a word or the start of one.
    [[nodiscard]] long long whole_number(std::string_view text) const;

    /// Throws InputError with the file, the line and the cause.
    [[noreturn]] void refuse(std::string_view cause) const;

private:
    std::string_view rest_;
    const std::string& file_name_;
    int line_ = 0;
    std::vector<std::string_view> words_;
};

} // namespace krene::io::detail
