#include <krene/physics/flock/worlds.hpp>

namespace krene::flock {

namespace {

std::string key_of_weight(std::size_t k) {
    return std::string("flock.") + weight_names[k];
}

template <class Real, int D>
void fill_frame(Frame& frame, const Domain& domain, const Crowd<Boid<Real, D>>& crowd) {
    const Boid<Real, D>* boids = crowd.field.values;
    const int size = crowd.extent.per_world;
    begin_frame(frame, domain, boids, crowd.ids, size, 3);
    fill_field<Real>(
        frame.fields[1], "velocity", size, 3,
        KOKKOS_LAMBDA(std::int64_t i, int a) { return a < D ? boids[i].speed * boids[i].heading[a] : 0; });
    fill_field<Real>(
        frame.fields[2], "heading", size, 3,
        KOKKOS_LAMBDA(std::int64_t i, int a) { return a < D ? boids[i].heading[a] : 0; });
    fill_field<Real>(
        frame.fields[3], "predator", size, 1, KOKKOS_LAMBDA(std::int64_t i, int) { return boids[i].predator; });
}

} // namespace

template <class Real, int D>
Worlds<Real, D>::Worlds(Definition definition, int worlds)
    : ClockedBatch(worlds, definition.time.end, definition.time.step), definition_(std::move(definition)),
      start_(definition_), solver_(definition_, worlds),
      particle_probes_(
          definition_,
          [&](const auto& visit) {
              for (std::int64_t id = 0; id < definition_.boids(); ++id) {
                  visit(vec<double, D>(start_.boid(id).position));
              }
          },
          solver_.boids().capacity(), settings()),
      flock_probes_(definition_, solver_.boids().capacity()), weights_(worlds) {
    for (std::size_t k = 0; k < weight_names.size(); ++k) {
        const double weight = definition_.flock.weights[k];
        settings().declare({key_of_weight(k), 1, weight > 0}, {weight});
    }
}

template <class Real, int D>
void Worlds<Real, D>::begin() {
    for (int world = 0; world < worlds(); ++world) {
        Fields<Weights<Real, D>> weights{};
        for (std::size_t k = 0; k < weight_names.size(); ++k) {
            weights.components[k] = Real(settings().held(key_of_weight(k), world)[0]);
        }
        weights_[world] = from_fields<Weights<Real, D>>(weights);
    }
    by_weights_.assign(worlds(), {});
    particle_probes_.start(settings());
    solver_.boids().start(definition_.boids(), [&](Share ids, const auto& add) {
        for (int i = 0; i < ids.size() * worlds(); ++i) {
            const Boid<double, 3> boid = start_.boid(ids.first + i % ids.size());
            add({vec<Real, D>(boid.position), Real(boid.speed), vec<Real, D>(boid.heading), Real(boid.predator)});
        }
    });
}

template <class Real, int D>
void Worlds<Real, D>::keep_state(Archive& archive, int state) {
    solver_.boids().keep(archive, state);
}

template <class Real, int D>
void Worlds<Real, D>::prepare(const Step& step, Slots slots) {
    for (int world = 0; world < worlds(); ++world) {
        weights_[world].step = Real(step.lengths[world]);
    }
    phases().time("sort", [&] { solver_.prepare(slots, weights_); });
    last_state_ = slots.to;
}

template <class Real, int D>
std::vector<double> Worlds<Real, D>::sample_probes() {
    std::vector<double> values(probe_columns().size() * worlds());
    particle_probes_.sample(boids(), values);
    if (const auto* subdomain = solver_.boids().subdomain()) {
        flock_probes_.sample(boids(), values, {{solver_.with_ghosts(), *subdomain, solver_.sure_reach()}});
    } else {
        flock_probes_.sample(boids(), values);
    }
    return values;
}

template <class Real, int D>
std::vector<double> Worlds<Real, D>::step_back(const Step& /*step*/, Slots slots, std::span<const double> by_probes) {
    particle_probes_.reverse(boids(), by_probes);
    flock_probes_.reverse(boids(), by_probes, adjoint_);
    const auto gains = solver_.reverse(slots, adjoint_);
    for (int world = 0; world < worlds(); ++world) {
        Add{}(by_weights_[world], convert<double>(gains[world]));
    }
    return {};
}

template <class Real, int D>
std::vector<double> Worlds<Real, D>::gradient(std::string_view name, int world) const {
    std::ignore = settings().held(name, world);
    for (std::size_t k = 0; k < weight_names.size(); ++k) {
        if (name == key_of_weight(k)) {
            return {to_fields(by_weights_[world]).components[k]};
        }
    }
    return particle_probes_.by_target(world);
}

template <class Real, int D>
void Worlds<Real, D>::snapshot(Frame& frame) {
    fill_frame(frame, definition_.domain, boids());
}

template class Worlds<float, 2>;
template class Worlds<float, 3>;
template class Worlds<double, 2>;
template class Worlds<double, 3>;

} // namespace krene::flock
