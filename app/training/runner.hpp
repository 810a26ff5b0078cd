#pragma once

#include <krene/app/progress.hpp>
#include <krene/app/restarter.hpp>
#include <krene/app/summary.hpp>
#include <krene/app/training/tables.hpp>
#include <krene/core/io/output_folder.hpp>

#include <atomic>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace krene::app {

inline constexpr const char* controller_name = "controller.json";

/// A scene's batch, with the trainer that works on it.
struct TrainingRig {
    /// Throws InputError for what the scene cannot train. `stop` may be null. The ranks share the batch.
    TrainingRig(const Simulation& simulation, const std::atomic<bool>* stop, Ranks ranks);

    std::unique_ptr<Batch> batch;
    Rollout rollout;
    Trainer trainer;
};

/// How a training or a validation went.
struct TrainingSummary : Report {
    std::optional<int> updates; ///< Unset if nothing was to be trained.
    ParameterValues parameters;
    std::vector<Verdict> verdicts;
};

/// The names that `train` and `judge` write besides the common ones, as OutputFolder wants them.
std::vector<std::string> training_files();

/// Trains to the end, to a failure or to an interruption, and leaves a controller and a restart in each case.
/// At the end it judges the controller on unseen targets. Unless it resumes, it first clears the folder.
TrainingSummary train(const Simulation& simulation, TrainingRig& rig, io::OutputFolder& folder, Restarter& restarter,
                      Progress& progress);

/// Clears the folder, and judges candidates on unseen targets.
TrainingSummary judge(const Simulation& simulation, Rollout& rollout, io::OutputFolder& folder,
                      std::span<const Candidate> candidates, std::span<const std::string> names);

} // namespace krene::app
