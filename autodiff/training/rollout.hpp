#pragma once

#include <krene/autodiff/training/checkpoints.hpp>
#include <krene/autodiff/training/trial.hpp>
#include <krene/core/batch.hpp>
#include <krene/core/distributed/ranks.hpp>

#include <atomic>
#include <cstdint>
#include <optional>
#include <vector>

namespace krene {

/// Runs trials on a batch, one per world, and scores or differentiates them. The batch's storage is allocated when a
/// gradient first needs it, and then reused. The bits of a gradient do not depend on that storage.
class Rollout {
public:
    struct Limits {
        std::optional<std::int64_t> memory{};    ///< The batch's bytes. By default, half of what is available.
        const std::atomic<bool>* stop = nullptr; ///< Once this is true, the next step throws Interrupted.
        Ranks ranks{}; ///< Each runs a share of the trials on its own batch, and gets all the results.
    };

    /// Throws InputError if the memory is too little for any gradient. `batch` is new, and outlives this.
    Rollout(Batch& batch, Objective objective, const Limits& limits);

    [[nodiscard]] int most_trials() const { return batch_.worlds() * ranks_.size(); }

    // Both take from one trial to the most, and pass on what the batch throws.
    std::vector<Score> score(std::vector<Trial> trials);
    std::vector<TrialGradient> differentiate(std::vector<Trial> trials);

    /// What a gradient over `steps` would use.
    [[nodiscard]] Storage storage_for(std::int64_t steps) const;

    /// The values that the batch came with.
    const std::vector<double>& original(const std::string& parameter);

    [[nodiscard]] Batch& batch() const { return batch_; }

private:
    class Run;

    std::vector<Score> score_here(std::vector<Trial> trials);
    std::vector<TrialGradient> differentiate_here(std::vector<Trial> trials);

    /// `here` on this rank's share. The results are those of all the ranks, in order.
    template <class Result>
    std::vector<Result> spread(std::vector<Trial> trials, std::vector<Result> (Rollout::*here)(std::vector<Trial>));

    /// Gives every world a trial, and that trial's parameters.
    void prepare(std::vector<Trial>& trials);
    Storage make_room(std::int64_t steps);
    void stop_if_asked() const;

    Batch& batch_;
    Objective objective_;
    ObservedColumns columns_;
    std::int64_t budget_;
    const std::atomic<bool>* stop_;
    Ranks ranks_;
    Storage allocated_;
    ParameterValues originals_; ///< Of each parameter that has been asked for, or set by a trial.
};

} // namespace krene
