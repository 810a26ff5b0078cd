#include <krene/core/ceilings.hpp>

#include <krene/core/math/lanes.hpp>
#include <krene/core/math/vec.hpp>
#include <krene/core/runtime.hpp>

#include <algorithm>
#include <functional>
#include <limits>

namespace krene {
namespace {

/// The least time that `launch` takes, over a third of a second and at least five times.
double best_seconds(const std::function<void()>& launch) {
    double best = std::numeric_limits<double>::max();
    const Kokkos::Timer whole;
    for (int trial = 0; trial < 5 || whole.seconds() < 0.3; ++trial) {
        const Kokkos::Timer one;
        launch();
        Kokkos::fence();
        best = std::min(best, one.seconds());
    }
    return best;
}

double bandwidth() {
    using Array = Kokkos::View<double*>;
    const std::int64_t bytes = std::int64_t{std::max(platform().threads, 32)} << 23; // Caches grow with the cores.
    const std::int64_t size = std::min(bytes, available_memory() / 8) / 8;
    const auto a = allocate_view<Array>("triad: a", size);
    const auto b = allocate_view<Array>("triad: b", size);
    const auto c = allocate_view<Array>("triad: c", size);
    const auto fill = KOKKOS_LAMBDA(std::int64_t i) {
        a(i) = b(i) = c(i) = 1;
    };
    const auto triad = KOKKOS_LAMBDA(std::int64_t i) {
        a(i) = b(i) + 3 * c(i);
    };
    Kokkos::parallel_for("triad: first touch", size, fill);
    return 24 * static_cast<double>(size) / best_seconds([&] { Kokkos::parallel_for("triad", size, triad); });
}

template <class Real>
double peak() {
    constexpr int chains = 12; // Enough to hide the latency, and few enough for sixteen registers.
    constexpr int links = lane_count<Real> > 1 ? 1 << 19 : 1 << 13;
    const int items = 8 * ExecutionSpace().concurrency();
    const Kokkos::View<Real*> sums("peak: sums", items);
    const auto multiply_and_add = KOKKOS_LAMBDA(int i) {
        const Lanes<Real> factor = lane_numbers<Real>() / Real(64) + (Real(0.5) + sums(i) * Real(1e-6));
        Vec<Lanes<Real>, chains> x;
        KRENE_UNROLL
        for (int k = 0; k < chains; ++k) {
            x[k] = Real(k);
        }
        for (int link = 0; link < links; ++link) {
            x = factor * x + Vec<Lanes<Real>, chains>::filled(Real(0.25));
        }
        sums(i) = sum_of_lanes(norm_squared(x));
    };
    const double operations = 2.0 * chains * links * lane_count<Real> * items;
    return operations / best_seconds([&] { Kokkos::parallel_for("peak", items, multiply_and_add); });
}

} // namespace

Ceilings measure_ceilings() {
    return {bandwidth(), peak<float>(), peak<double>()};
}

} // namespace krene
