#include <krene/app/console.hpp>

#include <krene/app/models.hpp>
#include <krene/app/units.hpp>
#include <krene/core/runtime.hpp>

#include <fmt/format.h>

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
    for (std::size_t rank = 0; where.seats.size() > 1 && rank < where.seats.size(); ++rank) {
        print_row(fmt::format("rank {}", rank), where.seats[rank].describe());
    }
    for (const std::string& finding : crowding(where.seats)) {
        warn(finding + ". Unless that is meant, start fewer, or bind them apart");
    }
}

void warn(const std::string& message) {
    if (Ranks::all().is_first()) {
        std::cout.flush();
        std::cerr << "krene: warning: " + message + "\n";
    }
}

void print_phases(const Report& report) {
    const bool has_spread = Ranks::all().are_several() && !report.gathered_phases.empty();
    if (has_spread) {
        print_row("over the ranks", fmt::format("{:>10} {:>10} {:>10}", "mean", "min", "max"));
    }
    for (const auto& [name, least, mean, most] : report.all_phases()) {
        print_row(name, fmt::format("{:8.2f} s", mean) +
                            (has_spread ? fmt::format(" {:8.2f} s {:8.2f} s", least, most) : ""));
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

std::filesystem::path chosen_folder(const Options& options) {
    const std::filesystem::path name = options.scene.empty() ? "comparison" : options.scene.stem();
    return options.out.empty() ? io::create_numbered_folder("out", name) : options.out;
}

void refuse_to_replace(const std::filesystem::path& folder) {
    throw InputError(folder.string() + " holds results. Pass --resume to continue them or --overwrite to replace them, "
                                       "or choose another folder with --out");
}

void throw_unless_complete(const Report& report, const std::filesystem::path& folder) {
    if (report.is_resumable) {
        throw Interrupted(fmt::format("{}; to continue, repeat the command with --out {} --resume",
                                      report.failure.value(), folder.string()));
    }
    if (report.failure) {
        throw RunError(*report.failure);
    }
}

Simulation introduce(const Document& document, const Options& options, Ranks sharers) {
    Simulation simulation = prepare(document, sharers);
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

Progress announce_work(const io::OutputFolder& folder) {
    print_platform();
    print_row("output", folder.path().string());
    std::cout.flush();
    // Open MPI poses as a terminal on standard output alone, even in a batch job.
    const bool is_terminal = isatty(STDOUT_FILENO) != 0 && isatty(STDERR_FILENO) != 0;
    return {std::cout, is_terminal ? Progress::Style::bar : Progress::Style::lines};
}

} // namespace krene::app
