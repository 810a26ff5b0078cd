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

Backdrop backdrop_in(viscoelastic::Definition& definition, const Output& output, bool has_limit) {
    const viscoelastic::Settings& settings = definition.viscoelastic;
    const double step = definition.time.step.value();
    Backdrop backdrop = fluid_backdrop(definition, parameters_in(definition), output, settings.spacing, has_limit);
    backdrop.top_speed = 0.1 * settings.radius.value() / step;
    backdrop.add_obstacles(definition.obstacles);
    const auto set = [&](const char* name, std::optional<double> value, double low, double high) {
        backdrop.set_knob(member_key("viscoelastic", name), value.value(), low, high);
    };
    set("rest_density", settings.rest_density, 0.5 * settings.rest_density.value(), 2 * settings.rest_density.value());
    set("cohesion", settings.cohesion, 0.01, 1);
    set("friction", settings.friction, 0, 1);
    set("linear_viscosity", settings.linear_viscosity, 0, std::max(1 / step, 2 * settings.linear_viscosity.value()));
    set("mass", settings.mass, settings.mass.value() / 10, 10 * settings.mass.value());
    set("radius", settings.radius, 1.51 * settings.spacing, 4 * settings.spacing);
    set("yield", settings.yield, 0, 1);
    if (settings.spring_stiffness == 0) {
        std::erase_if(backdrop.knobs, [](const Knob& knob) { return knob.key == "viscoelastic.yield"; });
    }
    return backdrop;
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
    const bool has_limit = definition.particle_limit.has_value();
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
    simulation.backdrop = backdrop_in(definition, scene.output, has_limit);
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
