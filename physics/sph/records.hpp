#pragma once

// Densities are held as the compression e = rho / rho0 - 1, and pressures per unit of rest density.

#include <krene/physics/fluid/particle.hpp>
#include <krene/physics/sph/definition.hpp>

namespace krene::sph {

/// All that the forces need of a fluid neighbour, in half a cache line.
template <class T, int D>
struct FluidSample {
    Vec<T, D> position;
    T compression;
    Vec<T, D> velocity;
    T thrust; ///< rho0 p / rho^2
};

template <class T, int D>
struct WallParticle {
    Vec<T, D> position;
    T grip; ///< 1 where the fluid sticks, and 0 where it slips.
    Vec<T, D> velocity;
    T body; ///< Counted from 1, or 0 if it stays in place.
};

/// A wall particle with the fluid's state continued into it.
template <class T, int D>
struct WallSample {
    Vec<T, D> position;
    T grip;
    Vec<T, D> velocity;
    T thrust;
};

/// One world's physical constants, and its present step.
template <class T, int D>
struct Coefficients {
    Vec<T, D> gravity;
    Vec<T, D> hydrostatic_gradient; ///< g / c^2, of the compression in still water.
    T stiffness;                    ///< c^2
    T background_pressure;
    T viscosity;
    T damping;   ///< alpha c h, of the artificial viscosity.
    T diffusion; ///< delta c h, of the density.
    T bulk_viscosity;
    T step;
    T inverse_step; ///< Zero for a step of no length.
    T late;         ///< The part of the step whose kick waits for the new forces.
};

/// What moves one world's particles over a step, besides their own acceleration.
template <class T, int D>
struct Drive {
    T step;
    T late;
    Vec<T, D> pushes[most_actuators];
};

} // namespace krene::sph
