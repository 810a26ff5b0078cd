#include <krene/physics/flock/flock.hpp>

#include <krene/core/runtime.hpp>
#include <krene/physics/flock/solver.hpp>
#include <krene/physics/flock/start.hpp>
#include <krene/physics/particles/checker.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <numbers>

namespace krene::flock {

namespace {

void fill_defaults(Definition& definition) {
    Settings& flock = definition.flock;
    flock.separation_radius = flock.separation_radius.value_or(flock.radius * 2 / 3);
    flock.sight = flock.sight.value_or(2 * flock.radius);
    flock.min_speed = flock.min_speed.value_or(0.5 * flock.speed);
    flock.max_speed = flock.max_speed.value_or(1.5 * flock.speed);
    flock.predator_speed = flock.predator_speed.value_or(1.25 * flock.speed);
    flock.turn_rate = flock.turn_rate.value_or(3 * flock.speed / flock.radius * 180 / std::numbers::pi);
    // The top of a tree is built by few threads, which is slow on a GPU.
    const bool prefers_hash = !flock.nearest && !std::is_same_v<MemorySpace, Kokkos::HostSpace>;
    definition.neighbors = definition.neighbors.value_or(prefers_hash ? Structure::hash : Structure::tree);
}

void check_settings(const Checker& checker, const Settings& flock) {
    Checker::check_positive("flock.separation_radius", flock.separation_radius.value());
    Checker::require(flock.separation_radius <= flock.radius, "flock.separation_radius",
                     "must not be above flock.radius");
    Checker::check_range("flock.nearest", flock.nearest.value_or(1), 1, 255);
    Checker::check_range("flock.field_of_view", flock.field_of_view, 10, 360);
    Checker::check_positive("flock.sight", flock.sight.value());
    Checker::check_range("flock.min_speed", flock.min_speed.value(), 0, flock.speed);
    Checker::check_range("flock.max_speed", flock.max_speed.value(), flock.speed, 2 * Checker::largest);
    Checker::check_positive("flock.predator_speed", flock.predator_speed.value());
    Checker::check_positive("flock.turn_rate", flock.turn_rate.value());
    for (std::size_t k = 0; k < weight_names.size(); ++k) {
        Checker::check_range(std::string("flock.") + weight_names[k], flock.weights[k], 0, 1000);
    }
    if (flock.heading) {
        checker.check_direction("flock.heading", *flock.heading);
    }
}

void check_contents(const Checker& checker, Definition& definition) {
    if (definition.flock.start) {
        checker.check_shape_inside("flock.start", *definition.flock.start);
    }
    for (std::size_t k = 0; k < definition.obstacles.size(); ++k) {
        checker.check_shape(indexed_key("obstacle", k), definition.obstacles[k].shape);
    }
    for (std::size_t k = 0; k < definition.goals.size(); ++k) {
        checker.check_place(indexed_key("goal", k, "at"), definition.goals[k].at);
        Checker::check_range(indexed_key("goal", k, "weight"), definition.goals[k].weight, -1000, 1000);
    }
    const Start start(definition);
    for (int id = 0; id < std::min<std::int64_t>(definition.flock.count, 100); ++id) {
        std::ignore = start.boid(id);
    }
    for (std::size_t k = 0; k < definition.predators.size(); ++k) {
        const Predator& predator = definition.predators[k];
        checker.check_place(indexed_key("predator", k, "at"), predator.at);
        checker.check_direction(indexed_key("predator", k, "heading"), predator.heading.value_or(Triple{1, 0, 0}));
        Checker::require(start.is_free(start.boid(definition.flock.count + static_cast<std::int64_t>(k)).position),
                         indexed_key("predator", k, "at"), "is inside an obstacle");
    }
    checker.check_probes({ProbeKind::polarisation, ProbeKind::nearest});
    for (std::size_t k = 0; k < definition.probes.size(); ++k) {
        Checker::check_range(indexed_key("probe", k, "id"), static_cast<double>(definition.probes[k].id.value_or(0)), 0,
                             static_cast<double>(definition.boids() - 1));
    }
}

/// By default a boid crosses its separation radius in ten steps, or more if its rules are strong.
void settle_step(Definition& definition) {
    const Settings& flock = definition.flock;
    const double fastest = std::max(flock.speed, definition.predators.empty() ? 0 : flock.predator_speed.value());
    const double strongest = std::max(*std::max_element(flock.weights.begin(), flock.weights.end()) / 4, 1.0);
    const double natural = flock.separation_radius.value() / (10 * fastest * strongest);
    Checker::check_time(definition.time.end, definition.time.step);
    definition.time.step = definition.time.step.value_or(std::min(natural, definition.time.end));
    Checker::require(
        *definition.time.step * fastest <= flock.radius, "time.step",
        fmt::format("must be at most {:g} s, in which a boid flies its whole radius", flock.radius / fastest));
}

} // namespace

Plan plan(const Definition& definition) {
    Plan plan{definition};
    Definition& filled = plan.definition;
    const Settings& flock = filled.flock;
    Checker checker(filled);
    Checker::check_positive("flock.radius", flock.radius);
    Checker::check_positive("flock.speed", flock.speed);
    fill_defaults(filled);
    Checker::check_range("flock.count", static_cast<double>(flock.count), 1, 2e8 * filled.ranks.size());
    check_settings(checker, flock);
    Checker::require(!flock.nearest || filled.neighbors == Structure::tree, "neighbors",
                     "only the tree can find the nearest boids, which flock.nearest asks for");
    checker.check_domain(definition.flock.separation_radius ? "flock.separation_radius" : "flock.radius",
                         flock.separation_radius.value(), flock.nearest ? 0 : flock.radius);
    settle_step(filled);
    check_contents(checker, filled);

    const std::int64_t available = available_memory() * filled.ranks.size();
    const Batch::Footprint bytes =
        filled.with_space([&]<class Real, int D> { return Solver<Real, D>::footprint(filled, 1); });
    plan.state_bytes = bytes.per_state;
    plan.frame_bytes = filled.boids() * frame_bytes_per_particle(filled, 7);
    plan.memory_bytes = bytes.fixed + 2 * bytes.per_state + plan.frame_bytes;
    Checker::require(plan.memory_bytes <= available, "flock.count",
                     fmt::format("these boids need {:.3g} GiB of memory, and there is {:.3g} GiB",
                                 static_cast<double>(plan.memory_bytes) / 0x1p30,
                                 static_cast<double>(available) / 0x1p30));
    return plan;
}

} // namespace krene::flock
