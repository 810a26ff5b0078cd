#pragma once

#include <krene/app/training/runner.hpp>
#include <krene/autodiff/training/trainer.hpp>

#include <string>
#include <string_view>

namespace krene::app {

// Numbers read back to the same bits. The parser throws InputError with the cause, but not the file's name.

/// controller.json
std::string to_json(const Candidate& candidate);
Candidate parse_candidate(std::string_view text);

/// As a scene has them: a number, or an array for a vector.
nlohmann::ordered_json parameters_to_json(const ParameterValues& parameters);
nlohmann::ordered_json statistics_to_json(const Objective& objective, const std::vector<Score>& scores);

/// summary.json
std::string to_json(const TrainingSummary& summary, const Simulation& simulation);

} // namespace krene::app
