#pragma once

#include <krene/core/neighbors/pair.hpp>
#include <krene/physics/sph/integrator.hpp>
#include <krene/physics/sph/kernel.hpp>
#include <krene/physics/sph/tait.hpp>

namespace krene::sph {

/// rho / rho0 = sum V W, over fluid and walls alike.
template <class Real>
struct Summation {
    static constexpr DensityMethod method = DensityMethod::summation;
    static constexpr int symmetry = 1;
    Kernel<Real> kernel;

    template <class T, int D, class Other>
    KRENE_INLINE T operator()(const Coefficients<T, D>& /*k*/, const Pair<T, D>& pair, const Particle<T, D>& /*self*/,
                              const Other& /*other*/) const {
        return kernel.weight(pair.distance_squared);
    }
};

/// de/dt = sum F (v_ij . r_ij + 2 delta c h (e_i - e_j - g . r_ij / c^2))
///
/// The second part diffuses only what departs from the hydrostatic profile, so still water stays still (Fourtakas
/// et al. 2019). The pair is taken back to the middle of the drift. At its end, every impact would gain energy.
template <class Real>
struct Continuity {
    static constexpr DensityMethod method = DensityMethod::continuity;
    Kernel<Real> kernel;

    template <class T, int D>
    KRENE_INLINE T operator()(const Coefficients<T, D>& k, const Pair<T, D>& pair, const Particle<T, D>& self,
                              const Particle<T, D>& other) const {
        const Vec<T, D> velocity = self.velocity - other.velocity;
        const Vec<T, D> offset = pair.offset - T(0.5F) * k.step * velocity;
        const T excess = self.compression - other.compression - dot(k.hydrostatic_gradient, offset);
        return kernel.slope(norm_squared(offset)) * (dot(velocity, offset) + T(2) * k.diffusion * excess);
    }

    /// A wall that slides along itself displaces nothing, so only a body's velocity counts.
    template <class T, int D>
    KRENE_INLINE T operator()(const Coefficients<T, D>& k, const Pair<T, D>& pair, const Particle<T, D>& self,
                              const WallParticle<T, D>& wall) const {
        const Vec<T, D> velocity = self.velocity - min(wall.body, T(1)) * wall.velocity;
        const Vec<T, D> offset = pair.offset - T(0.5F) * k.step * velocity;
        return kernel.slope(norm_squared(offset)) * dot(velocity, offset);
    }
};

/// Turns either sum into the new density and pressure. A rate of compression also meets a bulk viscosity, which
/// absorbs the artificial sound waves and leaves incompressible motion alone (Sun et al. 2023).
template <DensityMethod Method>
struct Pressurise {
    Tait tait;

    template <class T, int D>
    KRENE_INLINE FluidSample<T, D> operator()(const Coefficients<T, D>& k, const Particle<T, D>& self,
                                              const T& from_fluid, const T& from_walls) const {
        T compression;
        T bulk_stress(0);
        if constexpr (Method == DensityMethod::summation) {
            // Clamped, since a free surface lacks neighbours and would otherwise pull.
            compression = max(from_fluid + from_walls - T(1), T(0));
        } else {
            // Walls never pull, so leaving one cannot stretch the fluid past zero pressure either.
            const T slack = self.compression + k.step * from_fluid + k.background_pressure / k.stiffness;
            const T rate = from_fluid + max(from_walls, -k.inverse_step * max(slack, T(0)));
            compression = self.compression + k.step * rate;
            bulk_stress = k.bulk_viscosity * rate;
        }
        return {self.position, compression, predicted_velocity(k, self),
                (tait.pressure(k, compression) + bulk_stress) / square(T(1) + compression)};
    }
};

} // namespace krene::sph
