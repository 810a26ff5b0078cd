#include <krene/app/models.hpp>

#include <krene/app/scene/sph_scene.hpp>
#include <krene/app/sph_gradient_problem.hpp>
#include <krene/autodiff/training/controlled_model.hpp>
#include <krene/core/io/vtu.hpp>
#include <krene/physics/sph/sph.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <span>
#include <utility>

namespace krene::app {
namespace {

std::vector<Simulation::Quantity> derived_values(const sph::Settings& settings) {
    return {
        {.name = "sound speed", .value = settings.sound_speed.value_or(0), .unit = "m/s"},
        {.name = "background pressure", .value = settings.background_pressure.value_or(0), .unit = "Pa"},
        {.name = "support", .value = settings.support.value_or(0), .unit = "spacings"},
        {.name = "artificial viscosity", .value = settings.artificial_viscosity.value_or(0), .unit = ""},
    };
}

/// The parameters of a batch that a definition holds too. Its sound speed must be set.
std::map<std::string, std::span<double>> parameters_in(sph::Definition& definition) {
    const auto axes = [&](Triple& vector) { return std::span(vector).first(definition.dimensions); };
    std::map<std::string, std::span<double>> places{{"gravity", axes(definition.gravity)},
                                                    {"sph.viscosity", {&definition.sph.viscosity, 1}},
                                                    {"sph.sound_speed", {&definition.sph.sound_speed.value(), 1}}};
    for (std::size_t k = 0; k < definition.fluids.size(); ++k) {
        places[element_key("fluid", k) + ".velocity"] = axes(definition.fluids[k].velocity);
    }
    for (std::size_t k = 0; k < definition.actuators.size(); ++k) {
        places[element_key("actuator", k) + ".control"] = axes(definition.actuators[k].control);
    }
    if (definition.target) {
        places[target_parameter] = axes(*definition.target);
    }
    return places;
}

ModelPorts ports_of(sph::Plan plan, const TrainingScene& training) {
    sph::Definition& definition = plan.definition;
    ModelPorts ports;
    for (const Probe& probe : definition.probes) {
        ports.probes.push_back({.name = probe.name, .columns = columns_of(probe, definition.dimensions)});
    }
    ports.dimensions = definition.dimensions;
    ports.targets = training.target_range();
    ports.controls = definition.dimensions * static_cast<int>(definition.actuators.size());
    ports.end = definition.time.end;
    for (const auto& [name, values] : parameters_in(definition)) {
        ports.parameter_sizes[name] = values.size();
    }
    for (const char* name : {"initial.positions", "initial.velocities"}) {
        ports.parameter_sizes[name] = plan.fluid_particles * definition.dimensions;
    }
    return ports;
}

std::unique_ptr<Model> make_trained_model(sph::Definition definition, const TrainingPlan& training) {
    const auto& [controller, parameters] = training.start;
    if (!parameters.empty()) {
        definition = sph::plan(definition).definition; // The defaults stay as they were in training.
        const auto places = parameters_in(definition);
        for (const auto& [name, values] : parameters) {
            if (!places.contains(name)) {
                throw InputError(
                    fmt::format("{}: a run cannot replay {}, which is no key of a scene", training.origin, name));
            }
            std::ranges::copy(values, places.at(name).begin());
        }
    }
    std::unique_ptr<Model> model = sph::make_model(definition);
    if (!controller) {
        return model;
    }
    std::vector<double> target;
    if (definition.target) {
        target.assign(definition.target->begin(), definition.target->begin() + definition.dimensions);
    }
    return with_controller(std::move(model), *controller, target);
}

} // namespace

Simulation prepare_sph(const Document& document) {
    SphScene given;
    read_keys(document, [&](Keys& keys) { given.declare(keys); });
    const sph::Definition& definition = given.definition;
    const sph::Plan plan = sph::plan(definition);
    const Schedule schedule(definition.time.end, given.output.interval);
    SphScene filled{
        .definition = plan.definition, .output = {.interval = schedule.interval()}, .training = given.training};
    InputFiles inputs;
    const TrainingPlan training = plan_training(filled.training, ports_of(plan, given.training), document, inputs);

    return {
        .title = fmt::format("SPH in {}D, {} precision", definition.dimensions,
                             definition.precision == Precision::single ? "single" : "double"),
        .scene = write_keys([&](Keys& keys) { filled.declare(keys); }),
        .inputs = std::move(inputs),
        .schedule = schedule,
        .counts = {{.name = "fluid_particles", .value = plan.fluid_particles},
                   {.name = "wall_particles", .value = plan.wall_particles}},
        .derived = derived_values(plan.definition.sph),
        .time_step = plan.time_step,
        .memory_bytes = plan.memory_bytes,
        .frame_file_bytes = io::vtu_bytes(plan.fluid_particles, plan.frame_bytes),
        .probe_columns = static_cast<std::int64_t>(training.ports.observed().probes()),
        .target = definition.target,
        .training = training,
        // As given, because the model holds its own defaults to a stricter standard than the user's choices.
        .make_model = [definition, training] { return make_trained_model(definition, training); },
        .make_batch = [definition](int worlds) { return sph::make_batch(definition, worlds); },
        .make_gradient_problem = [plan, training] { return sph_gradient_problem(plan, training); },
    };
}

} // namespace krene::app
