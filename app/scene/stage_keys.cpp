#include <krene/app/scene/stage_keys.hpp>

namespace krene::app {

void declare_heading(Keys& scene, std::string model, Stage& stage) {
    scene.required("model", model);
    scene.dimensions(stage.dimensions, "domain.min");
    scene.choice("precision", stage.precision, {"single", "double"});
    scene.choice("neighbors", stage.neighbors, {"hash", "tree"});
}

void declare_domain(Keys& scene, Stage& stage) {
    scene.table("domain", [&](Keys& keys) {
        keys.required("min", stage.domain.min);
        keys.required("max", stage.domain.max);
        keys.optional("periodic", stage.domain.periodic);
    });
}

void declare_ending(Keys& scene, Stage& stage, Output& output, TrainingScene& training, bool is_fluid) {
    scene.list("probe", stage.probes, [](Keys& keys, Probe& probe) {
        keys.required("name", probe.name);
        keys.choice("kind", probe.kind, probe_kind_names);
        keys.optional("at", probe.at);
        keys.optional("id", probe.id);
        keys.optional("body", probe.body);
    });
    declare_output(scene, output, true, is_fluid);
    training.declare(scene);
    stage.target = training.target_center();
}

} // namespace krene::app
