#include <krene/core/io/detail/text.hpp>

#include <krene/core/error.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <filesystem>

namespace krene::io::detail {
namespace {

std::string_view without_mark(std::string_view text) {
    return text.substr(text.starts_with("\xef\xbb\xbf") ? 3 : 0);
}

} // namespace

std::string lower_case(std::string_view text) {
    std::string result(text);
    std::ranges::transform(result, result.begin(), [](unsigned char letter) { return std::tolower(letter); });
    return result;
}

std::string extension_of(const std::string& file_name) {
    return lower_case(std::filesystem::path(file_name).extension().string());
}

std::string_view without_preamble(std::string_view text) {
    text = without_mark(text);
    return text.substr(std::min(text.find_first_not_of(" \t\r\n"), text.size()));
}

WordLines::WordLines(std::string_view text, const std::string& file_name)
    : rest_(without_mark(text)), file_name_(file_name) {}

bool WordLines::next() {
    words_.clear();
    while (words_.empty() && !rest_.empty()) {
        ++line_;
        for (bool ends_line = false; !ends_line && !rest_.empty();) {
            const std::size_t size =
                std::ranges::find_if(rest_, [](unsigned char c) { return c <= ' '; }) - rest_.begin();
            if (size > 0) {
                words_.push_back(rest_.substr(0, size));
            }
            rest_.remove_prefix(size);
            ends_line = rest_.starts_with('\n') || rest_.starts_with('\r');
            rest_.remove_prefix(rest_.starts_with("\r\n") ? 2 : std::min<std::size_t>(rest_.size(), 1));
        }
    }
    return !words_.empty();
}

double WordLines::number(std::size_t word) const {
    double value = 0;
    if (word >= words_.size()) {
        refuse("the line ends where a number is expected");
    }
    if (!parse(words_[word], value) || !std::isfinite(value)) {
        refuse(fmt::format("expected a finite number, found \"{:.40}\"", words_[word]));
    }
    return value;
}

long long WordLines::whole_number(std::string_view text) const {
    long long value = 0;
    if (!parse(text, value)) {
        refuse(fmt::format("expected a whole number, found \"{:.40}\"", text));
    }
    return value;
}

void WordLines::refuse(std::string_view cause) const {
    throw InputError(fmt::format("{}:{}: {}", file_name_, line_, cause));
}

} // namespace krene::io::detail
