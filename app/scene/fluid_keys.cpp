#include <krene/app/scene/fluid_keys.hpp>

namespace krene::app {
namespace {

void declare_tap(Keys& keys, Tap& tap) {
    keys.required("at", tap.at);
    keys.required("direction", tap.direction);
    keys.required("rate", tap.rate);
    keys.required("width", tap.width);
    keys.optional("schedule", tap.schedule);
}

void declare_body(Keys& keys, Body& body) {
    declare_shape(keys, body.shape);
    keys.optional("density", body.density);
    keys.optional("rotate", body.rotate);
    keys.optional("velocity", body.velocity);
    keys.optional("spin", body.spin);
    keys.optional("friction", body.friction);
    keys.optional("stroke", body.stroke);
    keys.optional("swing", body.swing);
    keys.optional("period", body.period);
    keys.optional("phase", body.phase);
    keys.optional("stop", body.stop);
    keys.optional("pivot", body.pivot);
    keys.optional("hollow", body.hollow);
}

} // namespace

void declare_fluid_heading(Keys& scene, std::string model, FluidStage& stage) {
    declare_heading(scene, std::move(model), stage);
    scene.optional("gravity", stage.gravity);
    scene.optional("particle_limit", stage.particle_limit);
    declare_domain(scene, stage);
}

void declare_contents(Keys& scene, FluidStage& stage) {
    scene.list("fluid", stage.fluids, [](Keys& keys, Fluid& fluid) {
        declare_shape(keys, fluid.shape);
        keys.optional("velocity", fluid.velocity);
    });
    scene.optional_table("particles", stage.particles,
                         [](Keys& keys, GivenParticles& given) { keys.required("file", given.file); });
    scene.list("tap", stage.taps, declare_tap);
    scene.list("sink", stage.sinks, [](Keys& keys, Sink& sink) { declare_shape(keys, sink.shape); });
    scene.list("body", stage.bodies, declare_body);
}

} // namespace krene::app
