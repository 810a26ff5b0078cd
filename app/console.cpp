#include <krene/app/console.hpp>

#include <krene/app/models.hpp>
#include <krene/app/units.hpp>
#include <krene/core/runtime.hpp>

#include <fmt/core.h>

#include <unistd.h>

#include <algorithm>
#include <iostream>

namespace krene::app {

void print_row(std::string label, std::string value) {
    if (label.find('.') == std::string::npos) { // A key of the scene keeps its spelling.
        std::ranges::replace(label, '_', ' ');
    }
    value.erase(value.find_last_not_of(' ') + 1);
    std::cout << fmt::format("  {:<21} {}\n", label, value);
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

void print_phases(const Report& report) {
    for (const PhaseTime& phase : report.phases) {
        print_row(phase.name, fmt::format("{:8.2f} s", phase.seconds));
    }
    print_row("total", fmt::format("{:8.2f} s", report.wall_seconds));
}

void flush_report() {
    if (!std::cout.flush()) {
        throw RunError("cannot write to standard output");
    }
}

Document open_scene(const Options& options) {
    return {read_scene_file(options.scene), options.scene.string(), options.overrides};
}

Simulation introduce(const Document& document, const Options& options) {
    Simulation simulation = prepare(document);
    std::cout << options.scene.string() << ": " << simulation.title << '\n';
    for (const Simulation::Count& count : simulation.counts) {
        print_row(count.name, std::to_string(count.value));
    }
    if (!simulation.training.origin.empty()) {
        print_row("controller", simulation.training.origin);
    }
    if (simulation.creature) {
        print_row("genome", simulation.genome_origin.empty() ? "none" : simulation.genome_origin);
    }
    return simulation;
}

void require_right_folder(const Options& options, const std::string& state_name, const std::string& work) {
    std::error_code ignored;
    const bool has_state = !options.out.empty() && std::filesystem::exists(options.out / state_name, ignored);
    if (options.resume && !has_state) {
        throw InputError(fmt::format("{} holds no {} to resume", options.out.string(), work));
    }
    if (has_state && !options.resume && !options.overwrite) {
        throw InputError(fmt::format("{} holds a {}. Pass --resume to continue it or --overwrite to replace it, or "
                                     "choose another folder with --out",
                                     options.out.string(), work));
    }
}

std::filesystem::path output_path(const Options& options) {
    return options.out.empty() ? io::create_numbered_folder("out", options.scene.stem()) : options.out;
}

Progress announce_work(const io::OutputFolder& folder) {
    print_platform();
    print_row("output", folder.path().string());
    std::cout.flush();
    return {std::cout, isatty(STDOUT_FILENO) != 0 ? Progress::Style::bar : Progress::Style::lines};
}

} // namespace krene::app
