#pragma once

#include <krene/core/portability.hpp>

namespace krene {

/// Replaces the first `size` values by the sum of those before them, and returns the last of these sums.
template <class Count>
KRENE_LAUNCHES Count exclusive_scan(const char* label, const Kokkos::View<Count*>& values, int size) {
    Kokkos::parallel_scan(
        label, Kokkos::RangePolicy<Kokkos::IndexType<int>>(0, size), KOKKOS_LAMBDA(int i, Count& sum, bool is_final) {
            const Count value = values(i);
            if (is_final) {
                values(i) = sum;
            }
            sum += value;
        });
    Count last = 0;
    Kokkos::deep_copy(last, Kokkos::subview(values, size - 1));
    return last;
}

} // namespace krene
