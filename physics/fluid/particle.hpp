#pragma once

#include <krene/core/geometry/obstacles.hpp>

namespace krene {

/// The state that a step of either fluid carries forward.
template <class T, int D>
struct Particle {
    Vec<T, D> position;
    T compression; ///< rho / rho0 - 1, which keeps all of a float's digits for the part that varies.
    Vec<T, D> velocity;
    Vec<T, D> acceleration;
};

/// How a surface holds the particles beside it.
template <class T, int D>
struct Grip {
    T friction;   ///< The share of its sliding that a particle loses in a step.
    T stickiness; ///< Per second squared.
};

template <class Real>
struct Drag {
    Real clearance = 0;
    Real stick_distance = 0;

    [[nodiscard]] KRENE_INLINE Real reach() const { return clearance + max(clearance, stick_distance); }

    /// The change in a velocity relative to a surface. Friction fades over one clearance, and at a gap d stickiness
    /// pulls by k d (1 - d / d_stick).
    template <class T, int D>
    KRENE_INLINE Vec<T, D> operator()(const Grip<T, D>& grip, const T& step, const Proximity<T, D>& surface,
                                      const Vec<T, D>& velocity) const {
        const T gap = max(surface.distance - T(clearance), T(0));
        const T rubbing = select(T(0) < step, grip.friction, T(0)) * max(T(1) - gap * T(1 / clearance), T(0));
        const T pull = step * grip.stickiness * gap * max(T(1) - gap * T(1 / stick_distance), T(0));
        return (rubbing * dot(velocity, surface.normal) - pull) * surface.normal - rubbing * velocity;
    }
};

} // namespace krene
