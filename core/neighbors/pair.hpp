#pragma once

#include <krene/core/geometry/periodicity.hpp>

namespace krene {

/// Where a neighbour is.
template <class T, int D>
struct Pair {
    Vec<T, D> offset; ///< From the neighbour to the particle, by the shortest way around periodic axes.
    T distance_squared;
};

template <class Real, class T, int D>
KRENE_INLINE Pair<T, D> pair_between(const Periodicity<Real, D>& periodicity, const Vec<T, D>& particle,
                                     const Vec<T, D>& neighbor) {
    const Vec<T, D> offset = periodicity.shortest(particle - neighbor);
    return {offset, norm_squared(offset)};
}

} // namespace krene
