#pragma once

// Walls that extrapolate the fluid (Adami, Hu and Adams 2012).

#include <krene/core/geometry/enclosure.hpp>
#include <krene/core/neighbors/pair.hpp>
#include <krene/physics/sph/kernel.hpp>
#include <krene/physics/sph/tait.hpp>

namespace krene::sph {

/// Spares the fluid far from any wall the search for wall particles.
template <class Real, int D>
struct NearWall {
    Enclosure<Real, D> enclosure;
    Real reach; ///< Infinite where there are bodies, of which the enclosure knows nothing.

    template <class T>
    KRENE_INLINE bool operator()(const Vec<T, D>& position) const {
        return reach > std::numeric_limits<Real>::max() || any(enclosure.is_near(position, reach));
    }
};

/// A wall particle within a radius of a rank's fluid is extrapolated from the fluid within a radius of itself. So fluid
/// beside a wall is seen from twice as far, and wall particles need no messages.
template <class Real, int D>
struct ReachOfFluid {
    NearWall<Real, D> near;
    Real radius;
    Real most;

    template <class T>
    KRENE_INLINE T operator()(const Vec<T, D>& position) const {
        return near.reach > std::numeric_limits<Real>::max()
                   ? T(most)
                   : select(near.enclosure.is_near(position, near.reach), T(most), T(radius));
    }
};

/// Kernel-weighted sums of the fluid around a place.
template <class T, int D>
struct Smoothed {
    T weight;
    T pressure;
    Vec<T, D> velocity;

    /// What turns the sums into means. Far from any fluid, the means are zero.
    [[nodiscard]] KRENE_INLINE T normaliser() const { return T(1) / max(weight, T(1e-12F)); }
};

template <class Real>
struct SmoothFluid {
    Kernel<Real> kernel;

    template <class T, int D, class Place>
    KRENE_INLINE Smoothed<T, D> operator()(const Coefficients<T, D>& k, const Pair<T, D>& pair, const Place& /*place*/,
                                           const FluidSample<T, D>& fluid) const {
        const T weight = kernel.weight(pair.distance_squared);
        return {weight, weight * pressure_beside(k, fluid, pair.offset), weight * fluid.velocity};
    }
};

/// The pressure balances gravity across the wall. The velocity is the fluid's mirrored in the wall's, so that the
/// two agree at the surface.
struct ExtrapolateToWall {
    template <class T, int D>
    KRENE_INLINE WallSample<T, D> operator()(const Coefficients<T, D>& k, const WallParticle<T, D>& wall,
                                             const Smoothed<T, D>& fluid) const {
        const T mean = fluid.normaliser();
        const T pressure = mean * fluid.pressure;
        const T density =
            T(1) + max(pressure - k.background_pressure, T(0)) / k.stiffness; // Tait's equation, to first order.
        return {wall.position, wall.grip, T(2) * wall.velocity - mean * fluid.velocity, pressure / square(density)};
    }
};

} // namespace krene::sph
