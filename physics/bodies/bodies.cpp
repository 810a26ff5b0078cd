#include <krene/physics/bodies/bodies.hpp>

#include <krene/autodiff/dual.hpp>
#include <krene/core/error.hpp>
#include <krene/core/geometry/outline.hpp>
#include <krene/physics/particles/space.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace krene {

namespace {

using Point = Vec<double, 3>;

template <int D, class T>
Pose<T, D> pose_of(const BodyState<T>& state) {
    Pose<T, D> pose{vec<T, D>(state.center), {}};
    for (int a = 0; a < D; ++a) {
        auto axis = Vec<T, 3>::filled(0);
        axis[a] = 1;
        pose.axes[a] = vec<T, D>(state.rotation(axis));
    }
    return pose;
}

/// The components from `first` on are those at `values`, and the rest are zero.
Point padded(const double* values, int first, int count) {
    Point point{};
    std::copy_n(values, count, &point[first]);
    return point;
}

template <class Record>
auto as_duals(const std::vector<Record>& records) {
    std::vector<WithScalar<Record, Dual<double>>> duals(records.size());
    std::transform(records.begin(), records.end(), duals.begin(),
                   [](const Record& record) { return convert<Dual<double>>(record); });
    return duals;
}

/// The scalars of all the records.
template <class Record>
std::span<ScalarOf<Record>> fields_of(std::vector<Record>& records) {
    return {reinterpret_cast<ScalarOf<Record>*>(records.data()), records.size() * field_count<Record>};
}

template <class Duals, class Record>
double weighted_tangents(const std::vector<Duals>& duals, const std::vector<Record>& weights) {
    double sum = 0;
    for (std::size_t k = 0; k < duals.size(); ++k) {
        sum += dot(to_fields(tangents_of(duals[k])), to_fields(weights[k]));
    }
    return sum;
}

} // namespace

template <int D>
Bodies<D>::Bodies(const Stage& stage, const std::vector<Body>& bodies, std::vector<Solid<double, 3>> obstacles)
    : ranks_(stage.ranks), origin_(stage.domain.min), obstacles_(std::move(obstacles)),
      room_(enclosure_of<double, 3>(stage.domain, obstacles_, 0, 0)) {
    for (const Body& body : bodies) {
        rigids_.emplace_back(body, D, origin_);
    }
    stage.for_each_probe([&](const Probe& probe, int column) {
        if (probe.kind == ProbeKind::force) {
            gauges_.push_back({column, probe.body.value(), &BodyState<double>::force, 0, D});
        } else if (probe.kind == ProbeKind::torque) {
            gauges_.push_back({column, probe.body.value(), &BodyState<double>::torque, 6 - 2 * D, 2 * D - 3});
        } else if (probe.kind == ProbeKind::center) {
            gauges_.push_back({column, probe.body.value(), &BodyState<double>::center, 0, D});
        }
    });
}

template <int D>
void Bodies<D>::declare(Parameters& parameters) const {
    for (std::size_t k = 0; k < rigids_.size(); ++k) {
        const Body& body = rigids_[k].body;
        parameters.declare({indexed_key("body", k, "velocity"), D}, leading(D, body.velocity));
        if (body.density) {
            parameters.declare({indexed_key("body", k, "density"), 1, true}, {*body.density});
        } else if (body.period) {
            parameters.declare({indexed_key("body", k, "stroke"), D}, leading(D, body.stroke));
        }
    }
}

