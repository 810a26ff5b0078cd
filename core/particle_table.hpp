#pragma once

#include <krene/core/geometry/shape.hpp>

#include <vector>

namespace krene {

/// Both have one entry per particle.
struct ParticleTable {
    std::vector<Triple> positions;
    std::vector<Triple> velocities;
};

} // namespace krene
