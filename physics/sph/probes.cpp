#include <krene/physics/sph/probes.hpp>

#include <krene/core/pass.hpp>
#include <krene/physics/sph/walls.hpp>

#include <algorithm>

namespace krene::sph {

namespace {

template <class T, int D>
struct SmoothedWalls {
    T weight;
    T grip;
    Vec<T, D> velocity;
};

template <class Real>
struct SmoothWalls {
    Kernel<Real> kernel;

    template <class T, int D>
    KRENE_INLINE SmoothedWalls<T, D> operator()(const Coefficients<T, D>& /*k*/, const Pair<T, D>& pair,
                                                const Place<T, D>& /*place*/, const WallSample<T, D>& wall) const {
        const T weight = kernel.weight(pair.distance_squared);
        return {weight, weight * wall.grip, weight * wall.grip * wall.velocity};
    }
};

/// Means over the fluid. Velocity takes in no-slip walls too, which would otherwise leave its average one-sided.
/// A place that the fluid barely touches is dry, and reads zero.
struct Read {
    template <class T, int D>
    KRENE_INLINE Reading<T, D> operator()(const Coefficients<T, D>& k, const Place<T, D>& /*place*/,
                                          const Smoothed<T, D>& fluid, const SmoothedWalls<T, D>& walls) const {
        const auto wet = T(0.1F) * (T(1) - walls.weight) < fluid.weight && T(1e-6F) < fluid.weight;
        const T pressure = fluid.normaliser() * fluid.pressure - k.background_pressure;
        const Vec<T, D> velocity = T(1) / max(fluid.weight + walls.grip, T(1e-6F)) * (fluid.velocity + walls.velocity);
        return {select(wet, pressure, T(0)), select(wet, velocity, Vec<T, D>{}), fluid.weight, walls.weight};
    }
};

} // namespace

template <class Real, int D>
Probes<Real, D>::Probes(const Definition& definition, const Layout& layout)
    : definition_(definition), pitch_(layout.lattice().pitch[vertical_axis(definition)]) {
    const int vertical = vertical_axis(definition);
    const std::int64_t levels = layout.lattice().cells[vertical];
    std::vector<Place<Real, D>> places;
    for (const Probe& probe : definition.probes) {
        Gauge& gauge = gauges_.emplace_back(Gauge{places.size(), {}});
        Lattice::Point at = vec<double, 3>(probe.at) - vec<double, 3>(definition.domain.min);
        if (probe.kind != ProbeKind::height) {
            places.push_back({vec<Real, D>(at)});
            continue;
        }
        for (std::int64_t level = 0; level < levels; ++level) {
            const std::int64_t cell = definition.gravity[vertical] > 0 ? levels - 1 - level : level;
            at[vertical] = (static_cast<double>(cell) + 0.5) * pitch_;
            places.push_back({vec<Real, D>(at)});
            gauge.in_obstacle.push_back(layout.is_in_obstacle(at));
        }
    }
    places_ = to_device("sph: probe places", places.data(), places.size());
    readings_ = Kokkos::View<Reading<Real, D>*>("sph: probe readings", places.size());
    host_readings_ = Kokkos::create_mirror_view(readings_);
}

/// The length of the line that is wet, as a wire gauge measures it, plus that of obstacles under water.
template <class Real, int D>
double Probes<Real, D>::height(const Gauge& gauge) const {
    double levels = 0;
    double solid_below = 0;
    for (std::size_t k = 0; k < gauge.in_obstacle.size(); ++k) {
        if (gauge.in_obstacle[k]) {
            ++solid_below;
            continue;
        }
        const Reading<Real, D>& reading = host_readings_(gauge.first_place + k);
        // Stretched about a half, so that the sum's scatter deep in the water does not count as air.
        const double share = reading.fluid_share / std::max(1.0 - reading.wall_share, 0.1);
        const double wet = std::clamp(0.5 + 1.25 * (share - 0.5), 0.0, 1.0);
        levels += wet;
        if (wet > 0.5) {
            levels += std::exchange(solid_below, 0);
        }
    }
    return levels * pitch_;
}

template <class Real, int D>
std::vector<double> Probes<Real, D>::sample(const Flow<Real, D>& flow) {
    std::vector<double> values;
    if (gauges_.empty()) {
        return values;
    }
    for_each_block<Real>("sph: probes", {places_.extent_int(0)},
                         Pass(flow.coefficients, places_.data(), readings_.data(), Read{},
                              PairSum(flow.fluid_index, flow.fluid, SmoothFluid<Real>{flow.kernel}),
                              PairSum(flow.wall_index, flow.walls, SmoothWalls<Real>{flow.kernel})));
    Kokkos::deep_copy(host_readings_, readings_);
    for (std::size_t k = 0; k < gauges_.size(); ++k) {
        const Reading<Real, D>& reading = host_readings_(gauges_[k].first_place);
        switch (definition_.probes[k].kind) {
        case ProbeKind::pressure:
            values.push_back(definition_.sph.density * reading.pressure);
            break;
        case ProbeKind::velocity:
            values.insert(values.end(), &reading.velocity[0], &reading.velocity[0] + D);
            break;
        case ProbeKind::height:
            values.push_back(height(gauges_[k]));
            break;
        }
    }
    return values;
}

template class Probes<float, 2>;
template class Probes<float, 3>;
template class Probes<double, 2>;
template class Probes<double, 3>;

} // namespace krene::sph
