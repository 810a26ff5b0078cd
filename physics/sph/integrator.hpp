#pragma once

// Both schemes are a kick, a drift and a kick, with new densities and forces after the drift:
//
//   v* = v + (dt - late) a + dt push      x' = x + dt v*      v' = v* + late a'
//
// `late` is dt / 2 for velocity Verlet, which is second order, and 0 for symplectic Euler.

#include <krene/core/geometry/enclosure.hpp>
#include <krene/physics/sph/records.hpp>

namespace krene::sph {

template <class Real, int D>
struct KickAndDrift {
    Enclosure<Real, D> enclosure;
    const Solid<Real, D>* actuators = nullptr;
    int actuator_count = 0;

    template <class T>
    KRENE_INLINE Particle<T, D> operator()(const Drive<T, D>& drive, const Particle<T, D>& particle) const {
        Vec<T, D> velocity = particle.velocity + (drive.step - drive.late) * particle.acceleration;
        for (int k = 0; k < actuator_count; ++k) {
            const auto inside =
                actuators[k].proximity(values_of(particle.position), enclosure.periodicity).distance < Real(0);
            velocity += select(inside, drive.step, T(0)) * drive.pushes[k];
        }
        const Motion<T, D> motion =
            enclosure.collide(particle.position, Motion<T, D>{particle.position + drive.step * velocity, velocity});
        return {motion.position, particle.compression, motion.velocity, particle.acceleration};
    }
};

/// The velocity at the end of the step, to the scheme's order, before the new forces are known.
template <class T, int D>
KRENE_INLINE Vec<T, D> predicted_velocity(const Coefficients<T, D>& k, const Particle<T, D>& drifted) {
    return drifted.velocity + k.late * drifted.acceleration;
}

struct FinalKick {
    template <class T, int D>
    KRENE_INLINE Particle<T, D> operator()(const Coefficients<T, D>& k, const FluidSample<T, D>& self,
                                           const Particle<T, D>& drifted, const Vec<T, D>& from_fluid,
                                           const Vec<T, D>& from_walls) const {
        const Vec<T, D> acceleration = k.gravity + from_fluid + from_walls;
        return {self.position, self.compression, drifted.velocity + k.late * acceleration, acceleration};
    }
};

} // namespace krene::sph
