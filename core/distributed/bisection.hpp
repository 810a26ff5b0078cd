#pragma once

#include <krene/core/distributed/ranks.hpp>
#include <krene/core/geometry/shape.hpp>

namespace krene {

/// Recursive coordinate bisection (Berger and Bokhari 1987): boxes that tile the one from
/// zero to `size`, and hold about equally many of all the ranks' `points`. Only histograms travel.
std::vector<Box> bisect(const Ranks& ranks, int boxes, int dimensions, const Triple& size,
                        std::span<const Triple> points);

} // namespace krene
