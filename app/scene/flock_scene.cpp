#include <krene/app/scene/flock_scene.hpp>

namespace krene::app {
namespace {

void declare_settings(Keys& keys, flock::Settings& settings) {
    keys.required("count", settings.count);
    keys.optional("seed", settings.seed);
    keys.optional("heading", settings.heading);
    keys.optional("radius", settings.radius);
    keys.optional("separation_radius", settings.separation_radius);
    keys.optional("nearest", settings.nearest);
    keys.optional("field_of_view", settings.field_of_view);
    keys.optional("sight", settings.sight);
    keys.optional("speed", settings.speed);
    keys.optional("min_speed", settings.min_speed);
    keys.optional("max_speed", settings.max_speed);
    keys.optional("predator_speed", settings.predator_speed);
    keys.optional("turn_rate", settings.turn_rate);
    for (std::size_t k = 0; k < flock::weight_names.size(); ++k) {
        keys.optional(flock::weight_names.at(k), settings.weights.at(k));
    }
    keys.optional_table("start", settings.start, declare_shape);
}

} // namespace

void FlockScene::declare(Keys& scene) {
    declare_heading(scene, "flock", definition);
    declare_domain(scene, definition);
    scene.table("flock", [&](Keys& keys) { declare_settings(keys, definition.flock); });
    scene.list("obstacle", definition.obstacles,
               [](Keys& keys, flock::Obstacle& obstacle) { declare_shape(keys, obstacle.shape); });
    scene.list("goal", definition.goals, [](Keys& keys, flock::Goal& goal) {
        keys.required("at", goal.at);
        keys.optional("weight", goal.weight);
    });
    scene.list("predator", definition.predators, [](Keys& keys, flock::Predator& predator) {
        keys.required("at", predator.at);
        keys.optional("heading", predator.heading);
    });
    scene.table("time", [&](Keys& keys) {
        keys.required("end", definition.time.end);
        keys.optional("step", definition.time.step);
    });
    declare_ending(scene, definition, output, training, false);
}

} // namespace krene::app
