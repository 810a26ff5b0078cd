#include <krene/physics/flock/probes.hpp>

namespace krene::flock {

namespace {

struct Heading {
    template <class T, int D>
    KRENE_INLINE Vec<T, D> operator()(const Boid<T, D>& boid) const {
        return (T(1) - boid.predator) * boid.heading;
    }
};

/// Summed over a boid's two nearest, of which one is itself.
struct Distance {
    template <class T, int D>
    KRENE_INLINE Vec<T, 1> operator()(const Vec<T, 1>& /*none*/, const Pair<T, D>& pair, const Boid<T, D>& self,
                                      const Boid<T, D>& /*other*/) const {
        return {(T(1) - self.predator) * sqrt(pair.distance_squared)};
    }
};

} // namespace

template <class Real, int D>
FlockProbes<Real, D>::FlockProbes(const Definition& definition, Extent extent)
    : count_(definition.flock.count), headings_(extent), spacings_(extent),
      tree_(periodicity_of<Real, D>(definition.domain)), no_coefficients_("flock probes", extent.worlds) {
    definition.for_each_probe([&](const Probe& probe, int column) {
        if (probe.kind == ProbeKind::polarisation) {
            polarisation_columns_.push_back(column);
        } else if (probe.kind == ProbeKind::nearest) {
            nearest_columns_.push_back(column);
        }
    });
    const std::size_t size = nearest_columns_.empty() ? 0 : extent.total();
    reserve(positions_, "flock probes: positions", D * size);
    reserve(sorted_, "flock probes: boids", 2 * size);
    reserve(distances_, "flock probes: distances", 2 * size);
}

template <class Real, int D>
void FlockProbes<Real, D>::find_nearest(const Crowd<Record>& boids) {
    const Points<Real, D> points(positions_.data(), boids.extent.total());
    copy_positions(boids.field.values, points);
    tree_.build(points, boids.extent.worlds);
    lists_.build(tree_, 2);
    with_spacing_passes(boids, [](const auto&... passes) { run(passes...); });
}

template <class Real, int D>
template <class Visit>
void FlockProbes<Real, D>::with_spacing_passes(const Crowd<Record>& boids, const Visit& visit) {
    const int size = boids.extent.total();
    const Cloud<ListIndex<Real, D>> cloud{lists_.index(), boids.extent};
    const Shared<Vec<Real, 1>> none(no_coefficients_.data());
    const Field<Record> sorted{sorted_.data(), sorted_.data() + size};
    const Field<Vec<Real, 1>> distances{distances_.data(), distances_.data() + size};
    visit(Pass("nearest: sort", cloud, none, boids.field, sorted, Same{}).reordering(tree_.order().data()),
          Pass("nearest", cloud, none, sorted, distances, Same{}, Mutual(Distance{})));
}

template <class Real, int D>
void FlockProbes<Real, D>::sample(const Crowd<Record>& boids, std::span<double> values) {
    const ProbeTable<double> table{values, boids.extent.worlds};
    for (const int column : polarisation_columns_) {
        const auto sums = headings_.sum(boids.extent, boids.field.values, Heading{});
        for (int world = 0; world < table.worlds; ++world) {
            *table.at(world, column) = sqrt(norm_squared(sums[world])) / count_;
        }
    }
    for (const int column : nearest_columns_) {
        find_nearest(boids);
        const auto sums = spacings_.sum(boids.extent, distances_.data(), Same{});
        for (int world = 0; world < table.worlds; ++world) {
            *table.at(world, column) = sums[world][0] / count_;
        }
    }
}

template <class Real, int D>
void FlockProbes<Real, D>::reverse(const Crowd<Record>& boids, std::span<const double> by_values,
                                   Adjoint<Real>& adjoint) {
    const ProbeTable<const double> table{by_values, boids.extent.worlds};
    for (const int column : polarisation_columns_) {
        if (!table.is_zero(column)) {
            auto sums = headings_.sum(boids.extent, boids.field.values, Heading{});
            for (int world = 0; world < table.worlds; ++world) {
                sums[world] = pull_back([](const auto& sum) { return sqrt(norm_squared(sum)); }, sums[world],
                                        *table.at(world, column) / count_);
            }
            headings_.reverse(boids.extent, boids.field, Heading{}, sums);
        }
    }
    for (const int column : nearest_columns_) {
        if (!table.is_zero(column)) {
            find_nearest(boids);
            lists_.transpose();
            std::vector<Vec<double, 1>> by_sums(table.worlds);
            for (int world = 0; world < table.worlds; ++world) {
                by_sums[world][0] = *table.at(world, column) / count_;
            }
            const Field<Vec<Real, 1>> distances{distances_.data(), distances_.data() + boids.extent.total()};
            spacings_.reverse(boids.extent, distances, Same{}, by_sums);
            with_spacing_passes(boids, [&](const auto&... passes) { adjoint(passes...); });
        }
    }
}

template class FlockProbes<float, 2>;
template class FlockProbes<float, 3>;
template class FlockProbes<double, 2>;
template class FlockProbes<double, 3>;

} // namespace krene::flock
