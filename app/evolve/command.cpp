#include <krene/app/commands.hpp>

#include <krene/app/common_files.hpp>
#include <krene/app/console.hpp>
#include <krene/app/evolve/search.hpp>
#include <krene/app/process.hpp>
#include <krene/app/stopwatch.hpp>
#include <krene/app/stored_format.hpp>
#include <krene/core/io/file.hpp>

#include <fstream>
#include <iostream>

namespace krene::app {
namespace {

constexpr const char* checkpoint_name = "evolution.cbor";
constexpr StoredFormat checkpoint_format{.kind = "checkpoint", .version = 1};

void resume(Search& search, const std::filesystem::path& path) {
    try {
        checkpoint_format.read_parsed([&] { return nlohmann::json::from_cbor(std::ifstream(path, std::ios::binary)); },
                                      [&](const nlohmann::json& file) { search.resume(file.at("state")); });
    } catch (const InputError& error) {
        throw InputError(path.string() + ": " + error.what());
    }
}

/// Advances a search, and keeps its files fresh.
class GenerationLoop {
public:
    GenerationLoop(Search& search, io::OutputFolder& folder) : search_(search), folder_(folder) {}

    /// Saves however it ends.
    void run(int generations, Progress& progress, const std::atomic<bool>& stop) {
        const int first = search_.generation();
        const Stopwatch watch;
        save();
        try {
            while (!search_.finished()) {
                if (stop) {
                    throw Interrupted("interrupted");
                }
                timed(searching_, [&] { search_.advance(folder_.path()); });
                progress.update(Progress::Evolution{.generation = search_.generation(),
                                                    .generations = generations,
                                                    .seconds_each = watch.seconds() / (search_.generation() - first),
                                                    .status = search_.status(),
                                                    .elapsed = watch.seconds()});
                if (since_saving_.seconds() > patience_) {
                    save();
                }
            }
        } catch (const RunError&) {
            save();
            throw;
        }
        save();
        timed(searching_, [&] { search_.conclude(folder_); });
    }

    [[nodiscard]] std::vector<PhaseTime> phases() const { return {searching_, saving_}; }

private:
    /// Any checkpoint leads to the same bits, so they need only be frequent enough to make a kill cheap.
    void save() {
        const Stopwatch watch;
        nlohmann::json file(checkpoint_format.new_file());
        file["state"] = search_.state();
        std::string bytes;
        nlohmann::json::to_cbor(file, bytes);
        io::replace(folder_.claim(checkpoint_name), bytes);
        search_.write(folder_);
        saving_.seconds += watch.seconds();
        patience_ = std::max(2.0, 30 * watch.seconds());
        since_saving_ = {};
    }

    Search& search_;
    io::OutputFolder& folder_;
    Stopwatch since_saving_;
    double patience_ = 0;
    PhaseTime searching_{.name = "search"};
    PhaseTime saving_{.name = "saving"};
};

void evolve(const Simulation& simulation, Search& search, io::OutputFolder& folder, const std::atomic<bool>& stop) {
    Progress progress = announce_work(folder);
    const Stopwatch watch;
    const std::filesystem::path summary_file = folder.claim(summary_name);
    GenerationLoop loop(search, folder);
    Report report;
    bool interrupted = false;
    attempt(report, [&] {
        io::replace(summary_file, to_json(as_unfinished(report), search.results()));
        save_scene(simulation, folder);
        try {
            loop.run(simulation.training.evolve.generations, progress, stop);
        } catch (const Interrupted&) {
            interrupted = true;
            throw;
        }
    });
    progress.finish();
    report.phases = loop.phases();
    report.wall_seconds = watch.seconds();
    attempt(report, [&] { io::replace(summary_file, to_json(report, search.results())); });

    search.print_outcome(folder.path());
    std::cout << "Time taken\n";
    print_phases(report);
    if (interrupted) {
        throw Interrupted(fmt::format("interrupted after generation {}; to continue, repeat the command with --out {} "
                                      "--resume",
                                      std::max(search.generation(), 0), folder.path().string()));
    }
    if (report.failure) {
        throw RunError(*report.failure);
    }
}

} // namespace

void evolve_command(const Options& options) {
    const Document document = open_scene(options);
    const Simulation simulation = introduce(document, options);
    require_right_folder(options, checkpoint_name, "search");
    const std::atomic<bool>& stop = catch_signals();
    const std::unique_ptr<Search> search = document.locating([&] {
        return simulation.training.evolve.method == EvolveScene::Method::cma_es
                   ? make_parameter_search(simulation, stop)
                   : make_gait_search(simulation);
    });
    search->print_plan();

    std::vector<std::string> files = search->files();
    files.emplace_back(checkpoint_name);
    io::OutputFolder folder(output_path(options), with_common_files(files, simulation),
                            options.overwrite || options.resume);
    if (options.resume) {
        require_saved_scene(simulation, folder.path());
        resume(*search, folder.path() / checkpoint_name);
        print_row("resumed at generation", std::to_string(search->generation() + 1));
    } else {
        folder.clear();
    }
    evolve(simulation, *search, folder, stop);
}

} // namespace krene::app
