#include <krene/app/scene/training_scene.hpp>

#include <krene/app/scene/common_keys.hpp>

#include <algorithm>
#include <numeric>

namespace krene::app {
namespace {

void declare_target(Keys& keys, TrainingScene::Target& target) {
    keys.optional("center", target.center);
    keys.optional_table("box", target.box, declare_box);
}

void declare_range(Keys& keys, Controller::Input& range) {
    keys.required("input", range.column);
    keys.required("min", range.min);
    keys.required("max", range.max);
}

void declare_controller(Keys& keys, TrainingScene::Network& network) {
    keys.optional("file", network.file);
    keys.optional("inputs", network.inputs);
    keys.optional("hidden", network.hidden);
    keys.choice("activation", network.activation, {"tanh", "linear"});
    keys.optional("initial", network.initial);
    keys.list("ranges", network.ranges, declare_range);
}

void declare_term(Keys& keys, TrainingScene::Term& term) {
    keys.optional("name", term.name);
    keys.required("probe", term.probe);
    keys.choice("reduce", term.reduce, {"min", "max", "mean", "final"});
    keys.optional("weight", term.weight);
    keys.optional("value", term.value);
    keys.optional("file", term.file);
    keys.optional("columns", term.columns);
}

void declare_train(Keys& keys, TrainingScene::Train& train) {
    keys.optional("parameters", train.parameters);
    keys.optional("updates", train.updates);
    keys.optional("batch", train.batch);
    keys.optional("targets", train.targets);
    keys.optional("unseen", train.unseen);
    keys.optional("seed", train.seed);
    keys.choice("optimiser", train.optimiser.method, {"adam", "sgd"});
    keys.optional("rate", train.optimiser.rate);
    keys.optional("decay", train.optimiser.decay);
    keys.optional("beta1", train.optimiser.betas[0]);
    keys.optional("beta2", train.optimiser.betas[1]);
    keys.optional("sample_clip", train.optimiser.sample_clip);
    keys.optional("clip", train.optimiser.clip);
    keys.optional("memory", train.memory);
}

} // namespace

void TrainingScene::declare(Keys& scene) {
    scene.optional_table("target", target, declare_target);
    scene.optional_table("controller", controller, declare_controller);
    scene.list("objective", objective, declare_term);
    scene.optional_table("train", train, declare_train);
    scene.optional_table("evolve", evolve, [](Keys& keys, EvolveScene& table) { table.declare(keys); });
}

std::optional<Triple> TrainingScene::target_center() const {
    if (!target || target->center || !target->box) {
        return target ? target->center : std::nullopt;
    }
    Triple middle{};
    std::ranges::transform(target->box->min, target->box->max, middle.begin(),
                           [](double min, double max) { return std::midpoint(min, max); });
    return middle;
}

std::optional<Box> TrainingScene::target_range() const {
    const std::optional<Triple> center = target_center();
    return center ? std::optional(target->box.value_or(Box{*center, *center})) : std::nullopt;
}

} // namespace krene::app
