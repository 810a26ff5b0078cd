#pragma once

#include <krene/core/neighbors/pair.hpp>
#include <krene/physics/sph/kernel.hpp>
#include <krene/physics/sph/records.hpp>

namespace krene::sph {

/// The acceleration that a neighbour causes:
///
///   pressure               -rho0 (p_i / rho_i^2 + p_j / rho_j^2) F r_ij     (Monaghan 1992)
///   artificial viscosity   alpha c h (v_ij . r_ij / r^2) F r_ij             like nu = alpha c h / (2 D + 4)
///   laminar viscosity      2 nu F v_ij                                      (Morris et al. 1997)
///
/// Each is odd in the pair, so momentum is conserved. The viscous terms take the density at rest.
template <class Real>
struct Momentum {
    static constexpr int symmetry = -1;
    Kernel<Real> kernel;

    template <class T, int D>
    KRENE_INLINE Vec<T, D> operator()(const Coefficients<T, D>& k, const Pair<T, D>& pair,
                                      const FluidSample<T, D>& self, const FluidSample<T, D>& other) const {
        const Vec<T, D> velocity = self.velocity - other.velocity;
        const T strain_rate = dot(velocity, pair.offset) * quick_inverse(pair.distance_squared);
        const T slope = kernel.slope(pair.distance_squared);
        return slope * (k.damping * strain_rate - (self.thrust + other.thrust)) * pair.offset +
               slope * (T(2) * k.viscosity) * velocity;
    }

    /// Walls never pull, so that water can leave a ceiling. They take no artificial viscosity, which would thicken
    /// their boundary layers far beyond water's.
    template <class T, int D>
    KRENE_INLINE Vec<T, D> operator()(const Coefficients<T, D>& k, const Pair<T, D>& pair,
                                      const FluidSample<T, D>& self, const WallSample<T, D>& wall) const {
        const T slope = kernel.slope(pair.distance_squared);
        return slope * wall.grip * (T(2) * k.viscosity) * (self.velocity - wall.velocity) -
               slope * max(self.thrust + wall.thrust, T(0)) * pair.offset;
    }
};

} // namespace krene::sph
