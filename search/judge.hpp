#pragma once

#include <krene/physics/linkage/dynamics.hpp>
#include <krene/search/creature.hpp>

namespace krene::search {

/// A fitness as it builds up, in metres.
template <class T>
struct Tally {
    T origin;
    T fitness;
    T stumbles; ///< The impulse so far on points that must not touch the ground.
};

/// Measures a creature against its goal.
template <class Real>
struct Judge {
    Measure measure;
    Real forward;
    bool only_feet;
    Real foot_shares[linkage::max_points]{}; ///< Of each point in the midpoint of the feet.

    explicit Judge(const Creature& creature)
        : measure(creature.goal.measure), forward(creature.goal.direction == Goal::Direction::right ? 1 : -1),
          only_feet(*creature.goal.only_feet) {
        for (const int foot : creature.feet) {
            foot_shares[foot] = 1 / Real(creature.feet.size());
        }
    }

    template <class T>
    [[nodiscard]] KRENE_INLINE Tally<T> start(const linkage::Dynamics<Real>& dynamics,
                                              const linkage::State<T>& state) const {
        return {.origin = reading(dynamics, state), .fitness = T(0), .stumbles = T(0)};
    }

    /// After each step.
    template <class T>
    KRENE_INLINE void update(const linkage::Dynamics<Real>& dynamics, const linkage::State<T>& state,
                             Tally<T>& tally) const {
        for (int i = 0; only_feet && i < dynamics.skeleton.points(); ++i) {
            tally.stumbles = foot_shares[i] > 0 ? tally.stumbles : tally.stumbles + state.support(i);
        }
        const T gain = reading(dynamics, state) - tally.origin;
        tally.fitness =
            select(tally.stumbles > T(0), tally.fitness, measure == Measure::jump ? max(tally.fitness, gain) : gain);
    }

private:
    template <class T>
    [[nodiscard]] KRENE_INLINE T reading(const linkage::Dynamics<Real>& dynamics,
                                         const linkage::State<T>& state) const {
        if (measure == Measure::jump) {
            return dynamics.clearance(state);
        }
        T x = state.center[0];
        for (int i = 0; measure == Measure::feet && i < dynamics.skeleton.points(); ++i) {
            x = x + T(foot_shares[i]) * state.shape[i][0];
        }
        return T(forward) * x;
    }
};

} // namespace krene::search
