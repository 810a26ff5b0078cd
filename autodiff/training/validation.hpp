#pragma once

#include <krene/autodiff/training/rollout.hpp>
#include <krene/autodiff/training/targets.hpp>

#include <span>
#include <vector>

namespace krene {

/// Each candidate's score on each target. The candidates run side by side, in shares of the batch's worlds.
/// Throws RunError for a blow-up or a loss that is not finite.
std::vector<std::vector<Score>> validate(Rollout& rollout, std::span<const Candidate> candidates,
                                         const TargetDistribution::Targets& targets);

struct Statistics {
    double mean = 0;
    double percentile_90 = 0; ///< The best value that nine in ten are no worse than.
    double worst = 0;

    /// Less is better, unless `weight` is negative.
    static Statistics of(std::vector<double> values, double weight = 1);
};

} // namespace krene
