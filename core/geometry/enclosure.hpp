#pragma once

#include <krene/core/geometry/obstacles.hpp>

#include <limits>

namespace krene {

/// A box from the origin to `size`, with obstacles in it, that no particle may leave.
template <class Real, int D>
struct Enclosure : Obstacles<Real, D> {
    using Obstacles<Real, D>::periodicity;
    using Obstacles<Real, D>::clearance;

    Vec<Real, D> size{};

    /// Whether each lane is within `reach` of a wall or an obstacle.
    template <class T>
    [[nodiscard]] KRENE_INLINE auto is_near(const Vec<T, D>& position, Real reach) const {
        T nearest = this->count > 0 ? this->proximity(position).distance : T(reach);
        KRENE_UNROLL
        for (int a = 0; a < D; ++a) {
            if (periodicity.period[a] == 0) {
                nearest = min(nearest, min(position[a], T(size[a]) - position[a]));
            }
        }
        return nearest < T(reach);
    }

    /// Where a particle that moved from `start` ends up. It is put back on any surface that it crossed, and
    /// rebounds with `restitution` times the speed at which it came in. Without obstacles nothing here branches,
    /// which lets a compiler dissolve the adjoint's tape.
    template <bool HasObstacles = true, class T>
    [[nodiscard]] KRENE_INLINE Motion<T, D> collide(const Vec<T, D>& start, Motion<T, D> motion) const {
        motion = off_walls(motion);
        using Value = decltype(value_of(start[0]));
        const Value share = HasObstacles && this->count > 0
                                ? this->share_to_hit(values_of(start), values_of(motion.position))
                                : Value(0);
        if (HasObstacles && any(Value(0) < share)) {
            motion = off_walls(this->deflect(start, motion, T(share)));
            // Where two surfaces meet, leaving one can mean entering the other. Such a particle stays where it was.
            const auto wedged = this->proximity(values_of(motion.position)).distance < clearance / 2;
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
            motion.velocity[a] = select(leaving, T(-this->restitution), T(1)) * v;
        }
        return motion;
    }
};

} // namespace krene
