#include <krene/app/models.hpp>

#include <krene/app/particle_simulation.hpp>
#include <krene/app/scene/sph_scene.hpp>
#include <krene/core/io/vtu.hpp>
#include <krene/physics/sph/sph.hpp>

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

/// The definition's sound speed must be set.
ParameterPlaces parameters_in(sph::Definition& definition) {
    const auto axes = [&](Triple& vector) { return std::span(vector).first(definition.dimensions); };
    ParameterPlaces places{{"gravity", axes(definition.gravity)},
                           {"sph.viscosity", {&definition.sph.viscosity, 1}},
                           {"sph.sound_speed", {&definition.sph.sound_speed.value(), 1}}};
    for (std::size_t k = 0; k < definition.fluids.size(); ++k) {
        places[element_key("fluid", k) + ".velocity"] = axes(definition.fluids[k].velocity);
    }
    for (std::size_t k = 0; k < definition.actuators.size(); ++k) {
        places[element_key("actuator", k) + ".control"] = axes(definition.actuators[k].control);
    }
    places.merge(parameters_in_stage(definition));
    return places;
}

Simulation::GradientProblem gradient_problem_of(sph::Plan plan, const TrainingPlan& training) {
    sph::Definition& definition = plan.definition;
    auto problem = gradient_problem(definition, definition.time.end, plan.time_step, ProbeKind::energy, training);
    // Fluid at rest sits on the kink between approaching and parting, where differences see half of each slope.
    std::vector<double>& velocities = problem.start.parameters["initial.velocities"];
    velocities.resize(plan.fluid_particles * definition.dimensions);
    jitter_zeros(velocities, 1e-3 * definition.sph.sound_speed.value(), training);
    problem.batch = sph::make_batch(definition, 1);
    return problem;
}

} // namespace

Simulation prepare_sph(const Document& document) {
    SphScene scene;
    read_keys(document, [&](Keys& keys) { scene.declare(keys); });
    const sph::Definition given = scene.definition;
    const sph::Plan plan = sph::plan(given);
    sph::Definition& filled = scene.definition = plan.definition;

    ModelPorts ports = ports_of(filled, filled.time.end, scene.training, parameters_in(filled));
    ports.controls = filled.dimensions * static_cast<int>(filled.actuators.size());
    for (const char* name : {"initial.positions", "initial.velocities"}) {
        ports.parameter_sizes[name] = plan.fluid_particles * filled.dimensions;
    }
    Simulation simulation = describe("SPH", scene, ports, document);
    const TrainingPlan& training = simulation.training;
    simulation.counts = {{.name = "fluid_particles", .value = plan.fluid_particles},
                         {.name = "wall_particles", .value = plan.wall_particles}};
    simulation.derived = derived_values(filled.sph);
    simulation.time_step = plan.time_step;
    simulation.memory_bytes = plan.memory_bytes;
    simulation.frame_file_bytes = io::vtu_bytes(plan.fluid_particles, plan.frame_bytes);
    // As given, because the model holds its own defaults to a stricter standard than the user's choices. But with
    // trained parameters, the defaults stay as they were in training.
    simulation.make_model = [definition = training.start.parameters.empty() ? given : filled, training]() mutable {
        if (!training.start.parameters.empty()) {
            apply_parameters(training, parameters_in(definition));
        }
        return controlled(sph::make_model(definition), definition, training);
    };
    simulation.make_batch = [given](int worlds) { return sph::make_batch(given, worlds); };
    simulation.make_gradient_problem = [plan, training] { return gradient_problem_of(plan, training); };
    return simulation;
}

} // namespace krene::app
