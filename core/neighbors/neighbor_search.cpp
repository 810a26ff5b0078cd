#include <krene/core/neighbors/neighbor_search.hpp>

namespace krene {

namespace {

template <class Real, int D>
SortedPoints<Real, D> points_of(const SortedPoints<Real, D>& index) {
    return index;
}

} // namespace

template <class Real, int D>
NeighborSearch<Real, D>::NeighborSearch(Structure structure, Real radius, const Periodicity<Real, D>& periodicity,
                                        double usual_neighbors)
    : hash_(radius, periodicity, usual_neighbors), tree_(periodicity),
      index_{points_of(hash_.index()), structure, hash_.index(), tree_.index()} {}

template <class Real, int D>
void NeighborSearch<Real, D>::build(const Points<Real, D>& points, const Ids& ids, int worlds) {
    SortedPoints<Real, D>& common = index_;
    if (is_hash()) {
        hash_.build(points, ids, worlds);
        common = points_of(index_.hash = hash_.index());
    } else {
        tree_.build(points, worlds);
        common = points_of(index_.tree = tree_.index(index_.radius));
    }
}

template class NeighborSearch<float, 2>;
template class NeighborSearch<float, 3>;
template class NeighborSearch<double, 2>;
template class NeighborSearch<double, 3>;

} // namespace krene
