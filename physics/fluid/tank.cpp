#include <krene/physics/fluid/tank.hpp>

#include <krene/autodiff/by_duals.hpp>

#include <fmt/format.h>

namespace krene {

namespace {

template <class Record>
Kokkos::View<Record*> part_of(Record* records, int first, int count) {
    return Kokkos::View<Record*>(records + first, count);
}

template <int D>
Vec<double, 3> in_three(const Vec<double, D>& vector) {
    return vec<double, 3>(joined(vector, Vec<double, 1>{}));
}

/// Selects the particles that are in no sink.
template <class Real, int D>
void select_kept(const Obstacles<Real, D>& sinks, int count, const Particle<Real, D>* particles, Selection& kept) {
    kept.select<Real>(
        "sinks: kept", count, 1, KOKKOS_LAMBDA(const Block<Real>& block, int) {
            return ~lane_bits(sinks.proximity(block.load(particles).position).distance < Real(0));
        });
}

template <class Real, int D>
void stir(const Crowd<Particle<Real, D>>& crowd, const Domain& domain, const Touch::Stir& hand) {
    const auto center = vec<Real, D>(vec<double, 3>(hand.ball.center) - vec<double, 3>(domain.min));
    const auto velocity = vec<Real, D>(hand.velocity);
    const auto share = Real(hand.share);
    const auto per_area = Real(1 / square(hand.ball.radius));
    Particle<Real, D>* const particles = crowd.field.values;
    Kokkos::parallel_for(
        "stir", crowd.extent.total(), KOKKOS_LAMBDA(int i) {
            if (const Real weight = 1 - per_area * norm_squared(particles[i].position - center); weight > 0) {
                particles[i].velocity += share * weight * (velocity - particles[i].velocity);
            }
        });
}

} // namespace

template <class Real, int D>
Tank<Real, D>::Tank(const FluidStage& stage, const Filling& filling, TankSetup setup)
    : stage_(stage), setup_(std::move(setup)), particles_(stage, setup_.population.limit, setup_.batch.value_or(1),
                                                          setup_.neighborhood, setup_.batch.has_value()),
      sinks_(to_device("sinks", volumes_of<Real, D>(stage.sinks, stage.domain, Side::device))),
      bodies_(stage, stage.bodies, filling.obstacles()) {
    for (const Tap& tap : stage.taps) {
        nozzles_.emplace_back(tap, filling.lattice(), stage.domain.min);
    }
    const Extent capacity = particles_.capacity();
    if (!stage.bodies.empty()) {
        std::vector<Solid<Real, D>> solids;
        for (const Rigid& rigid : bodies_.rigids()) {
            solids.push_back(rigid.solid_on<Real, D>(Side::device));
        }
        body_solids_ = to_device("bodies", solids);
        copies_ = allocate_view<Kokkos::View<Record*>>("nudged particles", capacity.total());
        strikes_ = {"body contact", blocks_of<Real>(capacity)};
    }
}

template <class Real, int D>
void Tank<Real, D>::declare(Parameters& parameters) const {
    parameters.declare({"gravity", D}, leading(D, stage_.gravity));
    for (std::size_t k = 0; k < stage_.fluids.size(); ++k) {
        parameters.declare({indexed_key("fluid", k, "velocity"), D}, leading(D, stage_.fluids[k].velocity));
    }
    for (std::size_t k = 0; k < stage_.taps.size(); ++k) {
        parameters.declare({indexed_key("tap", k, "at"), D}, leading(D, stage_.taps[k].at));
        parameters.declare({indexed_key("tap", k, "direction"), D}, leading(D, stage_.taps[k].direction));
    }
    bodies_.declare(parameters);
    if (setup_.population.at_start > 0 && !stage_.ranks.are_several()) {
        const auto size = static_cast<int>(D * setup_.population.at_start);
        parameters.declare({"initial.positions", size});
        parameters.declare({"initial.velocities", size});
    }
}

template <class Real, int D>
void Tank<Real, D>::allocate(int states, int records) {
    particles_.allocate(states, records > 0);
    poured_.assign(states, {});
    bodies_.allocate(states);
    if (records > 0 && bodies_.size() > 0) {
        reserve(by_nudged_, "shadow of the nudged particles", copies_.size());
        by_meeting_ = {"shadow of the body contact", blocks_of<Real>(particles_.capacity())};
    }
}

template <class Real, int D>
void Tank<Real, D>::start(const Parameters& parameters) {
    using Point = Vec<double, D>;
    const std::int64_t count = setup_.population.at_start;
    fluid_ends_.assign(stage_.fluids.size(), 0);
    particles_.start(count, [&](Share ids, const auto& add) {
        for (int world = 0; count > 0 && world < particles_.capacity().worlds; ++world) {
            std::vector<Point> faster(1 + stage_.fluids.size());
            for (std::size_t k = 0; k < stage_.fluids.size(); ++k) {
                faster[k + 1] = vec<double, D>(parameters.held(indexed_key("fluid", k, "velocity"), world)) -
                                vec<double, D>(stage_.fluids[k].velocity);
            }
            const auto held = [&](const char* name) {
                return stage_.ranks.are_several() ? std::span<const double>() : parameters.held(name, world);
            };
            const auto positions = held("initial.positions");
            const auto velocities = held("initial.velocities");
            std::int64_t id = 0;
            setup_.seeds([&](const Seed& seed) {
                const auto of_this = [&](std::span<const double> all) {
                    return all.empty() ? Point{} : vec<double, D>(all.subspan(std::size_t{D} * id));
                };
                if (ids.holds(id)) {
                    const Point position = vec<double, D>(seed.position) + of_this(positions);
                    const Point velocity = vec<double, D>(seed.velocity) + faster[seed.fluid + 1] + of_this(velocities);
                    add({vec<Real, D>(position), Real(seed.compression), vec<Real, D>(velocity), {}});
                }
                ++id;
                if (seed.fluid >= 0) {
                    fluid_ends_[seed.fluid] = id;
                }
            });
        }
    });
    aims_.clear();
    for (std::size_t k = 0; k < nozzles_.size(); ++k) {
        const auto vector = [&](const char* name) {
            return in_three(vec<double, D>(parameters.held(indexed_key("tap", k, name), 0)));
        };
        aims_.push_back({vector("at") - vec<double, 3>(stage_.domain.min), vector("direction")});
    }
    by_aims_.assign(nozzles_.size(), {});
    poured_[0] = {0, count, std::vector<double>(nozzles_.size())};
    bodies_.start(parameters);
}

template <class Real, int D>
template <class Visit>
void Tank<Real, D>::for_each_drop(const Visit& visit) const {
    const Poured& before = poured_[slots_.from];
    for (std::size_t k = 0; k < nozzles_.size(); ++k) {
        for (double layer = before.layers[k]; layer < nozzles_[k].layers_by(before.time); ++layer) {
            for (const Vec<double, 2>& hole : nozzles_[k].holes()) {
                visit(k, hole, nozzles_[k].lead(layer, before.time));
            }
        }
    }
}

template <class Real, int D>
void Tank<Real, D>::pour() {
    const Poured& before = poured_[slots_.from];
    const std::int64_t room = setup_.population.limit - particles_.crowd(slots_.from).total;
    std::vector<Record> drops;
    for_each_drop([&](std::size_t k, const Vec<double, 2>& hole, double lead) {
        if (std::ssize(drops) >= room) {
            throw RunError(
                fmt::format("tap[{}] reached the limit of {} particles at t = {:.6g} s. Raise particle_limit, "
                            "add a sink, or close the tap sooner",
                            k, setup_.population.limit, before.time));
        }
        const Motion<double, 3> drop = nozzles_[k].emit(aims_[k], hole, lead);
        drops.push_back({vec<Real, D>(drop.position), 0, vec<Real, D>(drop.velocity), {}});
    });
    particles_.append(drops, before.next_id);
    Poured& after = poured_[slots_.to] = {step_.time, before.next_id + std::ssize(drops), {}};
    for (const Nozzle& nozzle : nozzles_) {
        after.layers.push_back(nozzle.layers_by(before.time));
    }
}

template <class Real, int D>
void Tank<Real, D>::reverse_pouring() {
    const std::vector<Record> by_drops = particles_.take_shadow_of_appended();
    auto by_drop = by_drops.begin();
    for_each_drop([&](std::size_t k, const Vec<double, 2>& hole, double lead) {
        const Motion<double, 3> adjoint{in_three(vec<double, D>(by_drop->position)),
                                        in_three(vec<double, D>(by_drop->velocity))};
        pull_back_by_duals([&](const auto& aim) { return nozzles_[k].emit(aim, hole, lead); }, adjoint,
                           [&](const Aim<double>& gain) { Add{}(by_aims_[k], gain); }, aims_[k]);
        ++by_drop;
    });
}

template <class Real, int D>
void Tank<Real, D>::drain() {
    const Obstacles<Real, D> sinks{sinks_.data(), sinks_.extent_int(0), periodicity_of<Real, D>(stage_.domain)};
    const int count = particles_.sources();
    select_kept(sinks, count, particles_.field(slots_.from).values, kept_);
    if (kept_.size() < count) {
        particles_.keep_only(kept_.items(), kept_.size());
    }
}

template <class Real, int D>
BodyContact<Real, D> Tank<Real, D>::contact_of(int body) const {
    return {{body_solids_.data() + body, 1, {}, Real(setup_.restitution), Real(setup_.clearance)},
            periodicity_of<Real, D>(stage_.domain),
            {Real(setup_.clearance), Real(setup_.stick_distance)}};
}

template <class Real, int D>
Meeting<Real, D> Tank<Real, D>::meeting_of(int body) const {
    return convert<Real>(Meeting<double, D>{bodies_.moves()[body], step_.grip, step_.length, step_.lead});
}

template <class Real, int D>
void Tank<Real, D>::touch(const Touch& hand) {
    if (hand.stir) {
        stir(particles_.crowd(slots_.to), stage_.domain, *hand.stir);
    }
    if (hand.push) {
        bodies_.push(*hand.push);
    }
    for (std::size_t k = 0; hand.taps_open && k < nozzles_.size(); ++k) {
        nozzles_[k].turn(*hand.taps_open, poured_[slots_.to].time);
    }
}

template <class Real, int D>
void Tank<Real, D>::begin_step(Slots slots, const Step& step) {
    slots_ = slots;
    step_ = step;
    particles_.begin_step(slots);
    if (!nozzles_.empty()) {
        pour();
    }
    if (sinks_.size() > 0) {
        drain();
    }
    if (bodies_.size() == 0) {
        return;
    }
    bodies_.advance(slots, step.time, step.length);
    const int count = particles_.sources();
    reserve(copies_, "nudged particles", particles_.capacity().total());
    Kokkos::deep_copy(part_of(copies_.data(), 0, count), part_of(particles_.field(slots.from).values, 0, count));
    for (int body = 0; body < bodies_.size(); ++body) {
        const Strike<D> strike =
            meet_body(contact_of(body), meeting_of(body), count, before_bodies(), source().values, strikes_);
        bodies_.add_load(body, force_per_impulse() * vec<double, 3 * D - 3>(strike), setup_.mass * strike[3 * D - 3]);
    }
}

template <class Real, int D>
auto Tank<Real, D>::source() const -> Field<Record> {
    const Field<Record> state = particles_.field(slots_.from);
    return {bodies_.size() > 0 && !nudges_in_place() ? copies_.data() : state.values, state.shadow};
}

template <class Real, int D>
auto Tank<Real, D>::before_bodies() const -> const Record* {
    return bodies_.size() > 0 && nudges_in_place() ? copies_.data() : particles_.field(slots_.from).values;
}

template <class Real, int D>
void Tank<Real, D>::end_step(Phases& phases) {
    particles_.end_step(phases);
    if (bodies_.size() > 0) {
        bodies_.sum_loads();
    }
}

template <class Real, int D>
void Tank<Real, D>::keep(Archive& archive, int state) {
    Poured& poured = poured_[state];
    archive("taps.time", poured.time);
    archive("taps.next_id", poured.next_id);
    archive.fixed("taps.layers", poured.layers.data(), nozzles_.size());
    for (Nozzle& nozzle : nozzles_) {
        nozzle.keep(archive, poured.time);
    }
    bodies_.keep(archive, state);
}

template <class Real, int D>
Grip<double, D> Tank<Real, D>::reverse() {
    Grip<double, D> by_grip{};
    if (bodies_.size() > 0) {
        // A nudged particle is the particle plus its changes, so the shadow that the model left stays, and gains
        // theirs.
        const int count = particles_.sources();
        const Field<Record> state = particles_.field(slots_.from);
        Kokkos::deep_copy(part_of(by_nudged_.data(), 0, count), part_of(state.shadow, 0, count));
        for (int body = 0; body < bodies_.size(); ++body) {
            const auto by_impulse = convert<Real>(force_per_impulse() * bodies_.by_load(body));
            const auto gain = convert<double>(reverse_meeting(contact_of(body), meeting_of(body), count, state,
                                                              by_nudged_.data(), by_impulse, by_meeting_));
            Add{}(bodies_.by_move(body), gain.move);
            Add{}(by_grip, gain.grip);
        }
        bodies_.reverse_motion();
    }
    if (!nozzles_.empty()) {
        reverse_pouring();
    }
    return by_grip;
}

template <class Real, int D>
void Tank<Real, D>::add_gradient(std::string_view name, int world, std::span<double> gradient) const {
    bodies_.add_gradient(name, gradient);
    // Sums one member of the starting particles' shadows from `first` up to `last`, as often as fits the gradient.
    const auto add_particles = [&](auto member, std::int64_t first, std::int64_t last) {
        const std::vector<Record> shadow = particles_.shadow_of(world);
        for (std::int64_t i = D * first; i < D * last; ++i) {
            gradient[i % gradient.size()] += (shadow[i / D].*member)[static_cast<int>(i % D)];
        }
    };
    if (name == "initial.positions" || name == "initial.velocities") {
        add_particles(name == "initial.positions" ? &Record::position : &Record::velocity, 0,
                      setup_.population.at_start);
    }
    for (std::int64_t k = 0, first = 0; k < std::ssize(fluid_ends_); first = std::max(first, fluid_ends_[k++])) {
        if (name == indexed_key("fluid", k, "velocity")) {
            add_particles(&Record::velocity, first, fluid_ends_[k]);
        }
    }
    for (std::size_t k = 0; k < by_aims_.size(); ++k) {
        if (name == indexed_key("tap", k, "at") || name == indexed_key("tap", k, "direction")) {
            std::copy_n((name.ends_with("at") ? by_aims_[k].at : by_aims_[k].direction).components, D,
                        gradient.begin());
        }
    }
}

template class Tank<float, 2>;
template class Tank<float, 3>;
template class Tank<double, 2>;
template class Tank<double, 3>;

} // namespace krene
