#include <krene/core/neighbors/bonds.hpp>

#include <krene/core/error.hpp>
#include <krene/core/neighbors/sorted_points.hpp>

namespace krene {

namespace {

/// With room to spare, and for a pack of padding.
int stride_for(double count) {
    return (static_cast<int>(1.1 * count) / 16 + 2) * 16;
}

/// The bonds that were carried come first in their new row, in order.
template <class Real>
void carry_back(BondRows<Real> from, int old_places, const int* places, Real slack, const Real* by_new, Real* by_old) {
    Kokkos::parallel_for(
        "bonds: rewire: adjoint", old_places, KOKKOS_LAMBDA(int place) {
            std::ptrdiff_t next = from.first(max(places[place], 0));
            for (int k = 0; k < from.stride; ++k) {
                const std::ptrdiff_t at = from.first(place) + k;
                const bool carried = places[place] >= 0 && k < from.counts[place] && places[from.partners[at]] >= 0 &&
                                     from.values[at] < slack;
                by_old[at] = carried ? by_new[next++] : 0;
            }
        });
}

} // namespace

template <class Real>
Bonds<Real>::Bonds(Extent capacity, double usual_count) : capacity_(capacity), stride_(stride_for(usual_count)) {}

template <class Real>
void Bonds<Real>::allocate(int states, bool with_shadow) {
    partners_ = {};
    values_ = {};
    counts_ = decltype(counts_)("bonds: counts", states, capacity_.total());
    partners_ = allocate_view<decltype(partners_)>("bonds: partners", states, capacity_.total(), stride_);
    values_ = allocate_view<decltype(values_)>("bonds: values", states, capacity_.total(), stride_);
    if (with_shadow) {
        reserve_shadows();
    }
}

template <class Real>
void Bonds<Real>::reserve_shadows() {
    const std::size_t size = static_cast<std::size_t>(capacity_.total()) * stride_;
    reserve(shadow_, "bonds: shadow", size);
    reserve(spare_shadow_, "bonds: spare shadow", size);
}

template <class Real>
std::int64_t Bonds<Real>::bytes_each(double usual_count) {
    return 4 + stride_for(usual_count) * std::int64_t{4 + sizeof(Real)};
}

template <class Real>
void Bonds<Real>::start() {
    Kokkos::deep_copy(Kokkos::subview(counts_, 0, Kokkos::ALL), 0);
    Kokkos::deep_copy(shadow_, 0);
}

template <class Real>
BondRows<Real> Bonds<Real>::rows(int state) const {
    const std::size_t first = static_cast<std::size_t>(state) * capacity_.total();
    return {counts_.data() + first, partners_.data() + first * stride_, values_.data() + first * stride_, stride_};
}

template <class Real>
const int* Bonds<Real>::sorted_places(const Reordering& reordering, int count) {
    if (reordering.sorted_places != nullptr) {
        return reordering.sorted_places;
    }
    make_room(reordering.places, 0);
    reserve(places_, "bonds: places", capacity_.total());
    if (count < reordering.places) {
        Kokkos::deep_copy(Kokkos::View<int*>(places_.data(), reordering.places), -1);
    }
    invert_order("bonds: places", reordering.order, count, places_.data());
    return places_.data();
}

template <class Real>
void Bonds<Real>::make_room(int rows, int row_length) {
    if (rows > capacity_.total()) {
        capacity_.per_world = rows + rows / 8;
        Kokkos::resize(counts_, counts_.extent(0), capacity_.per_world);
        Kokkos::resize(partners_, partners_.extent(0), capacity_.per_world, stride_);
        Kokkos::resize(values_, values_.extent(0), capacity_.per_world, stride_);
    }
    longest_.count = max(longest_.count, row_length);
    if (row_length + lane_count<Real> > stride_) {
        widen(row_length);
    }
}

/// Only a step that is taken for the first time can need more room, so the shadow is still zero.
template <class Real>
void Bonds<Real>::widen(int wanted) {
    if (wanted > 1000) {
        throw RunError("a particle has over a thousand springs. Likely cause: particles that lie on top of each other");
    }
    stride_ = stride_for(wanted);
    Kokkos::resize(partners_, partners_.extent(0), partners_.extent(1), stride_);
    Kokkos::resize(values_, values_.extent(0), values_.extent(1), stride_);
    if (shadow_.size() > 0) {
        reserve_shadows();
    }
}

template <class Real>
void Bonds<Real>::reverse_rewiring(Batch::Slots slots, const Reordering& reordering, Real slack) {
    carry_back(rows(slots.from), reordering.first_new, places_.data(), slack, shadow_.data(), spare_shadow_.data());
    std::swap(shadow_, spare_shadow_);
}

template class Bonds<float>;
template class Bonds<double>;

} // namespace krene
