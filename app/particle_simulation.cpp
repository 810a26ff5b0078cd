#include <krene/app/particle_simulation.hpp>

#include <krene/autodiff/training/controlled_model.hpp>
#include <krene/core/random.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace krene::app {

ParameterPlaces parameters_in_stage(Stage& stage) {
    if (!stage.target) {
        return {};
    }
    return {{target_parameter, std::span(*stage.target).first(stage.dimensions)}};
}

ModelPorts ports_of(const Stage& stage, double end, const TrainingScene& training, const ParameterPlaces& places) {
    ModelPorts ports;
    for (const Probe& probe : stage.probes) {
        ports.probes.push_back({.name = probe.name, .columns = columns_of(probe, stage.dimensions)});
    }
    ports.dimensions = stage.dimensions;
    ports.targets = training.target_range();
    ports.end = end;
    for (const auto& [name, values] : places) {
        ports.parameter_sizes[name] = values.size();
    }
    return ports;
}

Backdrop backdrop_of(const Stage& stage, const ParameterPlaces& places) {
    Backdrop backdrop;
    backdrop.dimensions = stage.dimensions;
    backdrop.bounds = {stage.domain.min, stage.domain.max};
    backdrop.stand_on({});
    for (const auto& [key, values] : places) {
        if (key == target_parameter || key.ends_with(".at")) {
            backdrop.set_knobs(key, values, 0, 0);
        } else {
            backdrop.add_knobs(key, values);
        }
    }
    for (Knob& knob : backdrop.knobs) {
        if (knob.low == knob.high) { // A place.
            knob.low = stage.domain.min.at(knob.component);
            knob.high = stage.domain.max.at(knob.component);
        }
    }
    return backdrop;
}

void apply_parameters(const TrainingPlan& training, const ParameterPlaces& places) {
    for (const auto& [name, values] : training.start.parameters) {
        if (!places.contains(name)) {
            throw InputError(
                fmt::format("{}: a run cannot replay {}, which is no key of a scene", training.origin, name));
        }
        std::ranges::copy(values, places.at(name).begin());
    }
}

std::unique_ptr<Model> controlled(std::unique_ptr<Model> model, const Stage& stage, const TrainingPlan& training) {
    if (!training.start.controller) {
        return model;
    }
    std::vector<double> target;
    if (stage.target) {
        target.assign(stage.target->begin(), stage.target->begin() + stage.dimensions);
    }
    return with_controller(std::move(model), *training.start.controller, target);
}

void jitter_zeros(std::vector<double>& values, double size, const TrainingPlan& training) {
    const RandomStream random(training.settings.seed, RandomStream::Purpose::jitter);
    for (std::size_t i = 0; i < values.size(); ++i) {
        values[i] = values[i] == 0 ? random.uniform(i, -size, size) : values[i];
    }
}

Simulation::GradientProblem gradient_problem(Stage& stage, double& end, double step, ProbeKind overall,
                                             const TrainingPlan& training) {
    stage.precision = Precision::double_;
    Simulation::GradientProblem problem{"the objective", nullptr, training.objective, training.start};
    if (problem.start.controller) {
        // An untrained network's last layer is zero, which hides every path through the layers before it.
        jitter_zeros(problem.start.controller->network.weights, 0.01, training);
    }
    if (!problem.objective.empty()) {
        return problem;
    }
    constexpr int steps = 20; // Too few for chaos.
    end = std::min(end, steps * step);
    const std::string_view kind = probe_kind_names.at(static_cast<std::size_t>(overall));
    const Probe whole{.name = fmt::format("({})", kind), .kind = overall};
    // A position responds even where all is calm.
    const Probe marker{.name = "(marker)", .kind = ProbeKind::position, .at = stage.domain.max};
    stage.probes.insert(stage.probes.end(), {whole, marker});
    const Triple& corner = stage.domain.min;
    problem.objective = {{.name = whole.name, .columns = {whole.name}, .reduction = Reduction::final},
                         {.name = marker.name,
                          .columns = columns_of(marker, stage.dimensions),
                          .reduction = Reduction::final,
                          .goal = {corner.begin(), corner.begin() + stage.dimensions}}};
    problem.title = fmt::format("the {} and one particle's position after {:.4g} s", kind, end);
    return problem;
}

} // namespace krene::app
