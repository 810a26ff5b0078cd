#pragma once

#include <krene/core/archive.hpp>
#include <krene/core/distributed/route.hpp>
#include <krene/core/neighbors/bonds.hpp>

namespace krene {

/// Carries bonds where places mean nothing: to another rank, and through a restart. It labels the rows of a state
/// with ids, and a row that arrives names its partners by negative places, each of which stands for an id.
template <class Real>
class BondsById {
public:
    /// The bonds must outlive it.
    BondsById(Bonds<Real>& bonds, Real slack) : bonds_(bonds), slack_(slack) {}

    /// Says whose the state's rows are.
    void label(const std::int64_t* ids, int count);

    /// Sends the rows of the particles that left. No rank's rows are longer than `width`.
    void migrate(int state, Route& route, const std::int64_t* departed_ids, int width);

    /// How to rewire the state's rows for these sorted particles, which the rows of the next state are then labelled
    /// with. Particles are new from the id `first_new` on, if any is.
    Reordering follow(int state, const std::int64_t* ids, int count, std::optional<std::int64_t> first_new,
                      Ownership ownership);

    /// Adds the rows of these particles to a piece of a restart, or takes them from one that is const.
    void keep(int state, const std::int64_t* ids, int count, Datasets& piece);
    void keep(int state, const std::int64_t* ids, int count, const Datasets& piece);

private:
    void make_parcel(int count, int width);
    void pack(int state, const std::int64_t* ids, int count, int width);
    void append(int state, const std::int64_t* ids, int count, int width);
    void index(const std::int64_t* ids, int count);

    Bonds<Real>& bonds_;
    Real slack_;

    int rows_ = 0;
    int aliases_ = 0;
    Kokkos::View<std::int64_t*> row_ids_;
    Kokkos::View<std::int64_t*> alias_ids_; ///< Of the places -1, -2 and so on.
    Kokkos::View<int*> table_;              ///< A hash table from id to row.
    bool is_indexed_ = false;
    Kokkos::View<int*> places_;
    Kokkos::View<int*> order_;

    // Rows on their way, of equal length. A partner of -1 is none.
    Kokkos::View<std::int64_t*> parcel_ids_;
    Kokkos::View<std::int64_t*> parcel_partners_;
    Kokkos::View<Real*> parcel_values_;
};

} // namespace krene
