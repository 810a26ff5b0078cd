#include <krene/physics/sph/worlds.hpp>

#include <algorithm>
#include <numeric>

namespace krene::sph {

namespace {

template <class Values>
std::vector<double> first(int count, const Values& values) {
    return {&values[0], &values[0] + count};
}

/// Pressures are given above the background, as probes give them.
template <class Real, int D>
void fill_frame(Frame& frame, const Definition& definition, const Crowd<Particle<Real, D>>& crowd,
                const Coefficients<Real, D>* k) {
    const auto* particles = crowd.field.values;
    const int size = crowd.extent.per_world;
    const double density = definition.sph.density;
    const Tait tait{definition.sph.exponent};
    begin_frame(frame, definition.domain, particles, crowd.ids, size, 3);
    fill_field<Real>(
        frame.fields[1], "velocity", size, 3,
        KOKKOS_LAMBDA(std::int64_t i, int a) { return a < D ? particles[i].velocity[a] : 0; });
    fill_field<Real>(
        frame.fields[2], "density", size, 1,
        KOKKOS_LAMBDA(std::int64_t i, int) { return density * (1.0 + particles[i].compression); });
    fill_field<Real>(
        frame.fields[3], "pressure", size, 1, KOKKOS_LAMBDA(std::int64_t i, int) {
            return density * (tait.pressure(*k, particles[i].compression) - k->background_pressure);
        });
}

} // namespace

template <class Real, int D>
Worlds<Real, D>::Worlds(const Problem& problem)
    : ClockedBatch(problem.batch.value_or(1), problem.plan.definition.time.end, problem.plan.definition.time.step),
      definition_(problem.plan.definition), layout_(definition_), seeds_(problem.seeds),
      guard_compression_(problem.guard_compression), field_probes_(definition_, layout_, worlds()),
      solver_(problem, layout_, field_probes_.places()),
      particle_probes_(
          definition_,
          [&](const auto& visit) { seeds_([&](const Seed& seed) { visit(vec<double, D>(seed.position)); }); },
          solver_.extent(), settings()) {
    declare_parameters();
}

template <class Real, int D>
void Worlds<Real, D>::declare_parameters() {
    const Settings& sph = definition_.sph;
    settings().declare({"gravity", D}, first(D, definition_.gravity));
    settings().declare({"sph.viscosity", 1, sph.viscosity > 0}, {sph.viscosity});
    settings().declare({"sph.sound_speed", 1, true}, {sph.sound_speed.value()});
    for (std::size_t k = 0; k < definition_.fluids.size(); ++k) {
        settings().declare({indexed_key("fluid", k, "velocity"), D}, first(D, definition_.fluids[k].velocity));
    }
    for (std::size_t k = 0; k < definition_.actuators.size(); ++k) {
        settings().declare({indexed_key("actuator", k, "control"), D}, first(D, definition_.actuators[k].control));
    }
    settings().declare({"initial.positions", D * solver_.extent().per_world});
    settings().declare({"initial.velocities", D * solver_.extent().per_world});
}

template <class Real, int D>
auto Worlds<Real, D>::make_world(int world) const -> World {
    const Physics<double, D> physics{vec<double, D>(settings().held("gravity", world)),
                                     settings().held("sph.viscosity", world)[0],
                                     settings().held("sph.sound_speed", world)[0]};
    Definition own = definition_;
    std::copy_n(physics.gravity.components, D, own.gravity.begin());
    own.sph.viscosity = physics.viscosity;
    own.sph.sound_speed = physics.sound_speed;
    std::vector<double> controls;
    for (std::size_t k = 0; k < own.actuators.size(); ++k) {
        const auto control = settings().held(indexed_key("actuator", k, "control"), world);
        controls.insert(controls.end(), control.begin(), control.end());
    }
    World result{physics, controls, StepLimit(own, layout_.lattice()), Watchdog(own, layout_, guard_compression_)};
    result.by_controls.resize(controls.size());
    return result;
}

template <class Real, int D>
void Worlds<Real, D>::place_particles() {
    fluid_ends_.assign(definition_.fluids.size(), 0);
    solver_.particles().start([&](const auto& add) {
        for (int world = 0; world < worlds(); ++world) {
            std::vector<Point> faster;
            faster.reserve(definition_.fluids.size());
            for (std::size_t k = 0; k < definition_.fluids.size(); ++k) {
                faster.push_back(vec<double, D>(settings().held(indexed_key("fluid", k, "velocity"), world)) -
                                 vec<double, D>(definition_.fluids[k].velocity));
            }
            const auto positions = settings().held("initial.positions", world);
            const auto velocities = settings().held("initial.velocities", world);
            int id = 0;
            seeds_([&](const Seed& seed) {
                const auto of_this = [&](std::span<const double> all) {
                    return all.empty() ? Point{} : vec<double, D>(all.subspan(std::size_t{D} * id));
                };
                const Point position = vec<double, D>(seed.position) + of_this(positions);
                const Point velocity = vec<double, D>(seed.velocity) + faster[seed.fluid] + of_this(velocities);
                add({vec<Real, D>(position), Real(seed.compression), vec<Real, D>(velocity), {}});
                fluid_ends_[seed.fluid] = ++id;
            });
        }
    });
}

template <class Real, int D>
void Worlds<Real, D>::begin() {
    worlds_.clear();
    for (int world = 0; world < worlds(); ++world) {
        worlds_.push_back(make_world(world));
    }
    particle_probes_.start(settings());
    place_particles();
}

template <class Real, int D>
double Worlds<Real, D>::longest_stable_step(int world) const {
    const Extremes<Real>& extremes = worlds_[world].extremes;
    return worlds_[world].step_limit(std::sqrt(extremes.speed_squared), std::sqrt(extremes.acceleration_squared));
}

template <class Real, int D>
void Worlds<Real, D>::prepare(const Step& step, Slots slots) {
    std::vector<Coefficients<Real, D>> coefficients;
    std::vector<Drive<Real, D>> drives;
    for (int w = 0; w < worlds(); ++w) {
        const World& world = worlds_[w];
        auto& k = coefficients.emplace_back(convert<Real>(coefficients_of(world.physics, definition_.sph)));
        k.step = Real(step.lengths[w]);
        k.inverse_step = k.step > 0 ? 1 / k.step : 0;
        k.late = definition_.time.scheme == Scheme::verlet ? k.step / 2 : 0;
        auto& drive = drives.emplace_back(Drive<Real, D>{k.step, k.late, {}});
        for (int c = 0; c < controls(); ++c) {
            const double control = world.controls[c] + step.controls[w * controls() + c];
            drive.pushes[c / D][c % D] = Real(definition_.actuators[c / D].gain[c % D] * control);
        }
    }
    phases().time("sort", [&] { solver_.prepare(slots, coefficients, drives); });
    last_slots_ = slots;
}

template <class Real, int D>
void Worlds<Real, D>::inspect(const Step& step, Slots slots) {
    const std::vector<Extremes<Real>> extremes = solver_.extremes(slots.to);
    for (int w = 0; w < worlds(); ++w) {
        World& world = worlds_[w];
        world.extremes = extremes[w];
        world.watchdog.check({step.number, step.times[w], std::sqrt(extremes[w].speed_squared), extremes[w].broken > 0,
                              extremes[w].compressed / static_cast<double>(solver_.extent().per_world)});
    }
}

template <class Real, int D>
void Worlds<Real, D>::snapshot(Frame& frame) {
    fill_frame(frame, definition_, crowd(), flow().coefficients.values);
}

template <class Real, int D>
std::vector<double> Worlds<Real, D>::sample_probes() {
    std::vector<double> values(probe_columns().size() * worlds());
    field_probes_.sample(flow(), values);
    particle_probes_.sample(crowd(), values);
    return values;
}

template <class Real, int D>
std::vector<double> Worlds<Real, D>::step_back(const Step& /*step*/, Slots slots, std::span<const double> by_probes) {
    particle_probes_.reverse(crowd(), by_probes);
    field_probes_.reverse(flow(), by_probes, adjoint_);
    solver_.reverse(slots, adjoint_);

    const auto by_coefficients = solver_.shadows().coefficients.collect();
    const auto by_drives = solver_.shadows().drives.collect();
    std::vector<double> by_controls;
    for (int w = 0; w < worlds(); ++w) {
        Add{}(worlds_[w].by_coefficients, convert<double>(by_coefficients[w]));
        for (int c = 0; c < controls(); ++c) {
            by_controls.push_back(definition_.actuators[c / D].gain[c % D] * by_drives[w].pushes[c / D][c % D]);
            worlds_[w].by_controls[c] += by_controls.back();
        }
    }
    return by_controls;
}

/// At the start, particles are in the order of their ids.
template <class Real, int D>
std::vector<double> Worlds<Real, D>::start_gradient(int world, Vec<Real, D> Particle<Real, D>::* member) const {
    std::vector<double> values;
    for (const Particle<Real, D>& particle : solver_.particles().shadow_of(world)) {
        values.insert(values.end(), (particle.*member).components, (particle.*member).components + D);
    }
    return values;
}

template <class Real, int D>
std::vector<double> Worlds<Real, D>::gradient(std::string_view name, int world) const {
    std::vector<double> sum(settings().get(name, world).size());
    if (name == "initial.positions" || name == "initial.velocities") {
        return start_gradient(world, name == "initial.positions" ? &Particle<Real, D>::position
                                                                 : &Particle<Real, D>::velocity);
    }
    if (name == "target.center") {
        return particle_probes_.gradient(name, world);
    }
    for (std::size_t k = 0; k < definition_.actuators.size(); ++k) {
        if (name == indexed_key("actuator", k, "control")) {
            return first(D, &worlds_[world].by_controls[D * k]);
        }
    }
    for (int k = 0, first_id = 0; k < std::ssize(fluid_ends_); first_id = std::max(first_id, fluid_ends_[k++])) {
        if (name == indexed_key("fluid", k, "velocity")) {
            const std::vector<double> each = start_gradient(world, &Particle<Real, D>::velocity);
            for (int i = D * first_id; i < D * fluid_ends_[k]; ++i) {
                sum[i % D] += each[i];
            }
            return sum;
        }
    }
    const auto derive = [&](const auto& physics) { return coefficients_of(physics, definition_.sph); };
    const Physics<double, D> by_physics = pull_back(derive, worlds_[world].physics, worlds_[world].by_coefficients);
    if (name == "gravity") {
        return first(D, by_physics.gravity);
    }
    return {name == "sph.viscosity" ? by_physics.viscosity : by_physics.sound_speed};
}

template class Worlds<float, 2>;
template class Worlds<float, 3>;
template class Worlds<double, 2>;
template class Worlds<double, 3>;

} // namespace krene::sph
