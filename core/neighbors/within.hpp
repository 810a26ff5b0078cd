#pragma once

#include <krene/core/neighbors/kd_tree.hpp>
#include <krene/core/neighbors/spatial_hash.hpp>

#include <cstdint>

namespace krene {

/// Query i is closer than its radius to the points `indices(starts(i))` up to `indices(starts(i + 1))`. They are
/// numbered as they were given, and come in no promised order.
struct Within {
    Kokkos::View<std::int64_t*> starts;
    Kokkos::View<int*> indices;
};

/// There are equally many queries for each of the structure's worlds. These throw InputError for coordinates and
/// radii that a tree would refuse, and for a result that memory cannot hold.
template <class Real, int D>
Within find_within(const SpatialHash<Real, D>& hash, const Points<Real, D>& queries);

template <class Real, int D>
Within find_within(const KdTree<Real, D>& tree, const Points<Real, D>& queries, std::type_identity_t<Real> radius);

/// With a radius for each query.
template <class Real, int D>
Within find_within(const KdTree<Real, D>& tree, const Points<Real, D>& queries, const Kokkos::View<Real*>& radii);

} // namespace krene
