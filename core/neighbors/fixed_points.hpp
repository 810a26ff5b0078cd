#pragma once

#include <krene/core/neighbors/spatial_hash.hpp>
#include <krene/core/pass.hpp>

#include <vector>

namespace krene {

/// Records whose `position` never changes, sorted once and repeated in every world.
template <class Record, int D>
class FixedPoints {
public:
    using Real = ScalarOf<Record>;

    FixedPoints(const std::string& label, const std::vector<Record>& records, int worlds, Real radius,
                const Periodicity<Real, D>& periodicity)
        : extent_{static_cast<int>(records.size()), worlds}, hash_(radius, periodicity) {
        {
            const Points<Real, D> points(label + " to sort", extent_.total());
            const auto host = Kokkos::create_mirror_view(points);
            for (int a = 0; a < D; ++a) {
                for (int i = 0; i < extent_.total(); ++i) {
                    host(i, a) = records[i % extent_.per_world].position[a];
                }
            }
            Kokkos::deep_copy(points, host);
            hash_.build(points, {}, worlds);
            hash_.release_scratch();
        }
        sorted_ = Kokkos::View<Record*>(label, extent_.total());
        const auto host = Kokkos::create_mirror_view(sorted_);
        const auto given = order();
        for (int i = 0; i < extent_.total(); ++i) {
            host(i) = records[given(i) % extent_.per_world];
        }
        Kokkos::deep_copy(sorted_, host);
    }

    [[nodiscard]] Extent extent() const { return extent_; }
    [[nodiscard]] Field<Record> field() const { return {sorted_.data()}; }

    template <class Near = Anywhere>
    [[nodiscard]] Cloud<HashIndex<Real, D>, Near> cloud(const Near& near = {}) const {
        return {hash_.index(), extent_, near};
    }

    /// On the host: for each sorted record, where it stood among those given, counting on from world to world.
    [[nodiscard]] auto order() const { return Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace{}, hash_.order()); }

private:
    Extent extent_;
    SpatialHash<Real, D> hash_;
    Kokkos::View<Record*> sorted_;
};

} // namespace krene
