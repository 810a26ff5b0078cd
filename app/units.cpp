#include <krene/app/units.hpp>

#include <krene/core/error.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <regex>

namespace krene::app {

std::string with_prefix(double value, const std::string& unit) {
    constexpr std::array prefixes{"", "k", "M", "G", "T", "P"};
    std::size_t power = 0;
    for (; value >= 999.5 && power + 1 < prefixes.size(); ++power) {
        value /= 1000;
    }
    return fmt::format("{:.3g}{}{}{}", value, power == 0 && unit.starts_with(' ') ? "" : " ", prefixes.at(power), unit);
}

std::string clock_time(double seconds) {
    const long long whole = std::llround(std::min(seconds, 1e12));
    if (whole < 3600) {
        return fmt::format("{}:{:02}", whole / 60, whole % 60);
    }
    return fmt::format("{}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60);
}

double seconds_in(const std::string& text, const std::string& option) {
    const auto number = [](const std::ssub_match& digits) {
        return digits.matched ? std::strtod(digits.str().c_str(), nullptr) : 0;
    };
    double seconds = 0;
    if (std::smatch parts; std::regex_match(text, parts, std::regex(R"((\d{1,9}(?:\.\d{1,9})?)([smhd]?))"))) {
        seconds = number(parts[1]) * (parts[2] == "d" ? 86400 : parts[2] == "h" ? 3600 : parts[2] == "m" ? 60 : 1);
    } else if (std::regex_match(text, parts, std::regex(R"((?:(?:(\d{1,4})-)?(\d{1,4}):)?(\d{1,4}):(\d\d))"))) {
        seconds = 86400 * number(parts[1]) + 3600 * number(parts[2]) + 60 * number(parts[3]) + number(parts[4]);
    }
    if (seconds <= 0) {
        throw InputError(
            fmt::format("{} {}: expected a positive time such as 90s, 30m, 12h or 1-12:00:00", option, text));
    }
    return seconds;
}

} // namespace krene::app
