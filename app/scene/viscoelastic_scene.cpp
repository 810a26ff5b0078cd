#include <krene/app/scene/viscoelastic_scene.hpp>

namespace krene::app {

void ViscoelasticScene::declare(Keys& scene) {
    declare_fluid_heading(scene, "viscoelastic", definition);
    scene.table("viscoelastic", [&](Keys& keys) {
        viscoelastic::Settings& settings = definition.viscoelastic;
        keys.required("spacing", settings.spacing);
        keys.choice("material", settings.material, {"water", "honey", "jelly", "clay"});
        keys.optional("density", settings.density);
        keys.optional("mass", settings.mass);
        keys.optional("radius", settings.radius);
        for_each_coefficient([&](const char* name, std::optional<double>& value) { keys.optional(name, value); },
                             viscoelastic::coefficient_names, settings);
        keys.optional("stick_distance", settings.stick_distance);
    });
    declare_contents(scene, definition);
    scene.list("obstacle", definition.obstacles,
               [](Keys& keys, viscoelastic::Obstacle& obstacle) { declare_shape(keys, obstacle.shape); });
    scene.table("time", [&](Keys& keys) {
        keys.required("end", definition.time.end);
        keys.optional("step", definition.time.step);
    });
    declare_ending(scene, definition, output, training, true);
}

} // namespace krene::app
