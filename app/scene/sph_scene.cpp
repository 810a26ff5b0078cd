#include <krene/app/scene/sph_scene.hpp>

namespace krene::app {
namespace {

void declare_settings(Keys& keys, sph::Settings& settings) {
    keys.required("spacing", settings.spacing);
    keys.optional("density", settings.density);
    keys.optional("mass", settings.mass);
    keys.optional("viscosity", settings.viscosity);
    keys.optional("sound_speed", settings.sound_speed);
    keys.optional("exponent", settings.exponent);
    keys.optional("background_pressure", settings.background_pressure);
    keys.choice("kernel", settings.kernel, {"wendland", "cubic", "poly6_spiky"});
    keys.optional("support", settings.support);
    keys.choice("density_method", settings.density_method, {"continuity", "summation"});
    keys.optional("density_diffusion", settings.density_diffusion);
    keys.optional("acoustic_damping", settings.acoustic_damping);
    keys.optional("artificial_viscosity", settings.artificial_viscosity);
}

void declare_surface(Keys& keys, sph::Surface& surface) {
    keys.optional("slip", surface.slip);
    keys.optional("velocity", surface.velocity);
}

void declare_walls(Keys& keys, sph::Walls& walls, int dimensions) {
    keys.choice("kind", walls.kind, {"pressure", "collision"});
    keys.optional("restitution", walls.restitution);
    keys.optional("slip", walls.slip);
    for (int side = 0; side < 2 * dimensions; ++side) {
        keys.table(sph::side_names.at(side), [&](Keys& inner) { declare_surface(inner, walls.sides.at(side)); });
    }
}

void declare_obstacle(Keys& keys, sph::Obstacle& obstacle) {
    declare_shape(keys, obstacle.shape);
    declare_surface(keys, obstacle.surface);
}

void declare_actuator(Keys& keys, sph::Actuator& actuator) {
    declare_shape(keys, actuator.shape);
    keys.required("gain", actuator.gain);
    keys.optional("control", actuator.control);
}

void declare_time(Keys& keys, sph::Time& time) {
    keys.required("end", time.end);
    keys.optional("step", time.step);
    keys.optional("cfl", time.cfl);
    keys.choice("scheme", time.scheme, {"verlet", "euler"});
}

} // namespace

void SphScene::declare(Keys& scene) {
    declare_fluid_heading(scene, "sph", definition);
    scene.table("sph", [&](Keys& keys) { declare_settings(keys, definition.sph); });
    scene.table("walls", [&](Keys& keys) { declare_walls(keys, definition.walls, definition.dimensions); });
    declare_contents(scene, definition);
    scene.list("obstacle", definition.obstacles, declare_obstacle);
    scene.list("actuator", definition.actuators, declare_actuator);
    scene.table("time", [&](Keys& keys) { declare_time(keys, definition.time); });
    declare_ending(scene, definition, output, training, true);
}

} // namespace krene::app
