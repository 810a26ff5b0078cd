#pragma once

// Reynolds's rules, as a steering force. docs/flocks.md has the equations. Every influence fades to nothing at the
// edge of a boid's senses, so that a flight is a continuous function of the weights.

#include <krene/core/geometry/enclosure.hpp>
#include <krene/core/neighbors/pair.hpp>

namespace krene::flock {

template <class T, int D>
struct Boid {
    Vec<T, D> position;
    T speed;
    Vec<T, D> heading;
    T predator; ///< 1 or 0.
};

/// One world's weights, in the order of weight_names, and its present step.
template <class T, int D>
struct Weights {
    T cohesion;
    T alignment;
    T separation;
    T avoidance;
    T seeking;
    T fear;
    T chase;
    T step;
};

/// Flies straight on. A boid that meets a surface after all glances off it.
template <class Real, int D>
struct Fly {
    static constexpr bool by_duals = true;
    Enclosure<Real, D> enclosure;

    template <class T>
    KRENE_INLINE Boid<T, D> operator()(const Weights<T, D>& k, const Boid<T, D>& boid) const {
        const Motion<T, D> motion = enclosure.collide(
            boid.position, Motion<T, D>{boid.position + k.step * boid.speed * boid.heading, boid.heading});
        const auto stopped = norm_squared(values_of(motion.velocity)) < Real(0.5);
        return {motion.position, boid.speed, select(stopped, T(-1) * boid.heading, motion.velocity), boid.predator};
    }
};

/// Sums over the others that a boid senses.
template <class T, int D>
struct Company {
    T weight;
    Vec<T, D> offset;
    Vec<T, D> velocity;
    Vec<T, D> repulsion;
};

template <class Real>
struct Sense {
    Real inverse_radius_squared; ///< Zero if the nearest count at any distance.
    Real separation_radius;
    Real view_offset; ///< How well another is seen is a linear function of the cosine of its bearing, clamped.
    Real view_slope;

    template <class T, int D>
    KRENE_INLINE Company<T, D> operator()(const Weights<T, D>& k, const Pair<T, D>& pair, const Boid<T, D>& self,
                                          const Boid<T, D>& other) const {
        const auto apart = T(0) < pair.distance_squared;
        const T inverse = select(apart, quick_sqrt(quick_inverse(pair.distance_squared)), T(0));
        const T near = select(apart, T(1) - T(inverse_radius_squared) * pair.distance_squared, T(0));
        const T seen = min(max(T(view_offset) - T(view_slope) * inverse * dot(pair.offset, self.heading), T(0)), T(1));
        const T threat = near * other.predator;
        const T weight = (near - threat) * seen;
        const T crowding = max(T(separation_radius) * inverse - T(1), T(0));
        const T push = k.separation * crowding + T(8) * k.fear * threat;
        return {weight, weight * pair.offset, weight * other.speed * other.heading, push * inverse * pair.offset};
    }
};

template <class T, int D>
struct Lure {
    Vec<T, D> position;
    T weight;
};

/// What walls, obstacles and goals ask of a boid at a place.
template <class T, int D>
struct Urges {
    Vec<T, D> away;
    Vec<T, D> toward;
};

template <class Real, int D>
struct Surroundings {
    Enclosure<Real, D> enclosure;
    const Lure<Real, D>* goals;
    int goal_count;
    Real inverse_sight;
    Real radius;

    template <class T>
    KRENE_INLINE Urges<T, D> operator()(const Vec<T, D>& position) const {
        const auto alarm = [&](const T& distance) {
            return T(8) * square(max(T(1) - T(inverse_sight) * distance, T(0)));
        };
        auto urges = zero<Urges<T, D>>();
        KRENE_UNROLL
        for (int a = 0; a < D; ++a) {
            if (enclosure.periodicity.period[a] == 0) {
                urges.away[a] = alarm(position[a]) - alarm(T(enclosure.size[a]) - position[a]);
            }
        }
        for (int k = 0; k < enclosure.count; ++k) {
            const Proximity<T, D> surface = enclosure.only(k).proximity(position);
            urges.away += alarm(surface.distance) * surface.normal;
        }
        for (int k = 0; k < goal_count; ++k) {
            const Vec<T, D> offset = enclosure.periodicity.shortest(vec<T, D>(goals[k].position) - position);
            urges.toward += T(goals[k].weight) / sqrt(norm_squared(offset) + T(square(radius))) * offset;
        }
        return urges;
    }
};

template <class Real, int D>
struct Steer {
    static constexpr bool by_duals = true;
    Surroundings<Real, D> surroundings;
    Real speed;
    Real min_speed;
    Real max_speed;
    Real predator_pace; ///< What all three are multiplied by for a predator.
    Real most_turn;     ///< The tangent of the greatest angle in a step.

    template <class T>
    KRENE_INLINE Boid<T, D> operator()(const Weights<T, D>& k, const Boid<T, D>& boid,
                                       const Company<T, D>& others) const {
        const auto hunts = T(0.5F) < boid.predator;
        const T pace = select(hunts, T(predator_pace), T(1));
        const T flocks = select(hunts, T(0), T(1));
        const Real radius = surroundings.radius;
        const Urges<T, D> urges = surroundings(boid.position);

        // The tenth makes a first companion's pull fade in, where a plain mean would jump.
        const T mean = T(1) / (others.weight + T(Real(0.1)));
        const T pull = T(-1 / radius) * mean * select(hunts, T(4) * k.chase, k.cohesion);
        const T match = T(1 / speed) * mean * flocks * k.alignment;
        const Vec<T, D> steering = pull * others.offset +
                                   match * (others.velocity - others.weight * boid.speed * boid.heading) +
                                   flocks * (others.repulsion + k.seeking * urges.toward) + k.avoidance * urges.away;

        const T rate = T(speed / radius) * pace * k.step;
        const T along = dot(steering, boid.heading);
        const T faster = boid.speed + rate * (T(speed) * pace * (along + T(1)) - boid.speed);
        const Vec<T, D> across = steering - along * boid.heading;
        const T gain = min(rate, T(most_turn) * sqrt(guarded_inverse(norm_squared(across))));
        const Vec<T, D> heading = boid.heading + gain * across;
        return {boid.position, min(max(faster, T(min_speed) * pace), T(max_speed) * pace),
                sqrt(guarded_inverse(norm_squared(heading))) * heading, boid.predator};
    }
};

} // namespace krene::flock
