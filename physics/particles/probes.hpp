#pragma once

#include <krene/core/parameters.hpp>
#include <krene/physics/particles/particles.hpp>
#include <krene/physics/particles/totals.hpp>

#include <algorithm>
#include <functional>
#include <limits>

namespace krene {

/// Probe values, or the derivatives by them, by world and column.
template <class Value>
struct ProbeTable {
    std::span<Value> values;
    int worlds;

    [[nodiscard]] Value* at(int world, int column) const { return &values[world * values.size() / worlds + column]; }

    [[nodiscard]] bool is_zero(int column, int columns = 1) const {
        bool zero = true;
        for (int k = 0; k < worlds * columns; ++k) {
            zero = zero && at(k / columns, column)[k % columns] == 0;
        }
        return zero;
    }
};

namespace detail {

/// The particle with the least score.
template <class Real, int D>
struct Winner {
    Real score = std::numeric_limits<Real>::max();
    int item = -1;
    Vec<Real, D> position{};

    /// Blocks are joined in order, so the first of equals wins.
    KRENE_INLINE void join(const Winner& other) {
        if (other.score < score) {
            *this = other;
        }
    }
};

struct KineticEnergy {
    template <template <class, int> class Record, class T, int D>
    KRENE_INLINE Vec<T, 1> operator()(const Record<T, D>& particle) const {
        return {T(0.5F) * norm_squared(particle.velocity)};
    }
};

template <class Real, class T, int D>
KRENE_INLINE T length_of(const Periodicity<Real, D>& periodicity, const Vec<T, D>& offset) {
    return sqrt(norm_squared(periodicity.shortest(offset)));
}

template <class Record, class Real, int D>
KRENE_LAUNCHES void find_winners(ProbeKind kind, std::int64_t id, const Vec<Real, D>* places,
                                 const Crowd<Record>& crowd, const Periodicity<Real, D>& periodicity,
                                 typename PerWorld<Winner<Real, D>>::Partials partials) {
    for_each_block<Real>(
        "particle probes", crowd.extent, KOKKOS_LAMBDA(const Block<Real>& block) {
            using T = Lanes<Real>;
            const Record* particles = crowd.field.values;
            if (kind == ProbeKind::position) {
                for (int i = block.first; i < block.first + block.count; ++i) {
                    if (crowd.ids[i] == id) {
                        partials[block] = {0, i, particles[i].position};
                    }
                }
                return;
            }
            const T length = length_of(periodicity, block.load(particles).position - vec<T, D>(places[block.world]));
            const T score = kind == ProbeKind::distance ? length : -length;
            const Real least = least_lane(score);
            const int item = block.first + lowest_bit(lane_bits(!(T(least) < score)));
            partials[block] = {least, item, particles[item].position};
        });
}

template <class Record, class Real, int D>
KRENE_LAUNCHES void add_position_gain(int worlds, Record* shadow, const int* items, const Vec<Real, D>* by_position) {
    Kokkos::parallel_for(
        "particle probes: adjoint", worlds, KOKKOS_LAMBDA(int world) {
            if (items[world] >= 0) {
                shadow[items[world]].position += by_position[world];
            }
        });
}

} // namespace detail

/// The probes that look at the particles themselves: position, distance, farthest, and energy if they have a
/// velocity. Only these probes' columns are touched. With no particle to look at, the first three read NaN.
template <template <class, int> class Particle, class Real, int D>
class ParticleProbes {
public:
    using Record = Particle<Real, D>;
    using Point = Vec<double, D>;
    using ForEachStart = std::function<void(const std::function<void(const Point&)>&)>;

    /// `starts` visits the particles' first positions in the order of their ids. Declares "target.center".
    ParticleProbes(const Stage& stage, const ForEachStart& starts, Extent most, Parameters& parameters)
        : ranks_(stage.ranks), origin_(vec<double, D>(stage.domain.min)),
          periodicity_(periodicity_of<double, D>(stage.domain)),
          local_periodicity_(periodicity_of<Real, D>(stage.domain)), has_target_(stage.target.has_value()),
          targets_(most.worlds), winners_("particle probes", blocks_of<Real>(most)), energies_(most),
          vectors_("particle probes: vectors", most.worlds), items_("particle probes: items", most.worlds) {
        if (stage.target) {
            parameters.declare({target_name, D}, {stage.target->begin(), stage.target->begin() + D});
        }
        stage.for_each_probe([&](const Probe& probe, int column) {
            if (probe.kind >= ProbeKind::position && probe.kind <= ProbeKind::energy) {
                Gauge& gauge = gauges_.emplace_back(Gauge{probe.kind, column, {}, probe.id.value_or(0)});
                if (probe.at) {
                    gauge.at = vec<double, D>(*probe.at) - origin_;
                    gauge.id = probe.kind == ProbeKind::position ? nearest_start(starts, *gauge.at) : 0;
                }
            }
        });
    }

    /// Reads the targets, and forgets their gradients.
    void start(const Parameters& parameters) {
        by_targets_.assign(targets_.size(), {});
        for (int world = 0; has_target_ && world < worlds(); ++world) {
            targets_[world] = vec<double, D>(parameters.held(target_name, world)) - origin_;
        }
    }

