#pragma once

#include <krene/physics/particles/stage.hpp>

namespace krene::flock {

/// The weights of the rules, which are the parameters that gradients are taken by.
inline constexpr std::array<const char*, 7> weight_names{"cohesion", "alignment", "separation", "avoidance",
                                                         "seeking",  "fear",      "chase"};

struct Settings {
    std::int64_t count = 0;
    int seed = 1;
    std::optional<Shape> start;    ///< Where boids are scattered. Unset, the whole domain.
    std::optional<Triple> heading; ///< Unset, each has one at random.

    double radius = 3;
    std::optional<double> separation_radius;
    std::optional<int> nearest;  ///< Boids heed this many nearest others, rather than those within the radius.
    double field_of_view = 300;  ///< In degrees.
    std::optional<double> sight; ///< How far off walls and obstacles are noticed.

    double speed = 5;
    std::optional<double> min_speed;
    std::optional<double> max_speed;
    std::optional<double> predator_speed;
    std::optional<double> turn_rate; ///< In degrees a second.

    std::array<double, 7> weights{1, 0.8, 1, 1, 1, 1, 1}; ///< In the order of weight_names.
};

/// What boids keep from every surface, so that rounding never puts one behind it.
inline double clearance_of(const Settings& flock) {
    return 0.02 * flock.separation_radius.value();
}

struct Obstacle {
    Shape shape;
};

/// Draws every boid toward a place. A negative weight drives them off.
struct Goal {
    Triple at{};
    double weight = 0.1;
};

struct Predator {
    Triple at{};
    std::optional<Triple> heading{}; ///< Unset, one at random.
};

struct Time {
    double end = 0;
    std::optional<double> step;
};

/// A whole flock in SI units, laid out like a scene file. Unset values follow from the others.
struct Definition : Stage {
    Settings flock;
    std::vector<Obstacle> obstacles;
    std::vector<Goal> goals;
    std::vector<Predator> predators;
    Time time;

    [[nodiscard]] std::int64_t boids() const { return flock.count + std::ssize(predators); }
};

} // namespace krene::flock
