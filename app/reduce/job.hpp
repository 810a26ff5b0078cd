#pragma once

#include <krene/reduced/reduction.hpp>

namespace krene::app {

/// What `krene reduce` and `krene view` need of a scene.
struct ReduceJob {
    std::shared_ptr<const elastic::Problem> problem;
    reduced::Settings settings;
    std::shared_ptr<const reduced::Model> saved; ///< That the scene names.
    bool is_shown = false;                       ///< Whether the viewer shows a basis, and not just the run.
};

} // namespace krene::app
