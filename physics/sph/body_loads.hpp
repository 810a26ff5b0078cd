#pragma once

#include <krene/physics/particles/totals.hpp>
#include <krene/physics/sph/solver.hpp>

namespace krene::sph {

/// A wall particle's acceleration, were it a free particle of the fluid's mass.
template <class T, int D>
struct WallLoad {
    Vec<T, D> position;
    T body;
    Vec<T, D> acceleration;
};

/// What the fluid's pressure and viscosity exert on the bodies: the opposite of what their particles exert on it. A
/// rank counts those in its region.
template <class Real, int D>
class BodyLoads {
public:
    BodyLoads(const WallParticles<Real, D>& walls, double particle_mass);

    /// Both follow the passes of a step, and do nothing if no wall particle moves.
    void apply(const Flow<Real, D>& flow, Bodies<D>& bodies);
    void reverse(const Flow<Real, D>& flow, Bodies<D>& bodies, Adjoint<Real>& adjoint);

private:
    [[nodiscard]] Field<WallLoad<Real, D>> loads() const { return {loads_.data(), loads_.data() + loads_.size() / 2}; }

    const WallParticles<Real, D>& walls_;
    double mass_;
    Kokkos::View<WallLoad<Real, D>*> loads_; ///< Values, then their shadow.
    Totals<Real, 3 * D - 3> totals_;
};

} // namespace krene::sph
