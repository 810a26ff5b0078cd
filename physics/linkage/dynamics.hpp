#pragma once

// Joint motion is prescribed, so a figure has three degrees of freedom, as a rigid body has. Its state holds the
// momenta themselves, and only gravity and the ground change them.

#include <krene/physics/linkage/contacts.hpp>
#include <krene/physics/linkage/plan.hpp>
#include <krene/physics/linkage/skeleton.hpp>
#include <krene/physics/linkage/terrain.hpp>

namespace krene::linkage {

/// One figure per lane of T. Momenta and impulses are per unit mass.
template <class T>
struct State {
    Vec<T, 2> center;
    Vec<T, 2> velocity;
    T angular_momentum; ///< About the centre of mass.
    T time_constant;    ///< Of the joints' approach to their targets.
    Joint<T> joints[max_rods];
    Vec<T, 2> shape[max_points];
    Impulse<T> from_floor[max_points]; ///< In the last step.
    Impulse<T> from_riser[max_points];

    [[nodiscard]] KRENE_INLINE Vec<T, 2> point(int i) const { return center + shape[i]; }
    [[nodiscard]] KRENE_INLINE T support(int i) const { return from_floor[i].normal + from_riser[i].normal; }
};

template <class Real>
struct Dynamics {
    Skeleton<Real> skeleton;
    Terrain<Real> terrain;
    Vec<Real, 2> gravity;
    Real step;
    Real length;
    Real start_height;
    RigidMotion<Real> start_motion;

    explicit Dynamics(const Plan& plan)
        : skeleton(plan.figure),
          terrain(plan.definition.ground, radians(plan.definition.ground.slope_degrees), plan.figure.length()),
          gravity(vec<Real, 2>(plan.definition.gravity.data())), step(Real(plan.step())),
          length(Real(plan.figure.length())), start_height(Real(plan.definition.start.height)),
          start_motion{vec<Real, 2>(plan.definition.start.velocity.data()), Real(plan.definition.start.spin)} {}

    /// Until their targets are set, the joints hold still.
    template <class T>
    KRENE_INLINE void start(State<T>& state) const {
        for (int j = 0; j < skeleton.joints(); ++j) {
            state.joints[j] = {T(0), T(0), T(0)};
        }
        for (int i = 0; i < skeleton.points(); ++i) {
            state.from_floor[i] = state.from_riser[i] = {T(0), T(0)};
        }
        skeleton.pose(state.joints, state.shape);
        state.time_constant = 1;
        state.velocity = vec<T, 2>(start_motion.velocity);
        state.angular_momentum = T(start_motion.spin) * skeleton.overlap(state.shape, state.shape)[0];

        T lowest = T(Real(1e18));
        for (int i = 0; i < skeleton.points(); ++i) {
            lowest = min(lowest, state.shape[i][1] - terrain.level(state.shape[i][0]));
        }
        state.center = {T(0), T(start_height) - lowest};
    }

    template <class T>
    KRENE_INLINE void advance(State<T>& state) const {
        const T dt = step;
        const Approach<T> approach(state.time_constant, dt);
        for (int j = 0; j < skeleton.joints(); ++j) {
            approach.move(state.joints[j], T(skeleton.links[j + 1].min_angle), T(skeleton.links[j + 1].max_angle));
        }
        Vec<T, 2> shape[max_points];
        skeleton.pose(state.joints, shape);
        const T inertia = skeleton.align(shape, state.shape);

        const RigidMotion<T> free{state.velocity + dt * vec<T, 2>(gravity), state.angular_momentum / inertia};
        const RigidMotion<T> motion = meet_ground(state, shape, free, inertia);

        // In flight the mean velocity gives the exact parabola. On the ground the last one keeps the gaps.
        T support = 0;
        const Vec<T, 2> turn = rotation_by<Real>(dt * motion.spin);
        for (int i = 0; i < skeleton.points(); ++i) {
            state.shape[i] = rotated(shape[i], turn);
            support = support + state.support(i);
        }
        state.center += dt * select(support > T(0), motion.velocity, T(Real(0.5)) * (state.velocity + motion.velocity));
        state.velocity = motion.velocity;
        state.angular_momentum = state.angular_momentum + inertia * (motion.spin - free.spin);
    }

    /// The height of the point that is nearest to the floor below it.
    template <class T>
    [[nodiscard]] KRENE_INLINE T clearance(const State<T>& state) const {
        T least = terrain.around(state.point(0)).height;
        for (int i = 1; i < skeleton.points(); ++i) {
            least = min(least, terrain.around(state.point(i)).height);
        }
        return least;
    }

private:
    template <class T>
    KRENE_INLINE RigidMotion<T> meet_ground(State<T>& state, const Vec<T, 2>* shape, const RigidMotion<T>& free,
                                            const T& inertia) const {
        // Lifting a sunken point is work, which only moving joints can do.
        T joint_speed = 0;
        for (int j = 0; j < skeleton.joints(); ++j) {
            joint_speed = joint_speed + T(skeleton.links[j + 1].length) * abs(state.joints[j].rate);
        }
        Contacts<T> contacts(free, inertia, T(step), T(length), joint_speed);
        for (int i = 0; i < skeleton.points(); ++i) {
            const MovingPoint<T> point{shape[i], T(1 / step) * (shape[i] - state.shape[i])};
            const Surroundings<T> ground = terrain.around(state.point(i));
            contacts.add(point, vec<T, 2>(terrain.normal), T(terrain.normal[1]) * ground.height, state.from_floor[i]);
            if (terrain.step_count > 0) {
                contacts.add(point, {ground.riser_faces, T(0)}, ground.riser_gap, state.from_riser[i]);
            }
        }
        return contacts.solve(T(terrain.friction));
    }
};

} // namespace krene::linkage
