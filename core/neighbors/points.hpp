#pragma once

#include <krene/core/block.hpp>

#include <cstddef>

namespace krene {

/// Coordinates, one contiguous array per axis.
template <class Real, int D>
using Points = Kokkos::View<Real* [D], Kokkos::LayoutLeft>;

template <class Real, int D>
KRENE_INLINE Vec<Lanes<Real>, D> load_points(const Block<Real>& block, const Points<Real, D>& points) {
    Vec<Lanes<Real>, D> position;
    KRENE_UNROLL
    for (int a = 0; a < D; ++a) {
        position[a] = block.load(&points(0, a));
    }
    return position;
}

template <class Real, int D>
KRENE_INLINE void store_points(const Block<Real>& block, const Points<Real, D>& points,
                               const Vec<Lanes<Real>, D>& position) {
    KRENE_UNROLL
    for (int a = 0; a < D; ++a) {
        block.store(&points(0, a), position[a]);
    }
}

} // namespace krene
