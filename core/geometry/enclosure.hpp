#pragma once

#include <krene/core/geometry/solid.hpp>

namespace krene {

template <class T, int D>
struct Motion {
    Vec<T, D> position;
    Vec<T, D> velocity;
};

/// A box from the origin to `size`, with obstacles in it, that no particle may leave.
template <class Real, int D>
struct Enclosure {
    Vec<Real, D> size{};
    Periodicity<Real, D> periodicity;
    const Solid<Real, D>* obstacles = nullptr;
    int obstacle_count = 0;
    Real restitution = 0;
    Real clearance = 0; ///< Kept from every surface, so that rounding never puts a particle behind one.

    /// Whether any lane is within `reach` of a wall or an obstacle.
    template <class T>
    [[nodiscard]] KRENE_INLINE bool is_near(const Vec<T, D>& position, Real reach) const {
        T nearest(reach);
        KRENE_UNROLL
        for (int a = 0; a < D; ++a) {
            if (periodicity.period[a] == 0) {
                nearest = min(nearest, min(position[a], T(size[a]) - position[a]));
            }
        }
        for (int k = 0; k < obstacle_count; ++k) {
            nearest = min(nearest, obstacles[k].proximity(position, periodicity).distance);
        }
        return any(nearest < T(reach));
    }

    /// Where a particle that moved from `start` ends up. It is put back on any surface that it crossed, and
    /// rebounds with `restitution` times the speed at which it came in.
    template <class T>
    [[nodiscard]] KRENE_INLINE Motion<T, D> collide(const Vec<T, D>& start, Motion<T, D> motion) const {
        bool touched = false;
        for (int k = 0; k < obstacle_count; ++k) {
            const Proximity<T, D> surface = obstacles[k].proximity(motion.position, periodicity);
            const auto hit = surface.distance < T(clearance);
            if (any(hit)) {
                touched = true;
                const T approach = min(dot(motion.velocity, surface.normal), T(0));
                motion.position += select(hit, T(clearance) - surface.distance, T(0)) * surface.normal;
                motion.velocity -= select(hit, T(1 + restitution) * approach, T(0)) * surface.normal;
            }
        }
        KRENE_UNROLL
        for (int a = 0; a < D; ++a) {
            if (periodicity.period[a] == 0) {
                const T low(clearance);
                const T high(size[a] - clearance);
                const T x = motion.position[a];
                const T v = motion.velocity[a];
                const auto leaving = (x < low && v < T(0)) || (high < x && T(0) < v);
                motion.position[a] = min(max(x, low), high);
                motion.velocity[a] = select(leaving, T(-restitution) * v, v);
            }
        }
        // Where two surfaces meet, leaving one can mean entering the other. Such a particle stays where it was.
        for (int k = 0; touched && k < obstacle_count; ++k) {
            const auto wedged = obstacles[k].proximity(motion.position, periodicity).distance < T(clearance / 2);
            motion.position = select(wedged, start, motion.position);
            motion.velocity = select(wedged, Vec<T, D>{}, motion.velocity);
        }
        motion.position = periodicity.wrapped(motion.position);
        return motion;
    }
};

} // namespace krene
