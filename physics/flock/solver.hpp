#pragma once

#include <krene/core/neighbors/nearest.hpp>
#include <krene/core/phases.hpp>
#include <krene/physics/flock/definition.hpp>
#include <krene/physics/flock/rules.hpp>
#include <krene/physics/particles/particles.hpp>

namespace krene {
template <class Real>
class Adjoint;
} // namespace krene

namespace krene::flock {

/// The device's side of a flock: the states of a batch of worlds, and the passes that make a step.
template <class Real, int D>
class Solver {
public:
    using Slots = Batch::Slots;

    /// The definition has its defaults filled in.
    Solver(const Definition& definition, int worlds);

    void allocate(int states, int records);
    static Batch::Footprint footprint(const Definition& definition, int worlds);

    [[nodiscard]] Particles<Boid, Real, D>& boids() { return boids_; }
    [[nodiscard]] const Particles<Boid, Real, D>& boids() const { return boids_; }

    /// Sets each world's weights for a step, and sorts the boids by where it will take them.
    void prepare(Slots slots, std::span<const Weights<Real, D>> weights);
    void advance(Slots slots, Phases& phases);

    /// Among several ranks: the last step's boids and ghosts where they have flown to.
    [[nodiscard]] Crowd<Boid<Real, D>> with_ghosts() const {
        return {{flown_[record_slot(flown_, {})].data()}, nullptr, boids_.extent(), 0};
    }

    /// How far beyond its region a rank has seen the nearest other of each boid.
    [[nodiscard]] Real sure_reach() const { return nearest_ ? std::numeric_limits<Real>::max() / 2 : radius(); }

    /// Takes the shadow back over the prepared step, and returns what each world's weights gain.
    std::vector<Weights<Real, D>> reverse(Slots slots, Adjoint<Real>& adjoint);

private:
    /// Calls `visit` with the passes of the prepared step, in order.
    template <class Visit>
    void with_passes(Slots slots, const Visit& visit) const {
        const Shared weights(weights_.data(), by_weights_);
        const Field<Boid<Real, D>> flown{flown_[record_slot(flown_, slots)].data(), by_flown_.data()};
        Real* const kept = slots.record ? reinterpret_cast<Real*>(company_[*slots.record].data()) : nullptr;
        const Cloud<NeighborIndex<Real, D>> within = boids_.cloud();
        const auto with = [&](const auto& others) {
            visit(Pass("fly", within, weights, boids_.field(slots.from), flown, fly_).reordering(boids_.order()),
                  Pass("steer", others, weights, flown, boids_.field(slots.to), steer_, Mutual(sense_, kept)));
        };
        if (nearest_) {
            with(Cloud<ListIndex<Real, D>>{lists_.index(), boids_.extent()});
        } else {
            with(within);
        }
    }

    [[nodiscard]] Real radius() const { return boids_.search().index().radius; }
    bool saw_the_nearest();

    std::optional<int> nearest_;
    Kokkos::View<Solid<Real, D>*> obstacles_;
    Kokkos::View<Lure<Real, D>*> goals_;
    Fly<Real, D> fly_;
    Sense<Real> sense_;
    Steer<Real, D> steer_;

    Particles<Boid, Real, D> boids_;
    NearestLists<Real, D> lists_;
    Kokkos::View<Weights<Real, D>*> weights_;
    History<Boid<Real, D>> flown_;
    History<Company<Real, D>> company_;
    Kokkos::View<Boid<Real, D>*> by_flown_;
    PerWorld<Weights<Real, D>, Add> by_weights_;
};

} // namespace krene::flock