template <int D>
void Bodies<D>::start(const Parameters& parameters) {
    const auto vector = [&](const std::string& name) { return padded(parameters.held(name, 0).data(), 0, D); };
    knobs_.clear();
    for (std::size_t k = 0; k < rigids_.size(); ++k) {
        const Body& body = rigids_[k].body;
        knobs_.push_back({vector("gravity"),
                          body.density ? parameters.held(indexed_key("body", k, "density"), 0)[0] : 0,
                          vector(indexed_key("body", k, "velocity")),
                          body.period ? vector(indexed_key("body", k, "stroke")) : Point{}});
    }
    states_[0] = {{}, std::vector<double>(rigids_.size())};
    for (std::size_t k = 0; k < rigids_.size(); ++k) {
        states_[0].bodies.push_back(BodyDynamics<double>(rigids_, room_, knobs_).at_start(k));
    }
    by_states_.assign(rigids_.size(), zero<BodyState<double>>());
    by_knobs_.assign(rigids_.size(), {});
}

template <int D>
template <class T>
std::vector<BodyMove<T, D>> Bodies<D>::move(std::vector<BodyState<T>>& states,
                                            const std::vector<BodyKnobs<T>>& knobs) const {
    const std::vector<BodyState<T>> before = states;
    BodyDynamics<T>(rigids_, room_, knobs).advance(states, states_[slots_.from].touching, time_, step_);
    std::vector<BodyMove<T, D>> result;
    for (std::size_t b = 0; b < states.size(); ++b) {
        states[b].force = states[b].torque = Vec<T, 3>::filled(0);
        const Pose<T, D> pose = pose_of<D>(states[b]);
        const auto change = to_fields(pose) - to_fields(pose_of<D>(before[b]));
        result.push_back({pose, from_fields<Pose<T, D>>(T(step_ > 0 ? 1 / step_ : 0) * change)});
    }
    return result;
}

template <int D>
void Bodies<D>::advance(Slots slots, double time, double step) {
    slots_ = slots;
    time_ = time;
    step_ = step;
    State& next = states_.at(slots.to) = {states_.at(slots.from).bodies, std::vector<double>(rigids_.size())};
    if (const auto hand = std::exchange(push_, {})) {
        const Point velocity = padded(hand->velocity.data(), 0, D);
        Rigid& rigid = rigids_[hand->number];
        next.bodies[hand->number].velocity = velocity;
        rigid.start += step * velocity;
        rigid.pivot += step * velocity;
    }
    moves_ = move(next.bodies, knobs_);
    by_moves_.assign(rigids_.size(), {});
    for (int b = 0; b < size(); ++b) {
        if (!std::isfinite(norm_squared(to_fields(moves_[b])))) {
            throw RunError(
                fmt::format("the run blew up at t = {:.6g} s: the motion of body[{}] is not finite", time, b));
        }
    }
}

template <int D>
void Bodies<D>::push(const Touch::Push& hand) {
    if (hand.number < 0 || hand.number >= size()) {
        throw InputError(fmt::format("there is no body[{}] to push", hand.number));
    }
    push_ = hand;
}

template <int D>
void Bodies<D>::add_load(int body, const Load& load, double touching_mass) {
    State& state = states_[slots_.to];
    state.bodies[body].force += padded(&load[0], 0, D);
    state.bodies[body].torque += padded(&load[D], 6 - 2 * D, 2 * D - 3);
    state.touching[body] += touching_mass;
}

template <int D>
void Bodies<D>::sum_loads() {
    State& state = states_[slots_.to];
    std::vector<Vec<double, 7>> loads(size());
    for (int b = 0; b < size(); ++b) {
        loads[b] = joined(joined(state.bodies[b].force, state.bodies[b].torque), Vec<double, 1>{state.touching[b]});
    }
    ranks_.sum(fields_of(loads));
    for (int b = 0; b < size(); ++b) {
        state.bodies[b].force = vec<double, 3>(loads[b]);
        state.bodies[b].torque = vec<double, 3>(&loads[b][3]);
        state.touching[b] = loads[b][6];
    }
}

template <int D>
void Bodies<D>::keep(Archive& archive, int state) {
    const std::span<double> fields = fields_of(states_[state].bodies);
    archive.fixed("bodies", fields.data(), fields.size());
    archive.fixed("bodies.touching_mass", states_[state].touching.data(), states_[state].touching.size());
}

