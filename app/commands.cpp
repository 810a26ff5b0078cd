#include <krene/app/commands.hpp>

#include <krene/app/models.hpp>
#include <krene/app/process.hpp>
#include <krene/app/runner.hpp>
#include <krene/app/units.hpp>
#include <krene/core/io/vtu.hpp>
#include <krene/core/runtime.hpp>

#include <fmt/core.h>

#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <iostream>

namespace krene::app {
namespace {

void print_row(std::string label, std::string value) {
    std::ranges::replace(label, '_', ' ');
    value.erase(value.find_last_not_of(' ') + 1);
    std::cout << fmt::format("  {:<22}{}\n", label, value);
}

void print_bytes(const std::string& label, double bytes) {
    print_row(label, with_prefix(bytes, "B"));
}

void print_platform() {
    const Platform where = platform();
    print_row("back end", where.back_end);
    print_row("threads", std::to_string(where.threads));
    print_row("device", where.device.empty() ? "CPU" : fmt::format("{} (of {} GPUs)", where.device, where.devices));
}

/// Accepts the scene, and prints its title and counts.
Simulation introduce(const Options& options) {
    const std::string name = options.scene.string();
    Simulation simulation = prepare(Document(read_scene_file(options.scene), name, options.overrides));
    std::cout << name << ": " << simulation.title << '\n';
    for (const Simulation::Count& count : simulation.counts) {
        print_row(count.name, std::to_string(count.value));
    }
    return simulation;
}

void print_summary(const Summary& summary) {
    std::cout << fmt::format("{} {:.6g} s in {} steps, at {}\n", summary.failure ? "Stopped at" : "Simulated",
                             summary.simulated_time, summary.steps,
                             with_prefix(summary.particle_steps_per_second, " particle-steps/s"));
    for (const PhaseTime& phase : summary.phases) {
        print_row(phase.name, fmt::format("{:8.2f} s", phase.seconds));
    }
    print_row("total", fmt::format("{:8.2f} s", summary.wall_seconds));
}

void flush_report() {
    if (!std::cout.flush()) {
        throw RunError("cannot write to standard output");
    }
}

} // namespace

void run_command(const Options& options) {
    const Simulation simulation = introduce(options);
    const std::atomic<bool>& stop = catch_signals();
    io::OutputFolder folder(options.out.empty() ? io::create_numbered_folder("out", options.scene.stem()) : options.out,
                            run_files(), options.overwrite);
    print_platform();
    print_row("output", folder.path().string());
    std::cout.flush();

    Progress progress(std::cout, isatty(STDOUT_FILENO) != 0 ? Progress::Style::bar : Progress::Style::lines);
    const Summary summary = run(simulation, folder, progress, stop);
    print_summary(summary);
    if (summary.frames > 0) {
        std::cout << fmt::format("{} frame{} for ParaView in {}\n", summary.frames, summary.frames == 1 ? "" : "s",
                                 (folder.path() / "particles.pvd").string());
    }
    if (summary.failure) {
        throw RunError(*summary.failure);
    }
}

void check_command(const Options& options) {
    const Simulation simulation = introduce(options);
    for (const auto& [name, value, unit] : simulation.derived) {
        print_row(name, fmt::format("{:.4g} {}", value, unit));
    }

    const double steps = std::ceil(simulation.schedule.end() / simulation.time_step);
    const auto frames = static_cast<double>(simulation.schedule.frames());
    constexpr double bytes_per_number = 20;
    print_row("time step", fmt::format("{:.4g} s", simulation.time_step));
    print_row("estimated steps", fmt::format("{:.12g}", steps));
    print_row("frames", fmt::format("{}, every {} s", frames, simulation.schedule.interval()));
    print_bytes("estimated output", (frames * static_cast<double>(simulation.frame_file_bytes)) +
                                        (steps * bytes_per_number * static_cast<double>(1 + simulation.probe_columns)));
    print_bytes("estimated memory", static_cast<double>(simulation.memory_bytes));
    print_bytes("available memory", static_cast<double>(available_memory()));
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
    flush_report();
}

} // namespace krene::app
