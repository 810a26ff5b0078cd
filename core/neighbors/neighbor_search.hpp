#pragma once

#include <krene/core/neighbors/kd_tree.hpp>
#include <krene/core/neighbors/spatial_hash.hpp>
#include <krene/core/neighbors/structure.hpp>

namespace krene {

/// The index of either structure. Choosing at run time costs a branch per search, and halves what must be compiled.
template <class Real_, int D>
struct NeighborIndex : SortedPoints<Real_, D> {
    using Real = Real_;

    Structure structure = Structure::hash;
    HashIndex<Real, D> hash;
    TreeIndex<Real, D> tree;

    template <class Visit>
    KRENE_INLINE void for_each_run(int world, const Vec<Real, D>& low, const Vec<Real, D>& high,
                                   const Visit& visit) const {
        if (structure == Structure::hash) {
            hash.for_each_run(world, low, high, visit);
        } else {
            tree.for_each_run(world, low, high, visit);
        }
    }
};

/// A SpatialHash or a KdTree, for a fixed radius. Its members are as theirs.
template <class Real, int D>
class NeighborSearch {
public:
    using Ids = typename SpatialHash<Real, D>::Ids;

    NeighborSearch(Structure structure, Real radius, const Periodicity<Real, D>& periodicity = {},
                   double usual_neighbors = 0);

    void confine(const Vec<Real, D>& low, const Vec<Real, D>& high) { hash_.confine(low, high); }
    void build(const Points<Real, D>& points, const Ids& ids = {}, int worlds = 1);

    [[nodiscard]] Kokkos::View<const int*> order() const { return is_hash() ? hash_.order() : tree_.order(); }
    [[nodiscard]] const NeighborIndex<Real, D>& index() const { return index_; }
    [[nodiscard]] const KdTree<Real, D>& tree() const { return tree_; }

    static constexpr std::size_t usual_bytes_per_point(Structure structure) {
        return structure == Structure::hash ? SpatialHash<Real, D>::usual_bytes_per_point
                                            : KdTree<Real, D>::usual_bytes_per_point;
    }

private:
    [[nodiscard]] bool is_hash() const { return index_.structure == Structure::hash; }

    SpatialHash<Real, D> hash_;
    KdTree<Real, D> tree_;
    NeighborIndex<Real, D> index_;
};

} // namespace krene
