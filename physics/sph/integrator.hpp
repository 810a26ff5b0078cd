#pragma once

// Both schemes are a kick, a drift and a kick, with new densities and forces after the drift:
//
//   v* = v + (dt - late) a + dt push      x' = x + dt v*      v' = v* + late a'
//
// `late` is dt / 2 for velocity Verlet, which is second order, and 0 for symplectic Euler.

#include <krene/core/geometry/enclosure.hpp>
#include <krene/physics/sph/records.hpp>

namespace krene::sph {

template <class Real, int D, bool HasObstacles = true>
struct KickAndDrift {
    Enclosure<Real, D> enclosure;
    const Solid<Real, D>* actuators = nullptr;
    int actuator_count = 0;

    template <class T>
    KRENE_INLINE Particle<T, D> operator()(const Drive<T, D>& drive, const Particle<T, D>& particle) const {
        Vec<T, D> velocity = particle.velocity + (drive.step - drive.late) * particle.acceleration;
        const auto place = values_of(particle.position);
        using Value = ScalarOf<decltype(place)>;
        auto inside = Vec<Value, most_actuators>::filled(0);
        for (int k = 0; k < actuator_count; ++k) {
            inside[k] =
                select(Obstacles<Real, D>{actuators + k, 1, enclosure.periodicity}.proximity(place).distance < Real(0),
                       Value(1), Value(0));
        }
        // Over every actuator that there could be, so that the adjoint's tape has a fixed length.
        Vec<T, D> push = T(inside[0]) * drive.pushes[0];
        KRENE_UNROLL
        for (int k = 1; k < most_actuators; ++k) {
            push += T(inside[k]) * drive.pushes[k];
        }
        velocity += drive.step * push;
        const Motion<T, D> motion = enclosure.template collide<HasObstacles>(
            particle.position, Motion<T, D>{particle.position + drive.step * velocity, velocity});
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
