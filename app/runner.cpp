#include <krene/app/runner.hpp>

#include <krene/app/common_files.hpp>
#include <krene/app/console.hpp>
#include <krene/app/view/paraview_script.hpp>
#include <krene/core/error.hpp>
#include <krene/core/io/csv.hpp>
#include <krene/core/io/frame_series.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <optional>

namespace krene::app {
namespace {

constexpr const char* probes_name = "probes.csv";
constexpr const char* target_name = "target.vtu";

/// How far a run's files have come.
struct Written {
    std::vector<double> frame_times;
    std::size_t probe_bytes = 0;

    void keep(Archive& archive) {
        archive("frame_times", frame_times);
        archive("probe_bytes", probe_bytes);
    }
};

Written load(Model& model, const io::OutputFolder& folder, Restarter& restarter) {
    Written written;
    restarter.load([&](Archive& archive) {
        written.keep(archive);
        const std::filesystem::path probes = folder.path() / probes_name;
        if (written.probe_bytes > (std::filesystem::exists(probes) ? std::filesystem::file_size(probes) : 0)) {
            throw InputError(probes.string() + " no longer reaches this far");
        }
        model.keep(archive);
    });
    return written;
}

void save(Model& model, Written written, Restarter& restarter) {
    restarter.save([&](Archive& archive) {
        written.keep(archive);
        model.keep(archive);
    });
}

/// Steps a model, and records its probes, frames and restarts.
class TimeLoop {
public:
    TimeLoop(Model& model, const std::vector<std::string>& series, io::OutputFolder& folder, Restarter& restarter,
             const Written& written)
        : model_(model), restarter_(restarter), ranks_(folder.ranks()) {
        for (const std::string& name : series) {
            series_.emplace_back(folder, name, restarter.funnel(), written.frame_times);
        }
        if (ranks_.is_first() && written.frame_times.empty()) {
            probes_.emplace(folder.claim(probes_name), model.probe_columns());
        } else if (ranks_.is_first()) {
            probes_.emplace(folder.claim(probes_name), written.probe_bytes);
        }
    }

    void run(const Schedule& schedule, Progress& progress, const std::atomic<bool>& stop) {
        if (series_.front().times().empty()) {
            record_probes();
            record_frame();
        }
        const std::int64_t first_step = model_.steps();
        const double resumed_at = model_.time() / schedule.end();
        for (std::int64_t frame = 1; frame < schedule.frames(); ++frame) {
            const double target = schedule.time(frame);
            if (model_.reached(target)) {
                continue; // A fixed step may span several frames.
            }
            while (!model_.reached(target)) {
                pause_if_asked(stop);
                model_.step(target);
                particle_steps_ += static_cast<double>(model_.particles());
                record_probes();
                progress.update({.fraction = model_.reached(schedule.end()) ? 1 : model_.time() / schedule.end(),
                                 .resumed_at = resumed_at,
                                 .time = model_.time(),
                                 .steps = model_.steps(),
                                 .particle_steps = particle_steps_,
                                 .elapsed = watch_.seconds()});
            }
            record_frame();
        }
        if (model_.steps() > first_step) {
            record_restart(); // For a later end.
        }
    }

    /// Completes the files, however the loop ended.
    void finish(Summary& summary) {
        for (io::FrameSeries& series : series_) {
            attempt(summary, [&] { timed(waiting_, [&] { series.finish(); }); });
            summary.frames = std::max<std::int64_t>(summary.frames, std::ssize(series.times()));
        }
        attempt(summary, [&] { flush_probes(); });

        const std::vector<PhaseTime> phases = model_.phase_times();
        summary.phases.insert(summary.phases.end(), phases.begin(), phases.end());
        summary.phases.insert(summary.phases.end(), {probing_, copying_, waiting_, restarter_.time_taken()});
        summary.traffic = ranks_.are_several() ? std::optional(model_.traffic()) : std::nullopt;
        summary.steps = model_.steps();
        summary.simulated_time = model_.time();
        summary.particle_steps_per_second = particle_steps_ / watch_.seconds();
    }

private:
    /// Signals and clocks differ from rank to rank, so they follow the most urgent.
    void pause_if_asked(const std::atomic<bool>& stop) {
        enum Wish : std::uint8_t { go_on, to_save, to_stop };
        const double wish = ranks_.greatest(stop ? to_stop : restarter_.is_due() ? to_save : go_on);
        if (static_cast<int>(wish) >= to_save) {
            record_restart();
        }
        if (static_cast<int>(wish) == to_stop) {
            throw Interrupted(fmt::format("interrupted after step {}, at {:.6g} s", model_.steps(), model_.time()));
        }
    }

