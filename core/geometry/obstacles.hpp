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

/// Solids that no particle may enter, however fast it is.
template <class Real, int D>
struct Obstacles {
    const Solid<Real, D>* solids = nullptr;
    int count = 0;
    Periodicity<Real, D> periodicity;
    Real restitution = 0;
    Real clearance = 0; ///< Kept from every surface, so that rounding never puts a particle behind one.

    [[nodiscard]] KRENE_INLINE Obstacles only(int k) const {
        return {solids + k, 1, periodicity, restitution, clearance};
    }

    /// Of the solid that the point is nearest to, or deepest in. There must be one.
    template <class T>
    [[nodiscard]] KRENE_INLINE Proximity<T, D> proximity(const Vec<T, D>& point) const {
        return Obstacles(*this).search_solids(point);
    }

    /// How much of a move can be made before it would be well inside a solid, in strides too short to jump the
    /// thinnest. It is constant between jumps, and so plays no part in a gradient. Zero if no lane ends in a solid.
    template <class T>
    [[nodiscard]] KRENE_INLINE T share_to_hit(const Vec<T, D>& start, const Vec<T, D>& end) const {
        return Obstacles(*this).march(start, end);
    }

    /// These two stay out of line, or else every kind of solid would be compiled into every caller. They are called on
    /// a copy, since each GPU thread would otherwise copy all the arguments of its kernel, to have an address for them.
    template <class T>
    [[nodiscard]] KRENE_OUT_OF_LINE Proximity<T, D> search_solids(const Vec<T, D>& point) const {
        Proximity<T, D> result{T(std::numeric_limits<Real>::max()), Vec<T, D>::filled(0)};
        for (int k = 0; k < count; ++k) {
            const Proximity<T, D> next = solids[k].proximity(point, periodicity);
            result.normal = select(next.distance < result.distance, next.normal, result.normal);
            result.distance = min(result.distance, next.distance);
        }
        return result;
    }

    template <class T>
    [[nodiscard]] KRENE_OUT_OF_LINE T march(const Vec<T, D>& start, const Vec<T, D>& end) const {
        const T length = sqrt(norm_squared(end - start));
        const T at_end = search_solids(end).distance - clearance;
        if (!any(at_end < T(2) * length || at_end < T(0))) { // A mesh's distance may rise at nearly twice the rate.
            return T(0);
        }
        Real stride = std::numeric_limits<Real>::max();
        for (int k = 0; k < count; ++k) {
            stride = min(stride, (solids[k].half_thickness + clearance) / 2);
        }
        const T strides = min(nearest(length / stride + Real(0.5)), T(4096));
        T share = 1;
        for (Real taken = 1; any(T(taken) < strides * share); ++taken) {
            const T next = T(taken) / max(strides, T(1));
            const auto deep = search_solids(start + next * (end - start)).distance < T(clearance - stride / 2);
            share = select(deep && next < share, next, share);
        }
        return any(share < T(1) || at_end < T(0)) ? share : T(0);
    }

    /// Cuts a move short at that share, puts the particle back on the surface, and lets it rebound.
    template <class T>
    [[nodiscard]] KRENE_INLINE Motion<T, D> deflect(const Vec<T, D>& start, Motion<T, D> motion, const T& share) const {
        motion.position -= (T(1) - share) * (motion.position - start);
        const auto surface = primitive([&](const auto& point) { return proximity(point); }, motion.position);
        const auto hit = surface.distance < T(clearance);
        const T approach = min(dot(motion.velocity, surface.normal), T(0));
        motion.position += select(hit, T(clearance) - surface.distance, T(0)) * surface.normal;
        motion.velocity -= select(hit, T(1 + restitution) * approach, T(0)) * surface.normal;
        return motion;
    }
};

} // namespace krene
