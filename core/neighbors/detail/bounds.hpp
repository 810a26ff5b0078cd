#pragma once

#include <krene/core/math/lanes.hpp>
#include <krene/core/math/vec.hpp>

#include <limits>

namespace krene::detail {

/// A box around points, for a reduction.
template <class Real, int D>
struct Bounds {
    Vec<Real, D> low = Vec<Real, D>::filled(std::numeric_limits<Real>::max());
    Vec<Real, D> high = Vec<Real, D>::filled(std::numeric_limits<Real>::lowest());
    int out_of_range = 0;

    KRENE_INLINE void include(const Vec<Lanes<Real>, D>& position) {
        for (int a = 0; a < D; ++a) {
            if (any(position[a] < low[a] || position[a] > high[a])) {
                low[a] = min(low[a], least_lane(position[a]));
                high[a] = max(high[a], greatest_lane(position[a]));
            }
        }
    }

    KRENE_INLINE void join(const Bounds& other) {
        for (int a = 0; a < D; ++a) {
            low[a] = min(low[a], other.low[a]);
            high[a] = max(high[a], other.high[a]);
        }
        out_of_range |= other.out_of_range;
    }
};

} // namespace krene::detail
