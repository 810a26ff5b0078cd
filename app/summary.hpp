#pragma once

#include <krene/app/phase_spread.hpp>
#include <krene/app/simulation.hpp>

#include <nlohmann/json_fwd.hpp>

#include <cstdint>
#include <new>
#include <optional>
#include <string>
#include <vector>

namespace krene::app {

/// How a command went.
struct Report {
    std::optional<std::string> failure; ///< Why it is not complete.
    bool is_resumable = false;          ///< Whether it was only interrupted.
    double wall_seconds = 0;
    std::vector<PhaseTime> phases; ///< This rank's, until they are gathered.
    std::vector<PhaseSpread> gathered_phases;

    /// All the ranks call it. One that has failed keeps its phases to itself, since the others may never come.
    void gather_phases(const Ranks& ranks);

    /// Those that were gathered, and then this rank's own.
    [[nodiscard]] std::vector<PhaseSpread> all_phases() const;
};

/// How a run went.
struct Summary : Report {
    std::int64_t steps = 0;
    double simulated_time = 0;
    std::vector<Simulation::Count> counts;
    std::vector<Simulation::Quantity> outcomes;
    std::int64_t frames = 0;
    std::optional<Traffic> traffic;
    double particle_steps_per_second = 0; ///< Over the time loop, with its probes and output.
};

/// Does `work`, and keeps the first failure in the report.
template <class Work>
void attempt(Report& report, const Work& work) {
    try {
        work();
    } catch (const Interrupted& error) {
        report.is_resumable = !report.failure;
        report.failure = report.failure.value_or(error.what());
    } catch (const std::bad_alloc&) {
        report.failure = report.failure.value_or("out of memory");
    } catch (const std::exception& error) {
        report.failure = report.failure.value_or(error.what());
    }
}

/// What stays on disk if the process is killed.
template <class SomeReport>
SomeReport as_unfinished(SomeReport report) {
    report.failure = "still running, or killed";
    return report;
}

/// The text of summary.json, which adds the version, the platform and the peak memory.
std::string summary_text(const Report& report, const nlohmann::ordered_json& results);
std::string to_json(const Summary& summary);

} // namespace krene::app
