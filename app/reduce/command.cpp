#include <krene/app/commands.hpp>

#include <krene/app/common_files.hpp>
#include <krene/app/console.hpp>
#include <krene/app/process.hpp>
#include <krene/app/reduce/job.hpp>
#include <krene/app/reduce/model_file.hpp>
#include <krene/app/reduce/results.hpp>
#include <krene/app/stopwatch.hpp>
#include <krene/core/io/file.hpp>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <iostream>
#include <numbers>
#include <numeric>

namespace krene::app {
namespace {

using Json = nlohmann::ordered_json;

void report_basis(const reduced::Model& model, Json& results) {
    results["basis_size"] = model.basis.cols();
    print_row("basis size", std::to_string(model.basis.cols()));
    if (const std::vector<double> frequencies(model.frequencies.begin(), model.frequencies.end());
        !frequencies.empty()) {
        results["frequencies_hz"] = frequencies;
        print_row("frequencies", fmt::format("{:.5g} Hz", fmt::join(frequencies, ", ")));
    }
    std::cout.flush();
}

void report_trials(const reduced::Trials& trials, Json& results) {
    const std::vector<double>& errors = trials.unseen_errors;
    const double mean = std::accumulate(errors.begin(), errors.end(), 0.0) / static_cast<double>(errors.size());
    const double worst = std::isnan(mean) ? mean : std::ranges::max(errors);
    results["unseen"] = {{"mean_error", mean}, {"worst_error", worst}};
    results["solve_seconds"] = {
        {"full", trials.full_seconds}, {"reduced", trials.reduced_seconds}, {"residual_check", trials.check_seconds}};
    print_row("error, unseen values",
              std::isnan(mean) ? "some reduced solves did not converge"
                               : fmt::format("{:.2g}% in the mean, {:.2g}% at worst", 100 * mean, 100 * worst));
    print_row("full solve", fmt::format("{:.3g} s", trials.full_seconds));
    print_row("reduced solve", fmt::format("{:.3g} s, {:.0f} times as fast", trials.reduced_seconds,
                                           trials.full_seconds / trials.reduced_seconds));
    print_row("residual check", fmt::format("{:.3g} s", trials.check_seconds));
}

/// Whether the scene's loads, to first order, would move the body by ten times its size.
bool is_overloaded(const reduced::Model& model, const elastic::Problem& problem) {
    const linear::Vector forces = linear::inner(model.basis, linear::times(problem.loads, problem.values));
    const linear::Vector squares = (2 * std::numbers::pi * model.frequencies).cwiseAbs2();
    const linear::Index count = std::min(forces.size(), squares.size());
    return squares[0] > 0 && forces.head(count).cwiseQuotient(squares.head(count)).norm() > problem.length_of(10);
}

/// Whoever asks only for modes gets them, whatever the scene's loads would do to the body.
void complete_model(reduced::Reduction& reduction, const ReduceJob& job, io::OutputFolder& folder, Json& results) {
    const elastic::Problem& problem = *job.problem;
    const auto leave_untested = [&](const std::string& cause) {
        results["untested"] = cause;
        print_row("not tested", cause);
    };
    if (job.settings.tests == 0) {
        return leave_untested("reduce.tests is 0");
    }
    if (reduced::Range(problem).spans.isZero(0) && problem.definition.body.velocity == Triple{}) {
        return leave_untested("the scene has no load and no [[actuation]]");
    }
    if (!problem.definition.time && rigid_modes(problem).cols() > 0) {
        return leave_untested("the body is free, and so has no equilibrium");
    }
    const bool only_modes = problem.actuated.empty() && reduction.model().frequencies.size() > 0;
    if (only_modes && is_overloaded(reduction.model(), problem)) {
        return leave_untested("the loads would move the body by many times its size");
    }
    std::optional<reduced::Trials> trials;
    try {
        reduction.hyper_reduce();
        const std::optional<reduced::Cubature>& cubature = reduction.model().cubature;
        results["cubature_items"] = cubature ? cubature->items.size() : 0;
        print_row("cubature", cubature ? fmt::format("{} items", cubature->items.size()) : "none");
        std::cout.flush();
        trials = reduction.test();
    } catch (const RunError& error) {
        if (catch_signals() || !only_modes) {
            throw;
        }
        return leave_untested(error.what());
    }
    report_trials(*trials, results);
    write_trials(*trials, reduction.full(), folder);
}

} // namespace

void reduce_command(const Options& options) {
    const Stopwatch watch;
    const Document document = open_scene(options);
    const Simulation simulation = introduce(document, options);
    if (!simulation.reduce) {
        throw document.locate({"model", "only a soft body can be reduced: model = \"elastic\""});
    }
    const ReduceJob& job = *simulation.reduce;
    const std::atomic<bool>& stop = catch_signals();
    io::OutputFolder folder(output_path(options), with_common_files(reduction_files(), simulation), options.overwrite);
    announce_work(folder);

    Report report;
    report.phases = {{.name = "setup", .seconds = watch.seconds()}};
    const auto stop_if_asked = [&] {
        if (stop) {
            throw RunError("interrupted");
        }
    };
    const auto reduction = document.locating(
        [&] { return std::make_unique<reduced::Reduction>(*job.problem, job.settings, stop_if_asked); });
    Json results;
    report_basis(reduction->model(), results);

    folder.clear();
    const std::filesystem::path summary_file = folder.claim(summary_name);
    const auto save_model = [&] {
        io::replace(folder.claim(reduced_model_name), to_hdf5(reduction->model(), *job.problem));
    };
    attempt(report, [&] {
        io::replace(summary_file, to_json(as_unfinished(report), results));
        save_scene(simulation, folder);
        save_model(); // Untested, so that the basis outlasts a failure.
        write_modes(*reduction, folder);
        complete_model(*reduction, job, folder, results);
        save_model();
    });
    std::ranges::copy(reduction->phase_times(), std::back_inserter(report.phases));
    report.wall_seconds = watch.seconds();
    attempt(report, [&] { io::replace(summary_file, to_json(report, results)); });
    std::cout << "Time taken\n";
    print_phases(report);
    if (report.failure) {
        throw RunError(*report.failure);
    }
    if (!results.contains("untested")) {
        std::cout << fmt::format("Use it with krene run and --set reduce.file={}\n",
                                 (folder.path() / reduced_model_name).string());
    }
}

} // namespace krene::app
