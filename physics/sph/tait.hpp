#pragma once

#include <krene/physics/sph/records.hpp>

namespace krene::sph {

/// Tait's equation, p / rho0 = c^2 / n ((1 + e)^n - 1) + p_b / rho0.
struct Tait {
    int exponent = 7;

    /// Summed as c^2 / n e (1 + (1 + e) + ... + (1 + e)^(n-1)), which does not cancel at small e.
    template <class T, int D>
    [[nodiscard]] KRENE_INLINE T pressure(const Coefficients<T, D>& k, const T& compression) const {
        const auto mean_power = [&]<class S>(const S& density) {
            S series(1);
            for (int n = 1; n < exponent; ++n) {
                series = series * density + S(1);
            }
            return series / S(static_cast<float>(exponent));
        };
        return k.stiffness * compression * primitive(mean_power, T(1) + compression) + k.background_pressure;
    }
};

/// The pressure at `offset` from a fluid particle, if the fluid between is at rest.
template <class T, int D>
KRENE_INLINE T pressure_beside(const Coefficients<T, D>& k, const FluidSample<T, D>& fluid, const Vec<T, D>& offset) {
    const T density = T(1) + fluid.compression;
    return density * (fluid.thrust * density + dot(k.gravity, offset));
}

} // namespace krene::sph
