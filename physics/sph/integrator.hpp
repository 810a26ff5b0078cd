#pragma once

// Both schemes are a kick, a drift and a kick, with new densities and forces after the drift:
//
//   v* = v + (dt - late) a      x' = x + dt v*      v' = v* + late a'
//
// `late` is dt / 2 for velocity Verlet, which is second order, and 0 for symplectic Euler.

#include <krene/core/geometry/enclosure.hpp>
#include <krene/physics/sph/records.hpp>

namespace krene::sph {

template <class Real>
struct TimeStep {
    Real size = 0;
    Real late = 0;
};

template <class Real, int D>
struct KickAndDrift {
    TimeStep<Real> step;
    Enclosure<Real, D> enclosure;

    template <class T>
    KRENE_INLINE Particle<T, D> operator()(const Particle<T, D>& particle) const {
        const Vec<T, D> velocity = particle.velocity + T(step.size - step.late) * particle.acceleration;
        const Motion<T, D> motion =
            enclosure.collide(particle.position, Motion<T, D>{particle.position + T(step.size) * velocity, velocity});
        return {motion.position, particle.compression, motion.velocity, particle.acceleration};
    }
};

/// The velocity at the end of the step, to the scheme's order, before the new forces are known.
template <class Real, class T, int D>
KRENE_INLINE Vec<T, D> predicted_velocity(const TimeStep<Real>& step, const Particle<T, D>& drifted) {
    return drifted.velocity + T(step.late) * drifted.acceleration;
}

template <class Real>
struct FinalKick {
    TimeStep<Real> step;

    template <class T, int D>
    KRENE_INLINE Particle<T, D> operator()(const Coefficients<T, D>& k, const FluidSample<T, D>& self,
                                           const Particle<T, D>& drifted, const Vec<T, D>& from_fluid,
                                           const Vec<T, D>& from_walls) const {
        const Vec<T, D> acceleration = k.gravity + from_fluid + from_walls;
        return {self.position, self.compression, drifted.velocity + T(step.late) * acceleration, acceleration};
    }
};

} // namespace krene::sph
