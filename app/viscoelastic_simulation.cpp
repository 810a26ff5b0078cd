#include <krene/app/models.hpp>

#include <krene/app/fluid_simulation.hpp>
#include <krene/app/geometry_files.hpp>
#include <krene/app/scene/viscoelastic_scene.hpp>
#include <krene/physics/viscoelastic/viscoelastic.hpp>

namespace krene::app {
namespace {

/// The definition's coefficients must be set.
ParameterPlaces parameters_in(viscoelastic::Definition& definition) {
    ParameterPlaces places = parameters_in_fluid(definition);
    for_each_coefficient(
        [&](const char* name, std::optional<double>& value) {
            places[member_key("viscoelastic", name)] = {&value.value(), 1};
        },
        viscoelastic::coefficient_names, definition.viscoelastic);
    return places;
}

} // namespace

Simulation prepare_viscoelastic(const Document& document, Ranks ranks) {
    ViscoelasticScene scene;
    read_keys(document, [&](Keys& keys) { scene.declare(keys); });
    scene.definition.ranks = ranks;
    viscoelastic::Definition& definition = scene.definition;
    InputFiles inputs;
    const GeometryFiles files{document, inputs};
    files.load(definition);
    files.load("obstacle", definition.obstacles);
    const viscoelastic::Plan plan = viscoelastic::plan(definition);
    definition = plan.definition;

    const ModelPorts ports =
        fluid_ports(definition, definition.time.end, plan.fluid_particles, scene.training, parameters_in(definition));
    Simulation simulation = describe("Viscoelastic fluid", scene, ports, document, std::move(inputs));
    const TrainingPlan& training = simulation.training;
    const viscoelastic::Settings& settings = definition.viscoelastic;
    simulation.counts = {{.name = "fluid_particles", .value = plan.fluid_particles},
                         {.name = "particle_limit", .value = plan.particle_limit}};
    simulation.derived = {{.name = "radius", .value = settings.radius.value(), .unit = "m"},
                          {.name = "stiffness", .value = settings.stiffness.value(), .unit = "m/s^2"},
                          {.name = "linear viscosity", .value = settings.linear_viscosity.value(), .unit = "1/s"},
                          {.name = "spring stiffness", .value = settings.spring_stiffness.value(), .unit = "1/s^2"},
                          {.name = "longest stable step", .value = plan.stable_step, .unit = "s"}};
    simulation.time_step = definition.time.step.value();
    simulation.memory_bytes = plan.memory_bytes;
    simulation.restart_bytes = plan.state_bytes;
    simulation.make_model = [definition, training]() mutable {
        apply_parameters(training, parameters_in(definition));
        return controlled(viscoelastic::make_model(definition), definition, training);
    };
    add_fluid_series(simulation, definition, scene.output, settings.spacing, plan.particle_limit, plan.frame_bytes);
    simulation.make_batch = [definition](int worlds) { return viscoelastic::make_batch(definition, worlds); };
    simulation.make_gradient_problem = [definition, training] {
        viscoelastic::Definition checked = definition;
        auto problem = gradient_problem(checked, checked.time.end, *checked.time.step, ProbeKind::energy, training);
        stir(problem, training, 1e-3 * checked.viscoelastic.spacing / *checked.time.step);
        problem.batch = viscoelastic::make_batch(checked, 1);
        return problem;
    };
    return simulation;
}

} // namespace krene::app
