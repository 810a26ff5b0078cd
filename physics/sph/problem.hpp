#pragma once

#include <krene/physics/sph/layout.hpp>
#include <krene/physics/sph/sph.hpp>

namespace krene::sph {

struct Problem {
    Plan plan;
    Seeds seeds;                ///< Called at every start.
    bool guard_compression;     ///< Whether to stop a run whose water stays compressed.
    std::optional<int> batch{}; ///< The number of worlds, if the run is to give the same bits in any batch.
};

} // namespace krene::sph
