#pragma once

#include <krene/core/per_world.hpp>
#include <krene/core/phases.hpp>
#include <krene/physics/sph/density.hpp>
#include <krene/physics/sph/momentum.hpp>
#include <krene/physics/sph/problem.hpp>
#include <krene/physics/sph/wall_particles.hpp>
#include <krene/physics/sph/walls.hpp>

namespace krene::sph {

/// What the host needs to know of a step, to choose the next and to notice trouble.
template <class Real>
struct Extremes {
    Real speed_squared = 0;
    Real acceleration_squared = 0;
    std::int64_t broken = 0;     ///< Particles with a value that is not finite, or a density that is not positive.
    std::int64_t compressed = 0; ///< Particles over `visible_compression`.

    static constexpr double visible_compression = 0.05;

    KRENE_INLINE void join(const Extremes& other) {
        speed_squared = max(speed_squared, other.speed_squared);
        acceleration_squared = max(acceleration_squared, other.acceleration_squared);
        broken += other.broken;
        compressed += other.compressed;
    }
};

/// The fields at the end of a step, as passes read them.
template <class Real, int D>
struct Flow {
    Shared<Coefficients<Real, D>> coefficients;
    Kernel<Real> kernel;
    Cloud<NeighborIndex<Real, D>> fluid;
    Field<FluidSample<Real, D>> samples;
    Cloud<HashIndex<Real, D>, NearWall<Real, D>> walls;
    Field<WallSample<Real, D>> wall_samples;
    Region<Real, D> region; ///< Where this rank answers for them.
};

/// The device's side of SPH: the states of a batch of worlds, and the passes that make a step.
template <class Real, int D>
class Solver {
public:
    using Slots = Batch::Slots;

    /// Derivatives, which exist once there are records.
    struct Shadows {
        Kokkos::View<Particle<Real, D>*> drifted;
        Kokkos::View<FluidSample<Real, D>*> samples;
        Kokkos::View<WallSample<Real, D>*> wall_samples;
        PerWorld<Coefficients<Real, D>, Add> coefficients;
        PerWorld<Drive<Real, D>, Add> drives;
    };

    /// The problem must outlive it. `most_places` bounds the items per world of any other pass that will use the
    /// coefficients.
    Solver(const Problem& problem, const Layout& layout, int most_places = 0);

    void allocate(int states, int records);
    [[nodiscard]] Batch::Footprint footprint() const;

    /// What a run without records takes per particle.
    struct Bytes {
        std::int64_t state;
        std::int64_t fluid;
        std::int64_t wall;
    };
    static Bytes bytes_each(const Definition& definition);

    [[nodiscard]] Tank<Real, D>& tank() { return tank_; }
    [[nodiscard]] const Tank<Real, D>& tank() const { return tank_; }
    [[nodiscard]] WallParticles<Real, D>& walls() { return walls_; }
    [[nodiscard]] Shadows& shadows() { return shadows_; }
    [[nodiscard]] const Shadows& shadows() const { return shadows_; }

    /// Sets each world's constants for a step, and sorts the particles by where it will take them.
    void prepare(Slots slots, const typename Tank<Real, D>::Step& step,
                 std::span<const Coefficients<Real, D>> coefficients, std::span<const Drive<Real, D>> drives);

    /// Takes the prepared step, up to the tank's `end_step`.
    void advance(Slots slots, Phases& phases);

    /// Takes the shadows back over the prepared step, whose record must be in place.
    void reverse(Slots slots, Adjoint<Real>& adjoint);

    [[nodiscard]] std::vector<Extremes<Real>> extremes(int state);
    [[nodiscard]] Flow<Real, D> flow(Slots slots) const;

    /// Calls `visit` with the passes of the prepared step, in order. This is the one definition of a step.
    template <class Visit>
    void with_passes(Slots slots, const Visit& visit) const {
        if (density_method_ == DensityMethod::summation) {
            with_density(slots, Summation<Real>{kernel_}, visit);
        } else {
            with_density(slots, Continuity<Real>{kernel_}, visit);
        }
    }

private:
    /// Where each sum starts in a record, in reals per particle.
    enum Kept : std::uint8_t {
        fluid_density = 0,
        wall_density,
        fluid_force,
        wall_force = 2 + D,
        per_particle = 2 + 2 * D
    };

    template <class DensityTerm, class Visit>
    void with_density(Slots slots, const DensityTerm& density, const Visit& visit) const {
        if (obstacles_.size() > 0) {
            with_drift(slots, density, drift_, visit);
        } else {
            with_drift(slots, density,
                       KickAndDrift<Real, D, false>{drift_.enclosure, drift_.actuators, drift_.actuator_count}, visit);
        }
    }

    template <class DensityTerm, class Drift, class Visit>
    void with_drift(Slots slots, const DensityTerm& density, const Drift& drift, const Visit& visit) const {
        const Flow<Real, D> f = flow(slots);
        const Field<Particle<Real, D>> before = tank_.source();
        const Field<Particle<Real, D>> after = tank_.particles().field(slots.to);
        // Unless they are to be recorded, the drifted particles wait where the step's result will go.
        const Field<Particle<Real, D>> drifted{slots.record ? drifted_[*slots.record].data() : after.values,
                                               shadows_.drifted.data()};
        const auto kept = [&](Kept sum) -> Real* {
            return slots.record ? &sums_[*slots.record].data()[0][0] + std::size_t{sum} * capacity().total() : nullptr;
        };
        Real* const kept_at_walls = slots.record ? reinterpret_cast<Real*>(wall_sums_[*slots.record].data()) : nullptr;
        const Momentum<Real> momentum{kernel_};

        visit(Pass("drift", f.fluid, Shared(drives_.data(), shadows_.drives), before, drifted, drift)
                  .reordering(tank_.particles().order()),
              Pass("density", f.fluid, f.coefficients, drifted, f.samples, Pressurise<DensityTerm::method>{tait_},
                   Mutual(density, kept(fluid_density)), Across(f.walls, walls_.field(), density, kept(wall_density))),
              Pass("walls", f.walls, f.coefficients, walls_.field(), f.wall_samples, ExtrapolateToWall{},
                   Across(f.fluid, f.samples, SmoothFluid<Real>{kernel_}, kept_at_walls)),
              Pass("forces", f.fluid, f.coefficients, f.samples, after, FinalKick{}, Own(drifted),
                   Mutual(momentum, kept(fluid_force)), Across(f.walls, f.wall_samples, momentum, kept(wall_force))));
    }

    [[nodiscard]] Extent capacity() const { return tank_.particles().capacity(); }
    [[nodiscard]] NearWall<Real, D> near_wall() const;
    void make_room();

    Tank<Real, D> tank_;
    Bytes bytes_;
    Extent shadow_blocks_;
    bool has_walls_;
    Kernel<Real> kernel_;
    Tait tait_;
    DensityMethod density_method_;
    Kokkos::View<Solid<Real, D>*> obstacles_;
    Kokkos::View<Solid<Real, D>*> actuators_;
    KickAndDrift<Real, D> drift_;
    WallParticles<Real, D> walls_;

    Kokkos::View<Coefficients<Real, D>*> coefficients_;
    Kokkos::View<Drive<Real, D>*> drives_;
    PerWorld<Extremes<Real>> extremes_;

    // By record. The samples have one step more, for steps that keep no record.
    History<FluidSample<Real, D>> samples_;
    History<WallSample<Real, D>> wall_samples_;
    History<Particle<Real, D>> drifted_;
    History<Vec<Real, per_particle>> sums_;
    History<Smoothed<Real, D>> wall_sums_;

    Shadows shadows_;
};

} // namespace krene::sph
