#pragma once

#include <cstdint>

namespace krene {

/// How a run that is split in space has gone. Counts are of the rank with the most, as a mean over the steps.
struct Traffic {
    double imbalance = 1; ///< The greatest ratio so far of the busiest rank's particles to the mean.
    std::int64_t balancings = 0;
    double ghosts = 0;
    double migrants = 0;
    double peers = 0; ///< The ranks that get its ghosts.
};

} // namespace krene
