#include <krene/app/commands.hpp>

#include <krene/app/common_files.hpp>
#include <krene/app/console.hpp>
#include <krene/app/process.hpp>
#include <krene/app/reduce/job.hpp>
#include <krene/app/reduce/model_file.hpp>
#include <krene/app/reduce/results.hpp>
#include <krene/app/task.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>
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
    } catch (const Interrupted&) {
        throw;
    } catch (const RunError& error) {
        if (!only_modes) {
            throw;
        }
        return leave_untested(error.what());
    }
    report_trials(*trials, results);
    write_trials(*trials, reduction.full(), folder);
}

/// A reduction's files. The folder's earlier results go only once there is a basis, or a restart is due.
class Workshop {
public:
    Workshop(Task& task, io::OutputFolder& folder) : task_(task), folder_(folder) {
        if (task.restarter().resumes()) {
            task.restarter().load([&](Archive& archive) { milestones->keep(archive); });
        }
    }

    [[nodiscard]] bool has_begun() const { return has_begun_; }

    void save() {
        if (!std::exchange(has_begun_, true)) {
            begin_results(task_.simulation(), folder_, task_.restarter().resumes(),
                          summary_text(as_unfinished(Report()), Json::object()));
        }
        task_.restarter().save([&](Archive& archive) { milestones->keep(archive); });
    }

    void between_solves() {
        if (stop_) {
            throw Interrupted("interrupted");
        }
        if (task_.restarter().is_due()) {
            save();
        }
    }

    std::shared_ptr<reduced::Milestones> milestones = std::make_shared<reduced::Milestones>();

private:
    Task& task_;
    io::OutputFolder& folder_;
    const std::atomic<bool>& stop_ = catch_signals();
    bool has_begun_ = false;
};

void reduce(const Simulation& simulation, Workshop& workshop, io::OutputFolder& folder, Report& report, Json& results) {
    const ReduceJob& job = *simulation.reduce;
    const auto between = [&] { workshop.between_solves(); };
    if (needs_snapshots(job.settings)) {
        timed(report.phases.emplace_back(PhaseTime{.name = "snapshots"}),
              [&] { take_snapshots(*job.problem, job.settings, folder.ranks(), *workshop.milestones, between); });
    }
    report.gather_phases(folder.ranks());
    if (!folder.ranks().is_first()) {
        return;
    }
    reduced::Reduction reduction(*job.problem, job.settings, between, workshop.milestones);
    report_basis(reduction.model(), results);
    const auto save_model = [&] { folder.write(reduced_model_name, to_hdf5(reduction.model(), *job.problem)); };
    attempt(report, [&] {
        workshop.save();
        save_model(); // Untested, so that the basis outlasts a failure.
        write_modes(reduction, folder);
        complete_model(reduction, job, folder, results);
        save_model();
        folder.prune(io::Restarts::files, [](int /*number*/) { return false; }); // They are large, and of no more use.
    });
    const bool is_tested = !report.failure && !results.contains("untested");
    attempt(report, [&] { write_script(simulation.backdrop, is_tested, folder); });
    std::ranges::copy(reduction.phase_times(), std::back_inserter(report.phases));
}

} // namespace

void reduce_command(const Options& options) {
    const Stopwatch watch;
    Task task(options, "reduction");
    if (!task.simulation().reduce) {
        throw task.document().locate({"model", "only a soft body can be reduced: model = \"elastic\""});
    }
    const ReduceJob& job = *task.simulation().reduce;
    io::OutputFolder& folder = task.open_folder(reduction_files(), options.ranks);
    Workshop workshop(task, folder);
    announce_work(folder);
    if (options.ranks.are_several()) {
        warn(needs_snapshots(job.settings)
                 ? "the ranks share the snapshots, and the first does the rest alone"
                 : "only snapshots can be shared among ranks, so the first does all this alone");
    }

    Report report;
    report.phases = {{.name = "setup", .seconds = watch.seconds()}};
    Json results = Json::object();
    try {
        task.document().locating([&] { reduce(task.simulation(), workshop, folder, report, results); });
    } catch (const Interrupted&) {
        if (options.overwrite && !workshop.has_begun() && !folder.earlier_results().empty()) {
            throw RunError("interrupted before the first restart, so the earlier results remain");
        }
        attempt(report, [] { throw; });
    } catch (const RunError&) {
        if (!workshop.has_begun()) {
            throw;
        }
        attempt(report, [] { throw; });
    }
    if (report.is_resumable) {
        workshop.save();
    }
    report.wall_seconds = watch.seconds();
    attempt(report, [&] { folder.write(summary_name, summary_text(report, results)); });
    std::cout << "Time taken\n";
    print_phases(report);
    task.conclude(report);
    if (!results.contains("untested")) {
        std::cout << fmt::format("Use it with krene run and --set reduce.file={}\n",
                                 (folder.path() / reduced_model_name).string());
    }
}

} // namespace krene::app
