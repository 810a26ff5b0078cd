#include <krene/physics/sph/worlds.hpp>

#include <algorithm>
#include <numeric>

namespace krene::sph {

namespace {

std::string indexed(const char* table, std::size_t k, const char* key) {
    return std::string(table) + "[" + std::to_string(k) + "]." + key;
}

template <class Values>
std::vector<double> first(int count, const Values& values) {
    return {&values[0], &values[0] + count};
}

} // namespace

template <class Real, int D>
Worlds<Real, D>::Worlds(const Problem& problem)
    : definition_(problem.plan.definition), layout_(definition_), seeds_(problem.seeds),
      guard_compression_(problem.guard_compression), parameters_(problem.batch.value_or(1)),
      field_probes_(definition_, layout_, problem.batch.value_or(1)), solver_(problem, layout_, field_probes_.places()),
      particle_probes_(definition_, layout_, seeds_, solver_.extent()) {
    for (const Probe& probe : definition_.probes) {
        const auto own = columns_of(probe, D);
        columns_.insert(columns_.end(), own.begin(), own.end());
    }
    declare_parameters();
}

template <class Real, int D>
void Worlds<Real, D>::declare_parameters() {
    const Settings& sph = definition_.sph;
    parameters_.declare({"gravity", D}, first(D, definition_.gravity));
    parameters_.declare({"sph.viscosity", 1, sph.viscosity > 0}, {sph.viscosity});
    parameters_.declare({"sph.sound_speed", 1, true}, {sph.sound_speed.value()});
    for (std::size_t k = 0; k < definition_.fluids.size(); ++k) {
        parameters_.declare({indexed("fluid", k, "velocity"), D}, first(D, definition_.fluids[k].velocity));
    }
    for (std::size_t k = 0; k < definition_.actuators.size(); ++k) {
        parameters_.declare({indexed("actuator", k, "control"), D}, first(D, definition_.actuators[k].control));
    }
    if (definition_.target) {
        parameters_.declare({"target.center", D}, first(D, *definition_.target));
    }
    parameters_.declare({"initial.positions", D * solver_.extent().per_world});
    parameters_.declare({"initial.velocities", D * solver_.extent().per_world});
}

template <class Real, int D>
auto Worlds<Real, D>::make_world(int world) const -> World {
    const Physics<double, D> physics{vec<double, D>(parameters_.held("gravity", world)),
                                     parameters_.held("sph.viscosity", world)[0],
                                     parameters_.held("sph.sound_speed", world)[0]};
    Definition own = definition_;
    std::copy_n(physics.gravity.components, D, own.gravity.begin());
    own.sph.viscosity = physics.viscosity;
    own.sph.sound_speed = physics.sound_speed;
    std::vector<double> controls;
    for (std::size_t k = 0; k < own.actuators.size(); ++k) {
        const auto control = parameters_.held(indexed("actuator", k, "control"), world);
        controls.insert(controls.end(), control.begin(), control.end());
    }
    World result{physics, controls, StepLimit(own, layout_.lattice()), Watchdog(own, layout_, guard_compression_),
                 Clock(own.time.step)};
    result.by_controls.resize(controls.size());
    return result;
}

template <class Real, int D>
void Worlds<Real, D>::place_particles() {
    const auto particles = Kokkos::create_mirror_view(solver_.particles(0));
    const auto ids = Kokkos::create_mirror_view(solver_.ids(0));
    fluid_ends_.assign(definition_.fluids.size(), 0);
    std::size_t next = 0;
    for (int world = 0; world < worlds(); ++world) {
        std::vector<Point> faster;
        faster.reserve(definition_.fluids.size());
        for (std::size_t k = 0; k < definition_.fluids.size(); ++k) {
            faster.push_back(vec<double, D>(parameters_.held(indexed("fluid", k, "velocity"), world)) -
                             vec<double, D>(definition_.fluids[k].velocity));
        }
        const auto positions = parameters_.held("initial.positions", world);
        const auto velocities = parameters_.held("initial.velocities", world);
        int id = 0;
        seeds_([&](const Seed& seed) {
            const auto of_this = [&](std::span<const double> all) {
                return all.empty() ? Point{} : vec<double, D>(all.subspan(std::size_t{D} * id));
            };
            const Point position = vec<double, D>(seed.position) + of_this(positions);
            const Point velocity = vec<double, D>(seed.velocity) + faster[seed.fluid] + of_this(velocities);
            particles(next) = {vec<Real, D>(position), Real(seed.compression), vec<Real, D>(velocity), {}};
            ids(next++) = id;
            fluid_ends_[seed.fluid] = ++id;
        });
    }
    Kokkos::deep_copy(solver_.particles(0), particles);
    Kokkos::deep_copy(solver_.ids(0), ids);
}

template <class Real, int D>
void Worlds<Real, D>::start() {
    worlds_.clear();
    targets_.assign(worlds(), {});
    by_targets_.assign(worlds(), {});
    for (int world = 0; world < worlds(); ++world) {
        worlds_.push_back(make_world(world));
        if (definition_.target) {
            targets_[world] = vec<double, D>(parameters_.held("target.center", world));
        }
    }
    place_particles();
    log_.clear();
    // A reversed step leaves every other shadow at zero.
    if (std::exchange(shadows_used_, false)) {
        Kokkos::deep_copy(solver_.shadows().state, Particle<Real, D>{});
    }
}

template <class Real, int D>
std::optional<std::int64_t> Worlds<Real, D>::step_count() const {
    if (frozen_) {
        return std::ssize(last_whole_run_);
    }
    const std::optional<double> steps = Clock(definition_.time.step).steps_to(definition_.time.end);
    return steps ? std::optional(static_cast<std::int64_t>(*steps) + 1) : std::nullopt;
}

template <class Real, int D>
void Worlds<Real, D>::freeze_steps(bool frozen) {
    frozen_ = frozen && !last_whole_run_.empty();
}

template <class Real, int D>
bool Worlds<Real, D>::finished() const {
    const auto is_done = [&](const World& world) { return world.clock.reached(definition_.time.end); };
    return frozen_ ? log_.size() >= last_whole_run_.size() : std::all_of(worlds_.begin(), worlds_.end(), is_done);
}

template <class Real, int D>
auto Worlds<Real, D>::next_step(double target, std::span<const double> values) -> Step {
    if (std::ssize(values) != controls() * worlds()) {
        throw InputError("a step needs one control per world, actuator and axis");
    }
    Step step{{}, {}, {values.begin(), values.end()}};
    if (frozen_) {
        step.lengths = last_whole_run_.at(log_.size()).lengths;
        step.times = last_whole_run_.at(log_.size()).times;
        return step;
    }
    for (World& world : worlds_) {
        const double limit =
            world.step_limit(std::sqrt(world.extremes.speed_squared), std::sqrt(world.extremes.acceleration_squared));
        const bool waits = log_.empty() || (worlds() > 1 && world.clock.reached(target));
        step.lengths.push_back(waits ? 0 : world.clock.tick(target, limit));
        step.times.push_back(world.clock.time());
    }
    return step;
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
    phases_.time("sort", [&] { solver_.prepare(slots, coefficients, drives); });
    last_slots_ = slots;
}

template <class Real, int D>
void Worlds<Real, D>::take(const Step& step, Slots slots) {
    prepare(step, slots);
    solver_.advance(slots, phases_);
    const std::vector<Extremes<Real>> extremes = solver_.extremes(slots.to);
    for (int w = 0; w < worlds(); ++w) {
        World& world = worlds_[w];
        world.extremes = extremes[w];
        world.watchdog.check({frozen_ ? std::ssize(log_) : world.clock.steps(), step.times[w],
                              std::sqrt(extremes[w].speed_squared), extremes[w].broken > 0,
                              extremes[w].compressed / static_cast<double>(solver_.extent().per_world)});
    }
}

template <class Real, int D>
void Worlds<Real, D>::step_toward(double target, Slots slots, std::span<const double> controls) {
    take(next_step(target, controls), slots);
}

template <class Real, int D>
void Worlds<Real, D>::step(Slots slots, std::span<const double> controls) {
    Step step = next_step(definition_.time.end, controls);
    take(step, slots);
    log_.push_back(std::move(step));
    if (!frozen_ && finished()) {
        last_whole_run_ = log_;
    }
}

template <class Real, int D>
void Worlds<Real, D>::replay(std::int64_t step, Slots slots) {
    prepare(log_.at(step), slots);
    solver_.advance(slots, phases_);
}

template <class Real, int D>
std::vector<double> Worlds<Real, D>::sample_probes() {
    std::vector<double> values(columns_.size() * worlds());
    field_probes_.sample(flow(), values);
    particle_probes_.sample(flow(), targets_, values);
    return values;
}

template <class Real, int D>
std::vector<double> Worlds<Real, D>::reverse(std::int64_t step, Slots slots, std::span<const double> by_probes) {
    if (!slots.record || by_probes.size() != columns_.size() * worlds()) {
        throw InputError("reversing a step needs its record, and one derivative per world and probe column");
    }
    shadows_used_ = true;
    prepare(log_.at(step), slots); // Sorting again takes less time than reading a stored index would save.
    phases_.time("adjoint", [&] {
        particle_probes_.reverse(flow(), targets_, by_probes, by_targets_);
        field_probes_.reverse(flow(), by_probes, adjoint_);
        solver_.reverse(slots, adjoint_);
    });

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
    const int size = solver_.extent().per_world;
    std::vector<Particle<Real, D>> shadow(size);
    if (shadows_used_) {
        copy_from(Kokkos::View<Particle<Real, D>*>(solver_.shadows().state.data() + world * size, size), shadow.data());
    }
    std::vector<double> values;
    for (const Particle<Real, D>& particle : shadow) {
        values.insert(values.end(), (particle.*member).components, (particle.*member).components + D);
    }
    return values;
}

template <class Real, int D>
std::vector<double> Worlds<Real, D>::gradient(std::string_view name, int world) const {
    std::vector<double> sum(parameters_.get(name, world).size());
    if (name == "initial.positions" || name == "initial.velocities") {
        return start_gradient(world, name == "initial.positions" ? &Particle<Real, D>::position
                                                                 : &Particle<Real, D>::velocity);
    }
    if (name == "target.center") {
        return first(D, by_targets_[world]);
    }
    for (std::size_t k = 0; k < definition_.actuators.size(); ++k) {
        if (name == indexed("actuator", k, "control")) {
            return first(D, &worlds_[world].by_controls[D * k]);
        }
    }
    for (int k = 0, first_id = 0; k < std::ssize(fluid_ends_); first_id = std::max(first_id, fluid_ends_[k++])) {
        if (name == indexed("fluid", k, "velocity")) {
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
