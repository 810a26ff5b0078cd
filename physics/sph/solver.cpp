#include <krene/physics/sph/solver.hpp>

#include <krene/core/pass_cost.hpp>
#include <krene/physics/sph/defaults.hpp>

#include <limits>

namespace krene::sph {

namespace {

double clearance_of(const Definition& definition) {
    return 0.005 * definition.sph.spacing;
}

Neighborhood neighborhood_of(const Definition& definition) {
    const double support = definition.sph.support.value();
    return {support * definition.sph.spacing, neighbors_within(support, definition.dimensions)};
}

TankSetup tank_setup(const Problem& problem, const Layout& layout) {
    const Definition& definition = problem.plan.definition;
    return {.population = {problem.plan.fluid_particles, problem.plan.particle_limit},
            .batch = problem.batch,
            .seeds = problem.seeds,
            .neighborhood = neighborhood_of(definition),
            .mass = particle_mass(definition, layout.lattice()),
            .restitution = definition.walls.restitution.value(),
            .clearance = clearance_of(definition)};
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
    : tank_(problem.plan.definition, layout, tank_setup(problem, layout)), bytes_(bytes_each(problem.plan.definition)),
      shadow_blocks_(
          blocks_of<Real>({std::max({capacity().per_world, static_cast<int>(problem.plan.wall_particles), most_places}),
                           capacity().worlds})),
      has_walls_(problem.plan.wall_particles > 0),
      kernel_(normalised_kernel(problem.plan.definition, layout.lattice()).template as<Real>()),
      tait_{problem.plan.definition.sph.exponent}, density_method_(problem.plan.definition.sph.density_method),
      obstacles_(to_device("obstacles",
                           solids_of<Real, D>(problem.plan.definition.obstacles, problem.plan.definition.domain))),
      actuators_(to_device("actuators", volumes_of<Real, D>(problem.plan.definition.actuators,
                                                            problem.plan.definition.domain, Side::device))),
      drift_{enclosure_of<Real, D>(problem.plan.definition.domain, obstacles_,
                                   problem.plan.definition.walls.restitution.value(),
                                   clearance_of(problem.plan.definition)),
             actuators_.data(), actuators_.extent_int(0)},
      walls_(problem.plan.definition, layout, capacity().worlds, kernel_.radius),
      coefficients_("coefficients", capacity().worlds), drives_("drives", capacity().worlds),
      extremes_("extremes", blocks_of<Real>(capacity())) {
    allocate(2, 0);
}

template <class Real, int D>
void Solver<Real, D>::allocate(int states, int records) {
    tank_.allocate(states, records);
    samples_.reset("samples", records + 1, capacity());
    wall_samples_.reset("wall samples", records + 1, walls_.extent());
    drifted_.reset("drifted particles", records, capacity());
    sums_.reset("sums", records, capacity());
    wall_sums_.reset("wall sums", records, walls_.extent());
    shadows_ = {};
    if (records > 0) {
        walls_.allocate_shadows();
        reserve(shadows_.drifted, "shadow of the drifted particles", capacity().total());
        reserve(shadows_.samples, "shadow of the samples", capacity().total());
        reserve(shadows_.wall_samples, "shadow of the wall samples", walls_.extent().total());
        shadows_.coefficients = {"shadow of the coefficients", shadow_blocks_};
        shadows_.drives = {"shadow of the drives", blocks_of<Real>(capacity())};
    }
}

template <class Real, int D>
auto Solver<Real, D>::bytes_each(const Definition& definition) -> Bytes {
    constexpr std::int64_t particle = sizeof(Particle<Real, D>);
    constexpr std::int64_t sample = sizeof(FluidSample<Real, D>);
    const auto search = [](Structure kind) {
        return static_cast<std::int64_t>(NeighborSearch<Real, D>::usual_bytes_per_point(kind));
    };
    const bool moving = !definition.bodies.empty();
    // Walls that never move keep no scratch to sort with.
    return {particle + 8, sample + search(definition.neighbors.value()) + (definition.has_fixtures() ? particle : 0),
            2 * sample + search(Structure::hash) + (moving ? 4 * sample : -12)};
}

template <class Real, int D>
Batch::Footprint Solver<Real, D>::footprint() const {
    const auto bytes = [&](std::size_t per_fluid, std::size_t per_wall) {
        return static_cast<std::int64_t>(per_fluid * capacity().total() + per_wall * walls_.extent().total());
    };
    constexpr std::size_t particle = sizeof(Particle<Real, D>);
    constexpr std::size_t sample = sizeof(FluidSample<Real, D>);
    constexpr std::size_t seeds = 8 * sizeof(Real);
    constexpr std::size_t partials = sizeof(Coefficients<Real, D>) + sizeof(Drive<Real, D>) + sizeof(Extremes<Real>);
    return {.fixed = bytes(bytes_.fluid + 2 * particle + sample + seeds + 8, bytes_.wall + sample + seeds) +
                     static_cast<std::int64_t>(partials * shadow_blocks_.total() + tank_.particles().list_bytes()),
            .per_state = bytes(bytes_.state, 0),
            .per_record = bytes(particle + sample + per_particle * sizeof(Real), sample + sizeof(Smoothed<Real, D>))};
}

template <class Real, int D>
void Solver<Real, D>::prepare(Slots slots, const typename Tank<Real, D>::Step& step,
                              std::span<const Coefficients<Real, D>> coefficients,
                              std::span<const Drive<Real, D>> drives) {
    copy_to(coefficients_, coefficients.data());
    copy_to(drives_, drives.data());
    tank_.begin_step(slots, step);
    make_room();
    // Sorting is over before a step writes its samples, so the two share their memory.
    tank_.particles().sort(tank_.source().values, drift_, drives_.data(),
                           reinterpret_cast<Real*>(samples_[record_slot(samples_, {})].data()),
                           ReachOfFluid<Real, D>{near_wall(), kernel_.radius, (has_walls_ ? 2 : 1) * kernel_.radius});
    if (const auto* subdomain = tank_.particles().subdomain()) {
        walls_.follow(*subdomain);
        make_room();
    }
    if (walls_.move()) {
        walls_.place(tank_.bodies());
    }
}

/// Only a run without records gains particles.
template <class Real, int D>
void Solver<Real, D>::make_room() {
    if (capacity().per_world > samples_.extent().per_world) {
        samples_.reset("samples", 1, capacity());
    }
    if (walls_.extent().per_world > wall_samples_.extent().per_world) {
        wall_samples_.reset("wall samples", 1, walls_.extent());
    }
}

template <class Real, int D>
void Solver<Real, D>::advance(Slots slots, Phases& phases) {
    phases.time("sort", [&] { tank_.particles().carry_ids(); });
    with_passes(slots, [&](const auto& drift, const auto& density, const auto& walls, const auto& forces) {
        run_in_phases(phases, drift, density);
        tank_.particles().refresh(density.out.values, phases);
        run_in_phases(phases, walls, forces);
    });
}

template <class Real, int D>
std::vector<Extremes<Real>> Solver<Real, D>::extremes(int state) {
    const auto crowd = tank_.particles().crowd(state);
    find_extremes<Real, D>(crowd.extent, crowd.field.values, extremes_.partials_for(blocks_of<Real>(crowd.extent)));
    std::vector<Extremes<Real>> extremes = extremes_.collect();
    extremes[0] = tank_.particles().ranks().join(extremes[0]);
    return extremes;
}

/// Wall particles stand at most a hundredth of a spacing proud of an obstacle.
template <class Real, int D>
NearWall<Real, D> Solver<Real, D>::near_wall() const {
    return {drift_.enclosure, walls_.move() ? std::numeric_limits<Real>::infinity() : Real(1.01) * kernel_.radius};
}

template <class Real, int D>
Flow<Real, D> Solver<Real, D>::flow(Slots slots) const {
    const int record = record_slot(samples_, slots);
    return {.coefficients = Shared(coefficients_.data(), shadows_.coefficients),
            .kernel = kernel_,
            .fluid = tank_.particles().cloud(),
            .samples = {samples_[record].data(), shadows_.samples.data()},
            .walls = {walls_.index(), walls_.extent(), near_wall()},
            .wall_samples = {wall_samples_[record].data(), shadows_.wall_samples.data()},
            .region = tank_.particles().region()};
}

template class Solver<float, 2>;
template class Solver<float, 3>;
template class Solver<double, 2>;
template class Solver<double, 3>;

} // namespace krene::sph
