#pragma once

#include <cstdint>
#include <optional>

namespace krene::app {

/// When frames are due: at time zero, at each multiple of the interval, and at the end.
class Schedule {
public:
    static constexpr std::int64_t max_frames = 1'000'000;

    Schedule() = default;

    /// `end` is positive. Throws InputError for an interval that is not, or that asks for over `max_frames`.
    Schedule(double end, std::optional<double> interval);

    [[nodiscard]] double end() const { return end_; }
    [[nodiscard]] double interval() const { return interval_; }
    [[nodiscard]] std::int64_t frames() const { return frames_; }
    [[nodiscard]] double time(std::int64_t frame) const;

private:
    double end_ = 0;
    double interval_ = 0;
    std::int64_t frames_ = 1;
};

} // namespace krene::app
