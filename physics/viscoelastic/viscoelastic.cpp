#include <krene/physics/viscoelastic/viscoelastic.hpp>

#include <krene/core/in_turn.hpp>
#include <krene/physics/viscoelastic/materials.hpp>
#include <krene/physics/viscoelastic/solver.hpp>
#include <krene/physics/viscoelastic/worlds.hpp>

namespace krene::viscoelastic {

namespace {

void check_settings(Settings& settings, int dimensions) {
    Checker::check_positive("viscoelastic.spacing", settings.spacing);
    settings.radius = settings.radius.value_or((dimensions == 2 ? 2.4 : 1.95) * settings.spacing);
    Checker::check_range("viscoelastic.radius", *settings.radius, 1.5 * settings.spacing, 5 * settings.spacing);
    Checker::check_positive("viscoelastic.density", settings.density);
    Checker::check_positive("viscoelastic.mass", settings.mass.value_or(1), 1e-30);
    Checker::check_positive("viscoelastic.stick_distance", settings.stick_distance.value_or(1));
    for_each_coefficient(
        [](const char* name, std::optional<double> value) {
            Checker::check_range(std::string("viscoelastic.") + name, value.value_or(0), 0, 1e18);
        },
        coefficient_names, settings);
    Checker::check_positive("viscoelastic.rest_density", settings.rest_density.value_or(1));
    Checker::check_range("viscoelastic.stiffness", settings.stiffness.value_or(1), 1e-18, 1e18);
    Checker::check_range("viscoelastic.cohesion", settings.cohesion.value_or(1), 1e-6, 1);
    Checker::check_range("viscoelastic.yield", settings.yield.value_or(0), 0, 1);
    Checker::check_range("viscoelastic.friction", settings.friction.value_or(0), 0, 1);
}

void check_values(Definition& definition) {
    Checker checker(definition);
    const Settings& settings = definition.viscoelastic;
    check_settings(definition.viscoelastic, definition.dimensions);
    checker.check_domain("viscoelastic.spacing", settings.spacing, settings.radius.value());
    Checker::check_time(definition.time.end, definition.time.step);
    check_fluid_stage(checker, definition, settings.spacing);
    for (std::size_t k = 0; k < definition.obstacles.size(); ++k) {
        checker.check_shape(indexed_key("obstacle", k), definition.obstacles[k].shape);
    }
    checker.check_probes({ProbeKind::energy, ProbeKind::force, ProbeKind::torque, ProbeKind::center});
}

} // namespace

Plan plan(const Definition& definition) {
    Plan plan{definition};
    Definition& filled = plan.definition;
    filled.neighbors = filled.neighbors.value_or(Structure::hash);
    check_values(filled);
    const Filling filling = filling_of(filled);
    const Batch::Footprint each =
        filled.with_space([&]<class Real, int D> { return Solver<Real, D>::bytes_each(filled); });
    const std::int64_t frame = frame_bytes_per_particle(filled, 5);
    const std::int64_t bytes = each.fixed + 2 * each.per_state + frame;
    const auto [at_start, limit] =
        count_particles(filled, filling, "viscoelastic.spacing", filled.time.end, static_cast<double>(bytes), 0);
    plan.fluid_particles = at_start;
    plan.particle_limit = limit;
    plan.memory_bytes = limit * bytes;
    plan.frame_bytes = limit * frame;
    plan.state_bytes = limit * each.per_state;
    plan.stable_step = fill_coefficients(filled, filling);
    filled.time.step = filled.time.step.value_or(filled.time.end / std::ceil(filled.time.end / plan.stable_step));
    return plan;
}

std::unique_ptr<Model> make_model(const Definition& definition) {
    return std::make_unique<OneWorld<>>(make_worlds(plan(definition), {}));
}

std::unique_ptr<Batch> make_batch(const Definition& definition, int worlds) {
    const Plan planned = plan(on_one_rank(definition));
    check_batch(worlds, planned.particle_limit, planned.memory_bytes);
    if (definition.has_fixtures()) {
        return in_turn(worlds, [&] { return make_worlds(planned, 1); });
    }
    return make_worlds(planned, worlds);
}

} // namespace krene::viscoelastic
