#pragma once

// Inelastic contact with Coulomb friction, between the ground and a body whose change of shape is prescribed.
// Masses, moments and impulses are per unit mass of the figure.

#include <krene/core/math/plane.hpp>
#include <krene/physics/linkage/definition.hpp>

namespace krene::linkage {

template <class T>
struct RigidMotion {
    Vec<T, 2> velocity;
    T spin;
};

template <class T>
struct Impulse {
    T normal;
    T friction;
};

/// A point of the figure, over one step.
template <class T>
struct MovingPoint {
    Vec<T, 2> offset;       ///< From the centre of mass.
    Vec<T, 2> own_velocity; ///< From the change of shape alone.
};

/// Finds the impulses that keep points from crossing the ground within a step, and that hold them still unless that
/// takes more than the friction. It sweeps over the contacts (projected Gauss-Seidel) from the last step's impulses.
template <class T>
class Contacts {
public:
    /// `length` is the figure's. A point that has sunk into the ground is pushed out no faster than `recovery`.
    KRENE_INLINE Contacts(const RigidMotion<T>& free, const T& inertia, const T& step, const T& length,
                          const T& recovery)
        : free_(free), inverse_inertia_(T(1) / inertia), inverse_step_(T(1) / step), margin_(length / (T(50) * step)),
          slack_(length / T(2000)), recovery_(recovery) {}

    /// `impulse` must outlive `solve`, which updates it.
    KRENE_INLINE void add(const MovingPoint<T>& point, const Vec<T, 2>& normal, const T& gap, Impulse<T>& impulse) {
        Contact& contact = contacts_[count_];
        contact.normal = row(point, normal);
        const T way_out = min(max(-gap - slack_, T(0)) * inverse_step_ / T(4), recovery_);
        contact.normal.bias = contact.normal.bias + max(gap, T(0)) * inverse_step_ - way_out;

        // A lane that is clear gets no impulse, so its bits do not depend on whether its neighbours need the contact.
        const auto is_near = contact.normal.speed(free_) < margin_;
        impulse = {select(is_near, impulse.normal, T(0)), select(is_near, impulse.friction, T(0))};
        if (any(is_near)) {
            contact.normal.mass = select(is_near, contact.normal.mass, T(0));
            contact.friction = row(point, perpendicular(normal));
            contact.impulse = &impulse;
            ++count_;
        }
    }

    /// The motion after the impulses.
    KRENE_INLINE RigidMotion<T> solve(const T& friction) {
        RigidMotion<T> motion = free_;
        for (int c = 0; c < count_; ++c) {
            contacts_[c].normal.push(motion, contacts_[c].impulse->normal);
            contacts_[c].friction.push(motion, contacts_[c].impulse->friction);
        }
        for (int sweep = 0; sweep < sweeps; ++sweep) {
            for (int c = 0; c < count_; ++c) {
                const Contact& contact = contacts_[c];
                Impulse<T>& impulse = *contact.impulse;
                const T normal = max(contact.normal.stopping(motion, impulse.normal), T(0));
                contact.normal.push(motion, normal - impulse.normal);
                const T grip = friction * normal;
                const T drag = min(max(contact.friction.stopping(motion, impulse.friction), -grip), grip);
                contact.friction.push(motion, drag - impulse.friction);
                impulse = {normal, drag};
            }
        }
        return without_gain(motion);
    }

private:
    static constexpr int sweeps = 4;

    /// One direction at one point.
    struct Row {
        Vec<T, 2> direction;
        T arm;
        T spin_per_impulse;
        T mass;
        T bias; ///< The speed when the rigid motion is zero.

        [[nodiscard]] KRENE_INLINE T speed(const RigidMotion<T>& motion) const {
            return dot(direction, motion.velocity) + (bias + arm * motion.spin);
        }

        /// The impulse that would make the speed zero in place of `present`.
        [[nodiscard]] KRENE_INLINE T stopping(const RigidMotion<T>& motion, const T& present) const {
            return present - mass * speed(motion);
        }

        KRENE_INLINE void push(RigidMotion<T>& motion, const T& impulse) const {
            motion.velocity += impulse * direction;
            motion.spin = motion.spin + impulse * spin_per_impulse;
        }
    };

    struct Contact {
        Row normal;
        Row friction;
        Impulse<T>* impulse;
    };

    [[nodiscard]] KRENE_INLINE Row row(const MovingPoint<T>& point, const Vec<T, 2>& direction) const {
        const T arm = cross(point.offset, direction);
        return {.direction = direction,
                .arm = arm,
                .spin_per_impulse = arm * inverse_inertia_,
                .mass = T(1) / (T(1) + arm * arm * inverse_inertia_),
                .bias = dot(point.own_velocity, direction)};
    }

    /// Exact impulses do no positive work at the speeds that they leave. Those of a few sweeps may, and evolution
    /// would live on it, so they shrink together until they do none.
    KRENE_INLINE RigidMotion<T> without_gain(const RigidMotion<T>& motion) {
        T work = 0;
        RigidMotion<T> change{{T(0), T(0)}, T(0)};
        for (int c = 0; c < count_; ++c) {
            const auto& [normal, friction, impulse] = contacts_[c];
            work = work + impulse->normal * normal.speed(motion) + impulse->friction * friction.speed(motion);
            normal.push(change, impulse->normal);
            friction.push(change, impulse->friction);
        }
        const T response = norm_squared(change.velocity) + square(change.spin) / inverse_inertia_;
        const T kept = max(T(1) - max(work, T(0)) * guarded_inverse(response), T(0));
        for (int c = 0; c < count_; ++c) {
            Impulse<T>& impulse = *contacts_[c].impulse;
            impulse = {kept * impulse.normal, kept * impulse.friction};
        }
        return {free_.velocity + kept * change.velocity, free_.spin + kept * change.spin};
    }

    RigidMotion<T> free_;
    T inverse_inertia_;
    T inverse_step_;
    T margin_; ///< A point that could approach faster by this, and still not land, is clear.
    T slack_;  ///< The depth that is left alone.
    T recovery_;
    int count_ = 0;
    Contact contacts_[2 * max_points];
};

} // namespace krene::linkage
