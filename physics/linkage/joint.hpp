#pragma once

#include <krene/core/math/scalar.hpp>

namespace krene::linkage {

/// Angles are measured from the starting pose.
template <class T>
struct Joint {
    T angle;
    T rate;
    T target;
};

/// One step of angle'' = (target - angle) / tau^2 - 2 angle' / tau, which is critically damped. The error is
/// (e + (e' + e / tau) t) exp(-t / tau), so joints take the same path whatever the step.
template <class T>
class Approach {
public:
    KRENE_INLINE Approach(const T& time_constant, const T& step) : step_(step), quickness_(T(1) / time_constant) {
        const T x = step * quickness_;
        decay_ = T(24) / (T(24) + x * (T(24) + x * (T(12) + x * (T(4) + x)))); // exp(-x), and below 1 for any x
    }

    /// A joint stops dead at its limits.
    KRENE_INLINE void move(Joint<T>& joint, const T& min_angle, const T& max_angle) const {
        const T error = joint.angle - joint.target;
        const T drift = step_ * (joint.rate + quickness_ * error);
        const T angle = joint.target + decay_ * (error + drift);
        const auto is_stopped = angle < min_angle || angle > max_angle;
        joint.rate = select(is_stopped, T(0), decay_ * (joint.rate - quickness_ * drift));
        joint.angle =
            select(is_stopped, min(max(angle, min_angle), max_angle), angle); // A NaN must not be clamped away.
    }

private:
    T step_;
    T quickness_;
    T decay_;
};

} // namespace krene::linkage
