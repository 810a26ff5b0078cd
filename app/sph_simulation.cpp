#include <krene/app/models.hpp>

#include <krene/app/fluid_simulation.hpp>
#include <krene/app/geometry_files.hpp>
#include <krene/app/scene/sph_scene.hpp>
#include <krene/physics/sph/sph.hpp>

#include <cmath>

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
    ParameterPlaces places = parameters_in_fluid(definition);
    places["sph.viscosity"] = {&definition.sph.viscosity, 1};
    places["sph.sound_speed"] = {&definition.sph.sound_speed.value(), 1};
    for (std::size_t k = 0; k < definition.actuators.size(); ++k) {
        places[indexed_key("actuator", k, "control")] =
            std::span(definition.actuators[k].control).first(definition.dimensions);
    }
    return places;
}

Backdrop backdrop_in(sph::Definition& definition, const Output& output, bool has_limit) {
    const sph::Settings& sph = definition.sph;
    Backdrop backdrop = fluid_backdrop(definition, parameters_in(definition), output, sph.spacing, has_limit);
    backdrop.top_speed = sph.sound_speed.value() / 8;
    backdrop.add_obstacles(definition.obstacles);
    const double mass = sph.mass.value_or(sph.density * std::pow(sph.spacing, definition.dimensions));
    const double thickest = std::max(sph.viscosity, 0.2 * sph.sound_speed.value() * sph.spacing);
    backdrop.set_knob("sph.viscosity", sph.viscosity, 1e-5 * thickest, thickest);
    backdrop.set_knob("sph.mass", mass, 0.8 * mass, 1.25 * mass);
    backdrop.set_knob("sph.support", sph.support.value(), 1.5, 6);
    return backdrop;
}

Simulation::GradientProblem gradient_problem_of(sph::Plan plan, const TrainingPlan& training) {
    sph::Definition& definition = plan.definition;
    auto problem = gradient_problem(definition, definition.time.end, plan.time_step, ProbeKind::energy, training);
    stir(problem, training, 1e-3 * definition.sph.sound_speed.value());
    problem.batch = sph::make_batch(definition, 1);
    return problem;
}

} // namespace

Simulation prepare_sph(const Document& document, Ranks ranks) {
    SphScene scene;
    read_keys(document, [&](Keys& keys) { scene.declare(keys); });
    scene.definition.ranks = ranks;
    InputFiles inputs;
    const GeometryFiles files{document, inputs};
    files.load(scene.definition);
    files.load("obstacle", scene.definition.obstacles);
    files.load("actuator", scene.definition.actuators);
    const sph::Plan plan = sph::plan(scene.definition);
    const bool has_limit = scene.definition.particle_limit.has_value();
    sph::Definition given = plan.definition; // For its sampled meshes.
    given.sph = scene.definition.sph;
    sph::Definition& filled = scene.definition = plan.definition;

    ModelPorts ports =
        fluid_ports(filled, filled.time.end, plan.fluid_particles, scene.training, parameters_in(filled));
    ports.controls = filled.dimensions * static_cast<int>(filled.actuators.size());
    Simulation simulation = describe("SPH", scene, ports, document, std::move(inputs));
    const TrainingPlan& training = simulation.training;
    simulation.counts = {{.name = "fluid_particles", .value = plan.fluid_particles},
                         {.name = "wall_particles", .value = plan.wall_particles}};
    simulation.derived = derived_values(filled.sph);
    simulation.backdrop = backdrop_in(filled, scene.output, has_limit);
    simulation.time_step = plan.time_step;
    simulation.memory_bytes = plan.memory_bytes;
    simulation.restart_bytes = plan.state_bytes;
    // As given, because the model holds its own defaults to a stricter standard than the user's choices. But with
    // trained parameters, the defaults stay as they were in training.
    simulation.make_model = [definition = training.start.parameters.empty() ? given : filled, training]() mutable {
        if (!training.start.parameters.empty()) {
            apply_parameters(training, parameters_in(definition));
        }
        return controlled(sph::make_model(definition), definition, training);
    };
    add_fluid_series(simulation, filled, scene.output, filled.sph.spacing, plan.particle_limit, plan.frame_bytes);
    simulation.make_batch = [given](int worlds) { return sph::make_batch(given, worlds); };
    simulation.make_gradient_problem = [plan, training] { return gradient_problem_of(plan, training); };
    return simulation;
}

} // namespace krene::app
