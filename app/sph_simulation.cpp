#include <krene/app/models.hpp>

#include <krene/app/scene/sph_scene.hpp>
#include <krene/core/io/vtu.hpp>
#include <krene/physics/sph/sph.hpp>

#include <fmt/core.h>

namespace krene::app {
namespace {

std::vector<Simulation::Quantity> derived_values(const sph::Settings& settings) {
    return {
        {.name = "sound speed", .value = settings.sound_speed.value_or(0), .unit = "m/s"},
        {.name = "background pressure", .value = settings.background_pressure.value_or(0), .unit = "Pa"},
        {.name = "support", .value = settings.support.value_or(0), .unit = "spacings"},
        {.name = "artificial viscosity", .value = settings.artificial_viscosity.value_or(0), .unit = ""},
    };
}

std::int64_t count_probe_columns(const sph::Definition& definition) {
    std::int64_t columns = 0;
    for (const sph::Probe& probe : definition.probes) {
        columns += std::ssize(sph::columns_of(probe, definition.dimensions));
    }
    return columns;
}

} // namespace

Simulation prepare_sph(const Document& document) {
    SphScene given;
    read_keys(document, [&](Keys& keys) { given.declare(keys); });
    const sph::Definition& definition = given.definition;
    const sph::Plan plan = sph::plan(definition);
    const Schedule schedule(definition.time.end, given.output.interval);
    SphScene filled{.definition = plan.definition, .output = {.interval = schedule.interval()}};

    return {
        .title = fmt::format("SPH in {}D, {} precision", definition.dimensions,
                             definition.precision == sph::Precision::single ? "single" : "double"),
        .scene = write_keys([&](Keys& keys) { filled.declare(keys); }),
        .schedule = schedule,
        .counts = {{.name = "fluid_particles", .value = plan.fluid_particles},
                   {.name = "wall_particles", .value = plan.wall_particles}},
        .derived = derived_values(plan.definition.sph),
        .time_step = plan.time_step,
        .memory_bytes = plan.memory_bytes,
        .frame_file_bytes = io::vtu_bytes(plan.fluid_particles, plan.frame_bytes),
        .probe_columns = count_probe_columns(definition),
        // As given, because the model holds its own defaults to a stricter standard than the user's choices.
        .make_model = [definition] { return sph::make_model(definition); },
    };
}

} // namespace krene::app