    void sample(const Crowd<Record>& crowd, std::span<double> values) {
        const ProbeTable<double> table{values, worlds()};
        for (const Gauge& gauge : gauges_) {
            if (gauge.kind == ProbeKind::energy) {
                sample_energy(crowd, table, gauge.column);
                continue;
            }
            const auto winners = find_winners(gauge, crowd);
            for (int world = 0; world < worlds(); ++world) {
                const Point position = winners[world].item < 0 ? Point::filled(std::numeric_limits<double>::quiet_NaN())
                                                               : vec<double, D>(winners[world].position);
                if (gauge.kind == ProbeKind::position) {
                    std::copy_n((origin_ + position).components, D, table.at(world, gauge.column));
                } else {
                    *table.at(world, gauge.column) = detail::length_of(periodicity_, position - place(gauge, world));
                }
            }
        }
    }

    /// Adds to the shadow of the particles, given the derivatives by the values.
    void reverse(const Crowd<Record>& crowd, std::span<const double> by_values) {
        const ProbeTable<const double> table{by_values, worlds()};
        for (const Gauge& gauge : gauges_) {
            if (table.is_zero(gauge.column, gauge.kind == ProbeKind::position ? D : 1)) {
                continue;
            }
            if (gauge.kind == ProbeKind::energy) {
                reverse_energy(crowd, table, gauge.column);
            } else {
                reverse_winners(gauge, crowd, table);
            }
        }
    }

    [[nodiscard]] std::vector<double> by_target(int world) const { return leading(D, by_targets_[world]); }

private:
    static constexpr const char* target_name = "target.center";
    static constexpr bool has_velocity = requires(Record record) { record.velocity; };

    struct Gauge {
        ProbeKind kind;
        int column;
        std::optional<Point> at;
        std::int64_t id; ///< Of the particle that it follows.
    };

    static std::int64_t nearest_start(const ForEachStart& starts, const Point& place) {
        std::int64_t id = 0;
        std::int64_t nearest = 0;
        double least = std::numeric_limits<double>::max();
        starts([&](const Point& start) {
            // The margin gives a place midway between particles to the first, however its coordinates round.
            if (const double distance_squared = norm_squared(start - place); distance_squared < least * (1 - 1e-6)) {
                least = distance_squared;
                nearest = id;
            }
            ++id;
        });
        return nearest;
    }

    [[nodiscard]] int worlds() const { return static_cast<int>(targets_.size()); }
    [[nodiscard]] Point place(const Gauge& gauge, int world) const { return gauge.at.value_or(targets_[world]); }

    std::vector<detail::Winner<Real, D>> find_winners(const Gauge& gauge, const Crowd<Record>& crowd) {
        std::vector<Vec<Real, D>> places(worlds());
        for (int world = 0; world < worlds(); ++world) {
            places[world] = vec<Real, D>(place(gauge, world));
        }
        copy_to(vectors_, places.data());
        detail::find_winners(gauge.kind, gauge.id, vectors_.data(), crowd, local_periodicity_,
                             winners_.partials_for(blocks_of<Real>(crowd.extent)));
        auto winners = winners_.collect();
        winners[0] = ranks_.join(winners[0]);
        return winners;
    }

    /// A least or a greatest has the derivative of the one particle that attains it.
    void reverse_winners(const Gauge& gauge, const Crowd<Record>& crowd, const ProbeTable<const double>& table) {
        const auto winners = find_winners(gauge, crowd);
        std::vector<int> items(worlds());
        std::vector<Vec<Real, D>> gains(worlds());
        for (int world = 0; world < worlds(); ++world) {
            const double* by_value = table.at(world, gauge.column);
            items[world] = winners[world].item;
            if (gauge.kind == ProbeKind::position) {
                gains[world] = vec<Real, D>(by_value);
            } else {
                const Point gain = pull_back([&](const auto& x) { return detail::length_of(periodicity_, x); },
                                             vec<double, D>(winners[world].position) - place(gauge, world), *by_value);
                by_targets_[world] -= gauge.at ? Point{} : gain;
                gains[world] = vec<Real, D>(gain);
            }
        }
        copy_to(vectors_, gains.data());
        copy_to(items_, items.data());
        detail::add_position_gain(worlds(), crowd.field.shadow, items_.data(), vectors_.data());
    }

    void sample_energy(const Crowd<Record>& crowd, const ProbeTable<double>& table, int column) {
        if constexpr (has_velocity) {
            auto sums = energies_.sum(crowd.extent, crowd.field.values, detail::KineticEnergy{});
            ranks_.sum(sums[0].components);
            for (int world = 0; world < worlds(); ++world) {
                *table.at(world, column) = sums[world][0] / std::max(static_cast<double>(crowd.total), 1.0);
            }
        }
    }

    void reverse_energy(const Crowd<Record>& crowd, const ProbeTable<const double>& table, int column) {
        if constexpr (has_velocity) {
            std::vector<Vec<double, 1>> by_sums(worlds());
            for (int world = 0; world < worlds(); ++world) {
                by_sums[world][0] = *table.at(world, column) / std::max(crowd.extent.per_world, 1);
            }
            energies_.reverse(crowd.extent, crowd.field, detail::KineticEnergy{}, by_sums);
        }
    }

    Ranks ranks_;
    Point origin_;
    Periodicity<double, D> periodicity_;
    Periodicity<Real, D> local_periodicity_;
    bool has_target_;
    std::vector<Gauge> gauges_;
    std::vector<Point> targets_;
    std::vector<Point> by_targets_;
    PerWorld<detail::Winner<Real, D>> winners_;
    Totals<Real, 1> energies_;
    Kokkos::View<Vec<Real, D>*> vectors_; ///< One per world: a place going out, or a derivative coming back.
    Kokkos::View<int*> items_;
};

} // namespace krene
