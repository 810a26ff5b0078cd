#include <krene/physics/sph/watchdog.hpp>

#include <krene/core/error.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace krene::sph {

Watchdog::Watchdog(const Definition& definition, const Layout& layout, bool guard_compression)
    : definition_(definition), guard_compression_(guard_compression),
      expected_speed_(expected_speed(definition, layout)) {
    Definition standard = definition;
    standard.time.cfl = Time{}.cfl;
    stable_step_ = StepLimit(standard, layout)(expected_speed_, 0);
    patience_ = 4 * layout.fluid_extent() / definition.sph.sound_speed.value();
}

std::string Watchdog::likely_cause() const {
    if (definition_.time.step.value_or(0) > stable_step_) {
        return fmt::format("time.step is too long; use at most {:.3g} s, or leave it out", stable_step_);
    }
    if (!definition_.time.step && definition_.time.cfl > Time{}.cfl) {
        return fmt::format("time.cfl is too high; use at most {}", Time{}.cfl);
    }
    if (definition_.sph.sound_speed.value() < 5 * expected_speed_) {
        return fmt::format("sph.sound_speed is too low for this flow; use about {:.3g} m/s", 10 * expected_speed_);
    }
    return "too little damping for this flow; lower time.cfl, or raise sph.artificial_viscosity";
}

void Watchdog::check(const Report& report) {
    const auto blow_up = [&](const std::string& symptom) {
        throw RunError(fmt::format("the run blew up at step {} (t = {:.6g} s): {}. Likely cause: {}", report.step,
                                   report.time, symptom, likely_cause()));
    };
    if (report.broken) {
        blow_up("a particle's density or velocity is no longer physical");
    }
    if (report.speed > std::max(definition_.sph.sound_speed.value(), 10 * expected_speed_)) {
        blow_up(fmt::format("a particle moves at {:.3g} m/s, faster than sound", report.speed));
    }
    if (report.compressed_share < 0.1) {
        last_relaxed_ = report.time;
    } else if (guard_compression_ && report.time - last_relaxed_ > patience_) {
        throw RunError(fmt::format(
            "the water has stayed compressed up to step {} (t = {:.6g} s): {:.0f}% of it is over 5% too dense. Likely "
            "cause: the default sound speed of {:.3g} m/s is too low for this flow; set a higher sph.sound_speed",
            report.step, report.time, 100 * report.compressed_share, definition_.sph.sound_speed.value()));
    }
}

} // namespace krene::sph
