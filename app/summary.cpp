#include <krene/app/summary.hpp>

#include <krene/app/commit.hpp>
#include <krene/core/runtime.hpp>

#include <nlohmann/json.hpp>

#include <algorithm>
#include <fstream>

namespace krene::app {
namespace {

using Json = nlohmann::ordered_json;

/// getrusage would not do: it counts the process that this one was forked from.
std::int64_t peak_resident_bytes() {
    std::ifstream status("/proc/self/status");
    std::int64_t kibibytes = 0;
    for (std::string word; status >> word;) {
        if (word == "VmHWM:") {
            status >> kibibytes;
        }
    }
    return kibibytes * 1024;
}

} // namespace

void Report::gather_phases(const Ranks& ranks) {
    if (!failure || is_resumable) {
        attempt(*this, [&] {
            gathered_phases = spread_over(ranks, phases);
            phases.clear();
        });
    }
}

std::vector<PhaseSpread> Report::all_phases() const {
    std::vector<PhaseSpread> all = gathered_phases;
    std::ranges::copy(spread_over({}, phases), std::back_inserter(all));
    return all;
}

std::string summary_text(const Report& report, const Json& results) {
    const Platform where = platform();

    Json json;
    json["version"] = KRENE_VERSION;
    json["commit"] = commit();
    json["backend"] = where.back_end;
    if (!where.device.empty()) {
        json["device"] = where.device;
    }
    json["ranks"] = std::max<std::size_t>(where.seats.size(), 1);
    json["threads"] = where.threads;
    json["complete"] = !report.failure;
    if (report.failure) {
        json["message"] = *report.failure;
    }
    json["wall_seconds"] = report.wall_seconds;
    json["peak_memory_bytes"] = peak_resident_bytes();

    json["phase_seconds"] = Json::object();
    json["phase_seconds_over_ranks"] = Json::object();
    for (const auto& [name, least, mean, most] : report.all_phases()) {
        json["phase_seconds"][name] = mean;
        json["phase_seconds_over_ranks"][name] = {{"min", least}, {"mean", mean}, {"max", most}};
    }

    json["results"] = results;

    // A message may quote a path, which need not be UTF-8.
    return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

std::string to_json(const Summary& summary) {
    Json results;
    results["steps"] = summary.steps;
    results["simulated_time"] = summary.simulated_time;
    for (const Simulation::Count& count : summary.counts) {
        results[count.name] = count.value;
    }
    for (const Simulation::Quantity& outcome : summary.outcomes) {
        results[outcome.name] = outcome.value;
    }
    results["frames"] = summary.frames;
    results["particle_steps_per_second"] = summary.particle_steps_per_second;
    if (summary.traffic) {
        const auto [imbalance, balancings, ghosts, migrants, peers] = *summary.traffic;
        results["traffic"] = {{"imbalance", imbalance},
                              {"balancings", balancings},
                              {"ghosts", ghosts},
                              {"migrants", migrants},
                              {"peers", peers}};
    }
    return summary_text(summary, results);
}

} // namespace krene::app
