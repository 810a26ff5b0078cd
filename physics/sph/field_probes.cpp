#include <krene/physics/sph/field_probes.hpp>

#include <krene/autodiff/adjoint.hpp>
#include <krene/physics/sph/defaults.hpp>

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
        const auto touched = T(0.1F) * (T(1) - walls.weight) < fluid.weight && T(1e-6F) < fluid.weight;
        const T pressure = fluid.normaliser() * fluid.pressure - k.background_pressure;
        const Vec<T, D> velocity = T(1) / max(fluid.weight + walls.grip, T(1e-6F)) * (fluid.velocity + walls.velocity);
        // Stretched about a half, so that the sum's scatter deep in the water does not count as air.
        const T share = fluid.weight / max(T(1) - walls.weight, T(0.1F));
        const T wet = min(max(T(0.5F) + T(1.25F) * (share - T(0.5F)), T(0)), T(1));
        return {select(touched, pressure, T(0)), select(touched, velocity, Vec<T, D>{}), wet};
    }
};

template <class Real, int D>
auto probe_pass(const Flow<Real, D>& flow, const FixedPoints<Place<Real, D>, D>& places,
                Field<Reading<Real, D>> readings) {
    return Pass("probes", places.cloud(), flow.coefficients, places.field(), readings, Read{},
                Across(flow.fluid, flow.samples, SmoothFluid<Real>{flow.kernel}),
                Across(flow.walls, flow.wall_samples, SmoothWalls<Real>{flow.kernel}));
}

} // namespace

template <class Real, int D>
FieldProbes<Real, D>::FieldProbes(const Definition& definition, const Layout& layout, int worlds)
    : ranks_(definition.ranks), given_places_(lay_out(definition, layout)),
      places_("probe places", given_places_, worlds, Real(definition.sph.support.value() * definition.sph.spacing),
              periodicity_of<Real, D>(definition.domain)),
      sorted_place_(places_.extent().total()), readings_("probe readings", sorted_place_.size()),
      shadow_("shadow of the probe readings", sorted_place_.size()), host_(sorted_place_.size()) {
    const auto order = places_.order();
    for (std::size_t i = 0; i < sorted_place_.size(); ++i) {
        sorted_place_[order(i)] = i;
    }
}

/// A height is the length of its line that is wet, as a wire gauge measures it, plus that of obstacles under water.
template <class Real, int D>
std::vector<Place<Real, D>> FieldProbes<Real, D>::lay_out(const Definition& definition, const Layout& layout) {
    const int vertical = vertical_axis(definition);
    const std::int64_t levels = layout.lattice().cells[vertical];
    const double pitch = layout.lattice().pitch[vertical];
    std::vector<Place<Real, D>> places;
    definition.for_each_probe([&](const Probe& probe, int column) {
        Lattice::Point at = vec<double, 3>(probe.at.value_or(Triple{})) - vec<double, 3>(definition.domain.min);
        const auto add_place = [&] {
            places.push_back({vec<Real, D>(at)});
            return static_cast<int>(places.size()) - 1;
        };
        if (probe.kind == ProbeKind::pressure) {
            terms_.push_back({column, add_place(), 0, definition.sph.density});
        } else if (probe.kind == ProbeKind::velocity) {
            for (int a = 0, place = add_place(); a < D; ++a) {
                terms_.push_back({column + a, place, 1 + a, 1});
            }
        } else if (probe.kind == ProbeKind::height) {
            int solid = 0;
            for (std::int64_t level = 0; level < levels; ++level) {
                const std::int64_t cell = definition.gravity[vertical] > 0 ? levels - 1 - level : level;
                at[vertical] = (static_cast<double>(cell) + 0.5) * pitch;
                if (layout.is_in_obstacle(at)) {
                    ++solid;
                } else {
                    terms_.push_back({column, add_place(), 1 + D, pitch, std::exchange(solid, 0)});
                }
            }
        }
    });
    return places;
}

template <class Real, int D>
std::size_t FieldProbes<Real, D>::reading_of(const Term& term, int world) const {
    return sorted_place_[static_cast<std::size_t>(world) * places() + term.place];
}

template <class Real, int D>
void FieldProbes<Real, D>::sample(const Flow<Real, D>& flow, std::span<double> values) {
    if (terms_.empty()) {
        return;
    }
    run(probe_pass(flow, places_, {readings_.data()}));
    copy_from(readings_, reinterpret_cast<Reading<Real, D>*>(host_.data()));
    const int worlds = places_.extent().worlds;
    for (int world = 0; world < worlds; ++world) {
        for (const Term& term : terms_) {
            const bool is_own = flow.region.holds(given_places_[term.place].position);
            const double value = is_own ? host_[reading_of(term, world)][term.field] : 0;
            values[world * values.size() / worlds + term.column] +=
                term.weight * (value + (value > 0.5 ? term.solid_below : 0));
        }
    }
    ranks_.sum(values);
}

template <class Real, int D>
void FieldProbes<Real, D>::reverse(const Flow<Real, D>& flow, std::span<const double> by_values,
                                   Adjoint<Real>& adjoint) {
    std::fill(host_.begin(), host_.end(), Fields<Reading<Real, D>>{});
    bool matters = false;
    const int worlds = places_.extent().worlds;
    for (int world = 0; world < worlds; ++world) {
        for (const Term& term : terms_) {
            const double by_value = by_values[world * by_values.size() / worlds + term.column];
            host_[reading_of(term, world)][term.field] += Real(term.weight * by_value);
            matters = matters || by_value != 0;
        }
    }
    if (matters) {
        copy_to(shadow_, reinterpret_cast<const Reading<Real, D>*>(host_.data()));
        adjoint(probe_pass(flow, places_, {readings_.data(), shadow_.data()}));
    }
}

template class FieldProbes<float, 2>;
template class FieldProbes<float, 3>;
template class FieldProbes<double, 2>;
template class FieldProbes<double, 3>;

} // namespace krene::sph
