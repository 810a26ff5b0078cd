#pragma once

#include <krene/core/distributed/ranks.hpp>
#include <krene/core/model.hpp>

namespace krene::app {

/// The seconds of one phase, over the ranks.
struct PhaseSpread {
    std::string name;
    double least = 0;
    double mean = 0;
    double most = 0;
};

/// All the ranks call it. A name that is repeated is added up, and a rank that lacks one took no time for it.
std::vector<PhaseSpread> spread_over(const Ranks& ranks, std::span<const PhaseTime> own);

} // namespace krene::app
