#pragma once

#include <krene/core/neighbors/hash_index.hpp>
#include <krene/core/neighbors/points.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>

namespace krene {

/// Sorts points on the device so that those within a fixed radius of any place can be found. Its memory follows
/// the number of points, however far apart they lie. It exists for float and double, in 2D and 3D.
template <class Real, int D>
class SpatialHash {
public:
    using Ids = Kokkos::View<const std::int64_t*>;

    /// At a fluid's density. Points that lie alone take a strip each, some 200 bytes.
    static constexpr std::size_t usual_bytes_per_point = D * sizeof(Real) + 22;

    /// Throws InputError unless the radius is positive, finite and at most half of every period. The usual number of
    /// neighbours is only a hint.
    explicit SpatialHash(Real radius, const Periodicity<Real, D>& periodicity = {}, double usual_neighbors = 0);

    /// Promises that points stay inside a box. The sorted order of one world then depends on no other, where it
    /// would otherwise follow the bounds of them all. It takes 8 bytes more a point.
    void confine(const Vec<Real, D>& low, const Vec<Real, D>& high) { confines_ = {low, high}; }

    /// `points` holds equally many for each world, and worlds never see each other. Within a bin, points are
    /// ordered by their distinct `ids`, or else by index. Throws InputError on a coordinate that is not finite or
    /// is over 10^8 radii from zero.
    void build(const Points<Real, D>& points, const Ids& ids = {}, int worlds = 1);

    /// For each sorted point, its index in `points`. Data that is read by neighbour is kept in this order.
    [[nodiscard]] Kokkos::View<const int*> order() const {
        return Kokkos::subview(order_, Kokkos::make_pair(0, extent_.total()));
    }

    [[nodiscard]] Extent extent() const { return extent_; }
    [[nodiscard]] const HashIndex<Real, D>& index() const { return index_; }
    [[nodiscard]] std::size_t allocated_bytes() const;

    /// Frees what only `build` uses, for points that will not move.
    void release_scratch();

private:
    HashIndex<Real, D> index_;
    Extent extent_;
    std::optional<std::array<Vec<Real, D>, 2>> confines_;

    Kokkos::View<Real*> coordinates_;
    Kokkos::View<int*> order_;
    Kokkos::View<typename HashIndex<Real, D>::Grid::Key*> keys_;
    Kokkos::View<int*> strips_before_;
    Kokkos::View<int*> bin_start_;

    Kokkos::View<int*> bin_of_;
    Kokkos::View<std::int64_t*> arrivals_;
};

} // namespace krene
