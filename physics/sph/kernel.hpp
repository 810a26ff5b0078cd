#pragma once

#include <krene/core/record.hpp>
#include <krene/physics/sph/definition.hpp>

namespace krene::sph {

/// A smoothing kernel W, times the volume V of a particle at rest. With q = r / radius, its shape is
///
///   Wendland C2     (1 - q)^4 (1 + 4 q)
///   cubic spline    (1 - q)^3 - 4 max(1/2 - q, 0)^3
///   poly6 / spiky   (1 - q^2)^3 for values, and (1 - q)^3 for gradients
template <class Real>
struct Kernel {
    KernelKind kind = KernelKind::wendland;
    Real radius = 1;
    Real inverse_radius = 1 / radius;
    Real weight_scale = 1;
    Real slope_scale = 1;

    template <class To>
    [[nodiscard]] Kernel<To> as() const {
        return {kind, To(radius), To(inverse_radius), To(weight_scale), To(slope_scale)};
    }

    /// V W
    template <class T>
    [[nodiscard]] KRENE_INLINE T weight(const T& distance_squared) const {
        return primitive([&](const auto& x) { return weight_at(x); }, distance_squared);
    }

    /// F = V W' / r, so that the gradient is F times the pair's offset. It is never positive.
    template <class T>
    [[nodiscard]] KRENE_INLINE T slope(const T& distance_squared) const {
        return primitive([&](const auto& x) { return slope_at(x); }, distance_squared);
    }

private:
    template <class T>
    [[nodiscard]] KRENE_INLINE T weight_at(const T& distance_squared) const {
        if (kind == KernelKind::poly6_spiky) {
            const T rest = max(T(1) - distance_squared * T(square(inverse_radius)), T(0));
            return T(weight_scale) * rest * square(rest);
        }
        const T q = quick_sqrt(distance_squared) * T(inverse_radius);
        const T rest = max(T(1) - q, T(0));
        if (kind == KernelKind::wendland) {
            return square(square(rest)) * (T(weight_scale) + T(4 * weight_scale) * q);
        }
        const T inner = max(T(Real(0.5)) - q, T(0));
        return T(weight_scale) * (rest * square(rest) - T(4) * inner * square(inner));
    }

    template <class T>
    [[nodiscard]] KRENE_INLINE T slope_at(const T& distance_squared) const {
        const T distance = quick_sqrt(distance_squared);
        const T q = distance * T(inverse_radius);
        const T rest = max(T(1) - q, T(0));
        if (kind == KernelKind::wendland) {
            return T(-slope_scale) * rest * square(rest);
        }
        const T inverse_q = distance * T(radius) * quick_inverse(distance_squared);
        if (kind == KernelKind::cubic) {
            return T(-slope_scale) * select(q < T(Real(0.5)), T(2) - T(3) * q, square(rest) * inverse_q);
        }
        // The spike is rounded off inside a tenth of the radius, so that coincident particles feel no jump.
        return T(-slope_scale) * square(rest) * min(inverse_q, T(10));
    }
};

} // namespace krene::sph
