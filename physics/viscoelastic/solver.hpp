#pragma once

#include <krene/core/distributed/bonds_by_id.hpp>
#include <krene/core/phases.hpp>
#include <krene/physics/fluid/tank.hpp>
#include <krene/physics/viscoelastic/terms.hpp>
#include <krene/physics/viscoelastic/viscoelastic.hpp>

namespace krene {
template <class Real>
class Adjoint;
} // namespace krene

namespace krene::viscoelastic {

/// The device's side of the fluid: the states of a batch of worlds, and the passes that make a step.
template <class Real, int D>
class Solver {
public:
    using Slots = Batch::Slots;

    /// The plan and the filling must outlive it.
    Solver(const Plan& plan, const Filling& filling, std::optional<int> batch);

    void allocate(int states, int records);

    /// Per particle.
    static Batch::Footprint bytes_each(const Definition& definition);

    [[nodiscard]] Tank<Real, D>& tank() { return tank_; }
    [[nodiscard]] const Tank<Real, D>& tank() const { return tank_; }
    void start(const Parameters& parameters);

    /// Sets each world's constants for a step that ends at `time`, and sorts the particles by their predicted places.
    void prepare(Slots slots, double time, bool is_first, std::span<const Constants<double, D>> constants);
    void advance(Slots slots, Phases& phases);
    void keep(Archive& archive, int state);

    /// Takes the shadow back over the prepared step, and returns what each world's constants gain.
    std::vector<Constants<double, D>> reverse(Slots slots, Adjoint<Real>& adjoint);

private:
    using Springs = BondPass<Real, D, Moved<Real, D>, Constants<Real, D>, Spring<Real>>;

    /// Calls `visit` with the passes of the prepared step, in order.
    template <class Visit>
    void with_passes(Slots slots, const Visit& visit) const {
        const int record = record_slot(moved_, slots);
        const Shared constants(constants_.data(), by_constants_);
        const Field<Moved<Real, D>> moved{moved_[record].data(), by_moved_.data()};
        const Field<Sample<Real, D>> samples{samples_[record].data(), by_samples_.data()};
        const Field<Vec<Real, D>> springs{spring_forces_.data(), by_spring_forces_.data()};
        const auto kept = [&](const auto& sums) {
            return slots.record ? reinterpret_cast<Real*>(sums[record].data()) : nullptr;
        };
        const auto fluid = tank_.particles().cloud();
        visit(Pass("move", fluid, Shared(strides_.data(), by_strides_), tank_.source(), moved, move_)
                  .reordering(tank_.particles().order()),
              Pass("density", fluid, constants, moved, samples, Pressurise{},
                   Mutual(Densities<Real>{relax_.inverse_radius}, kept(densities_))),
              Springs{"springs", fluid.extent, move_.enclosure.periodicity,
                      bonds_ ? bonds_->rows(slots.to) : BondRows<Real>{}, constants, moved, springs, spring_},
              Pass("relax", fluid, constants, samples, tank_.particles().field(slots.to), Accelerate{}, Own(moved),
                   Own(springs), Mutual(relax_, kept(pushes_))));
    }

    /// Gives the next state its springs, with their lengths from before the step, and hands them to `then`.
    template <class Then>
    void rewire(Slots slots, const Then& then) {
        bonds_->rewire(slots, reordering_, tank_.particles().cloud(), moved_[record_slot(moved_, slots)].data(),
                       {spring_.radius, Spring<Real>::newborn, captures_.data(), any_capture_}, then);
    }

    void make_room();

    /// How far other ranks must see, so that no spring loses an end.
    Real reach();
    Longest<Real> longest_anywhere();
    void follow_ids(Slots slots);

    Tank<Real, D> tank_;
    Kokkos::View<Solid<Real, D>*> obstacles_;
    Move<Real, D> move_;
    Relax<Real> relax_;
    Spring<Real> spring_;

    std::optional<Bonds<Real>> bonds_;
    std::optional<BondsById<Real>> bonds_by_id_;
    bool follows_ids_; ///< Among several ranks always, and on one for the step after a restart.
    bool is_first_ = false;
    int row_length_ = 0; ///< The greatest on any rank.
    Reordering reordering_{};
    Kokkos::View<Real*> captures_;
    bool any_capture_ = false;
    Kokkos::View<Vec<Real, D>*> spring_forces_; ///< They are only added, so no record need keep them.

    Kokkos::View<Constants<Real, D>*> constants_;
    Kokkos::View<Stride<Real, D>*> strides_;
    History<Moved<Real, D>> moved_;
    History<Sample<Real, D>> samples_;
    History<Vec<Real, 2>> densities_;
    History<Vec<Real, D>> pushes_;

    Kokkos::View<Moved<Real, D>*> by_moved_;
    Kokkos::View<Sample<Real, D>*> by_samples_;
    Kokkos::View<Vec<Real, D>*> by_spring_forces_;
    PerWorld<Constants<Real, D>, Add> by_constants_;
    PerWorld<Stride<Real, D>, Add> by_strides_;
};

} // namespace krene::viscoelastic
