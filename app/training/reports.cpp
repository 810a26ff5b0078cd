#include <krene/app/training/reports.hpp>

#include <krene/app/console.hpp>
#include <krene/autodiff/training/gradient_check.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <iostream>

namespace krene::app {

void print_training(const Simulation& simulation, const TrainingRig& rig) {
    const TrainingSettings& settings = simulation.training.settings;
    const std::size_t values = rig.trainer.state().values.size();
    print_row("trained",
              fmt::format("{} ({} value{})", fmt::join(settings.trained, ", "), values, values == 1 ? "" : "s"));
    print_row("updates", fmt::format("{}, in batches of {}", settings.updates, simulation.training.batch()));

    const auto estimate = static_cast<std::int64_t>(std::ceil(simulation.schedule.end() / simulation.time_step)) + 1;
    const std::int64_t steps = rig.batch->step_count().value_or(estimate);
    const Storage storage = rig.rollout.storage_for(steps);
    print_row("history", storage.unrolls(steps) ? "unrolled" : fmt::format("{} snapshots", storage.snapshots()));
    print_bytes("training memory", static_cast<double>(storage.bytes(rig.batch->footprint())));
}

void print_parameters(const ParameterValues& parameters) {
    for (const auto& [name, values] : parameters) {
        constexpr std::size_t most_shown = 3;
        print_row(name, values.size() <= most_shown ? fmt::format("{:.6g}", fmt::join(values, ", "))
                                                    : fmt::format("{} values", values.size()));
    }
}

void print_verdict(const Objective& objective, const Verdict& verdict, bool has_box) {
    const auto& [file, scores] = verdict;
    std::cout << (has_box ? fmt::format("{} on {} unseen targets\n", file, scores.size()) : file + " scores\n");
    for (const auto& [name, statistics] : statistics_of(objective, scores)) {
        const auto [mean, percentile_90, worst] = statistics;
        std::cout << fmt::format("  {:<21} ", name)
                  << (has_box ? fmt::format("mean {:<11.4g}90% {:<11.4g}worst {:.4g}\n", mean, percentile_90, worst)
                              : fmt::format("{:.4g}\n", mean));
    }
}

void print_outcome(const TrainingPlan& plan, const TrainingSummary& summary) {
    if (summary.updates) {
        std::cout << fmt::format("{} {} updates\n", summary.failure ? "Stopped after" : "Trained for",
                                 *summary.updates);
    }
    print_parameters(summary.parameters);
    for (const Verdict& verdict : summary.verdicts) {
        print_verdict(plan.objective, verdict, !plan.settings.targets.min.empty());
    }
    std::cout << "Time taken\n";
    print_phases(summary);
}

void report_gradient_check(const Simulation& simulation) {
    constexpr double tolerance = 1e-3;
    const Simulation::GradientProblem problem = simulation.make_gradient_problem();
    Rollout rollout(*problem.batch, problem.objective, {});
    std::cout << fmt::format("Gradient of {}, in double precision\n", problem.title) << std::flush;

    const auto comparisons = check_gradient(rollout, problem.start.trial(), simulation.training.settings.seed);
    std::cout << fmt::format("  {:<21}{:>8}{:>16}{:>16}{:>10}{:>14}\n", "by", "values", "adjoint", "differences",
                             "error", "perturbation");
    std::vector<std::string> failed;
    for (const auto& [name, size, adjoint, differences, error, perturbation] : comparisons) {
        std::cout << fmt::format("  {:<21}{:>8}{:>16.8g}", name, size, adjoint)
                  << (error ? fmt::format("{:>16.8g}{:>10.1e}{:>14.0e}\n", differences, *error, perturbation)
                            : "  not compared: it is zero, and cannot go below\n");
        if (!(error.value_or(0) <= tolerance) || !std::isfinite(adjoint)) {
            failed.push_back(name);
        }
    }
    if (!failed.empty()) {
        flush_report();
        throw RunError(
            fmt::format("the adjoint and central differences disagree by more than {} for {}. A long, chaotic "
                        "run does that, and so do particles at rest on a discontinuity such as an actuator's face",
                        tolerance, fmt::join(failed, ", ")));
    }
    std::cout << fmt::format("They agree to within {}\n", tolerance);
}

} // namespace krene::app
