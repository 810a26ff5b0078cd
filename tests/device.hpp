#pragma once

#include <krene/core/neighbors/points.hpp>

#include <vector>

namespace krene::test {

template <class T>
Kokkos::View<T*> on_device(const std::vector<T>& values) {
    return to_device("test", values.data(), values.size());
}

template <class View>
auto on_host(const View& view) {
    std::vector<typename View::non_const_value_type> values(view.size());
    Kokkos::deep_copy(HostSpan<typename View::non_const_value_type>(values.data(), values.size()), view);
    return values;
}

template <class Real, int D>
Points<Real, D> as_points(const std::vector<Vec<Real, D>>& positions) {
    const Points<Real, D> points("test points", positions.size());
    const auto host = Kokkos::create_mirror_view(points);
    for (std::size_t i = 0; i < positions.size(); ++i) {
        for (int a = 0; a < D; ++a) {
            host(i, a) = positions[i][a];
        }
    }
    Kokkos::deep_copy(points, host);
    return points;
}

} // namespace krene::test
