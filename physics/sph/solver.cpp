#include <krene/physics/sph/solver.hpp>

#include <krene/core/pass.hpp>
#include <krene/physics/sph/defaults.hpp>
#include <krene/physics/sph/density.hpp>
#include <krene/physics/sph/momentum.hpp>
#include <krene/physics/sph/walls.hpp>

#include <limits>

namespace krene::sph {

namespace {

template <class Real, int D>
Kokkos::View<Coefficients<Real, D>*> coefficients_of(const Definition& definition) {
    const Settings& sph = definition.sph;
    const double c = sph.sound_speed.value();
    const double h = sph.support.value() * sph.spacing / 2;
    const auto gravity = vec<double, D>(definition.gravity);
    const auto coefficients = convert<Real>(Coefficients<double, D>{
        .gravity = gravity,
        .hydrostatic_gradient = 1 / (c * c) * gravity,
        .stiffness = c * c,
        .background_pressure = sph.background_pressure.value() / sph.density,
        .viscosity = sph.viscosity,
        .damping = sph.artificial_viscosity.value() * c * h,
        .diffusion = sph.density_diffusion * c * h,
        .bulk_viscosity = sph.acoustic_damping * c * h,
    });
    return to_device("sph: coefficients", &coefficients, 1);
}

template <class Real, int D>
Kokkos::View<Solid<Real, D>*> obstacles_of(const Definition& definition) {
    std::vector<Solid<Real, D>> solids;
    solids.reserve(definition.obstacles.size());
    for (const Obstacle& obstacle : definition.obstacles) {
        solids.push_back(Solid<Real, D>::from(obstacle.shape, definition.domain.min));
    }
    return to_device("sph: obstacles", solids.data(), solids.size());
}

template <class Real, int D>
Enclosure<Real, D> enclosure_of(const Definition& definition, const Layout& layout,
                                const Kokkos::View<Solid<Real, D>*>& obstacles) {
    Enclosure<Real, D> enclosure;
    enclosure.size = vec<Real, D>(layout.size());
    for (int a = 0; a < D; ++a) {
        if (definition.domain.periodic[a]) {
            enclosure.periodicity.wrap_axis(a, 0, enclosure.size[a]);
        }
    }
    enclosure.obstacles = obstacles.data();
    enclosure.obstacle_count = obstacles.extent_int(0);
    enclosure.restitution = Real(definition.walls.restitution.value());
    enclosure.clearance = Real(0.005 * definition.sph.spacing);
    return enclosure;
}

/// Where the particles will be, which is all that sorting needs.
template <class Real, int D>
void drift_positions(Extent extent, const KickAndDrift<Real, D>& drift, const Particle<Real, D>* particles,
                     const Points<Real, D>& positions) {
    for_each_block<Real>(
        "sph: drift positions", extent, KOKKOS_LAMBDA(const Block<Real>& block) {
            store_points<Real, D>(block, positions, drift(block.load(particles)).position);
        });
}

/// Drifting again on the way into sorted order is cheaper than storing the drifted particles twice.
template <class Real, int D>
void drift_into_order(Extent extent, const KickAndDrift<Real, D>& drift, const int* order,
                      const Particle<Real, D>* particles, Particle<Real, D>* drifted, const std::int64_t* ids,
                      std::int64_t* sorted_ids) {
    for_each_block<Real>(
        "sph: drift into order", extent, KOKKOS_LAMBDA(const Block<Real>& block) {
            block.store(drifted, drift(block.load(particles, order)));
            for (int i = block.first; i < block.first + block.count; ++i) {
                sorted_ids[i] = ids[order[i]];
            }
        });
}

template <class Real, class ForcePass>
Extremes<Real> run_and_watch(const char* label, Extent extent, const ForcePass& pass) {
    return reduce_blocks<Real, Extremes<Real>>(
        label, extent, KOKKOS_LAMBDA(const Block<Real>& block, Extremes<Real>& extremes) {
            const auto particle = pass(block);
            const auto speed_squared = norm_squared(particle.velocity);
            const auto acceleration_squared = norm_squared(particle.acceleration);
            const auto sound = speed_squared + acceleration_squared < std::numeric_limits<Real>::max() &&
                               particle.compression > Real(-1);
            const auto compressed = particle.compression > Real(Extremes<Real>::visible_compression);
            extremes.join({greatest_lane(speed_squared), greatest_lane(acceleration_squared),
                           count(block.active() && !sound), count(block.active() && compressed)});
        });
}

} // namespace

template <class Real, int D>
Solver<Real, D>::Solver(const Plan& plan, const Layout& layout, const Seeds& seeds)
    : kernel_(normalised_kernel(plan.definition, layout.lattice()).template as<Real>()),
      tait_{plan.definition.sph.exponent}, density_method_(plan.definition.sph.density_method),
      coefficients_(coefficients_of<Real, D>(plan.definition)), obstacles_(obstacles_of<Real, D>(plan.definition)),
      enclosure_(enclosure_of(plan.definition, layout, obstacles_)), wall_hash_(kernel_.radius, enclosure_.periodicity),
      particles_("sph: particles", 2, {static_cast<int>(plan.fluid_particles)}),
      ids_("sph: ids", 2, particles_.extent()), fluid_hash_(kernel_.radius, enclosure_.periodicity) {
    place_walls(plan, layout);
    drifted_positions_ = Points<Real, D>("sph: drifted positions", plan.fluid_particles);
    fluid_samples_ = Kokkos::View<FluidSample<Real, D>*>("sph: fluid samples", plan.fluid_particles);

    const auto host_particles = Kokkos::create_mirror_view(particles());
    const auto host_ids = Kokkos::create_mirror_view(ids());
    std::int64_t id = 0;
    seeds([&](const Seed& seed) {
        host_particles(id) = {vec<Real, D>(seed.position), Real(seed.compression), vec<Real, D>(seed.velocity), {}};
        host_ids(id) = id;
        ++id;
    });
    Kokkos::deep_copy(particles(), host_particles);
    Kokkos::deep_copy(ids(), host_ids);
}

/// Walls stay where they are, so they are sorted once.
template <class Real, int D>
void Solver<Real, D>::place_walls(const Plan& plan, const Layout& layout) {
    std::vector<WallParticle<Real, D>> unsorted;
    unsorted.reserve(static_cast<std::size_t>(plan.wall_particles));
    {
        const Points<Real, D> points("sph: wall positions", plan.wall_particles);
        const auto host_points = Kokkos::create_mirror_view(points);
        layout.for_each_wall([&](const Layout::WallPoint& wall) {
            for (int a = 0; a < D; ++a) {
                host_points(unsorted.size(), a) = Real(wall.position[a]);
            }
            unsorted.push_back({vec<Real, D>(wall.position), Real(wall.slip ? 0 : 1), vec<Real, D>(wall.velocity)});
        });
        Kokkos::deep_copy(points, host_points);
        wall_hash_.build(points);
        wall_hash_.release_scratch();
    }
    walls_ = Kokkos::View<WallParticle<Real, D>*>("sph: walls", unsorted.size());
    const auto order = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace{}, wall_hash_.order());
    const auto host_walls = Kokkos::create_mirror_view(walls_);
    for (std::size_t i = 0; i < unsorted.size(); ++i) {
        host_walls(i) = unsorted[order(i)];
    }
    Kokkos::deep_copy(walls_, host_walls);
    unsorted = std::vector<WallParticle<Real, D>>();
    wall_samples_ = Kokkos::View<WallSample<Real, D>*>("sph: wall samples", walls_.size());
}

