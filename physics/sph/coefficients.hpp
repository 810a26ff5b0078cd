#pragma once

#include <krene/physics/sph/records.hpp>

namespace krene::sph {

/// The constants that a world may have of its own, and that gradients are taken by.
template <class T, int D>
struct Physics {
    Vec<T, D> gravity;
    T viscosity;
    T sound_speed;
};

/// For a step of no length. The settings have their defaults filled in.
template <class T, int D>
Coefficients<T, D> coefficients_of(const Physics<T, D>& physics, const Settings& sph) {
    const T stiffness = square(physics.sound_speed);
    const T ch = physics.sound_speed * T(sph.support.value() * sph.spacing / 2);
    return {
        .gravity = physics.gravity,
        .hydrostatic_gradient = T(1) / stiffness * physics.gravity,
        .stiffness = stiffness,
        .background_pressure = T(sph.background_pressure.value() / sph.density),
        .viscosity = physics.viscosity,
        .damping = T(sph.artificial_viscosity.value()) * ch,
        .diffusion = T(sph.density_diffusion) * ch,
        .bulk_viscosity = T(sph.acoustic_damping) * ch,
        .step = T(0),
        .inverse_step = T(0),
        .late = T(0),
    };
}

} // namespace krene::sph
