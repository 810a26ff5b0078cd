#include <krene/core/neighbors/sorted_points.hpp>

#include <krene/core/error.hpp>

#include <fmt/format.h>

namespace krene {

template <class Real, int D>
void check_radius(const Periodicity<Real, D>& periodicity, Real radius) {
    if (!(radius >= 0 && std::isfinite(radius))) {
        throw InputError(fmt::format("a search radius must be finite and not negative, but one is {}", radius));
    }
    for (int a = 0; a < D; ++a) {
        const Real period = periodicity.period[a];
        if (period > 0 && 2 * radius > period * (1 + 4 * std::numeric_limits<Real>::epsilon())) {
            throw InputError(fmt::format("the search radius {} is over half of the period along {}, which is {}",
                                         radius, "xyz"[a], period));
        }
    }
}

template void check_radius(const Periodicity<float, 2>&, float);
template void check_radius(const Periodicity<float, 3>&, float);
template void check_radius(const Periodicity<double, 2>&, double);
template void check_radius(const Periodicity<double, 3>&, double);

void invert_order(const char* label, const int* order, int count, int* places) {
    Kokkos::parallel_for(label, count, KOKKOS_LAMBDA(int i) { places[order[i]] = i; });
}

} // namespace krene
