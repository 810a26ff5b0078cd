#include <krene/app/view/grip.hpp>

#include <algorithm>
#include <cmath>

namespace krene::app {
namespace {

Triple between(const Triple& from, const Triple& to) {
    return {to[0] - from[0], to[1] - from[1], to[2] - from[2]};
}

double length_of(const Triple& vector) {
    return std::hypot(vector[0], vector[1], vector[2]);
}

Triple inside(const Box& box, Triple point) {
    for (int axis = 0; axis < 3; ++axis) {
        point[axis] = std::fmin(std::fmax(point[axis], box.min[axis]), box.max[axis]);
    }
    return point;
}

} // namespace

bool Grip::follow(const std::optional<Drag>& drag, Tuning& tuning) {
    if (!drag) {
        return false;
    }
    const Backdrop& backdrop = tuning.simulation().backdrop;
    if (drag->serial != drag_.serial) {
        held_ = inside(backdrop.bounds, drag->from);
        is_active_ = true;
    }
    drag_ = *drag;
    drag_.to = inside(backdrop.bounds, drag_.to);
    is_active_ = is_active_ && (drag_.is_held || drag_.kind >= Drag::Kind::body); // Solids finish their way.
    if (!is_active_ || drag_.kind < Drag::Kind::obstacle || held_ == drag_.to) {
        return false;
    }
    const std::vector<std::string> anchors = drag_.kind == Drag::Kind::target
                                                 ? std::vector<std::string>{target_parameter}
                                                 : backdrop.obstacles.at(drag_.number).anchors;
    tuning.shift(anchors, between(std::exchange(held_, drag_.to), drag_.to));
    return !anchors.empty();
}

Touch Grip::touch(Tuning& tuning) {
    const Backdrop& backdrop = tuning.simulation().backdrop;
    if (!is_active_ || drag_.kind >= Drag::Kind::obstacle) {
        return {};
    }
    // It closes the gap over some forty steps, which a fluid can follow.
    const double step = tuning.simulation().time_step;
    Triple velocity = between(held_, drag_.to);
    const double gap = length_of(velocity);
    const double rate = drag_.kind == Drag::Kind::boid ? 1 / step : 1 / (40 * step);
    Triple move{};
    for (int axis = 0; axis < 3; ++axis) {
        velocity[axis] *= std::min(rate, backdrop.top_speed / gap);
        held_[axis] += move[axis] = step * velocity[axis];
    }
    if (drag_.kind == Drag::Kind::fluid) {
        const double radius =
            std::max(4 * backdrop.grain, 0.06 * length_of(between(backdrop.bounds.min, backdrop.bounds.max)));
        return {.stir = Touch::Stir{{held_, radius}, velocity, 0.1}};
    }
    if (drag_.kind == Drag::Kind::body) {
        tuning.shift(backdrop.bodies.at(drag_.number).anchors, move);
        tuning.settle();
        is_active_ = drag_.is_held || gap > 0.1 * backdrop.grain;
    }
    return {.push = Touch::Push{drag_.number, velocity}};
}

void Grip::locate(const Picture& picture) {
    if (is_active_ && drag_.kind == Drag::Kind::boid) {
        held_ = place_of(picture.layers.front().frame, drag_.number).value_or(held_);
    }
}

} // namespace krene::app