template <int D>
void Bodies<D>::sample(std::span<double> values) const {
    for (const auto& [column, body, member, first, count] : gauges_) {
        const Point shift = member == &BodyState<double>::center ? vec<double, 3>(origin_) : Point{};
        const Point value = states_[slots_.to].bodies[body].*member + shift;
        std::copy_n(&value[first], count, &values[column]);
    }
}

template <int D>
void Bodies<D>::snapshot(Frame& frame) const {
    std::vector<double> points;
    std::vector<double> velocities;
    std::vector<std::int64_t> numbers;
    frame.cells = FrameCells{FrameCells::Kind::triangle, {}};
    for (int b = 0; ranks_.is_first() && b < size(); ++b) {
        const BodyState<double>& state = states_[slots_.to].bodies[b];
        const TriangleMesh mesh = outline(rigids_[b].body.shape, D);
        for (const auto& triangle : mesh.triangles) {
            for (const int corner : triangle) {
                frame.cells->corners.push_back(static_cast<int>(numbers.size()) + corner);
            }
        }
        for (const Triple& vertex : mesh.vertices) {
            const Point arm = state.rotation(vec<double, 3>(vertex) - vec<double, 3>(rigids_[b].centroid));
            const Point point = vec<double, 3>(origin_) + room_.periodicity.wrapped(state.center) + arm;
            const Point velocity = state.velocity + cross(state.spin, arm);
            points.insert(points.end(), point.components, point.components + 3);
            velocities.insert(velocities.end(), velocity.components, velocity.components + 3);
            numbers.push_back(b);
        }
    }
    frame.points = {"points", 3, std::move(points)};
    frame.fields = {{"body", 1, std::move(numbers)}, {"velocity", 3, std::move(velocities)}};
}

template <int D>
void Bodies<D>::reverse_probes(std::span<const double> by_values) {
    for (const auto& [column, body, member, first, count] : gauges_) {
        by_states_[body].*member += padded(&by_values[column], first, count);
    }
}

template <int D>
auto Bodies<D>::by_load(int body) const -> Load {
    return joined(vec<double, D>(by_states_[body].force), vec<double, 2 * D - 3>(&by_states_[body].torque[6 - 2 * D]));
}

/// In forward mode, once per input, since contacts make the function far too long for a tape.
template <int D>
void Bodies<D>::reverse_motion() {
    auto states = as_duals(states_[slots_.from].bodies);
    auto knobs = as_duals(knobs_);
    const auto add_gains = [&](std::span<Dual<double>> inputs, std::span<double> gains) {
        for (std::size_t i = 0; i < inputs.size(); ++i) {
            inputs[i].tangent = 1;
            auto next = states;
            const auto moves = move(next, knobs);
            gains[i] += weighted_tangents(next, by_states_) + weighted_tangents(moves, by_moves_);
            inputs[i].tangent = 0;
        }
    };
    std::vector by_earlier(rigids_.size(), zero<BodyState<double>>());
    add_gains(fields_of(states), fields_of(by_earlier));
    add_gains(fields_of(knobs), fields_of(by_knobs_));
    by_states_ = by_earlier;
}

template <int D>
void Bodies<D>::add_gradient(std::string_view name, std::span<double> gradient) const {
    for (std::size_t k = 0; k < rigids_.size(); ++k) {
        const auto add_if = [&](const std::string& key, const Point& gain) {
            for (std::size_t a = 0; name == key && a < gradient.size(); ++a) {
                gradient[a] += gain.components[a];
            }
        };
        add_if("gravity", by_knobs_[k].gravity);
        add_if(indexed_key("body", k, "density"), {by_knobs_[k].density, 0, 0});
        add_if(indexed_key("body", k, "velocity"), by_knobs_[k].velocity + by_states_[k].velocity);
        add_if(indexed_key("body", k, "stroke"), by_knobs_[k].stroke);
    }
}

template class Bodies<2>;
template class Bodies<3>;

} // namespace krene
