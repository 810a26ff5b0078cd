#pragma once

#include <krene/core/frame.hpp>
#include <krene/core/geometry/shape.hpp>

#include <random>

namespace krene::test {

/// A square or cube of particles, each moved by up to `jitter` spacings along each axis.
inline Frame particle_block(int dimensions, int side, double spacing, double jitter, const Triple& corner = {}) {
    std::mt19937 random(1);
    std::uniform_real_distribution<double> noise(-1, 1);
    std::vector<double> points;
    for (int n = 0; n < side * side * (dimensions == 3 ? side : 1); ++n) {
        for (int a = 0, rest = n; a < 3; ++a, rest /= side) {
            points.push_back(a < dimensions ? corner[a] + spacing * (rest % side + jitter * noise(random)) : 0);
        }
    }
    return {0, {"points", 3, std::move(points)}, {}};
}

} // namespace krene::test
