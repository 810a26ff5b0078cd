#include <krene/physics/sph/particle_probes.hpp>

#include <krene/autodiff/pair_adjoint.hpp>

#include <algorithm>

namespace krene::sph {

namespace {

struct KineticEnergy {
    template <class T, int D>
    KRENE_INLINE T operator()(const Particle<T, D>& particle) const {
        return T(0.5F) * norm_squared(particle.velocity);
    }
};

template <class Real, class T, int D>
KRENE_INLINE T distance(const Periodicity<Real, D>& periodicity, const Vec<T, D>& offset) {
    return sqrt(norm_squared(periodicity.shortest(offset)));
}

template <class Real, int D>
void count_particles(ProbeKind kind, std::int64_t id, const Vec<Real, D>* places, const Flow<Real, D>& flow,
                     typename PerWorld<Census<Real, D>>::Partials partials) {
    const Particle<Real, D>* particles = flow.particles.values;
    const std::int64_t* ids = flow.ids;
    const Periodicity<Real, D> periodicity = flow.fluid.index.periodicity;
    for_each_block<Real>(
        "particle probes", flow.fluid.extent, KOKKOS_LAMBDA(const Block<Real>& block) {
            using T = Lanes<Real>;
            Census<Real, D> census;
            if (kind == ProbeKind::position) {
                for (int i = block.first; i < block.first + block.count; ++i) {
                    if (ids[i] == id) {
                        census = {0, i, particles[i].position};
                    }
                }
            } else if (kind == ProbeKind::energy) {
                census.energy = sum_of_lanes(select(block.active(), KineticEnergy{}(block.load(particles)), T(0)));
            } else {
                const T length = distance(periodicity, block.load(particles).position - vec<T, D>(places[block.world]));
                const T score = kind == ProbeKind::distance ? length : -length;
                const Real least = least_lane(score);
                const int item = block.first + static_cast<int>(least_lane(select(
                                                   score <= T(least), lane_numbers<Real>(), T(Real(block.count - 1)))));
                census = {least, item, particles[item].position};
            }
            partials[block] = census;
        });
}

/// The first component of each world's vector is the derivative by each of its particles' energy.
template <class Real, int D>
void add_energy_gain(const Flow<Real, D>& flow, const Vec<Real, D>* by_energy) {
    const Field<Particle<Real, D>> particles = flow.particles;
    for_each_block<Real>(
        "particle probes: adjoint", flow.fluid.extent, KOKKOS_LAMBDA(const Block<Real>& block) {
            const Lanes<Real> seed(by_energy[block.world][0]);
            detail::add_to(block, particles.shadow, pull_back(KineticEnergy{}, block.load(particles.values), seed));
        });
}

template <class Real, int D>
void add_position_gain(const Flow<Real, D>& flow, const int* items, const Vec<Real, D>* by_position) {
    Particle<Real, D>* shadow = flow.particles.shadow;
    Kokkos::parallel_for(
        "particle probes: adjoint", flow.fluid.extent.worlds,
        KOKKOS_LAMBDA(int world) { shadow[items[world]].position += by_position[world]; });
}

template <int D>
std::int64_t nearest_seed(const Seeds& seeds, const Vec<double, D>& place) {
    std::int64_t id = 0;
    std::int64_t nearest = 0;
    double least = std::numeric_limits<double>::max();
    seeds([&](const Seed& seed) {
        // The margin gives a place midway between particles to the first, however its coordinates round.
        const double distance_squared = norm_squared(vec<double, D>(seed.position) - place);
        if (distance_squared < least * (1 - 1e-6)) {
            least = distance_squared;
            nearest = id;
        }
        ++id;
    });
    return nearest;
}

} // namespace

template <class Real, int D>
ParticleProbes<Real, D>::ParticleProbes(const Definition& definition, const Layout& layout, const Seeds& seeds,
                                        Extent extent)
    : extent_(extent), origin_(vec<double, D>(definition.domain.min)), periodicity_(layout.periodicity<double, D>()),
      vectors_("particle probes: vectors", extent.worlds), items_("particle probes: items", extent.worlds) {
    int column = 0;
    for (const Probe& probe : definition.probes) {
        if (probe.kind >= ProbeKind::position) {
            Gauge& gauge = gauges_.emplace_back(Gauge{probe.kind, column, {}});
            if (probe.at) {
                gauge.at = vec<double, D>(*probe.at);
            }
            if (probe.kind == ProbeKind::position) {
                gauge.id = nearest_seed(seeds, place(gauge, {}, 0));
            }
        }
        column += static_cast<int>(columns_of(probe, D).size());
    }
    if (!gauges_.empty()) {
        census_ = {"particle probes: census", blocks_of<Real>(extent)};
    }
}

template <class Real, int D>
auto ParticleProbes<Real, D>::place(const Gauge& gauge, std::span<const Point> targets, int world) const -> Point {
    return (gauge.at ? *gauge.at : targets[world]) - origin_;
}

template <class Real, int D>
std::vector<Census<Real, D>> ParticleProbes<Real, D>::take_census(const Gauge& gauge, const Flow<Real, D>& flow,
                                                                  std::span<const Point> targets) {
    std::vector<Vec<Real, D>> places(extent_.worlds);
    for (int world = 0; world < extent_.worlds; ++world) {
        places[world] = vec<Real, D>(place(gauge, targets, world));
    }
    copy_to(vectors_, places.data());
    count_particles<Real, D>(gauge.kind, gauge.id, vectors_.data(), flow, census_.partials());
    return census_.collect();
}

template <class Real, int D>
void ParticleProbes<Real, D>::sample(const Flow<Real, D>& flow, std::span<const Point> targets,
                                     std::span<double> values) {
    for (const Gauge& gauge : gauges_) {
        const auto census = take_census(gauge, flow, targets);
        for (int world = 0; world < extent_.worlds; ++world) {
            double* const value = &values[world * values.size() / extent_.worlds + gauge.column];
            const Point position = vec<double, D>(census[world].position);
            if (gauge.kind == ProbeKind::position) {
                std::copy_n((origin_ + position).components, D, value);
            } else if (gauge.kind == ProbeKind::energy) {
                *value = census[world].energy / extent_.per_world;
            } else {
                *value = distance(periodicity_, position - place(gauge, targets, world));
            }
        }
    }
}

template <class Real, int D>
void ParticleProbes<Real, D>::reverse(const Flow<Real, D>& flow, std::span<const Point> targets,
                                      std::span<const double> by_values, std::span<Point> by_targets) {
    for (const Gauge& gauge : gauges_) {
        std::vector<Point> by_value(extent_.worlds);
        for (int world = 0; world < extent_.worlds; ++world) {
            std::copy_n(&by_values[world * by_values.size() / extent_.worlds + gauge.column],
                        gauge.kind == ProbeKind::position ? D : 1, by_value[world].components);
        }
        if (std::all_of(by_value.begin(), by_value.end(), [](const Point& by) { return norm_squared(by) == 0; })) {
            continue;
        }
        std::vector<Vec<Real, D>> gains(extent_.worlds);
        if (gauge.kind == ProbeKind::energy) {
            std::transform(by_value.begin(), by_value.end(), gains.begin(),
                           [&](const Point& by) { return vec<Real, D>(1.0 / extent_.per_world * by); });
            copy_to(vectors_, gains.data());
            add_energy_gain(flow, vectors_.data());
            continue;
        }
        // A least or a greatest has the derivative of the one particle that attains it.
        const auto census = take_census(gauge, flow, targets);
        std::vector<int> items(extent_.worlds);
        for (int world = 0; world < extent_.worlds; ++world) {
            Point gain = by_value[world];
            if (gauge.kind != ProbeKind::position) {
                const Point offset = vec<double, D>(census[world].position) - place(gauge, targets, world);
                gain = pull_back([&](const auto& x) { return distance(periodicity_, x); }, offset, gain[0]);
                by_targets[world] -= gauge.at ? Point{} : gain;
            }
            items[world] = census[world].item;
            gains[world] = vec<Real, D>(gain);
        }
        copy_to(vectors_, gains.data());
        copy_to(items_, items.data());
        add_position_gain(flow, items_.data(), vectors_.data());
    }
}

template class ParticleProbes<float, 2>;
template class ParticleProbes<float, 3>;
template class ParticleProbes<double, 2>;
template class ParticleProbes<double, 3>;

} // namespace krene::sph
