#include <krene/physics/sph/solver.hpp>

#include <krene/core/error.hpp>
#include <krene/physics/sph/defaults.hpp>

#include <limits>
#include <numbers>

namespace krene::sph {

namespace {

template <class Real, int D, class Item>
Kokkos::View<Solid<Real, D>*> solids_of(const char* label, const std::vector<Item>& items, const Triple& origin) {
    std::vector<Solid<Real, D>> solids;
    solids.reserve(items.size());
    for (const Item& item : items) {
        solids.push_back(Solid<Real, D>::from(item.shape, origin));
    }
    return to_device(label, solids.data(), solids.size());
}

template <class Real, int D>
Enclosure<Real, D> enclosure_of(const Definition& definition, const Layout& layout,
                                const Kokkos::View<Solid<Real, D>*>& obstacles) {
    Enclosure<Real, D> enclosure;
    enclosure.size = vec<Real, D>(layout.size());
    enclosure.periodicity = layout.periodicity<Real, D>();
    enclosure.obstacles = obstacles.data();
    enclosure.obstacle_count = obstacles.extent_int(0);
    enclosure.restitution = Real(definition.walls.restitution.value());
    enclosure.clearance = Real(0.005 * definition.sph.spacing);
    return enclosure;
}

template <class Real, int D>
std::vector<WallParticle<Real, D>> walls_of(const Plan& plan, const Layout& layout) {
    std::vector<WallParticle<Real, D>> walls;
    walls.reserve(static_cast<std::size_t>(plan.wall_particles));
    layout.for_each_wall([&](const Layout::WallPoint& wall) {
        walls.push_back({vec<Real, D>(wall.position), Real(wall.slip ? 0 : 1), vec<Real, D>(wall.velocity)});
    });
    return walls;
}

double usual_neighbors(const Definition& definition) {
    const double support = definition.sph.support.value();
    return std::numbers::pi * square(support) * (definition.dimensions == 3 ? support * 4 / 3 : 1);
}

/// Sorting needs only where the particles will be. Drifting them again on their way into sorted order is cheaper
/// than storing them twice.
template <class Real, int D>
void drift_positions(Extent extent, const KickAndDrift<Real, D>& drift, const Drive<Real, D>* drives,
                     const Particle<Real, D>* particles, const Points<Real, D>& positions) {
    for_each_block<Real>(
        "drift positions", extent, KOKKOS_LAMBDA(const Block<Real>& block) {
            const auto drifted = drift(convert<Lanes<Real>>(drives[block.world]), block.load(particles));
            store_points<Real, D>(block, positions, drifted.position);
        });
}

void reorder_ids(const Kokkos::View<const int*>& order, const std::int64_t* ids, std::int64_t* sorted) {
    Kokkos::parallel_for("reorder ids", order.size(), KOKKOS_LAMBDA(int i) { sorted[i] = ids[order(i)]; });
}

template <class Real, int D>
void find_extremes(Extent extent, const Particle<Real, D>* particles,
                   typename PerWorld<Extremes<Real>>::Partials partials) {
    for_each_block<Real>(
        "extremes", extent, KOKKOS_LAMBDA(const Block<Real>& block) {
            const auto particle = block.load(particles);
            const auto speed_squared = norm_squared(particle.velocity);
            const auto acceleration_squared = norm_squared(particle.acceleration);
            const auto sound = speed_squared + acceleration_squared < std::numeric_limits<Real>::max() &&
                               particle.compression > Real(-1);
            const auto compressed = particle.compression > Real(Extremes<Real>::visible_compression);
            partials[block] = {greatest_lane(speed_squared), greatest_lane(acceleration_squared),
                               count(block.active() && !sound), count(block.active() && compressed)};
        });
}

} // namespace

template <class Real, int D>
Solver<Real, D>::Solver(const Problem& problem, const Layout& layout, int most_places)
    : extent_{static_cast<int>(problem.plan.fluid_particles), problem.batch.value_or(1)},
      shadow_blocks_(blocks_of<Real>(
          {std::max({extent_.per_world, static_cast<int>(problem.plan.wall_particles), most_places}), extent_.worlds})),
      kernel_(normalised_kernel(problem.plan.definition, layout.lattice()).template as<Real>()),
      tait_{problem.plan.definition.sph.exponent}, density_method_(problem.plan.definition.sph.density_method),
      obstacles_(
          solids_of<Real, D>("obstacles", problem.plan.definition.obstacles, problem.plan.definition.domain.min)),
      actuators_(
          solids_of<Real, D>("actuators", problem.plan.definition.actuators, problem.plan.definition.domain.min)),
      drift_{enclosure_of(problem.plan.definition, layout, obstacles_), actuators_.data(), actuators_.extent_int(0)},
      walls_("walls", walls_of<Real, D>(problem.plan, layout), extent_.worlds, kernel_.radius, periodicity()),
      coefficients_("coefficients", extent_.worlds), drives_("drives", extent_.worlds),
      hash_(kernel_.radius, periodicity()), lists_(extent_, usual_neighbors(problem.plan.definition)),
      extremes_("extremes", blocks_of<Real>(extent_)) {
    if (problem.batch) {
        hash_.confine({}, drift_.enclosure.size);
    }
    allocate(2, 0);
}

template <class Real, int D>
void Solver<Real, D>::allocate(int states, int records) {
    particles_.reset("particles", states, extent_);
    ids_.reset("ids", states, extent_);
    samples_.reset("samples", records + 1, extent_);
    // Sorting is over before a step writes its samples, so the two share their memory.
    drifted_positions_ = Points<Real, D>(reinterpret_cast<Real*>(samples_[records].data()), extent_.total());
    wall_samples_.reset("wall samples", records + 1, walls_.extent());
    drifted_.reset("drifted particles", records, extent_);
    sums_.reset("sums", records, extent_);
    wall_sums_.reset("wall sums", records, walls_.extent());
    shadows_ = {};
    if (records > 0) {
        reserve(shadows_.state, "shadow of the state", extent_.total());
        reserve(shadows_.drifted, "shadow of the drifted particles", extent_.total());
        reserve(shadows_.samples, "shadow of the samples", extent_.total());
        reserve(shadows_.wall_samples, "shadow of the wall samples", walls_.extent().total());
        shadows_.coefficients = {"shadow of the coefficients", shadow_blocks_};
        shadows_.drives = {"shadow of the drives", blocks_of<Real>(extent_)};
    }
}

template <class Real, int D>
Batch::Footprint Solver<Real, D>::footprint() const {
    const auto bytes = [&](std::size_t per_fluid, std::size_t per_wall) {
        return static_cast<std::int64_t>(per_fluid * extent_.total() + per_wall * walls_.extent().total());
    };
    constexpr std::size_t particle = sizeof(Particle<Real, D>);
    constexpr std::size_t sample = sizeof(FluidSample<Real, D>);
    constexpr std::size_t hash = SpatialHash<Real, D>::usual_bytes_per_point + 8;
    constexpr std::size_t seeds = 8 * sizeof(Real);
    constexpr std::size_t partials = sizeof(Coefficients<Real, D>) + sizeof(Drive<Real, D>) + sizeof(Extremes<Real>);
    return {.fixed = bytes(2 * particle + 2 * sample + hash + seeds, 3 * sample + hash + seeds) +
                     static_cast<std::int64_t>(partials * shadow_blocks_.total() + lists_.allocated_bytes()),
            .per_state = bytes(particle + sizeof(std::int64_t), 0),
            .per_record = bytes(particle + sample + per_particle * sizeof(Real), sample + sizeof(Smoothed<Real, D>))};
}

template <class Real, int D>
void Solver<Real, D>::prepare(Slots slots, std::span<const Coefficients<Real, D>> coefficients,
                              std::span<const Drive<Real, D>> drives) {
    const auto within = [](int slot, int depth) { return slot >= 0 && slot < depth; };
    if (!within(slots.from, particles_.depth()) || !within(slots.to, particles_.depth()) || slots.from == slots.to ||
        (slots.record && !within(*slots.record, sums_.depth()))) {
        throw InputError("a step needs two different states, and a record, among those allocated");
    }
    copy_to(coefficients_, coefficients.data());
    copy_to(drives_, drives.data());
    drift_positions(extent_, drift_, drives_.data(), particles_[slots.from].data(), drifted_positions_);
    hash_.build(drifted_positions_, ids_[slots.from], extent_.worlds);
    lists_.clear();
}

template <class Real, int D>
void Solver<Real, D>::advance(Slots slots, Phases& phases) {
    phases.time("sort", [&] { reorder_ids(hash_.order(), ids_[slots.from].data(), ids_[slots.to].data()); });
    with_passes(slots, [&](const auto&... pass) { (phases.time(pass.name, [&] { run(pass); }), ...); });
}

template <class Real, int D>
std::vector<Extremes<Real>> Solver<Real, D>::extremes(int state) {
    find_extremes<Real, D>(extent_, particles_[state].data(), extremes_.partials());
    return extremes_.collect();
}

template <class Real, int D>
Flow<Real, D> Solver<Real, D>::flow(Slots slots) const {
    const int record = slots.record.value_or(samples_.depth() - 1);
    // Wall particles stand at most a hundredth of a spacing proud of an obstacle.
    const Real reach = walls_.extent().total() > 0 ? Real(1.01) * kernel_.radius : 0;
    return {.coefficients = Shared(coefficients_.data(), shadows_.coefficients),
            .kernel = kernel_,
            .fluid = {hash_.index(), extent_, {}, lists_.handle()},
            .particles = {particles_[slots.to].data(), shadows_.state.data()},
            .ids = ids_[slots.to].data(),
            .samples = {samples_[record].data(), shadows_.samples.data()},
            .walls = walls_.cloud(NearWall<Real, D>{drift_.enclosure, reach}),
            .wall_samples = {wall_samples_[record].data(), shadows_.wall_samples.data()}};
}

template class Solver<float, 2>;
template class Solver<float, 3>;
template class Solver<double, 2>;
template class Solver<double, 3>;

} // namespace krene::sph
