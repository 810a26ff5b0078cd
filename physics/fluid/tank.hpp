#pragma once

#include <krene/core/selection.hpp>
#include <krene/physics/bodies/bodies.hpp>
#include <krene/physics/fluid/checks.hpp>
#include <krene/physics/fluid/contact.hpp>
#include <krene/physics/fluid/nozzle.hpp>
#include <krene/physics/particles/particles.hpp>

namespace krene {

/// What a model tells its tank.
struct TankSetup {
    Population population;
    std::optional<int> batch; ///< The number of worlds, if the run is to give the same bits in any batch.
    Seeds seeds;              ///< Called at every start.
    Neighborhood neighborhood;
    double mass = 0; ///< Of a particle.
    double restitution = 0;
    double clearance = 0;
    double stick_distance = 1;
};

/// The particles of either fluid, with all that adds, removes or deflects them: their start, taps, sinks and bodies.
/// With any of the last three it holds one world.
template <class Real, int D>
class Tank {
public:
    using Slots = Batch::Slots;
    using Record = Particle<Real, D>;

    struct Step {
        double time = 0; ///< At its end.
        double length = 0;
        double lead = 0; ///< For how long particles accelerate before they move.
        Grip<double, D> grip{};
    };

    /// The stage must outlive it.
    Tank(const FluidStage& stage, const Filling& filling, TankSetup setup);

    /// gravity, fluid[k].velocity, tap[k].at, tap[k].direction, those of the bodies, and initial.positions and
    /// initial.velocities, which are added to each particle's start, by id.
    void declare(Parameters& parameters) const;

    void allocate(int states, int records);
    void start(const Parameters& parameters);

    /// Between steps.
    void touch(const Touch& hand);

    /// Pours, drains, and moves the bodies and the particles that they meet. Throws RunError at the particle limit.
    void begin_step(Slots slots, const Step& step);

    /// What the model sorts and moves next, and the same particles before they met any body.
    [[nodiscard]] Field<Record> source() const;
    [[nodiscard]] const Record* before_bodies() const;

    /// Follows the model's passes, and the loads that it adds to the bodies.
    void end_step(Phases& phases);

    /// Of the taps and the bodies. The model keeps the particles.
    void keep(Archive& archive, int state);

    /// Follows the adjoints of the model's passes, and returns what the grip gains.
    Grip<double, D> reverse();

    /// What the tank adds to the derivative by a parameter, once step 0 has been reversed.
    void add_gradient(std::string_view name, int world, std::span<double> gradient) const;

    [[nodiscard]] const TankSetup& setup() const { return setup_; }
    [[nodiscard]] Particles<Particle, Real, D>& particles() { return particles_; }
    [[nodiscard]] const Particles<Particle, Real, D>& particles() const { return particles_; }
    [[nodiscard]] Bodies<D>& bodies() { return bodies_; }
    [[nodiscard]] const Bodies<D>& bodies() const { return bodies_; }

private:
    /// What the taps have done up to a state.
    struct Poured {
        double time = 0;
        std::int64_t next_id = 0;
        std::vector<double> layers;
    };

    /// Calls `visit(tap, hole, lead)` for each particle that enters in the present step.
    template <class Visit>
    void for_each_drop(const Visit& visit) const;

    void pour();
    void reverse_pouring();
    void drain();

    /// A step that may be replayed must leave its earlier state as it was. One among ranks sends that state on.
    [[nodiscard]] bool nudges_in_place() const { return stage_.ranks.are_several(); }
    [[nodiscard]] BodyContact<Real, D> contact_of(int body) const;
    [[nodiscard]] Meeting<Real, D> meeting_of(int body) const;
    [[nodiscard]] double force_per_impulse() const { return step_.length > 0 ? setup_.mass / step_.length : 0; }

    const FluidStage& stage_;
    TankSetup setup_;
    Particles<Particle, Real, D> particles_;
    std::vector<std::int64_t> fluid_ends_; ///< For each fluid, the id after its last.
    Slots slots_;
    Step step_;

    std::vector<Nozzle> nozzles_;
    std::vector<Aim<double>> aims_;
    std::vector<Aim<double>> by_aims_;
    std::vector<Poured> poured_;

    Kokkos::View<Solid<Real, D>*> sinks_;
    Selection kept_;

    Bodies<D> bodies_;
    Kokkos::View<Solid<Real, D>*> body_solids_;
    Kokkos::View<Record*> copies_; ///< Of the particles, after they have met the bodies or else before.
    Kokkos::View<Record*> by_nudged_;
    PerWorld<Strike<D>, Add> strikes_;
    PerWorld<Meeting<Real, D>, Add> by_meeting_;
};

} // namespace krene
