#pragma once

#include <cstdint>
#include <vector>

namespace krene {

/// Targets drawn evenly from a box. Without a box, each is empty, which stands for the batch's own.
struct TargetDistribution {
    using Targets = std::vector<std::vector<double>>;

    std::vector<double> min{};
    std::vector<double> max{};
    int training = 1; ///< How many there are to train on.
    int unseen = 1;   ///< How many others there are to judge by.

    /// The targets of an update. Updates go round the training targets, which are a Halton sequence with a random
    /// shift: they leave no corner bare, and each batch is spread evenly too.
    [[nodiscard]] Targets for_update(int update, int batch, std::uint64_t seed) const;

    /// Independent random draws.
    [[nodiscard]] Targets for_validation(std::uint64_t seed) const;
};

} // namespace krene
