#include <krene/physics/flock/solver.hpp>

#include <krene/core/pass_cost.hpp>

#include <numbers>

namespace krene::flock {

namespace {

constexpr double degree = std::numbers::pi / 180;

/// How far beyond a region the farthest of any of its boids' nearest may lie.
template <class Real, int D>
Real farthest_look(const TreeIndex<Real, D>& tree, const ListIndex<Real, D>& lists, const Region<Real, D>& region,
                   Ownership ownership, int count) {
    const int* starts = lists.rows.starts;
    const int* entries = lists.rows.entries;
    Real farthest = 0;
    Kokkos::parallel_reduce(
        "nearest: farthest look", count,
        KOKKOS_LAMBDA(int i, Real& most) {
            const Vec<Real, D> offset =
                tree.periodicity.shortest(tree.point(entries[starts[i + 1] - 1]) - tree.point(i));
            most = ownership.is_ghost(i) ? most : max(most, sqrt(norm_squared(offset)) - region.depth(tree.point(i)));
        },
        Kokkos::Max<Real>(farthest));
    return max(farthest, 0);
}

template <class Real, int D>
std::vector<Lure<Real, D>> lures_of(const Definition& definition) {
    std::vector<Lure<Real, D>> lures;
    lures.reserve(definition.goals.size());
    for (const Goal& goal : definition.goals) {
        lures.push_back(
            {vec<Real, D>(vec<double, 3>(goal.at) - vec<double, 3>(definition.domain.min)), Real(goal.weight)});
    }
    return lures;
}

/// Sight fades over the outer tenth of the half angle.
template <class Real>
Sense<Real> sense_of(const Settings& flock) {
    const double edge = std::cos(flock.field_of_view / 2 * degree);
    const double slope = flock.field_of_view < 360 ? 1 / (std::cos(0.9 * flock.field_of_view / 2 * degree) - edge) : 0;
    return {Real(flock.nearest ? 0 : 1 / square(flock.radius)), Real(flock.separation_radius.value()),
            Real(slope > 0 ? -slope * edge : 1), Real(slope)};
}

template <class Real, int D>
Steer<Real, D> steer_of(const Definition& definition, const Enclosure<Real, D>& enclosure,
                        const Kokkos::View<Lure<Real, D>*>& goals) {
    const Settings& flock = definition.flock;
    return {{enclosure, goals.data(), goals.extent_int(0), Real(1 / flock.sight.value()), Real(flock.radius)},
            Real(flock.speed),
            Real(flock.min_speed.value()),
            Real(flock.max_speed.value()),
            Real(flock.predator_speed.value() / flock.speed),
            Real(std::tan(std::min(flock.turn_rate.value() * definition.time.step.value(), 89.0) * degree))};
}

} // namespace

template <class Real, int D>
Solver<Real, D>::Solver(const Definition& definition, int worlds)
    : nearest_(definition.flock.nearest),
      obstacles_(to_device("obstacles", solids_of<Real, D>(definition.obstacles, definition.domain))),
      goals_(to_device("goals", lures_of<Real, D>(definition))),
      fly_{enclosure_of<Real, D>(definition.domain, obstacles_, 1, clearance_of(definition.flock))},
      sense_(sense_of<Real>(definition.flock)), steer_(steer_of(definition, fly_.enclosure, goals_)),
      boids_(definition, definition.boids(), worlds,
             {nearest_ ? definition.flock.separation_radius.value() : definition.flock.radius}, true),
      weights_("weights", worlds) {
    allocate(2, 0);
}

template <class Real, int D>
void Solver<Real, D>::allocate(int states, int records) {
    const Extent extent = boids_.capacity();
    boids_.allocate(states, records > 0);
    flown_.reset("flown boids", records + 1, extent);
    company_.reset("company", records, extent);
    by_flown_ = {};
    by_weights_ = {};
    if (records > 0) {
        reserve(by_flown_, "shadow of the flown boids", extent.total());
        by_weights_ = {"shadow of the weights", blocks_of<Real>(extent)};
    }
}

template <class Real, int D>
Batch::Footprint Solver<Real, D>::footprint(const Definition& definition, int worlds) {
    const auto bytes = [&](std::size_t each) { return static_cast<std::int64_t>(each) * definition.boids() * worlds; };
    constexpr std::size_t boid = sizeof(Boid<Real, D>);
    constexpr std::size_t company = sizeof(Company<Real, D>);
    const std::size_t search = NeighborSearch<Real, D>::usual_bytes_per_point(definition.neighbors.value());
    const std::size_t lists = definition.flock.nearest ? 12 * (*definition.flock.nearest + 2) : 0;
    return {.fixed = bytes(3 * boid + company + search + lists),
            .per_state = bytes(boid + sizeof(std::int64_t)),
            .per_record = bytes(boid + company)};
}

template <class Real, int D>
void Solver<Real, D>::prepare(Slots slots, std::span<const Weights<Real, D>> weights) {
    copy_to(weights_, weights.data());
    do {
        boids_.begin_step(slots);
        // The step that keeps no record is free until the boids fly into it.
        boids_.sort(boids_.field(slots.from).values, fly_, weights_.data(),
                    reinterpret_cast<Real*>(flown_[record_slot(flown_, {})].data()),
                    EvenReach<Real>{nearest_ ? 0 : radius()});
        if (nearest_) {
            lists_.build(boids_.search().tree(), *nearest_ + 1);
        }
    } while (!saw_the_nearest());
    if (boids_.capacity().per_world > flown_.extent().per_world) {
        flown_.reset("flown boids", 1, boids_.capacity());
    }
}

/// The nearest that a rank has found are no nearer than the true ones, so they bound how far it must see.
template <class Real, int D>
bool Solver<Real, D>::saw_the_nearest() {
    Subdomain<Real, D>* const subdomain = boids_.subdomain();
    if (!nearest_ || subdomain == nullptr) {
        return true;
    }
    const int count = boids_.extent().per_world;
    double needed = 0;
    if (subdomain->ownership().owned > 0 && count < subdomain->total()) {
        needed = count <= *nearest_ ? std::numeric_limits<double>::infinity()
                                    : farthest_look(boids_.search().index().tree, lists_.index(), subdomain->region(),
                                                    subdomain->ownership(), count);
    }
    return subdomain->saw_enough(needed);
}

template <class Real, int D>
void Solver<Real, D>::advance(Slots slots, Phases& phases) {
    phases.time("sort", [&] { boids_.carry_ids(); });
    with_passes(slots, [&](const auto&... pass) { run_in_phases(phases, pass...); });
    boids_.end_step(phases);
}

template class Solver<float, 2>;
template class Solver<float, 3>;
template class Solver<double, 2>;
template class Solver<double, 3>;

} // namespace krene::flock
