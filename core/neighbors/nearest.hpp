#pragma once

#include <krene/core/neighbors/kd_tree.hpp>
#include <krene/core/neighbors/list_index.hpp>

namespace krene {

/// By query, its k nearest points in order of distance, and then of index. Past the number of points, the index is
/// -1 and the distance infinite. A search reuses the storage if it has the right shape.
template <class Real>
struct Nearest {
    Kokkos::View<int**, Kokkos::LayoutRight> indices;
    Kokkos::View<Real**, Kokkos::LayoutRight> distances;
};

/// For each of the tree's own points, in the order that they were given. Each finds itself too.
template <class Real, int D>
void find_nearest(const KdTree<Real, D>& tree, int k, Nearest<Real>& result);

/// For any places, equally many in each of the tree's worlds. Throws InputError if k is negative, and for
/// coordinates that a tree would refuse.
template <class Real, int D>
void find_nearest(const KdTree<Real, D>& tree, const Points<Real, D>& queries, int k, Nearest<Real>& result);

/// The k nearest as a relation between a tree's sorted points, for passes to sum over.
template <class Real, int D>
class NearestLists {
public:
    /// Each point counts as one of its own nearest. Throws InputError if the lists would pass 2e9 entries.
    void build(const KdTree<Real, D>& tree, int k);

    /// Also lists who counts each point, in ascending order, as an adjoint needs.
    void transpose();

    [[nodiscard]] const ListIndex<Real, D>& index() const { return index_; }

private:
    ListIndex<Real, D> index_;
    int points_ = 0;
    int length_ = 0;
    Kokkos::View<int*> places_; ///< For each given point, where it is among the sorted.
    Kokkos::View<int*> row_starts_;
    Kokkos::View<int*> rows_;
    Kokkos::View<int*> column_starts_;
    Kokkos::View<int*> turns_;
    Kokkos::View<int*> columns_;
};

} // namespace krene
