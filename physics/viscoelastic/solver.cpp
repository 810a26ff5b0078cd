#include <krene/physics/viscoelastic/solver.hpp>

#include <krene/physics/viscoelastic/materials.hpp>

namespace krene::viscoelastic {

namespace {

TankSetup tank_setup(const Plan& plan, const Filling& filling, std::optional<int> batch) {
    const Settings& settings = plan.definition.viscoelastic;
    return {.population = {plan.fluid_particles, plan.particle_limit},
            .batch = batch,
            .seeds =
                [&filling](const auto& visit) {
                    filling.for_each_lattice_seed(visit);
                    filling.for_each_given_seed(visit);
                },
            .radius = settings.radius.value(),
            .mass = settings.mass.value(),
            .clearance = clearance_of(settings),
            .stick_distance = settings.stick_distance.value()};
}

} // namespace

template <class Real, int D>
Solver<Real, D>::Solver(const Plan& plan, const Filling& filling, std::optional<int> batch)
    : tank_(plan.definition, filling, tank_setup(plan, filling, batch)),
      obstacles_(to_device("obstacles", solids_of<Real, D>(plan.definition.obstacles, plan.definition.domain))),
      move_{enclosure_of<Real, D>(plan.definition.domain, obstacles_, 0, tank_.setup().clearance),
            {Real(tank_.setup().clearance), Real(tank_.setup().stick_distance)},
            Real(plan.definition.time.step.value())},
      relax_{Real(1 / tank_.setup().radius),
             Real(most_viscosity(plan.definition.viscoelastic, filling.lattice(), plan.definition.time.step.value()))},
      spring_{Real(tank_.setup().radius)},
      lists_(tank_.particles().capacity(), usual_neighbors(plan.definition), std::numeric_limits<std::size_t>::max()),
      captures_("springs: captures", batch.value_or(1)), constants_("constants", batch.value_or(1)),
      strides_("strides", batch.value_or(1)) {
    if (has_springs(plan.definition.viscoelastic)) {
        bonds_.emplace(tank_.particles().capacity(), usual_neighbors(plan.definition));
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
    // Sorting is over before a step writes its samples, so the two share their memory.
    particles.sort(tank_.source().values, move_, strides_.data(),
                   reinterpret_cast<Real*>(samples_[record_slot(samples_, {})].data()));
    lists_.clear();
    reordering_ = {particles.order(), particles.sources(), is_first ? 0 : particles.crowd(slots.from).extent.total()};
}

template <class Real, int D>
void Solver<Real, D>::advance(Slots slots, Phases& phases) {
    phases.time("sort", [&] { tank_.particles().carry_ids(); });
    with_passes(slots, [&](const auto& move, const auto& density, const Springs& springs, const auto& relax) {
        phases.time(move.name, [&] { run(move); });
        phases.time(density.name, [&] { run(density); });
        if (bonds_) {
            phases.time(springs.name, [&] { rewire(slots, springs); });
        }
        phases.time(relax.name, [&] { run(relax); });
    });
}

template class Solver<float, 2>;
template class Solver<float, 3>;
template class Solver<double, 2>;
template class Solver<double, 3>;

} // namespace krene::viscoelastic
