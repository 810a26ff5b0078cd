#include <krene/physics/flock/start.hpp>

#include <krene/core/error.hpp>
#include <krene/core/random.hpp>
#include <krene/physics/particles/space.hpp>

#include <numbers>

namespace krene::flock {

namespace {

enum class Draw : std::uint8_t { place, heading };

} // namespace

Start::Start(const Definition& definition)
    : definition_(definition),
      region_(Solid<double, 3>::from(definition.flock.start.value_or(Box{definition.domain.min, definition.domain.max}),
                                     definition.domain.min)),
      obstacles_(solids_of<double, 3>(definition.obstacles, definition.domain, Side::host)),
      enclosure_(enclosure_of<double, 3>(definition.domain, obstacles_, 0, clearance_of(definition.flock))) {}

bool Start::is_free(const Vec<double, 3>& place) const {
    bool free = obstacles_.empty() || enclosure_.proximity(place).distance > 0;
    for (int a = 0; a < definition_.dimensions; ++a) {
        free = free && (definition_.domain.periodic[a] || (place[a] >= 0 && place[a] <= enclosure_.size[a]));
    }
    return free;
}

Vec<double, 3> Start::place(std::int64_t id) const {
    constexpr std::uint64_t most_tries = 1 << 14;
    const RandomStream random(static_cast<std::uint64_t>(definition_.flock.seed), Draw::place);
    for (std::uint64_t attempt = id * most_tries; attempt < (id + 1) * most_tries; ++attempt) {
        Vec<double, 3> point{};
        for (int a = 0; a < definition_.dimensions; ++a) {
            point[a] = region_.center[a] + random.uniform(3 * attempt + a, -1, 1) * region_.half_size[a];
        }
        if (region_.proximity(point).distance <= 0 && is_free(point)) {
            return point;
        }
    }
    throw InputError(definition_.flock.start ? "flock.start" : "obstacle", "the obstacles leave no room for boids");
}

/// Archimedes: a point uniform on a sphere is uniform in height.
Vec<double, 3> Start::heading(std::int64_t id, const std::optional<Triple>& given) const {
    if (given) {
        return 1 / sqrt(norm_squared(vec<double, 3>(*given))) * vec<double, 3>(*given);
    }
    const RandomStream random(static_cast<std::uint64_t>(definition_.flock.seed), Draw::heading);
    const auto draw = 2 * static_cast<std::uint64_t>(id);
    const double angle = random.uniform(draw, 0, 2 * std::numbers::pi);
    const double height = definition_.dimensions == 3 ? random.uniform(draw + 1, -1, 1) : 0;
    const double ring = sqrt(1 - square(height));
    return {ring * std::cos(angle), ring * std::sin(angle), height};
}

Boid<double, 3> Start::boid(std::int64_t id) const {
    const Settings& flock = definition_.flock;
    if (id < flock.count) {
        return {place(id), flock.speed, heading(id, flock.heading), 0};
    }
    const Predator& predator = definition_.predators[id - flock.count];
    return {vec<double, 3>(predator.at) - vec<double, 3>(definition_.domain.min), flock.predator_speed.value(),
            heading(id, predator.heading), 1};
}

} // namespace krene::flock
