#pragma once

// The motion of rigid bodies over one step, generic over its scalar. Contacts are resolved by moving the bodies, in
// several short steps (Mueller and others 2020), so they are inelastic and stable at any step length.

#include <krene/core/geometry/enclosure.hpp>
#include <krene/physics/bodies/rigid.hpp>

#include <span>

namespace krene {

/// A body, with the fluid's load on it about its centroid. In 2D it stays in the plane.
template <class T, int D = 3>
struct BodyState {
    Vec<T, 3> center;
    Rotation<T> rotation;
    Vec<T, 3> velocity;
    Vec<T, 3> spin; ///< In radians a second.
    Vec<T, 3> force;
    Vec<T, 3> torque;
};

/// What gradients can be taken by.
template <class T, int D = 3>
struct BodyKnobs {
    Vec<T, 3> gravity;
    T density;
    Vec<T, 3> velocity;
    Vec<T, 3> stroke;
};

template <class T>
class BodyDynamics {
    using Point = Vec<T, 3>;

public:
    /// `room` has the walls and obstacles. An axis of no size has no walls.
    BodyDynamics(std::span<const Rigid> rigids, const Enclosure<double, 3>& room, std::span<const BodyKnobs<T>> knobs)
        : rigids_(rigids), room_(room), knobs_(knobs) {}

    [[nodiscard]] BodyState<T> at_start(std::size_t b) const {
        auto state = zero<BodyState<T>>();
        state.center = vec<T, 3>(rigids_[b].start);
        state.rotation = convert<T>(rigids_[b].tilt);
        state.velocity = knobs_[b].velocity;
        state.spin = vec<T, 3>(degree * vec<double, 3>(triple_of(rigids_[b].body.spin)));
        return state;
    }

    /// Takes the bodies over a step that ends at `time`. `touching` is the mass of fluid that struck each in the last.
    void advance(std::span<BodyState<T>> states, std::span<const double> touching, double time, double step) {
        constexpr int parts = 8;
        const double part = step / parts;
        for (int remaining = parts - 1; step > 0 && remaining >= 0; --remaining) {
            before_.assign(states.begin(), states.end());
            for (std::size_t b = 0; b < states.size(); ++b) {
                rigids_[b].is_free() ? coast(b, states[b], touching[b], part)
                                     : follow_path(b, states[b], time - remaining * part);
            }
            for (std::size_t b = 0; b < states.size(); ++b) {
                resolve_contacts(b, states);
            }
            for (std::size_t b = 0; b < states.size(); ++b) {
                states[b].velocity = T(1 / part) * (states[b].center - before_[b].center);
                const Rotation<T> turn = states[b].rotation * before_[b].rotation.inverse();
                states[b].spin = T(2 / part) / turn.real * turn.imaginary;
            }
        }
    }

private:
    static constexpr std::size_t fixed = ~std::size_t{0};

    void follow_path(std::size_t b, BodyState<T>& state, double time) const {
        const Rigid& rigid = rigids_[b];
        const Body& body = rigid.body;
        time = std::min(time, body.stop.value_or(time));
        const double wave =
            std::sin((360 * time / body.period.value_or(1) + body.phase) * degree) - std::sin(body.phase * degree);
        const Rotation<double> turn =
            rotation_by(time * vec<double, 3>(triple_of(body.spin)) + wave * vec<double, 3>(triple_of(body.swing)));
        state.center = vec<T, 3>(rigid.pivot + turn(rigid.start - rigid.pivot)) + T(time) * knobs_[b].velocity +
                       T(wave) * knobs_[b].stroke;
        state.rotation = convert<T>(turn * rigid.tilt);
    }

    /// A tensor of the body's frame, applied to a vector of the world's.
    static Point apply(const Vec<Rigid::Point, 3>& tensor, const Rotation<T>& rotation, const Point& vector) {
        const Point local = rotation.inverse()(vector);
        return rotation(
            {dot(vec<T, 3>(tensor[0]), local), dot(vec<T, 3>(tensor[1]), local), dot(vec<T, 3>(tensor[2]), local)});
    }

    /// Particles rebound as if the body could not yield, which would fling a lighter one back and forth. Such a body
    /// takes on their inertia. Where it floats does not change.
    void coast(std::size_t b, BodyState<T>& state, double touching, double step) const {
        const Rigid& rigid = rigids_[b];
        const T density = knobs_[b].density;
        const T mass = density * T(rigid.volume);
        const T rate = T(step) * mass / max(mass, T(1.5 * touching));
        const Point gyroscopic = cross(state.spin, apply(rigid.inertia, state.rotation, state.spin));
        state.velocity += rate * (knobs_[b].gravity + T(1) / mass * state.force);
        state.spin +=
            apply(rigid.inverse_inertia, state.rotation, rate / density * state.torque - T(step) * gyroscopic);
        state.center += T(step) * state.velocity;
        state.rotation = state.rotation.turned(T(step) * state.spin);
    }

