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

    /// The targets of an update. Updates go through all the training targets in turn, in a new order each time.
    [[nodiscard]] Targets for_update(int update, int batch, std::uint64_t seed) const;

    [[nodiscard]] Targets for_validation(std::uint64_t seed) const;
};

} // namespace krene
