#pragma once

#include <krene/reduced/reduction.hpp>

namespace krene::app {

/// What `krene reduce` needs of a scene.
struct ReduceJob {
    std::shared_ptr<const elastic::Problem> problem;
    reduced::Settings settings;
};

} // namespace krene::app
