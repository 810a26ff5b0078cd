#pragma once

// What turns the scene of any particle model into a Simulation.

#include <krene/app/frame_choice.hpp>
#include <krene/app/scene/stage_keys.hpp>
#include <krene/app/simulation.hpp>

#include <map>
#include <span>

namespace krene::app {

/// By name, the parameters of a batch that a definition holds too.
using ParameterPlaces = std::map<std::string, std::span<double>>;

/// Those that any stage has.
ParameterPlaces parameters_in_stage(Stage& stage);

ModelPorts ports_of(const Stage& stage, double end, const TrainingScene& training, const ParameterPlaces& places);

/// With a slider for each of the places.
Backdrop backdrop_of(const Stage& stage, const ParameterPlaces& places);

/// Fills in what does not depend on the model. `scene` has every default but those of output and training.
template <class Scene>
Simulation describe(const std::string& model, Scene scene, const ModelPorts& ports, const Document& document,
                    InputFiles inputs) {
    const Stage& stage = scene.definition;
    Simulation simulation{.title = model + " in " + std::to_string(stage.dimensions) + "D, " +
                                   (stage.precision == Precision::single ? "single" : "double") + " precision",
                          .scene = {},
                          .inputs = std::move(inputs),
                          .schedule = Schedule(ports.end, scene.output.interval),
                          .counts = {},
                          .derived = {},
                          .ranks = stage.ranks,
                          .target = stage.target,
                          .training = {},
                          .make_model = {},
                          .make_batch = {},
                          .make_gradient_problem = {}};
    scene.output.interval = simulation.schedule.interval();
    simulation.training = plan_training(scene.training, ports, document, simulation.inputs);
    simulation.scene = write_keys([&](Keys& keys) { scene.declare(keys); });
    simulation.probe_columns = static_cast<std::int64_t>(ports.observed().probes());
    return simulation;
}

inline int bytes_of_reals(const Stage& stage, int count) {
    return count * (stage.precision == Precision::single ? 4 : 8);
}

/// Writes the parameters of a controller file into their places. Throws InputError for one that has none.
void apply_parameters(const TrainingPlan& training, const ParameterPlaces& places);

/// The model, driven by the scene's controller if it has one.
std::unique_ptr<Model> controlled(std::unique_ptr<Model> model, const Stage& stage, const TrainingPlan& training);

/// All but the batch, for which it adapts the stage. A scene without an objective gets one from a probe of the kind
/// `overall`, which depends on every particle, and has its `end` cut to a few steps.
Simulation::GradientProblem gradient_problem(Stage& stage, double& end, double step, ProbeKind overall,
                                             const TrainingPlan& training);

/// Replaces zeros by random values up to a size.
void jitter_zeros(std::vector<double>& values, double size, const TrainingPlan& training);

} // namespace krene::app