    void resolve_contacts(std::size_t b, std::span<BodyState<T>> states) const {
        const Rigid& rigid = rigids_[b];
        const auto against = [&](std::size_t other, const auto& surface_near) {
            if (value_of(surface_near(states[b].center).distance) > 1.1 * rigid.radius) {
                return;
            }
            for (const Rigid::Point& probe : rigid.probes) {
                const Point point = states[b].center + states[b].rotation(vec<T, 3>(probe));
                const Proximity<T, 3> surface = surface_near(point);
                if (value_of(surface.distance) < rigid.probe_radius) {
                    separate(b, other, states, point - T(rigid.probe_radius) * surface.normal, surface.normal,
                             T(rigid.probe_radius) - surface.distance);
                }
            }
        };
        for (int side = 0; rigid.is_free() && side < 6; ++side) {
            const int a = side / 2;
            if (room_.size[a] > 0 && room_.periodicity.period[a] == 0) {
                against(fixed, [&](const Point& point) {
                    Proximity<T, 3> wall{side % 2 == 0 ? point[a] : T(room_.size[a]) - point[a], Point::filled(0)};
                    wall.normal[a] = side % 2 == 0 ? 1 : -1;
                    return wall;
                });
            }
        }
        for (int k = 0; rigid.is_free() && k < room_.count; ++k) {
            against(fixed, [&](const Point& point) { return room_.only(k).proximity(point); });
        }
        for (std::size_t other = 0; other < states.size(); ++other) {
            if (other != b && (rigid.is_free() || rigids_[other].is_free())) {
                against(other, [&](const Point& point) {
                    const Rotation<T>& rotation = states[other].rotation;
                    const Proximity<T, 3> local = Obstacles<double, 3>{&rigids_[other].solid, 1, {}}.proximity(
                        rotation.inverse()(room_.periodicity.shortest(point - states[other].center)));
                    return Proximity<T, 3>{local.distance, rotation(local.normal)};
                });
            }
        }
    }

    /// Pushes two bodies apart at a point, and then takes back as much of their sliding as friction allows.
    void separate(std::size_t first, std::size_t second, std::span<BodyState<T>> states, const Point& point,
                  const Point& normal, const T& depth) const {
        const auto for_each_side = [&](const auto& visit) {
            for (const std::size_t b : {first, second}) {
                if (b != fixed) {
                    visit(b, T(b == first ? 1 : -1), room_.periodicity.shortest(point - states[b].center));
                }
            }
        };
        // The impulse, times the step, that moves the two points apart by `distance` along a direction, up to a limit.
        const auto push = [&](const Point& direction, const T& distance, const T& limit) {
            T mobility = 0;
            for_each_side([&](std::size_t b, const T& /*sign*/, const Point& arm) {
                if (rigids_[b].is_free()) {
                    const Point moment = cross(arm, direction);
                    mobility = mobility + (T(1 / rigids_[b].volume) +
                                           dot(moment, apply(rigids_[b].inverse_inertia, states[b].rotation, moment))) /
                                              knobs_[b].density;
                }
            });
            const T impulse = min(distance / mobility, limit);
            for_each_side([&](std::size_t b, const T& sign, const Point& arm) {
                if (rigids_[b].is_free()) {
                    const Point shift = sign * impulse / knobs_[b].density * direction;
                    states[b].center += T(1 / rigids_[b].volume) * shift;
                    states[b].rotation = states[b].rotation.turned(
                        apply(rigids_[b].inverse_inertia, states[b].rotation, cross(arm, shift)));
                }
            });
            return impulse;
        };
        const T pressed = push(normal, depth, T(std::numeric_limits<double>::max()));

        Point slide = Point::filled(0);
        double friction = rigids_[first].body.friction;
        for_each_side([&](std::size_t b, const T& sign, const Point& arm) {
            const Point earlier = before_[b].center + before_[b].rotation(states[b].rotation.inverse()(arm));
            slide += sign * (states[b].center + arm - earlier);
            friction = std::min(friction, rigids_[b].body.friction);
        });
        slide -= dot(slide, normal) * normal;
        if (const T length = sqrt(norm_squared(slide) + T(1e-60)); value_of(length) > 1e-14 * rigids_[first].radius) {
            push(T(-1) / length * slide, length, T(friction) * pressed);
        }
    }

    std::span<const Rigid> rigids_;
    const Enclosure<double, 3>& room_;
    std::span<const BodyKnobs<T>> knobs_;
    std::vector<BodyState<T>> before_;
};

} // namespace krene
