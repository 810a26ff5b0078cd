#pragma once

#include <krene/core/pass.hpp>
#include <krene/physics/bodies/pose.hpp>
#include <krene/physics/fluid/particle.hpp>

namespace krene {

/// One step's constants, for a particle that meets a body.
template <class T, int D>
struct Meeting {
    BodyMove<T, D> move;
    Grip<T, D> grip;
    T step;
    T lead; ///< For how long a particle accelerates before it moves.
};

/// What meeting a body changes of a particle, so that a plain move then takes it to where it rebounds to.
template <class T, int D>
struct Rebound {
    Motion<T, D> change;
    Wrench<T, D> impulse; ///< On the body, per unit of the particle's mass.
};

/// A body as an obstacle in its own frame, where a moving one is as hard to jump as one at rest.
template <class Real, int D>
struct BodyContact {
    Obstacles<Real, D> body;
    Periodicity<Real, D> periodicity;
    Drag<Real> drag;

    template <class T>
    [[nodiscard]] KRENE_INLINE Motion<T, D> in_body_frame(const Meeting<T, D>& k,
                                                          const Particle<T, D>& particle) const {
        const Pose<T, D>& pose = k.move.pose;
        const Vec<T, D> velocity = particle.velocity + k.lead * particle.acceleration;
        const Vec<T, D> end = pose.to_body(periodicity.shortest(particle.position + k.step * velocity - pose.center));
        return {end, pose.to_body(velocity - k.move.rate(end))};
    }

    template <class T>
    [[nodiscard]] KRENE_INLINE bool is_near(const Meeting<T, D>& k, const Particle<T, D>& particle) const {
        const Motion<T, D> motion = in_body_frame(k, particle);
        return any(body.proximity(motion.position).distance <
                   T(2) * (k.step * sqrt(norm_squared(motion.velocity)) + drag.reach()));
    }

    template <class T>
    KRENE_INLINE Rebound<T, D> operator()(const Meeting<T, D>& k, const Particle<T, D>& particle) const {
        const Motion<T, D> free = in_body_frame(k, particle);
        const Vec<T, D> start = free.position - k.step * free.velocity;
        const Vec<T, D> dragged = drag(k.grip, k.step, body.proximity(start), free.velocity);
        Motion<T, D> motion{free.position + k.step * dragged, free.velocity + dragged};
        if (const auto share = body.share_to_hit(values_of(start), values_of(motion.position)); any(Real(0) < share)) {
            motion = body.deflect(start, motion, T(share));
        }
        const Pose<T, D>& pose = k.move.pose;
        const Vec<T, D> impulse = pose.to_world(free.velocity - motion.velocity);
        return {{pose.to_world(motion.position - free.position) + k.step * impulse, T(-1) * impulse},
                joined(impulse, cross(pose.to_world(motion.position), impulse))};
    }
};

/// The impulse on a body, and then how many particles gave it.
template <int D>
using Strike = Vec<double, 3 * D - 2>;

/// Adds each particle's change to `nudged`, and returns what the body gets.
template <class Real, int D>
Strike<D> meet_body(const BodyContact<Real, D>& contact, const Meeting<Real, D>& meeting, int count,
                    const Particle<Real, D>* particles, Particle<Real, D>* nudged, PerWorld<Strike<D>, Add>& sums);

/// Adds to the shadow of the particles, and returns what the meeting's constants gain.
template <class Real, int D>
Meeting<Real, D> reverse_meeting(const BodyContact<Real, D>& contact, const Meeting<Real, D>& meeting, int count,
                                 Field<Particle<Real, D>> particles, const Particle<Real, D>* by_nudged,
                                 const Wrench<Real, D>& by_impulse, PerWorld<Meeting<Real, D>, Add>& sums);

} // namespace krene
