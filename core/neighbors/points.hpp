#pragma once

#include <krene/core/block.hpp>

namespace krene {

/// Coordinates, one contiguous array per axis.
template <class Real, int D>
using Points = Kokkos::View<Real* [D], Kokkos::LayoutLeft>;

template <class Real, int D>
KRENE_INLINE Vec<Lanes<Real>, D> load_points(const Block<Real>& block, const Vec<const Real*, D>& coordinates) {
    Vec<Lanes<Real>, D> position;
    KRENE_UNROLL
    for (int a = 0; a < D; ++a) {
        position[a] = block.load(coordinates[a]);
    }
    return position;
}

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

template <template <class, int> class Record, class Real, int D>
KRENE_LAUNCHES void copy_positions(const Record<Real, D>* records, const Points<Real, int{D}>& points) {
    for_each_block<Real>(
        "positions", {points.extent_int(0)}, KOKKOS_LAMBDA(const Block<Real>& block) {
            store_points<Real, D>(block, points, block.load(records).position);
        });
}

/// A copy of the records' positions, to sort by.
template <template <class, int> class Record, class Real, int D>
Points<Real, D> positions_of(const Kokkos::View<Record<Real, D>*>& records) {
    const Points<Real, D> points("positions", records.size());
    copy_positions(records.data(), points);
    return points;
}

} // namespace krene
