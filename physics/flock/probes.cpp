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

/// Lists the rank's boids whose nearest may be one that it does not see, and gives the distances of the others.
template <class Real, int D>
void sort_out_nearest(const Boid<Real, D>* boids, const Nearest<Real>& nearest, Ownership ownership,
                      const Region<Real, D>& region, Real reach, Vec<Real, 1>* distances, Selection& unsure) {
    const auto found = nearest.distances;
    unsure.select_each(
        "nearest: unsure", found.extent_int(0), KOKKOS_LAMBDA(int i) {
            const bool counts = !ownership.is_ghost(i) && boids[i].predator == 0;
            const bool is_sure = found(i, 1) <= region.depth(boids[i].position) + reach;
            distances[i][0] = counts && is_sure ? found(i, 1) : 0;
            return counts && !is_sure;
        });
}

} // namespace

template <class Real, int D>
FlockProbes<Real, D>::FlockProbes(const Definition& definition, Extent extent)
    : ranks_(definition.ranks), count_(static_cast<double>(definition.flock.count)), headings_(extent),
      spacings_(extent), tree_(periodicity_of<Real, D>(definition.domain)),
      no_coefficients_("flock probes: no coefficients", extent.worlds) {
    definition.for_each_probe([&](const Probe& probe, int column) {
        if (probe.kind == ProbeKind::polarisation) {
            polarisation_columns_.push_back(column);
        } else if (probe.kind == ProbeKind::nearest) {
            nearest_columns_.push_back(column);
        }
    });
}

template <class Real, int D>
void FlockProbes<Real, D>::build_tree(const Crowd<Record>& boids) {
    const std::size_t size = boids.extent.total();
    const std::size_t slack = ranks_.are_several() ? size / 4 : 0;
    reserve(positions_, "flock probes: positions", D * size, slack);
    reserve(sorted_, "flock probes: boids", 2 * size, slack);
    reserve(distances_, "flock probes: distances", 2 * size, slack);
    const Points<Real, D> points(positions_.data(), boids.extent.total());
    copy_positions(boids.field.values, points);
    tree_.build(points, boids.extent.worlds);
}

/// The few boids that are unsure ask every rank.
template <class Real, int D>
double FlockProbes<Real, D>::sum_nearest(const Sight& sight) {
    const Crowd<Record>& boids = sight.with_ghosts;
    build_tree(boids);
    krene::find_nearest(tree_, 2, nearest_);
    sort_out_nearest(boids.field.values, nearest_, sight.subdomain.ownership(), sight.subdomain.region(), sight.reach,
                     distances_.data(), unsure_);
    double sum = spacings_.sum(boids.extent, distances_.data(), Same{})[0][0];
    ranks_.sum({&sum, 1});

    std::vector<Record> askers(unsure_.size());
    permute(boids.field.values, unsure_.items(), unsure_.size(), sorted_.data());
    copy_from(Kokkos::View<Record*>(sorted_.data(), askers.size()), askers.data());
    askers = ranks_.concatenate(askers);
    std::vector<Real> answers(askers.size(), std::numeric_limits<Real>::infinity());
    if (!askers.empty() && boids.extent.total() > 0) {
        Nearest<Real> found;
        krene::find_nearest(tree_, positions_of(to_device("nearest: askers", askers)), 2, found);
        const auto distances = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace{}, found.distances);
        for (std::size_t k = 0; k < askers.size(); ++k) {
            answers[k] = distances(k, distances(k, 0) > 0 ? 0 : 1); // At no distance it has found itself.
        }
    }
    const std::vector<Real> all = ranks_.concatenate(answers);
    for (std::size_t k = 0; k < all.size(); ++k) {
        answers[k % answers.size()] = min(answers[k % answers.size()], all[k]);
    }
    for (const Real answer : answers) {
        sum += std::isinf(answer) ? 0 : answer;
    }
    return sum;
}

template <class Real, int D>
void FlockProbes<Real, D>::find_nearest(const Crowd<Record>& boids) {
    build_tree(boids);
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
void FlockProbes<Real, D>::sample(const Crowd<Record>& boids, std::span<double> values,
                                  const std::optional<Sight>& sight) {
    const ProbeTable<double> table{values, boids.extent.worlds};
    for (const int column : polarisation_columns_) {
        auto sums = headings_.sum(boids.extent, boids.field.values, Heading{});
        ranks_.sum(sums[0].components);
        for (int world = 0; world < table.worlds; ++world) {
            *table.at(world, column) = sqrt(norm_squared(sums[world])) / count_;
        }
    }
    for (const int column : nearest_columns_) {
        if (sight) {
            values[column] = sum_nearest(*sight) / count_;
            continue;
        }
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
