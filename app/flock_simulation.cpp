#include <krene/app/models.hpp>

#include <krene/app/geometry_files.hpp>
#include <krene/app/particle_simulation.hpp>
#include <krene/app/scene/flock_scene.hpp>
#include <krene/physics/flock/flock.hpp>

namespace krene::app {
namespace {

ParameterPlaces parameters_in(flock::Definition& definition) {
    ParameterPlaces places = parameters_in_stage(definition);
    for (std::size_t k = 0; k < flock::weight_names.size(); ++k) {
        places[member_key("flock", flock::weight_names.at(k))] = {&definition.flock.weights.at(k), 1};
    }
    return places;
}

Backdrop backdrop_in(flock::Definition& definition) {
    const flock::Settings& flock = definition.flock;
    Backdrop backdrop = backdrop_of(definition, parameters_in_stage(definition));
    backdrop.look = Look::birds;
    backdrop.grain = flock.separation_radius.value() / 2;
    backdrop.top_speed = 2 * flock.max_speed.value();
    for (std::size_t k = 0; k < definition.obstacles.size(); ++k) {
        backdrop.obstacles.push_back(backdrop.movable(indexed_key("obstacle", k), definition.obstacles[k].shape));
    }
    for (const auto& [key, values] : parameters_in(definition)) {
        if (key.starts_with("flock.")) {
            backdrop.set_knobs(key, values, 0, std::max(4.0, 2 * values[0]));
        }
    }
    backdrop.set_knob("flock.speed", flock.speed, flock.speed / 4, 4 * flock.speed);
    backdrop.set_knob("flock.radius", flock.radius, flock.radius / 3, 3 * flock.radius);
    backdrop.set_knob("flock.separation_radius", flock.separation_radius.value(), flock.radius / 10, flock.radius);
    return backdrop;
}

} // namespace

Simulation prepare_flock(const Document& document, Ranks ranks) {
    FlockScene scene;
    read_keys(document, [&](Keys& keys) { scene.declare(keys); });
    scene.definition.ranks = ranks;
    InputFiles inputs;
    const GeometryFiles files{document, inputs};
    files.load("obstacle", scene.definition.obstacles);
    if (std::optional<Shape>& start = scene.definition.flock.start) {
        files.load("flock.start", *start);
    }
    const flock::Plan plan = flock::plan(scene.definition);
    flock::Definition& definition = scene.definition = plan.definition;

    Simulation simulation =
        describe("A flock", scene, ports_of(definition, definition.time.end, scene.training, parameters_in(definition)),
                 document, std::move(inputs));
    const TrainingPlan& training = simulation.training;
    const std::int64_t predators = std::ssize(definition.predators);
    simulation.counts = {{.name = "boids", .value = definition.flock.count}, {.name = "predators", .value = predators}};
    simulation.derived = {
        {.name = "separation radius", .value = definition.flock.separation_radius.value(), .unit = "m"},
        {.name = "turn rate", .value = definition.flock.turn_rate.value(), .unit = "degrees/s"}};
    simulation.backdrop = backdrop_in(definition);
    simulation.time_step = definition.time.step.value();
    simulation.memory_bytes = plan.memory_bytes;
    simulation.restart_bytes = plan.state_bytes;
    simulation.make_model = [definition, training]() mutable {
        apply_parameters(training, parameters_in(definition));
        return controlled(flock::make_model(definition), definition, training);
    };
    const int real = bytes_of_reals(definition, 1);
    choose_frames(simulation, scene.output, {{"velocity", 3 * real}, {"heading", 3 * real}, {"predator", real}},
                  definition.boids(), plan.frame_bytes);
    simulation.make_batch = [definition](int worlds) { return flock::make_batch(definition, worlds); };
    simulation.make_gradient_problem = [definition, training] {
        flock::Definition checked = definition;
        auto problem =
            gradient_problem(checked, checked.time.end, *checked.time.step, ProbeKind::polarisation, training);
        problem.batch = flock::make_batch(checked, 1);
        return problem;
    };
    return simulation;
}

} // namespace krene::app
