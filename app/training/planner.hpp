#pragma once

#include <krene/app/training/plan.hpp>

#include <string>

namespace krene::app {

inline void require(bool holds, const std::string& key, const std::string& cause) {
    if (!holds) {
        throw InputError(key, cause);
    }
}

/// Makes the parts of a TrainingPlan, and fills in the tables that they come from.
struct Planner {
    const ModelPorts& ports;
    const Document& document;
    InputFiles& inputs;

    [[nodiscard]] Candidate plan_controller(TrainingScene::Network& table, std::uint64_t seed) const;
    [[nodiscard]] Objective plan_objective(std::vector<TrainingScene::Term>& tables) const;
};

} // namespace krene::app
