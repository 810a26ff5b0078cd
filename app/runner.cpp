#include <krene/app/runner.hpp>

#include <krene/app/common_files.hpp>
#include <krene/app/stopwatch.hpp>
#include <krene/core/error.hpp>
#include <krene/core/io/csv.hpp>
#include <krene/core/io/file.hpp>
#include <krene/core/io/frame_series.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <optional>

namespace krene::app {
namespace {

constexpr const char* probes_name = "probes.csv";
constexpr const char* target_name = "target.vtu";

/// Steps a model, and records its probes and frames.
class TimeLoop {
public:
    TimeLoop(Model& model, const std::vector<std::string>& series, io::OutputFolder& folder)
        : model_(model), probes_(folder.claim(probes_name), model.probe_columns()) {
        for (const std::string& name : series) {
            series_.emplace_back(folder, name);
        }
    }

    void run(const Schedule& schedule, Progress& progress, const std::atomic<bool>& stop) {
        record_probes();
        record_frame();
        for (std::int64_t frame = 1; frame < schedule.frames(); ++frame) {
            const double target = schedule.time(frame);
            if (model_.reached(target)) {
                continue; // A fixed step may span several frames.
            }
            while (!model_.reached(target)) {
                if (stop) {
                    throw RunError(
                        fmt::format("interrupted after step {}, at {:.6g} s", model_.steps(), model_.time()));
                }
                model_.step(target);
                particle_steps_ += static_cast<double>(model_.particles());
                record_probes();
                progress.update({.fraction = model_.reached(schedule.end()) ? 1 : model_.time() / schedule.end(),
                                 .time = model_.time(),
                                 .steps = model_.steps(),
                                 .particle_steps = particle_steps_,
                                 .elapsed = watch_.seconds()});
            }
            record_frame();
        }
    }

    /// Completes the files, however the loop ended.
    void finish(Summary& summary) {
        for (io::FrameSeries& series : series_) {
            attempt(summary, [&] { timed(waiting_, [&] { series.finish(); }); });
            summary.frames = std::max(summary.frames, series.frames());
        }
        attempt(summary, [&] { probes_.flush(); });

        const std::vector<PhaseTime> phases = model_.phase_times();
        summary.phases.insert(summary.phases.end(), phases.begin(), phases.end());
        summary.phases.insert(summary.phases.end(), {probing_, copying_, waiting_});
        summary.steps = model_.steps();
        summary.simulated_time = model_.time();
        summary.particle_steps_per_second = particle_steps_ / watch_.seconds();
    }

private:
    void record_probes() {
        timed(probing_, [&] { probes_.add_row(model_.time(), model_.sample_probes()); });
    }

    void record_frame() {
        timed(probing_, [&] { probes_.flush(); }); // So that a killed run has probes up to its last frame.
        int number = 0;
        for (io::FrameSeries& series : series_) {
            timed(waiting_, [&] { series.vacant_frame(); });
            timed(copying_, [&] { model_.snapshot_series(number++, series.vacant_frame()); });
            series.submit();
        }
    }

    Model& model_;
    io::TimeTable probes_;
    std::deque<io::FrameSeries> series_;
    Stopwatch watch_;
    double particle_steps_ = 0;
    PhaseTime probing_{.name = "probes"};
    PhaseTime copying_{.name = "snapshot"};
    PhaseTime waiting_{.name = "output_wait"};
};

std::vector<Simulation::Quantity> outcomes_of(Model& model, const std::vector<std::string>& names) {
    const std::vector<std::string> columns = model.probe_columns();
    const auto* own = dynamic_cast<const WithFindings*>(&model);
    auto outcomes = own != nullptr ? own->findings() : std::vector<Simulation::Quantity>();
    for (const std::string& name : names) {
        const auto column = std::ranges::find(columns, name) - columns.begin();
        outcomes.push_back({.name = name, .value = model.sample_probes().at(column), .unit = ""});
    }
    return outcomes;
}

void write_target(const Triple& target, io::OutputFolder& folder) {
    Frame frame;
    frame.points = {.name = "points", .components = 3, .values = std::vector(target.begin(), target.end())};
    io::VtuWriter().write(frame, folder.claim(target_name));
}

} // namespace

std::vector<std::string> run_files(const Simulation& simulation) {
    std::vector<std::string> files;
    for (const std::string& series : simulation.series) {
        std::ranges::copy(io::FrameSeries::files(series), std::back_inserter(files));
    }
    files.emplace_back(probes_name);
    if (simulation.target) {
        files.emplace_back(target_name);
    }
    return with_common_files(files, simulation);
}

Summary run(const Simulation& simulation, io::OutputFolder& folder, Progress& progress, const std::atomic<bool>& stop) {
    const Stopwatch watch;
    const std::unique_ptr<Model> model = simulation.make_model();
    if (stop) {
        throw RunError("interrupted during set-up");
    }

    Summary summary;
    summary.phases = {{.name = "setup", .seconds = watch.seconds()}};
    for (const PhaseTime& phase : model->phase_times()) {
        summary.phases[0].seconds -= phase.seconds; // The state at time zero counts with the model's own phases.
    }
    summary.counts = simulation.counts;

    folder.clear();
    const std::filesystem::path summary_file = folder.claim(summary_name);
    std::optional<TimeLoop> loop;
    attempt(summary, [&] {
        io::replace(summary_file, to_json(as_unfinished(summary)));
        save_scene(simulation, folder);
        if (simulation.target) {
            write_target(*simulation.target, folder);
        }
        loop.emplace(*model, simulation.series, folder).run(simulation.schedule, progress, stop);
        summary.outcomes = outcomes_of(*model, simulation.outcomes);
    });
    progress.finish();
    if (loop) {
        loop->finish(summary);
    }
    summary.wall_seconds = watch.seconds();
    attempt(summary, [&] { io::replace(summary_file, to_json(summary)); });
    return summary;
}

} // namespace krene::app
