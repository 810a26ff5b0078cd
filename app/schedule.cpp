#include <krene/app/schedule.hpp>

#include <krene/core/error.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>

namespace krene::app {
namespace {

/// Takes the rounding error out of arithmetic on short decimals: 7 * 0.01 becomes 0.07, not 0.07000000000000001.
double tidy(double value) {
    return std::strtod(fmt::format("{:.15g}", value).c_str(), nullptr);
}

} // namespace

Schedule::Schedule(double end, std::optional<double> interval)
    : end_(end), interval_(interval.value_or(tidy(end / 100))) {
    if (!(interval_ > 0)) {
        throw InputError("output.interval", fmt::format("must be positive, but is {}", interval_));
    }

    // A multiple that all but meets the end is the end.
    constexpr double slack = 1e-6;
    const double frames = 1 + std::max(1.0, std::ceil((end / interval_) - slack));
    if (frames > max_frames) {
        throw InputError("output.interval", fmt::format("{} s makes {:.7g} frames in {} s, and the limit is {}",
                                                        interval_, frames, end, max_frames));
    }
    frames_ = static_cast<std::int64_t>(frames);
}

double Schedule::time(std::int64_t frame) const {
    return frame + 1 < frames_ ? tidy(static_cast<double>(frame) * interval_) : end_;
}

} // namespace krene::app
