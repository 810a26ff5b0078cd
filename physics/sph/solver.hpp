#pragma once

#include <krene/core/geometry/enclosure.hpp>
#include <krene/core/history.hpp>
#include <krene/core/neighbors/spatial_hash.hpp>
#include <krene/core/phases.hpp>
#include <krene/physics/sph/integrator.hpp>
#include <krene/physics/sph/kernel.hpp>
#include <krene/physics/sph/problem.hpp>
#include <krene/physics/sph/tait.hpp>

namespace krene::sph {

/// What the host needs to know of a step, to choose the next and to notice trouble.
template <class Real>
struct Extremes {
    Real speed_squared = 0;
    Real acceleration_squared = 0;
    int broken = 0;     ///< Particles with a value that is not finite, or a density that is not positive.
    int compressed = 0; ///< Particles over `visible_compression`.

    static constexpr double visible_compression = 0.05;

    KRENE_INLINE void join(const Extremes& other) {
        speed_squared = max(speed_squared, other.speed_squared);
        acceleration_squared = max(acceleration_squared, other.acceleration_squared);
        broken += other.broken;
        compressed += other.compressed;
    }
};

/// The fields of one step, as kernels read them.
template <class Real, int D>
struct Flow {
    const Coefficients<Real, D>* coefficients;
    Kernel<Real> kernel;
    HashIndex<Real, D> fluid_index;
    const FluidSample<Real, D>* fluid;
    HashIndex<Real, D> wall_index;
    const WallSample<Real, D>* walls;
};

/// The device's side of SPH: its state, and the passes that make a step.
template <class Real, int D>
class Solver {
public:
    Solver(const Plan& plan, const Layout& layout, const Seeds& seeds);

    /// Writes the next step of the history. A step of no length only sorts and finds the forces.
    Extremes<Real> advance(TimeStep<Real> step, Phases& phases);

    /// In sorted order, which changes with every step.
    [[nodiscard]] Kokkos::View<Particle<Real, D>*> particles() const { return particles_[step_]; }
    [[nodiscard]] Kokkos::View<std::int64_t*> ids() const { return ids_[step_]; }

    [[nodiscard]] Flow<Real, D> flow() const {
        return {coefficients_.data(), kernel_, fluid_hash_.index(), fluid_samples_.data(), wall_hash_.index(),
                wall_samples_.data()};
    }

private:
    void place_walls(const Plan& plan, const Layout& layout);

    Kernel<Real> kernel_;
    Tait tait_;
    DensityMethod density_method_;
    Kokkos::View<Coefficients<Real, D>*> coefficients_;
    Kokkos::View<Solid<Real, D>*> obstacles_;
    Enclosure<Real, D> enclosure_;

    SpatialHash<Real, D> wall_hash_;
    Kokkos::View<WallParticle<Real, D>*> walls_;
    Kokkos::View<WallSample<Real, D>*> wall_samples_;

    std::int64_t step_ = 0;
    History<Particle<Real, D>> particles_;
    History<std::int64_t> ids_;
    Points<Real, D> drifted_positions_;
    SpatialHash<Real, D> fluid_hash_;
    Kokkos::View<FluidSample<Real, D>*> fluid_samples_;
};

} // namespace krene::sph
