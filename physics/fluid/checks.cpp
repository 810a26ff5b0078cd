#include <krene/physics/fluid/checks.hpp>

#include <krene/core/runtime.hpp>
#include <krene/physics/fluid/nozzle.hpp>
#include <krene/physics/particles/space.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace krene {

namespace {

void check_tap(const Checker& checker, const std::string& key, const Tap& tap, double spacing) {
    checker.check_place(key + ".at", tap.at);
    checker.check_direction(key + ".direction", tap.direction);
    Checker::check_positive(key + ".rate", tap.rate, 1e-30);
    Checker::check_range(key + ".width", tap.width, spacing / 2, 2000 * spacing);
    double last = -1;
    for (const double time : tap.schedule.value_or(std::vector<double>())) {
        Checker::require(time >= 0 && time > last && time < Checker::largest, key + ".schedule",
                         "must be times from zero on, each later than the last");
        last = time;
    }
}

void check_body(const Checker& checker, const std::string& key, Body& body) {
    checker.check_shape(key, body.shape, body.density || body.hollow ? ShapeUse::solid_body : ShapeUse::body);
    checker.check_angles(key + ".rotate", body.rotate);
    checker.check_angles(key + ".spin", body.spin);
    checker.check_angles(key + ".swing", body.swing);
    checker.check_vector(key + ".velocity", body.velocity);
    checker.check_vector(key + ".stroke", body.stroke);
    checker.check_vector(key + ".pivot", body.pivot.value_or(Triple{}));
    Checker::check_range(key + ".friction", body.friction, 0, 100);
    Checker::check_range(key + ".phase", body.phase, -360, 360);
    Checker::check_positive(key + ".period", body.period.value_or(1));
    Checker::check_range(key + ".stop", body.stop.value_or(0), 0, Checker::largest);
    const bool oscillates = body.stroke != Triple{} || body.swing;
    if (body.density) {
        Checker::check_positive(key + ".density", *body.density);
        Checker::require(!oscillates && !body.period && !body.stop && !body.pivot && !body.hollow, key + ".density",
                         "makes the body free, so it takes no stroke, swing, period, stop or pivot, and is not hollow");
    }
    Checker::require(!oscillates || body.period, key + ".period", "is missing, and a stroke or a swing needs it");
}

} // namespace

void check_fluid_stage(const Checker& checker, FluidStage& stage, double spacing) {
    checker.check_vector("gravity", stage.gravity);
    Checker::require(!stage.fluids.empty() || !stage.taps.empty() || stage.particles, "fluid",
                     "the scene needs at least one [[fluid]], a [[tap]] or [particles]");
    for (std::size_t k = 0; k < stage.fluids.size(); ++k) {
        checker.check_shape_inside(indexed_key("fluid", k), stage.fluids[k].shape);
        checker.check_vector(indexed_key("fluid", k, "velocity"), stage.fluids[k].velocity);
    }
    if (stage.particles) {
        Checker::require(stage.particles->table->positions.size() == stage.particles->table->velocities.size(),
                         "particles", "needs a velocity for each position");
        const std::string key = "particles.file";
        for (const Triple& velocity : stage.particles->table->velocities) {
            checker.check_vector(key, velocity);
        }
    }
    for (std::size_t k = 0; k < stage.taps.size(); ++k) {
        check_tap(checker, indexed_key("tap", k), stage.taps[k], spacing);
    }
    for (std::size_t k = 0; k < stage.sinks.size(); ++k) {
        checker.check_shape(indexed_key("sink", k), stage.sinks[k].shape, ShapeUse::volume);
    }
    Checker::require(std::ssize(stage.bodies) <= most_bodies, "body",
                     fmt::format("there may be at most {}", most_bodies));
    for (std::size_t k = 0; k < stage.bodies.size(); ++k) {
        check_body(checker, indexed_key("body", k), stage.bodies[k]);
    }
    for (std::size_t k = 0; k < stage.probes.size(); ++k) {
        const int body = stage.probes[k].body.value_or(0);
        Checker::require(
            !stage.probes[k].body || (body >= 0 && body < std::ssize(stage.bodies)), indexed_key("probe", k, "body"),
            fmt::format("there is no body {}: the scene has {}, counted from 0", body, stage.bodies.size()));
    }
}

Population count_particles(FluidStage& stage, const Filling& filling, const std::string& spacing_key, double end,
                           double bytes_each, double other_bytes) {
    const auto available = static_cast<double>(available_memory()) * stage.ranks.size();
    const double most = most_particles * stage.ranks.size();
    const double room = std::min((available - other_bytes) / bytes_each, most);
    const auto require_room = [&](const std::string& key, double count, const char* advice) {
        Checker::require(
            count <= room, key,
            fmt::format("gives at least {:.3g} fluid particles, and needs {:.3g} GiB of memory; the limit is "
                        "{:.3g} GiB and {:g} particles. Use a {}",
                        count, (count * bytes_each + other_bytes) / 0x1p30, available / 0x1p30, most, advice));
    };
    require_room(spacing_key, filling.least_count(), "larger spacing");
    const std::int64_t at_start = filling.count(static_cast<std::int64_t>(room));
    require_room(spacing_key, static_cast<double>(at_start), "larger spacing");
    filling.check_placing(spacing_key);
    if (stage.taps.empty()) {
        return {at_start, at_start};
    }
    if (!stage.particle_limit) {
        // All that the taps will pour, but no more than would fill the domain.
        double poured = 0;
        for (const Tap& tap : stage.taps) {
            const Nozzle nozzle(tap, filling.lattice(), stage.domain.min);
            poured += (nozzle.layers_by(end) + 1) * static_cast<double>(nozzle.holes().size());
        }
        const auto cells = vec<double, 3>(filling.lattice().cells);
        const double wanted =
            std::min({static_cast<double>(at_start) + poured, cells[0] * cells[1] * cells[2], room / 2});
        stage.particle_limit = static_cast<std::int64_t>(std::max(wanted, static_cast<double>(at_start)));
    }
    Checker::require(
        stage.particle_limit >= std::max<std::int64_t>(at_start, 1), "particle_limit",
        fmt::format("must be positive, and at least the {} particles that the scene starts with", at_start));
    require_room("particle_limit", static_cast<double>(*stage.particle_limit), "lower limit");
    return {at_start, *stage.particle_limit};
}

} // namespace krene
