#pragma once

#include <krene/core/archive.hpp>

#include <cmath>
#include <cstdint>
#include <optional>

namespace krene {

/// Simulated time, and the choice of each step's length.
class Clock {
public:
    /// Steps are adaptive unless one is fixed.
    explicit Clock(std::optional<double> fixed_step) : fixed_step_(fixed_step) {}

    [[nodiscard]] double time() const { return time_; }
    [[nodiscard]] std::int64_t steps() const { return steps_; }

    /// How many steps from zero come nearest to `target`. Unknown if they adapt.
    [[nodiscard]] std::optional<double> steps_to(double target) const {
        return fixed_step_ ? std::optional(std::ceil(target / *fixed_step_ - 0.5)) : std::nullopt;
    }

    [[nodiscard]] bool reached(double target) const {
        const std::optional<double> needed = steps_to(target);
        return needed ? static_cast<double>(steps_) >= *needed : time_ >= target * (1 - 1e-12);
    }

    /// Moves on by one step, and returns its length. Adaptive steps share the way to `target` evenly, since one
    /// short step before each frame would jolt the pressure.
    double tick(double target, double longest_stable) {
        ++steps_;
        if (fixed_step_) {
            time_ = static_cast<double>(steps_) * *fixed_step_;
            return *fixed_step_;
        }
        const double remaining = target - time_;
        const double steps_left = std::ceil(remaining / longest_stable);
        const double step = remaining > 0 && std::isfinite(remaining) ? remaining / steps_left : longest_stable;
        time_ = steps_left == 1 ? target : time_ + step;
        return step;
    }

    void keep(Archive& archive) {
        archive("time", time_);
        archive("steps", steps_);
        if (fixed_step_) {
            steps_ = std::llround(time_ / *fixed_step_); // The step may have been changed.
        }
    }

private:
    std::optional<double> fixed_step_;
    double time_ = 0;
    std::int64_t steps_ = 0;
};

} // namespace krene
