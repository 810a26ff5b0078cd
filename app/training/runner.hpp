#pragma once

#include <krene/app/progress.hpp>
#include <krene/app/simulation.hpp>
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
inline constexpr const char* state_name = "training.json";

/// A scene's batch, with the trainer that works on it.
struct TrainingRig {
    /// Throws InputError for what the scene cannot train. `stop` may be null.
    TrainingRig(const Simulation& simulation, const std::atomic<bool>* stop);

    std::unique_ptr<Batch> batch;
    Rollout rollout;
    Trainer trainer;
};

/// How a training or a validation went.
struct TrainingSummary : Report {
    bool interrupted = false;
    std::optional<int> updates; ///< Unset if nothing was to be trained.
    ParameterValues parameters;
    std::vector<Verdict> verdicts;
};

/// The names that `train` and `judge` write, as OutputFolder wants them.
std::vector<std::string> training_files(const Simulation& simulation);

/// Takes up the training in `folder`. Throws InputError if that is of another scene, or damaged.
void resume_training(const Simulation& simulation, Trainer& trainer, const io::OutputFolder& folder);

/// Trains to the end, to a failure or to an interruption, and leaves a controller and a state to resume in each case.
/// At the end it judges the controller on unseen targets. Unless `resumed`, it first clears the folder.
TrainingSummary train(const Simulation& simulation, TrainingRig& rig, io::OutputFolder& folder, Progress& progress,
                      bool resumed);

/// Clears the folder, and judges candidates on unseen targets.
TrainingSummary judge(const Simulation& simulation, Rollout& rollout, io::OutputFolder& folder,
                      std::span<const Candidate> candidates, std::span<const std::string> names);

} // namespace krene::app