    void record_restart() {
        for (io::FrameSeries& series : series_) {
            timed(waiting_, [&] { series.vacant_frame(); });
        }
        save(model_, {series_.front().times(), probes_ ? probes_->secure() : 0}, restarter_);
    }

    void record_probes() {
        timed(probing_, [&] {
            const std::vector<double> values = model_.sample_probes();
            if (probes_) {
                probes_->add_row(model_.time(), values);
            }
        });
    }

    void flush_probes() {
        if (probes_) {
            probes_->flush();
        }
    }

    void record_frame() {
        timed(probing_, [&] { flush_probes(); }); // So that a killed run has probes up to its last frame.
        int number = 0;
        for (io::FrameSeries& series : series_) {
            timed(waiting_, [&] { series.vacant_frame(); });
            timed(copying_, [&] { model_.snapshot_series(number++, series.vacant_frame()); });
            timed(waiting_, [&] { series.submit(); });
        }
    }

    Model& model_;
    Restarter& restarter_;
    Ranks ranks_;
    std::optional<io::TimeTable> probes_; ///< On the first rank.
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

/// The target, the obstacles and ParaView's script.
void write_scenery(const Simulation& simulation, io::OutputFolder& folder) {
    std::vector<ScriptLayer> layers;
    layers.reserve(simulation.series.size());
    for (const std::string& series : simulation.series) {
        layers.push_back(layer_of(series, simulation.backdrop));
    }
    if (const std::optional<Triple>& target = simulation.target) {
        Frame frame;
        frame.points = {.name = "points", .components = 3, .values = std::vector(target->begin(), target->end())};
        folder.write(target_name, io::VtuWriter().to_text(frame));
        layers.push_back({target_name, Look::props});
    }
    save_paraview_script(simulation.backdrop, layers, folder);
}

} // namespace

std::vector<std::string> run_files(const Simulation& simulation) {
    std::vector<std::string> files;
    for (const std::string& series : simulation.series) {
        std::ranges::copy(io::FrameSeries::files(series), std::back_inserter(files));
    }
    files.insert(files.end(), {probes_name, script_name});
    if (!simulation.backdrop.obstacles.empty()) {
        files.emplace_back(obstacles_name);
    }
    if (simulation.target) {
        files.emplace_back(target_name);
    }
    return files;
}

Summary run(const Simulation& simulation, io::OutputFolder& folder, Restarter& restarter, Progress& progress,
            const std::atomic<bool>& stop) {
    const Stopwatch watch;
    const std::unique_ptr<Model> model = simulation.make_model();
    const Written written = restarter.resumes() ? load(*model, folder, restarter) : Written();
    if (restarter.resumes()) {
        print_row("resumed after step", std::to_string(model->steps()));
    } else if (folder.ranks().any(stop && !folder.earlier_results().empty())) {
        throw RunError("interrupted during set-up");
    }

    Summary summary;
    summary.phases = {{.name = "setup", .seconds = watch.seconds()}};
    for (const PhaseTime& phase : model->phase_times()) {
        summary.phases[0].seconds -= phase.seconds; // The state at time zero counts with the model's own phases.
    }
    summary.counts = simulation.counts;

    std::optional<TimeLoop> loop;
    attempt(summary, [&] {
        begin_results(simulation, folder, restarter.resumes(), to_json(as_unfinished(summary)));
        if (!restarter.resumes() && simulation.schedule.frames() > 1) {
            save(*model, written, restarter);
        }
        write_scenery(simulation, folder);
        loop.emplace(*model, simulation.series, folder, restarter, written).run(simulation.schedule, progress, stop);
        summary.outcomes = outcomes_of(*model, simulation.outcomes);
    });
    progress.finish();
    if (loop) {
        loop->finish(summary);
    }
    summary.gather_phases(folder.ranks());
    summary.wall_seconds = watch.seconds();
    attempt(summary, [&] { folder.write(summary_name, to_json(summary)); });
    return summary;
}

} // namespace krene::app
