#include <krene/physics/sph/worlds.hpp>

#include <algorithm>

namespace krene::sph {

namespace {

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
      problem_(problem), definition_(problem_.plan.definition), layout_(definition_),
      field_probes_(definition_, layout_, worlds()), solver_(problem_, layout_, field_probes_.places()),
      loads_(solver_.walls(), solver_.tank().setup().mass),
      particle_probes_(
          definition_,
          [&](const auto& visit) { problem_.seeds([&](const Seed& seed) { visit(vec<double, D>(seed.position)); }); },
          solver_.tank().particles().capacity(), settings()) {
    declare_parameters();
}

template <class Real, int D>
void Worlds<Real, D>::declare_parameters() {
    const Settings& sph = definition_.sph;
    solver_.tank().declare(settings());
    settings().declare({"sph.viscosity", 1, sph.viscosity > 0}, {sph.viscosity});
    settings().declare({"sph.sound_speed", 1, true}, {sph.sound_speed.value()});
    for (std::size_t k = 0; k < definition_.actuators.size(); ++k) {
        settings().declare({indexed_key("actuator", k, "control"), D}, leading(D, definition_.actuators[k].control));
    }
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
    World result{physics, controls, StepLimit(own, layout_), Watchdog(own, layout_, problem_.guard_compression)};
    result.by_controls.resize(controls.size());
    return result;
}

template <class Real, int D>
void Worlds<Real, D>::begin() {
    worlds_.clear();
    for (int world = 0; world < worlds(); ++world) {
        worlds_.push_back(make_world(world));
    }
    particle_probes_.start(settings());
    solver_.tank().start(settings());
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
    const typename Tank<Real, D>::Step first{step.times[0], drives[0].step, drives[0].step - drives[0].late};
    phases().time("sort", [&] { solver_.prepare(slots, first, coefficients, drives); });
    last_slots_ = slots;
}

template <class Real, int D>
void Worlds<Real, D>::advance(const Step& /*step*/, Slots slots) {
    solver_.advance(slots, phases());
    if (!definition_.bodies.empty()) {
        phases().time("loads", [&] { loads_.apply(flow(), solver_.tank().bodies()); });
    }
    solver_.tank().end_step(phases());
}

template <class Real, int D>
void Worlds<Real, D>::keep_state(Archive& archive, int state) {
    World& world = worlds_[0];
    archive("speed_squared", world.extremes.speed_squared);
    archive("acceleration_squared", world.extremes.acceleration_squared);
    world.watchdog.keep(archive);
    solver_.tank().keep(archive, state);
    solver_.tank().particles().keep(archive, state);
}

template <class Real, int D>
void Worlds<Real, D>::inspect(const Step& step, Slots slots) {
    const std::vector<Extremes<Real>> extremes = solver_.extremes(slots.to);
    for (int w = 0; w < worlds(); ++w) {
        World& world = worlds_[w];
        world.extremes = extremes[w];
        world.watchdog.check(
            {step.number, step.times[w], std::sqrt(extremes[w].speed_squared), extremes[w].broken > 0,
             static_cast<double>(extremes[w].compressed) / std::max(static_cast<double>(particles()), 1.0)});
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
    solver_.tank().bodies().sample(values);
    return values;
}

template <class Real, int D>
std::vector<double> Worlds<Real, D>::step_back(const Step& /*step*/, Slots slots, std::span<const double> by_probes) {
    particle_probes_.reverse(crowd(), by_probes);
    field_probes_.reverse(flow(), by_probes, adjoint_);
    Bodies<D>& bodies = solver_.tank().bodies();
    bodies.reverse_probes(by_probes);
    loads_.reverse(flow(), bodies, adjoint_);
    solver_.reverse(slots, adjoint_);
    if (solver_.walls().move()) {
        solver_.walls().reverse(bodies, adjoint_);
    }
    solver_.tank().reverse();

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

template <class Real, int D>
std::vector<double> Worlds<Real, D>::gradient(std::string_view name, int world) const {
    std::vector<double> sum(settings().get(name, world).size());
    const auto derive = [&](const auto& physics) { return coefficients_of(physics, definition_.sph); };
    const Physics<double, D> by_physics = pull_back(derive, worlds_[world].physics, worlds_[world].by_coefficients);
    if (name == "target.center") {
        sum = particle_probes_.by_target(world);
    } else if (name == "gravity") {
        sum = leading(D, by_physics.gravity);
    } else if (name.starts_with("sph.")) {
        sum = {name == "sph.viscosity" ? by_physics.viscosity : by_physics.sound_speed};
    }
    for (std::size_t k = 0; k < definition_.actuators.size(); ++k) {
        if (name == indexed_key("actuator", k, "control")) {
            sum = leading(D, &worlds_[world].by_controls[D * k]);
        }
    }
    solver_.tank().add_gradient(name, world, sum);
    return sum;
}

template class Worlds<float, 2>;
template class Worlds<float, 3>;
template class Worlds<double, 2>;
template class Worlds<double, 3>;

} // namespace krene::sph
