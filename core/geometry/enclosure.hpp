#pragma once

#include <krene/core/geometry/solid.hpp>
#include <krene/core/record.hpp>

#include <limits>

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

    /// Of the obstacle that the point is nearest to, or deepest in. There must be one.
    template <class T>
    [[nodiscard]] KRENE_INLINE Proximity<T, D> nearest_obstacle(const Vec<T, D>& point) const {
        Proximity<T, D> nearest = obstacles[0].proximity(point, periodicity);
        for (int k = 1; k < obstacle_count; ++k) {
            const Proximity<T, D> next = obstacles[k].proximity(point, periodicity);
            nearest.normal = select(next.distance < nearest.distance, next.normal, nearest.normal);
            nearest.distance = min(nearest.distance, next.distance);
        }
        return nearest;
    }

    /// Whether any lane is within `reach` of a wall or an obstacle.
    template <class T>
    [[nodiscard]] KRENE_INLINE bool is_near(const Vec<T, D>& position, Real reach) const {
        T nearest = obstacle_count > 0 ? nearest_obstacle(position).distance : T(reach);
        KRENE_UNROLL
        for (int a = 0; a < D; ++a) {
            if (periodicity.period[a] == 0) {
                nearest = min(nearest, min(position[a], T(size[a]) - position[a]));
            }
        }
        return any(nearest < T(reach));
    }

    /// Where a particle that moved from `start` ends up. It is put back on any surface that it crossed, and
    /// rebounds with `restitution` times the speed at which it came in. Without obstacles nothing here branches,
    /// which lets a compiler dissolve the adjoint's tape.
    template <bool Obstacles = true, class T>
    [[nodiscard]] KRENE_INLINE Motion<T, D> collide(const Vec<T, D>& start, Motion<T, D> motion) const {
        motion = off_walls(motion);
        if (Obstacles && obstacle_count > 0 && any(nearest_obstacle(values_of(motion.position)).distance < clearance)) {
            const auto surface = primitive([&](const auto& point) { return nearest_obstacle(point); }, motion.position);
            const auto hit = surface.distance < T(clearance);
            const T approach = min(dot(motion.velocity, surface.normal), T(0));
            motion.position += select(hit, T(clearance) - surface.distance, T(0)) * surface.normal;
            motion.velocity -= select(hit, T(1 + restitution) * approach, T(0)) * surface.normal;
            motion = off_walls(motion);
            // Where two surfaces meet, leaving one can mean entering the other. Such a particle stays where it was.
            const auto wedged = nearest_obstacle(values_of(motion.position)).distance < clearance / 2;
            motion = {select(wedged, start, motion.position), select(wedged, Vec<T, D>{}, motion.velocity)};
        }
        motion.position = primitive([&](const auto& point) { return periodicity.wrapped(point); }, motion.position);
        return motion;
    }

private:
    template <class T>
    [[nodiscard]] KRENE_INLINE Motion<T, D> off_walls(Motion<T, D> motion) const {
        KRENE_UNROLL
        for (int a = 0; a < D; ++a) {
            const Real margin = periodicity.period[a] == 0 ? clearance : std::numeric_limits<Real>::lowest() / 2;
            const T low(margin);
            const T high(size[a] - margin);
            const T x = motion.position[a];
            const T v = motion.velocity[a];
            const auto leaving = (x < low && v < T(0)) || (high < x && T(0) < v);
            motion.position[a] = min(max(x, low), high);
            motion.velocity[a] = select(leaving, T(-restitution), T(1)) * v;
        }
        return motion;
    }
};

} // namespace krene
