#include <krene/app/scene/linkage_scene.hpp>

namespace krene::app {
namespace {

void declare_rod(Keys& keys, linkage::Rod& rod) {
    keys.optional("name", rod.name);
    keys.required("from", rod.from);
    keys.required("to", rod.to);
    keys.required("length", rod.length);
    keys.required("mass", rod.mass);
    keys.optional("angle_degrees", rod.angle_degrees);
    keys.optional("limits_degrees", rod.limits_degrees);
}

void declare_ground(Keys& keys, linkage::Ground& ground) {
    keys.optional("friction", ground.friction);
    keys.optional("slope_degrees", ground.slope_degrees);
    keys.list("step", ground.steps, [](Keys& entry, linkage::Ground::Step& step) {
        entry.required("at", step.at);
        entry.required("rise", step.rise);
    });
}

void declare_start(Keys& keys, linkage::Start& start) {
    keys.optional("height", start.height);
    keys.optional("velocity", start.velocity);
    keys.optional("spin", start.spin);
}

void declare_goal(Keys& keys, search::Goal& goal) {
    keys.choice("measure", goal.measure, {"center_of_mass", "feet", "jump"});
    keys.choice("direction", goal.direction, {"right", "left"});
    keys.optional("feet", goal.feet);
    keys.optional("only_feet", goal.only_feet);
}

} // namespace

void LinkageScene::declare(Keys& scene) {
    std::string model = "linkage";
    scene.required("model", model);
    scene.dimensions(dimensions, "gravity");
    scene.choice("precision", definition.precision, {"single", "double"});
    scene.required("gravity", definition.gravity);
    scene.list("rod", definition.rods, declare_rod);
    scene.table("ground", [&](Keys& keys) { declare_ground(keys, definition.ground); });
    scene.table("start", [&](Keys& keys) { declare_start(keys, definition.start); });
    scene.table("behavior", [&](Keys& keys) {
        keys.optional("file", genome_file);
        keys.optional("pairs", behavior.pairs);
        keys.optional("interval", behavior.interval);
        keys.optional("time_constants", behavior.time_constants);
    });
    scene.table("goal", [&](Keys& keys) { declare_goal(keys, goal); });
    scene.table("time", [&](Keys& keys) {
        keys.required("end", definition.time.end);
        keys.optional("step", definition.time.step);
    });
    declare_output(scene, output);
    training.declare(scene);
}

} // namespace krene::app
