#pragma once

// Stimulus-response control (Ngo and Marks 1993).

#include <krene/physics/linkage/dynamics.hpp>
#include <krene/search/creature.hpp>

namespace krene::search {

/// Scales what a creature feels to [0, 1].
template <class Real>
struct Senses {
    Real per_weight; ///< From an impulse over the time between decisions.
    Real per_length;
    Real per_speed;

    explicit Senses(const Creature& creature)
        : per_weight(Real(1 / (creature.body.gravity_scale() * *creature.behavior.interval))),
          per_length(Real(1 / creature.body.figure.length())),
          per_speed(Real(creature.body.time_scale()) * per_length) {}

    /// `supports` are the impulses on each point since the last decision. Unlike the force of one step, they hardly
    /// depend on the step's length.
    template <class T>
    KRENE_INLINE void read(const linkage::Dynamics<Real>& dynamics, const linkage::State<T>& state, const T* supports,
                           T* values) const {
        const auto unit = [](const T& value) { return min(max(value, T(0)), T(1)); };
        for (int j = 0; j < dynamics.skeleton.joints(); ++j) {
            const auto& link = dynamics.skeleton.links[j + 1];
            const Real range = link.max_angle - link.min_angle;
            *values++ = T(range > 0 ? 1 / range : 0) * (state.joints[j].angle - T(link.min_angle));
        }
        for (int i = 0; i < dynamics.skeleton.points(); ++i) {
            *values++ = unit(T(per_weight) * supports[i]);
        }
        *values++ = unit(T(per_length) * (state.center[1] - dynamics.terrain.level(state.center[0])));
        *values = unit(T(Real(0.5)) + T(per_speed / 2) * state.velocity[1]);
    }
};

/// W = sum of log(sharpness / least sharpness), which lets a narrow stimulus prevail inside a wide one.
template <class Genes>
KRENE_INLINE double stimulus_weight(const GenomeLayout& layout, const Genes& genes, int pair) {
    double product = 1;
    for (int s = 0; s < layout.senses(); ++s) {
        product *= genes[layout.sharpness(pair, s)] / GenomeLayout::min_sharpness;
    }
    return std::log(product);
}

/// W (1 - max (sharpness (sense - centre))^2). It is positive inside a box, the sensitive region.
template <class T, class Genes>
KRENE_INLINE T stimulus(const GenomeLayout& layout, const Genes& genes, int pair, const T& weight, const T* senses) {
    T farthest = 0;
    for (int s = 0; s < layout.senses(); ++s) {
        const T offset = senses[s] - genes[layout.center(pair, s)];
        farthest = max(farthest, square(offset * genes[layout.sharpness(pair, s)]));
    }
    return weight * (T(1) - farthest);
}

/// Gives the joints the response to the highest positive stimulus, and returns its pair. With none, `active` goes on.
template <class T, class Genes>
KRENE_INLINE T respond(const GenomeLayout& layout, const Genes& genes, const Genes& weights, const T* senses, T active,
                       linkage::State<T>& state) {
    T highest = 0;
    for (int pair = 0; pair < layout.pairs; ++pair) {
        const T strength = stimulus(layout, genes, pair, T(weights[pair]), senses);
        const auto prevails = strength > highest;
        highest = select(prevails, strength, highest);
        active = select(prevails, T(pair), active);
        state.time_constant = select(prevails, T(genes[layout.time_constant(pair)]), state.time_constant);
        for (int j = 0; j < layout.joints; ++j) {
            state.joints[j].target = select(prevails, T(genes[layout.target(pair, j)]), state.joints[j].target);
        }
    }
    return active;
}

} // namespace krene::search
