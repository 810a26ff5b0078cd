#include <krene/physics/linkage/plan.hpp>

#include <krene/core/clock.hpp>
#include <krene/core/error.hpp>
#include <krene/physics/particles/checker.hpp>

#include <fmt/format.h>

#include <cmath>
#include <limits>
#include <utility>

namespace krene::linkage {
namespace {

void check_ground(const Ground& ground) {
    Checker::check_range("ground.friction", ground.friction, 0, 100);
    Checker::check_range("ground.slope_degrees", ground.slope_degrees, -80, 80);
    if (ground.steps.size() > max_ground_steps) {
        throw InputError("ground.step",
                         fmt::format("the ground has at most {} steps, not {}", max_ground_steps, ground.steps.size()));
    }
    double previous = -std::numeric_limits<double>::infinity();
    for (std::size_t k = 0; k < ground.steps.size(); ++k) {
        const std::string key = fmt::format("ground.step[{}]", k);
        Checker::check_range(key + ".at", ground.steps[k].at, -1e6, 1e6);
        Checker::check_range(key + ".rise", ground.steps[k].rise, -1e6, 1e6);
        if (ground.steps[k].at <= std::exchange(previous, ground.steps[k].at)) {
            throw InputError(key + ".at", "must be beyond the step before");
        }
    }
}

} // namespace

double Plan::gravity_scale() const {
    const double strength = std::hypot(definition.gravity[0], definition.gravity[1]);
    return strength > 0 ? strength : 9.81;
}

double Plan::time_scale() const {
    return std::sqrt(figure.length() / gravity_scale());
}

double Plan::default_step() const {
    const double rough = time_scale() / 100;
    const double per_decade = std::pow(10, -std::floor(std::log10(rough)));
    const double digits = rough * per_decade;
    return (digits >= 5 ? 5 : digits >= 2 ? 2 : 1) / per_decade;
}

std::int64_t Plan::steps() const {
    return static_cast<std::int64_t>(*Clock(step()).steps_to(definition.time.end));
}

std::vector<std::array<double, 2>> Plan::ground_outline(double left, double right) const {
    const double gradient = std::tan(radians(definition.ground.slope_degrees));
    std::vector<std::array<double, 2>> corners{{left, gradient * left}};
    double level = 0;
    for (const auto& [at, rise] : definition.ground.steps) {
        if (at <= left) {
            corners.front()[1] += rise;
        } else if (at < right) {
            corners.insert(corners.end(), {{at, (gradient * at) + level}, {at, (gradient * at) + level + rise}});
        }
        level += at < right ? rise : 0;
    }
    corners.push_back({right, (gradient * right) + level});
    return corners;
}

Plan plan(Definition definition) {
    Figure figure = assemble(definition.rods);
    check_ground(definition.ground);
    Checker::check_range("gravity", std::hypot(definition.gravity[0], definition.gravity[1]), 0, 1e6);
    Checker::check_range("start.height", definition.start.height, 0, 1e6);

    Plan result{.definition = std::move(definition), .figure = std::move(figure)};
    Time& time = result.definition.time;
    Checker::check_range("time.end", time.end, 1e-9, 1e9);
    time.step = time.step.value_or(std::fmin(result.default_step(), time.end));
    Checker::check_range("time.step", *time.step, time.end / Plan::max_steps, time.end);
    return result;
}

} // namespace krene::linkage
