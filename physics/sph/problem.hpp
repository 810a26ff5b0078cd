#pragma once

#include <krene/physics/sph/layout.hpp>
#include <krene/physics/sph/sph.hpp>

namespace krene::sph {

/// A fluid particle at the start, measured from the domain's low corner.
struct Seed {
    Lattice::Point position;
    Lattice::Point velocity;
    double compression;
    std::size_t fluid = 0;
};

/// Calls its argument once per particle, so that no copy of the whole start is ever held.
using Seeds = std::function<void(const std::function<void(const Seed&)>&)>;

struct Problem {
    Plan plan;
    Seeds seeds;                ///< Called at every start.
    bool guard_compression;     ///< Whether to stop a run whose water stays compressed.
    std::optional<int> batch{}; ///< The number of worlds, if the run is to give the same bits in any batch.
};

} // namespace krene::sph
