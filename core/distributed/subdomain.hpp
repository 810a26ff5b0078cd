#pragma once

#include <krene/core/archive.hpp>
#include <krene/core/distributed/ownership.hpp>
#include <krene/core/distributed/region.hpp>
#include <krene/core/distributed/route.hpp>
#include <krene/core/distributed/traffic.hpp>
#include <krene/core/neighbors/points.hpp>

namespace krene {

/// Where a step takes a particle, and how far from there other ranks need to see it.
template <class T, int D>
struct Spot {
    Vec<T, D> position;
    T reach;
};

/// The particles' arrays.
struct Luggage {
    Column records;
    std::int64_t* ids;
};

namespace detail {
/// A rank that may get some particles.
template <class Real, int D>
struct Peer {
    Region<Real, D> region;
    Real margin;
};
} // namespace detail

/// One rank's part of any particle model. In each step:
///
/// 1. The model fills in `spots`.
/// 2. `exchange` hands each particle to the rank whose region it is about to enter, and then appends ghosts: copies of
///    the other ranks' particles nearby.
/// 3. The model sorts them all and runs its passes on them all. Where a pass reads what an earlier one summed,
///    `refresh` first gives the ghosts their owners' values.
/// 4. `drop_ghosts` leaves only the rank's own particles.
template <class Real, int D>
class Subdomain {
public:
    /// Makes room for so many particles, keeping those that there are.
    using MakeRoom = std::function<Luggage(int)>;

    Subdomain(Ranks ranks, const Triple& size, const Periodicity<Real, D>& periodicity);

    [[nodiscard]] Spot<Real, D>* spots(int count);

    /// Returns the positions of the rank's particles and then of its ghosts. No spot's reach is over `most_reach`.
    Points<Real, D> exchange(int count, Real most_reach, const MakeRoom& make_room);

    /// Follows the sort. `order` must last the step.
    void note_order(const int* order);

    /// These take arrays in sorted order.
    void refresh(Column column);
    void drop_ghosts(const Luggage& sorted);

    /// For neighbours at any distance. Each rank says how far beyond its region it needed to see, or infinity if it
    /// cannot tell. Returns false if any saw less, and then the step must `exchange` again.
    bool saw_enough(double needed);

    /// The regions stay if the ranks are as many.
    void keep(Archive& archive);

    [[nodiscard]] const Region<Real, D>& region() const { return regions_[ranks_.rank()]; }
    [[nodiscard]] int layout() const { return layout_; } ///< Changes whenever the regions do.
    [[nodiscard]] Ownership ownership() const { return {order_, owned_}; }
    [[nodiscard]] std::int64_t total() const { return total_; }
    [[nodiscard]] Traffic traffic() const;

    /// For what else must follow the particles that migrated in this step.
    [[nodiscard]] Route& migration() { return migration_; }
    [[nodiscard]] const std::int64_t* departed_ids() const { return departed_ids_.data(); }

private:
    /// The most that any rank would have after a migration. Ghosts and peers are those of the step before.
    struct Census {
        double imbalance = 1;
        int ghosts = 0;
        int migrants = 0;
        int peers = 0;
    };

    [[nodiscard]] Columns columns_for(int count, const MakeRoom& make_room);
    void balance();
    void set_regions();
    Census plan_migration();
    void migrate(const MakeRoom& make_room);
    void add_ghosts(Real most_reach, const MakeRoom& make_room);
    void note(const Census& census);

    /// Those whose regions are within `reach` and their margins of a box. It also puts them on the device.
    std::vector<int> find_peers(const Vec<Real, D>& low, const Vec<Real, D>& high, Real reach);

    /// Moves the last rows into the gaps, so that its cost follows the number removed.
    void remove(const Columns& columns, int count, const int* removed, int removals);

    Ranks ranks_;
    Triple size_;
    Periodicity<Real, D> periodicity_;
    Real rounding_; ///< The most that it can add to a distance.

    std::vector<Box> boxes_; ///< Empty until they are cut for these ranks.
    std::vector<Region<Real, D>> regions_;
    std::vector<double> margins_;
    int layout_ = 0;
    int steps_to_balancing_ = 0;

    int owned_ = 0;
    std::int64_t total_ = 0;
    const int* order_ = nullptr;
    Traffic traffic_; ///< With sums in place of means.
    std::int64_t exchanges_ = 0;

    Route migration_;
    Route haunting_; ///< Of the ghosts.
    Selection candidates_;
    Selection lists_;
    Selection gaps_;
    Selection fillers_;
    Kokkos::View<Spot<Real, D>*> spots_;
    Kokkos::View<Real*> positions_;
    Kokkos::View<detail::Peer<Real, D>*> peers_;
    Kokkos::View<std::int64_t*> departed_ids_;
    Kokkos::View<int*> sorted_places_;    ///< For each particle and then each ghost.
    Kokkos::View<int*> sorted_originals_; ///< For each ghost that was sent, the place of its original.
    Kokkos::View<int*> last_rows_;
};

} // namespace krene
