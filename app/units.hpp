#pragma once

#include <string>

namespace krene::app {

/// Three digits and a decimal prefix, as in "4.25 MB" for the unit "B", or "4.25 M steps" for " steps".
std::string with_prefix(double value, const std::string& unit);

/// As in "0:07" or "1:02:03".
std::string clock_time(double seconds);

/// The seconds in "90", "90s", "30m", "12h", "2d", or in Slurm's "MM:SS", "HH:MM:SS" and "D-HH:MM:SS". Throws
/// InputError, which names the `option`.
double seconds_in(const std::string& text, const std::string& option);

} // namespace krene::app
