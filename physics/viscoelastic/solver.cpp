#include <krene/physics/viscoelastic/solver.hpp>

#include <krene/core/pass_cost.hpp>
#include <krene/physics/viscoelastic/materials.hpp>

namespace krene::viscoelastic {

namespace {

TankSetup tank_setup(const Plan& plan, const Filling& filling, std::optional<int> batch) {
    const Settings& settings = plan.definition.viscoelastic;
    constexpr std::size_t any_size = std::numeric_limits<std::size_t>::max();
    return {.population = {plan.fluid_particles, plan.particle_limit},
            .batch = batch,
            .seeds =
                [&filling](const auto& visit) {
                    filling.for_each_lattice_seed(visit);
                    filling.for_each_given_seed(visit);
                },
            .neighborhood = {settings.radius.value(), usual_neighbors(plan.definition), any_size},
            .mass = settings.mass.value(),
            .clearance = clearance_of(settings),
            .stick_distance = settings.stick_distance.value()};
}

/// The square of the farthest that a step takes a predicted position.
template <class Real, int D>
Real farthest_move(const Move<Real, D>& move, const Stride<Real, D>* stride, int count, const Particle<Real, D>* before,
                   const Particle<Real, D>* source) {
    using T = Lanes<Real>;
    const auto measure = KOKKOS_LAMBDA(const Block<Real>& block, Longest<Real>& longest) {
        const Particle<T, D> old = block.load(before);
        const Vec<T, D> change =
            move(convert<T>(*stride), block.load(source)).position - (old.position + T(move.lookahead) * old.velocity);
        longest.join({0, greatest_lane(norm_squared(move.enclosure.periodicity.shortest(change)))});
    };
    return reduce_blocks<Real, Longest<Real>>("springs: farthest move", {count}, measure).distance_squared;
}

} // namespace

template <class Real, int D>
Solver<Real, D>::Solver(const Plan& plan, const Filling& filling, std::optional<int> batch)
    : tank_(plan.definition, filling, tank_setup(plan, filling, batch)),
      obstacles_(to_device("obstacles", solids_of<Real, D>(plan.definition.obstacles, plan.definition.domain))),
      move_{enclosure_of<Real, D>(plan.definition.domain, obstacles_, 0, tank_.setup().clearance),
            {Real(tank_.setup().clearance), Real(tank_.setup().stick_distance)},
            Real(plan.definition.time.step.value())},
      relax_{Real(1 / tank_.setup().neighborhood.radius),
             Real(most_viscosity(plan.definition.viscoelastic, filling.lattice(), plan.definition.time.step.value()))},
      spring_{Real(tank_.setup().neighborhood.radius)}, follows_ids_(plan.definition.ranks.are_several()),
      captures_("springs: captures", batch.value_or(1)), constants_("constants", batch.value_or(1)),
      strides_("strides", batch.value_or(1)) {
    if (has_springs(plan.definition.viscoelastic)) {
        bonds_.emplace(tank_.particles().capacity(), tank_.setup().neighborhood.usual_count);
        bonds_by_id_.emplace(*bonds_, spring_.radius);
    }
    reserve(spring_forces_, "spring forces", tank_.particles().capacity().total());
    allocate(2, 0);
}

template <class Real, int D>
void Solver<Real, D>::allocate(int states, int records) {
    const Extent capacity = tank_.particles().capacity();
    tank_.allocate(states, records);
    if (bonds_) {
        bonds_->allocate(states, records > 0);
    }
    moved_.reset("moved particles", records + 1, capacity);
    samples_.reset("samples", records + 1, capacity);
    densities_.reset("densities", records, capacity);
    pushes_.reset("pushes", records, capacity);
    if (records > 0) {
        reserve(by_moved_, "shadow of the moved particles", capacity.total());
        reserve(by_samples_, "shadow of the samples", capacity.total());
        reserve(by_spring_forces_, "shadow of the spring forces", bonds_ ? capacity.total() : 0);
        by_constants_ = {"shadow of the constants", blocks_of<Real>(capacity)};
        by_strides_ = {"shadow of the strides", blocks_of<Real>(capacity)};
    }
}

template <class Real, int D>
Batch::Footprint Solver<Real, D>::bytes_each(const Definition& definition) {
    constexpr std::int64_t particle = sizeof(Particle<Real, D>);
    constexpr std::int64_t scratch = sizeof(Moved<Real, D>) + sizeof(Sample<Real, D>) + sizeof(Vec<Real, D + 2>);
    const double neighbors = usual_neighbors(definition);
    const auto search =
        static_cast<std::int64_t>(NeighborSearch<Real, D>::usual_bytes_per_point(definition.neighbors.value()) +
                                  sizeof(Real) * static_cast<std::size_t>(1.25 * neighbors + 16));
    const std::int64_t springs = has_springs(definition.viscoelastic) ? Bonds<Real>::bytes_each(neighbors) : 0;
    return {.fixed = 2 * (particle + scratch) + search + springs,
            .per_state = particle + 8 + springs,
            .per_record = scratch};
}

template <class Real, int D>
void Solver<Real, D>::start(const Parameters& parameters) {
    tank_.start(parameters);
    if (bonds_) {
        bonds_->start();
    }
}

template <class Real, int D>
void Solver<Real, D>::prepare(Slots slots, double time, bool is_first,
                              std::span<const Constants<double, D>> constants) {
    std::vector<Constants<Real, D>> rounded;
    std::vector<Stride<Real, D>> strides;
    std::vector<Real> captures;
    any_capture_ = false;
    for (const Constants<double, D>& k : constants) {
        rounded.push_back(convert<Real>(k));
        strides.push_back({{Real(k.material.friction), Real(k.material.stickiness)}, Real(k.step)});
        // A spring of length h starts to yield at this distance.
        captures.push_back(k.material.plasticity > 0 ? spring_.radius * Real(std::max(1 - k.material.yield, 0.0)) : 0);
        any_capture_ = any_capture_ || captures.back() > 0;
    }
    copy_to(constants_, rounded.data());
    copy_to(strides_, strides.data());
    copy_to(captures_, captures.data());

    auto& particles = tank_.particles();
    tank_.begin_step(slots, {time, strides[0].step, strides[0].step, convert<double>(strides[0].grip)});
    make_room();
    // Sorting is over before a step writes its samples, so the two share their memory.
    particles.sort(tank_.source().values, move_, strides_.data(),
                   reinterpret_cast<Real*>(samples_[record_slot(samples_, {})].data()), EvenReach<Real>{reach()});
    make_room();
    is_first_ = is_first;
    reordering_ = {particles.order(), particles.sources(), is_first ? 0 : particles.crowd(slots.from).extent.total()};
}

/// Only a run without records gains particles.
template <class Real, int D>
void Solver<Real, D>::make_room() {
    if (const Extent capacity = tank_.particles().capacity(); capacity.per_world > moved_.extent().per_world) {
        moved_.reset("moved particles", 1, capacity);
        samples_.reset("samples", 1, capacity);
        reserve(spring_forces_, "spring forces", capacity.total());
    }
}

template <class Real, int D>
Longest<Real> Solver<Real, D>::longest_anywhere() {
    return tank_.particles().ranks().join(bonds_->longest());
}

/// A stretched spring may be longer than the radius, and each of its ends may move away from the other.
template <class Real, int D>
Real Solver<Real, D>::reach() {
    const auto& particles = tank_.particles();
    if (!bonds_ || !particles.ranks().are_several()) {
        return spring_.radius;
    }
    const Longest<Real> longest = longest_anywhere();
    row_length_ = longest.count;
    const double farthest = particles.ranks().greatest(
        farthest_move(move_, strides_.data(), particles.sources(), tank_.before_bodies(), tank_.source().values));
    return max(spring_.radius, Real(std::sqrt(longest.distance_squared) + 2 * std::sqrt(farthest)));
}

template <class Real, int D>
void Solver<Real, D>::follow_ids(Slots slots) {
    auto& particles = tank_.particles();
    Subdomain<Real, D>* const subdomain = particles.subdomain();
    if (subdomain != nullptr) {
        bonds_by_id_->migrate(slots.from, subdomain->migration(), subdomain->departed_ids(), row_length_);
    }
    reordering_ = bonds_by_id_->follow(slots.from, particles.crowd(slots.to).ids, particles.extent().total(),
                                       is_first_ ? 0 : particles.first_new_id(),
                                       subdomain != nullptr ? subdomain->ownership() : Ownership{});
    follows_ids_ = subdomain != nullptr;
}

template <class Real, int D>
void Solver<Real, D>::keep(Archive& archive, int state) {
    tank_.keep(archive, state);
    auto& particles = tank_.particles();
    if (!bonds_) {
        particles.keep(archive, state);
        return;
    }
    Real longest = archive.is_loading() ? 0 : longest_anywhere().distance_squared;
    archive("longest_spring_squared", longest);
    if (archive.is_loading()) {
        bonds_->longest() = {0, longest};
        bonds_by_id_->label(nullptr, 0);
        follows_ids_ = true;
    } else if (!follows_ids_) {
        bonds_by_id_->label(particles.crowd(state).ids, particles.crowd(state).extent.total());
    }
    particles.keep(archive, state, [&](auto& piece, const std::int64_t* ids, int count) {
        bonds_by_id_->keep(state, ids, count, piece);
    });
}

template <class Real, int D>
void Solver<Real, D>::advance(Slots slots, Phases& phases) {
    phases.time("sort", [&] { tank_.particles().carry_ids(); });
    if (bonds_ && follows_ids_) {
        phases.time("springs", [&] { follow_ids(slots); });
    }
    with_passes(slots, [&](const auto& move, const auto& density, const Springs& springs, const auto& relax) {
        run_in_phases(phases, move, density);
        tank_.particles().refresh(density.out.values, phases);
        if (bonds_) {
            phases.time(springs.name, [&] { rewire(slots, springs); });
            phases.note_cost(springs.name, [&] {
                Springs rewired = springs;
                rewired.rows = bonds_->rows(slots.to); // They may have had to grow.
                return cost_of(rewired, springs.extent);
            });
        }
        run_in_phases(phases, relax);
    });
    tank_.end_step(phases);
}

template class Solver<float, 2>;
template class Solver<float, 3>;
template class Solver<double, 2>;
template class Solver<double, 3>;

} // namespace krene::viscoelastic
