#include <krene/app/training/plan.hpp>

#include <krene/app/training/planner.hpp>
#include <krene/physics/particles/checker.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

namespace krene::app {
namespace {

void require_range(const std::string& name, double value, double low, double high) {
    Checker::check_range("train." + name, value, low, high);
}

void require_positive(const std::string& name, std::optional<double> value) {
    require(value.value_or(1) > 0, "train." + name, fmt::format("must be positive, not {}", value.value_or(1)));
}

void check_optimiser(const Optimiser& optimiser) {
    require_positive("rate", optimiser.rate);
    require_range("decay", optimiser.decay, 0, 1);
    require_range("beta1", optimiser.betas[0], 0, 0.999999);
    require_range("beta2", optimiser.betas[1], 0, 0.999999);
    require_positive("sample_clip", optimiser.sample_clip);
    require_positive("clip", optimiser.clip);
}

std::optional<Box> check_target(const std::optional<TrainingScene::Target>& target, const ModelPorts& ports) {
    if (!target) {
        return std::nullopt;
    }
    require(target->center || target->box, "target", "needs a center, a box or both");
    const ObservedColumns columns = ports.observed();
    for (std::size_t column = columns.first_target(); column < columns.size(); ++column) {
        require(columns.find(columns.names()[column]) == column, "target", "a probe has its name; rename the probe");
    }
    for (int axis = 0; target->box && axis < ports.dimensions; ++axis) {
        require(target->box->max.at(axis) >= target->box->min.at(axis), "target.box.max", "must not be below min");
    }
    return target->box;
}

TargetDistribution plan_targets(TrainingScene::Train& train, const std::optional<Box>& box, int dimensions) {
    train.targets = train.targets.value_or(box ? std::max(64, train.batch.value_or(0)) : 1);
    train.batch = train.batch.value_or(std::min(16, *train.targets));
    train.unseen = train.unseen.value_or(box ? 64 : 1);
    for (const auto& [name, count] :
         {std::pair{"targets", *train.targets}, {"batch", *train.batch}, {"unseen", *train.unseen}}) {
        require_range(name, count, 1, 1e6);
        require(box || count == 1, member_key("train", name), "must be 1, since there is no target.box to draw from");
    }
    require_range("batch", *train.batch, 1, *train.targets);
    if (!box) {
        return {};
    }
    return {.min = {box->min.begin(), box->min.begin() + dimensions},
            .max = {box->max.begin(), box->max.begin() + dimensions},
            .training = *train.targets,
            .unseen = *train.unseen};
}

} // namespace

ObservedColumns ModelPorts::observed() const {
    std::vector<std::string> columns;
    for (const Probe& probe : probes) {
        columns.insert(columns.end(), probe.columns.begin(), probe.columns.end());
    }
    return {columns, static_cast<std::size_t>(targets ? dimensions : 0)};
}

std::vector<std::string> ModelPorts::columns_of(const std::string& key, const std::string& name) const {
    std::vector<std::string> names;
    for (const Probe& probe : probes) {
        if (std::ranges::count(probe.columns, name) > 0) {
            return {name};
        }
        if (probe.name == name) {
            return probe.columns;
        }
        names.push_back(probe.name);
    }
    throw InputError(key, fmt::format("no probe is named \"{}\"; the scene has {}", name,
                                      names.empty() ? "none" : fmt::to_string(fmt::join(names, ", "))));
}

TrainingPlan plan_training(TrainingScene& scene, ModelPorts ports, const Document& document, InputFiles& inputs) {
    TrainingPlan plan;
    plan.ports = std::move(ports);
    const std::optional<Box> box = check_target(scene.target, plan.ports);
    if (scene.target) {
        scene.target->center = scene.target_center();
    }
    if (scene.evolve) {
        scene.evolve->complete();
        plan.evolve = *scene.evolve;
    }
    if (!scene.controller && scene.objective.empty() && !scene.train) {
        return plan;
    }

    TrainingScene::Train& train = scene.train.emplace(scene.train.value_or(TrainingScene::Train()));
    const Planner planner{plan.ports, document, inputs};
    if (scene.controller) {
        const std::optional<std::string>& file = scene.controller->file;
        plan.origin = file ? document.resolve("controller.file", *file).string() : "untrained";
        plan.start = planner.plan_controller(*scene.controller, train.seed);
    }
    plan.objective = planner.plan_objective(scene.objective);

    check_optimiser(train.optimiser);
    require_range("updates", train.updates, 0, 1e8);
    require_range("memory", train.memory.value_or(1), 1, 1e18);
    if (!train.parameters) {
        train.parameters.emplace(plan.start.controller ? 1 : 0, TrainingSettings::controller);
    }
    plan.settings = {.trained = *train.parameters,
                     .optimiser = train.optimiser,
                     .updates = train.updates,
                     .targets = plan_targets(train, box, plan.ports.dimensions),
                     .seed = static_cast<std::uint64_t>(train.seed),
                     .batch = train.batch};
    plan.memory = train.memory;
    return plan;
}

} // namespace krene::app
