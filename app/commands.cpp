#include <krene/app/commands.hpp>

#include <krene/app/commit.hpp>
#include <krene/app/console.hpp>
#include <krene/app/process.hpp>
#include <krene/app/runner.hpp>
#include <krene/app/task.hpp>
#include <krene/app/training/reports.hpp>
#include <krene/app/units.hpp>
#include <krene/app/view/paraview_script.hpp>
#include <krene/core/io/vtu.hpp>
#include <krene/core/runtime.hpp>

#include <fmt/format.h>

#include <cmath>
#include <iostream>

namespace krene::app {
namespace {

void print_summary(const Summary& summary) {
    if (summary.steps > 0 || summary.failure) {
        std::cout << fmt::format("{} {:.6g} s in {} steps, at {}\n", summary.failure ? "Stopped at" : "Simulated",
                                 summary.simulated_time, summary.steps,
                                 with_prefix(summary.particle_steps_per_second, " particle-steps/s"));
    } else {
        std::cout << "Solved for equilibrium\n";
    }
    print_phases(summary);
    if (summary.traffic) {
        std::cout << fmt::format(
            "The busiest rank had at most {:.1f}% more particles than the mean, and about {:.0f} ghosts\n",
            100 * (summary.traffic->imbalance - 1), summary.traffic->ghosts);
    }
    for (const Simulation::Quantity& outcome : summary.outcomes) {
        std::cout << fmt::format("Final {}: {:.6g}\n", outcome.name, outcome.value);
    }
}

/// That a run leaves, with the two that are hidden.
std::int64_t count_files(const Simulation& simulation, const Funnel& funnel) {
    const std::int64_t frames = simulation.schedule.frames();
    const std::int64_t per_series = 1 + frames * (funnel.writers() > 1 ? funnel.writers() + 1 : 1);
    const std::int64_t restarts = frames > 1 ? 2 * funnel.writers() : 0;
    const std::int64_t others = 6 + std::ssize(simulation.inputs.files()) + (simulation.target ? 1 : 0) +
                                (simulation.backdrop.obstacles.empty() ? 0 : 1);
    return std::ssize(simulation.series) * per_series + restarts + others;
}

} // namespace

void run_command(const Options& options) {
    Task task(options, "run", options.ranks);
    const Simulation& simulation = task.simulation();
    const std::atomic<bool>& stop = catch_signals();
    if (simulation.ranks.size() < options.ranks.size()) {
        warn("only particles can be split among ranks, so the first runs this scene alone");
        if (!options.ranks.is_first()) {
            return;
        }
    }
    io::OutputFolder& folder = task.open_folder(run_files(simulation), simulation.ranks);
    Progress progress = announce_work(folder);
    const Summary summary =
        task.document().locating([&] { return run(simulation, folder, task.restarter(), progress, stop); });
    print_summary(summary);
    if (summary.frames > 0) {
        for (const std::string& series : simulation.series) {
            std::cout << fmt::format("{} frame{} for ParaView in {}.pvd\n", summary.frames,
                                     summary.frames == 1 ? "" : "s", (folder.path() / series).string());
        }
        std::cout << fmt::format("See it with paraview --script {}\n", (folder.path() / script_name).string());
    }
    task.conclude(summary);
}

void check_command(const Options& options) {
    const Document document = open_scene(options);
    const Simulation simulation = introduce(document, options, options.ranks);
    for (const auto& [name, value, unit] : simulation.derived) {
        print_row(name, fmt::format("{:.4g} {}", value, unit));
    }

    const double steps = simulation.time_step == 0 ? 0 : std::ceil(simulation.schedule.end() / simulation.time_step);
    const auto frames = static_cast<double>(simulation.schedule.frames());
    constexpr double bytes_per_number = 20;
    if (steps > 0) {
        print_row("time step", fmt::format("{:.4g} s", simulation.time_step));
        print_row("estimated steps", fmt::format("{:.12g}", steps));
        print_row("frames", fmt::format("{}, every {} s", frames, simulation.schedule.interval()));
    }
    print_bytes("estimated output", (frames * static_cast<double>(simulation.frame_file_bytes)) +
                                        (2 * static_cast<double>(simulation.restart_bytes)) +
                                        (steps * bytes_per_number * static_cast<double>(1 + simulation.probe_columns)));
    print_row("estimated files", std::to_string(count_files(simulation, Funnel(simulation.ranks, options.writers))));
    if (simulation.ranks.are_several()) {
        print_row("ranks", fmt::format("{}, each with the memory below", simulation.ranks.size()));
    }
    print_bytes("estimated memory", static_cast<double>(simulation.memory_bytes) / simulation.ranks.size());
    print_bytes("available memory", static_cast<double>(available_memory()));
    if (!simulation.training.objective.empty() && !simulation.training.settings.trained.empty()) {
        document.locating([&] { print_training(simulation, TrainingRig(simulation, nullptr, {})); });
    }
    if (options.gradient) {
        document.locating([&] { report_gradient_check(simulation); });
    }
    flush_report();
}

void info_command(const Options& /*options*/) {
    std::cout << "Krene " KRENE_VERSION "\n";
    print_platform();
    print_bytes("available memory", static_cast<double>(available_memory()));
    const Platform where = platform();
    print_row("Kokkos", where.kokkos_version);
    print_row("VTK", io::vtk_version());
    print_row("compiler", where.compiler);
    print_row("lanes", fmt::format("{} in single precision", where.lanes));
    print_row("commit", commit());
    flush_report();
}

} // namespace krene::app
