#pragma once

#include <krene/autodiff/training/optimiser.hpp>
#include <krene/autodiff/training/rollout.hpp>
#include <krene/autodiff/training/targets.hpp>
#include <krene/core/archive.hpp>

#include <cstdint>
#include <string>
#include <vector>

namespace krene {

struct TrainingSettings {
    /// Names the network's weights among what is trained.
    static constexpr const char* controller = "controller";

    std::vector<std::string> trained{}; ///< `controller`, and parameters of the batch.
    Optimiser optimiser{};
    int updates = 40;
    TargetDistribution targets{};
    std::uint64_t seed = 1;
    std::optional<int> batch{}; ///< The targets in an update. Unset, as many as the rollout takes.
};

/// All that changes in training. With the same settings, it continues to the same bits.
struct TrainingState {
    /// What an update found, before it changed anything.
    struct Update {
        Score score;         ///< The mean over the batch.
        double gradient = 0; ///< Its length, after clipping.
    };

    std::vector<double> values;    ///< In the order of `trained`. A positive parameter is held as its logarithm.
    std::vector<double> last_good; ///< The last values that gave a finite loss and gradient, or the first.
    Optimiser::Moments moments;
    std::vector<Update> history;

    void keep(Archive& archive);
};

/// Improves a candidate by gradient descent, with a batch of targets in each update.
class Trainer {
public:
    /// Parameters start from the candidate's values, or else the batch's. Throws InputError for what cannot be trained.
    Trainer(Rollout& rollout, Candidate start, TrainingSettings settings);

    [[nodiscard]] bool finished() const { return std::ssize(state_.history) >= settings_.updates; }

    /// Throws RunError for a blow-up, or a loss, gradient or value that is not finite. The state is then unchanged.
    void update();

    [[nodiscard]] Candidate candidate() const { return candidate_at(state_.values); }
    [[nodiscard]] Candidate last_good_candidate() const { return candidate_at(state_.last_good); }

    [[nodiscard]] const TrainingState& state() const { return state_; }

    /// Throws InputError if the state has another shape.
    void resume(TrainingState state);

private:
    void add_trained(const std::string& key, const std::string& name);
    [[nodiscard]] Candidate candidate_at(const std::vector<double>& values) const;
    [[nodiscard]] std::vector<double> by_values(const Candidate& candidate, const TrialGradient& gradient) const;

    Rollout& rollout_;
    Candidate start_;
    TrainingSettings settings_;
    std::vector<Batch::Parameter> trained_;
    TrainingState state_;
};

} // namespace krene
