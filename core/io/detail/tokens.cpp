#include <krene/core/io/detail/tokens.hpp>

#include <krene/core/error.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace krene::io::detail {

Tokens::Tokens(std::string_view bytes, const std::string& file_name, bool has_comments)
    : bytes_(bytes), file_name_(file_name), has_comments_(has_comments),
      at_(bytes.size() - without_preamble(bytes).size()) {}

void Tokens::begin_binary() {
    skip_past("\n");
    binary_ = true;
}

bool Tokens::at_end() {
    while (at_ < bytes_.size()) {
        if (has_comments_ && bytes_[at_] == '#') {
            rest_of_line();
        } else if (static_cast<unsigned char>(bytes_[at_]) <= ' ') {
            ++at_;
        } else {
            return false;
        }
    }
    return true;
}

std::string_view Tokens::word() {
    binary_ = false;
    if (at_end()) {
        refuse("the file is cut short");
    }
    const std::size_t start = at_;
    while (at_ < bytes_.size() && static_cast<unsigned char>(bytes_[at_]) > ' ') {
        ++at_;
    }
    return bytes_.substr(start, at_ - start);
}

std::string_view Tokens::rest_of_line() {
    const std::size_t start = at_;
    at_ = std::min(bytes_.find_first_of("\r\n", at_), bytes_.size());
    return bytes_.substr(start, at_ - start);
}

void Tokens::skip_past(std::string_view marker) {
    const std::size_t found = bytes_.find(marker, at_);
    if (found == std::string_view::npos) {
        refuse("the file is cut short");
    }
    at_ = found + marker.size();
}

double Tokens::real() {
    double value = binary_ ? take<double>() : 0;
    if (const std::string_view text = binary_ ? "" : word();
        (!binary_ && !parse(text, value)) || !std::isfinite(value)) {
        refuse(fmt::format("expected a finite number, found \"{:.40}\"", text));
    }
    return value;
}

std::array<double, 3> Tokens::point(int dimensions) {
    return {real(), real(), dimensions == 3 ? real() : 0};
}

std::int64_t Tokens::parsed_integer() {
    long long value = 0;
    if (const std::string_view text = word(); !parse(text, value)) {
        refuse(fmt::format("expected a whole number, found \"{:.40}\"", text));
    }
    return value;
}

std::int64_t Tokens::in_range(std::int64_t value, std::string_view name, std::int64_t low, std::int64_t high) const {
    if (value < low || value > high) {
        refuse(fmt::format("{} cannot be {}", name, value));
    }
    return value;
}

void Tokens::refuse(std::string_view cause) const {
    const std::string_view before = bytes_.substr(0, at_);
    throw InputError(before.find('\0') != std::string_view::npos
                         ? fmt::format("{}: at byte {}: {}", file_name_, at_, cause)
                         : fmt::format("{}:{}: {}", file_name_, 1 + std::ranges::count(before, '\n'), cause));
}

} // namespace krene::io::detail