template <class Real, int D>
Extremes<Real> Solver<Real, D>::advance(TimeStep<Real> step, Phases& phases) {
    const Extent extent = particles_.extent();
    const Particle<Real, D>* const before = particles_[step_].data();
    Particle<Real, D>* const after = particles_[step_ + 1].data();
    const auto* const k = coefficients_.data();
    auto* const samples = fluid_samples_.data();
    const auto& fluid = fluid_hash_.index();
    const auto& walls = wall_hash_.index();

    // Wall particles stand at most a hundredth of a spacing proud of an obstacle.
    const NearWall<Real, D> near_wall{enclosure_, walls_.size() > 0 ? Real(1.01) * kernel_.radius : 0};

    const KickAndDrift<Real, D> drift{step, enclosure_};
    phases.time("sort", [&] {
        drift_positions(extent, drift, before, drifted_positions_);
        fluid_hash_.build(drifted_positions_, ids_[step_]);
        drift_into_order(extent, drift, fluid_hash_.order().data(), before, after, ids_[step_].data(),
                         ids_[step_ + 1].data());
    });
    ++step_;

    const auto find_density = [&](const auto& term) {
        for_each_block<Real>("sph: density", extent,
                             Pass(k, after, samples, Pressurise<Real>{density_method_, tait_, step},
                                  PairSum(fluid, after, term), PairSum(walls, walls_.data(), term, near_wall)));
    };
    phases.time("density", [&] {
        if (density_method_ == DensityMethod::summation) {
            find_density(Summation<Real>{kernel_});
        } else {
            find_density(Continuity<Real>{kernel_, step});
        }
    });

    phases.time("walls", [&] {
        for_each_block<Real>("sph: walls", {walls_.extent_int(0)},
                             Pass(k, walls_.data(), wall_samples_.data(), ExtrapolateToWall{},
                                  PairSum(fluid, samples, SmoothFluid<Real>{kernel_})));
    });

    Extremes<Real> extremes;
    phases.time("forces", [&] {
        const Momentum<Real> momentum{kernel_};
        extremes = run_and_watch<Real>("sph: forces", extent,
                                       Pass(k, samples, after, FinalKick<Real>{step}, Own(after),
                                            PairSum(fluid, samples, momentum),
                                            PairSum(walls, wall_samples_.data(), momentum, near_wall)));
    });
    return extremes;
}

template class Solver<float, 2>;
template class Solver<float, 3>;
template class Solver<double, 2>;
template class Solver<double, 3>;

} // namespace krene::sph
