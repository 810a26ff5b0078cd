#include <krene/app/commands.hpp>

#include <krene/app/common_files.hpp>
#include <krene/app/console.hpp>
#include <krene/app/evolve/search.hpp>
#include <krene/app/process.hpp>
#include <krene/app/task.hpp>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <iostream>

namespace krene::app {
namespace {

/// Advances a search, and keeps its files fresh.
class GenerationLoop {
public:
    GenerationLoop(Search& search, io::OutputFolder& folder, Restarter& restarter)
        : search_(search), folder_(folder), restarter_(restarter) {}

    /// Saves however it ends.
    void run(int generations, Progress& progress, const std::atomic<bool>& stop) {
        const int first = search_.generation();
        const Stopwatch watch;
        save();
        folder_.ranks().wait(); // For the saved scene, from which candidates may start.
        while (!search_.finished()) {
            advance(stop);
            progress.update(Progress::Evolution{.generation = search_.generation(),
                                                .generations = generations,
                                                .seconds_each = watch.seconds() / (search_.generation() - first),
                                                .status = search_.status(),
                                                .elapsed = watch.seconds()});
            if (restarter_.is_due() || search_.finished()) {
                save();
            }
        }
        timed(searching_, [&] { search_.conclude(folder_); });
    }

    [[nodiscard]] std::vector<PhaseTime> phases() const { return {searching_, saving_}; }

private:
    void advance(const std::atomic<bool>& stop) {
        try {
            if (folder_.ranks().any(stop)) {
                throw Interrupted("interrupted");
            }
            timed(searching_, [&] { search_.advance(folder_.path()); });
        } catch (const Interrupted&) {
            save();
            throw Interrupted(fmt::format("interrupted after generation {}", std::max(search_.generation(), 0)));
        } catch (const RunError&) {
            save();
            throw;
        }
    }

    void save() {
        if (folder_.ranks().is_first()) {
            timed(saving_, [&] {
                restarter_.save([&](Archive& archive) { search_.keep(archive); });
                search_.write(folder_);
            });
        }
    }

    Search& search_;
    io::OutputFolder& folder_;
    Restarter& restarter_;
    PhaseTime searching_{.name = "search"};
    PhaseTime saving_{.name = "saving"};
};

} // namespace

void evolve_command(const Options& options) {
    Task task(options, "search");
    const Simulation& simulation = task.simulation();
    const std::atomic<bool>& stop = catch_signals();
    const std::unique_ptr<Search> search = task.document().locating([&] {
        return simulation.training.evolve.method == EvolveScene::Method::cma_es
                   ? make_parameter_search(simulation, stop, options.ranks)
                   : make_gait_search(simulation, options.ranks);
    });
    search->print_plan();

    io::OutputFolder& folder = task.open_folder(search->files(), options.ranks);
    if (task.restarter().resumes()) {
        task.restarter().load([&](Archive& archive) { search->keep(archive); });
        print_row("resumed at generation", std::to_string(search->generation() + 1));
    }
    Progress progress = announce_work(folder);
    const Stopwatch watch;
    GenerationLoop loop(*search, folder, task.restarter());
    Report report;
    attempt(report, [&] {
        begin_results(simulation, folder, task.restarter().resumes(),
                      summary_text(as_unfinished(report), search->results()));
        loop.run(simulation.training.evolve.generations, progress, stop);
    });
    progress.finish();
    report.phases = loop.phases();
    report.gather_phases(folder.ranks());
    report.wall_seconds = watch.seconds();
    attempt(report, [&] { folder.write(summary_name, summary_text(report, search->results())); });

    search->print_outcome(folder.path());
    std::cout << "Time taken\n";
    print_phases(report);
    task.conclude(report);
}

} // namespace krene::app
