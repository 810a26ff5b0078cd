#pragma once

#include <krene/core/neighbors/points.hpp>
#include <krene/core/neighbors/tree_index.hpp>

#include <cstddef>

namespace krene {

/// Sorts points on the device so that the nearest to any place, or those within any radius, can be found. Its cost
/// depends little on how the points are spread. It exists for float and double, in 2D and 3D.
template <class Real, int D>
class KdTree {
public:
    static constexpr std::size_t usual_bytes_per_point = (2 * D + 3) * sizeof(Real) + 4;

    explicit KdTree(const Periodicity<Real, D>& periodicity = {});

    /// `points` holds equally many for each world, and worlds never see each other. Throws InputError on a
    /// coordinate that is not finite or is beyond 10^18, and on more than 5 x 10^8 points.
    void build(const Points<Real, D>& points, int worlds = 1);

    /// For each sorted point, its index in `points`. Data that is read by neighbour is kept in this order.
    [[nodiscard]] Kokkos::View<const int*> order() const {
        return Kokkos::subview(order_, Kokkos::make_pair(0, extent().total()));
    }

    [[nodiscard]] Extent extent() const { return {index_.points, index_.worlds}; }

    /// Throws InputError if the radius is negative, is not finite, or is over half of a period.
    [[nodiscard]] TreeIndex<Real, D> index(Real radius = 0) const;

private:
    void lay_out(Extent extent);

    TreeIndex<Real, D> index_;
    Kokkos::View<Real*> columns_; ///< The coordinates and the tags, twice over.
    Kokkos::View<int*> order_;
    Kokkos::View<int*> level_starts_;
    Kokkos::View<typename TreeIndex<Real, D>::Siblings*> siblings_;
};

} // namespace krene
