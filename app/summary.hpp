#pragma once

#include <krene/app/simulation.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace krene::app {

/// How a run went.
struct Summary {
    std::optional<std::string> failure; ///< Why it is not complete.
    double wall_seconds = 0;
    std::vector<PhaseTime> phases;
    std::int64_t steps = 0;
    double simulated_time = 0;
    std::vector<Simulation::Count> counts;
    std::int64_t frames = 0;
    double particle_steps_per_second = 0; ///< Over the time loop, with its probes and output.
};

/// The text of summary.json, which adds the version, the platform and the peak memory.
std::string to_json(const Summary& summary);

} // namespace krene::app
