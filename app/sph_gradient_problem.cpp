#include <krene/app/sph_gradient_problem.hpp>

#include <krene/core/random.hpp>

#include <fmt/core.h>

#include <algorithm>

namespace krene::app {
namespace {

void jitter_zeros(std::vector<double>& values, double size, const RandomStream& random) {
    for (std::size_t i = 0; i < values.size(); ++i) {
        values[i] = values[i] == 0 ? random.uniform(i, -size, size) : values[i];
    }
}

/// Fluid at rest sits on the kink between approaching and parting, where differences see half of each slope. And an
/// untrained network's last layer is zero, which hides every path through the layers before it.
Candidate generic_start(const sph::Plan& plan, const TrainingPlan& training) {
    const RandomStream random(training.settings.seed, RandomStream::Purpose::jitter);
    Candidate start = training.start;
    std::vector<double>& velocities = start.parameters["initial.velocities"];
    velocities.resize(plan.fluid_particles * plan.definition.dimensions);
    jitter_zeros(velocities, 1e-3 * plan.definition.sph.sound_speed.value(), random);
    if (start.controller) {
        jitter_zeros(start.controller->network.weights, 0.01, random);
    }
    return start;
}

/// Energy depends on every particle, and a position responds even in calm water.
Objective add_generic_objective(sph::Definition& definition) {
    const Probe energy{.name = "(energy)", .kind = ProbeKind::energy};
    const Probe marker{.name = "(marker)", .kind = ProbeKind::position, .at = definition.domain.max};
    definition.probes.insert(definition.probes.end(), {energy, marker});
    const Triple& corner = definition.domain.min;
    return {{.name = energy.name, .columns = {energy.name}, .reduction = Reduction::final},
            {.name = marker.name,
             .columns = columns_of(marker, definition.dimensions),
             .reduction = Reduction::final,
             .goal = {corner.begin(), corner.begin() + definition.dimensions}}};
}

} // namespace

Simulation::GradientProblem sph_gradient_problem(sph::Plan plan, const TrainingPlan& training) {
    sph::Definition& definition = plan.definition;
    definition.precision = Precision::double_;
    Simulation::GradientProblem problem{"the objective", nullptr, training.objective, generic_start(plan, training)};
    if (problem.objective.empty()) {
        constexpr int steps = 20; // Too few for chaos.
        definition.time.end = std::min(definition.time.end, steps * plan.time_step);
        problem.objective = add_generic_objective(definition);
        problem.title = fmt::format("the energy and one particle's position after {:.4g} s", definition.time.end);
    }
    problem.batch = sph::make_batch(definition, 1);
    return problem;
}

} // namespace krene::app
