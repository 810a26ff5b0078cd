#include <krene/app/units.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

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

} // namespace krene::app
