#include <krene/app/training/planner.hpp>

#include <krene/app/training/json_files.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

namespace krene::app {
namespace {

using Inputs = std::vector<Controller::Input>;

std::vector<std::string> names_of(const Inputs& inputs) {
    std::vector<std::string> names(inputs.size());
    std::ranges::transform(inputs, names.begin(), &Controller::Input::column);
    return names;
}

/// The columns that `name` stands for, with their usual ranges.
Inputs inputs_named(const std::string& key, const std::string& name, const ModelPorts& ports) {
    if (name == "time") {
        return {{.column = name, .min = 0, .max = ports.end}};
    }
    Inputs inputs;
    const ObservedColumns observed = ports.observed();
    for (std::size_t column = observed.first_target(); column < observed.size(); ++column) {
        if (name == "target" || name == observed.names()[column]) {
            const std::size_t axis = column - observed.first_target();
            inputs.push_back({observed.names()[column], ports.targets->min.at(axis), ports.targets->max.at(axis)});
        }
    }
    if (inputs.empty()) {
        require(name != "target", key, "the scene has no [target]");
        for (const std::string& column : ports.columns_of(key, name)) {
            inputs.push_back({.column = column});
        }
    }
    return inputs;
}

Inputs plan_inputs(const TrainingScene::Network& table, const ModelPorts& ports) {
    require(!table.inputs->empty(), "controller.inputs", "is empty; for a constant, train actuator[0].control");
    Inputs inputs;
    for (std::size_t k = 0; k < table.inputs->size(); ++k) {
        const Inputs own = inputs_named(element_key("controller.inputs", k), (*table.inputs)[k], ports);
        inputs.insert(inputs.end(), own.begin(), own.end());
    }
    for (std::size_t k = 0; k < table.ranges.size(); ++k) {
        const std::string key = element_key("controller.ranges", k);
        const auto& [name, min, max] = table.ranges[k];
        require(max > min, key + ".max", "must be above min");
        for (const Controller::Input& named : inputs_named(key + ".input", name, ports)) {
            const auto input = std::ranges::find(inputs, named.column, &Controller::Input::column);
            require(input != inputs.end(), key + ".input", fmt::format("\"{}\" is not in controller.inputs", name));
            *input = {named.column, min, max};
        }
    }
    return inputs;
}

Controller untrained_controller(TrainingScene::Network& table, const ModelPorts& ports, std::uint64_t seed) {
    require(ports.controls > 0, "controller", "has nothing to control; add an [[actuator]]");
    table.inputs = table.inputs.value_or(std::vector<std::string>{ports.targets ? "target" : "time"});
    table.hidden = table.hidden.value_or(std::vector{16});
    table.activation = table.activation.value_or(Activation::tanh);
    table.initial = table.initial.value_or(std::vector<double>(ports.controls));
    require(std::ranges::all_of(*table.hidden, [](int width) { return width >= 1 && width <= 1024; }),
            "controller.hidden", "a layer has from 1 to 1024 units");
    require(std::ssize(*table.initial) == ports.controls, "controller.initial",
            fmt::format("expected {} numbers, one per axis of each actuator", ports.controls));
    require(std::ranges::all_of(*table.initial, [](double value) { return std::abs(value) < 1; }), "controller.initial",
            "an output lies strictly between -1 and 1");

    const Inputs inputs = plan_inputs(table, ports);
    std::vector<int> widths = *table.hidden;
    widths.insert(widths.begin(), static_cast<int>(inputs.size()));
    widths.push_back(ports.controls);
    return {inputs, Network::untrained(widths, *table.activation, *table.initial, seed)};
}

/// A saved network brings its own shape. What the scene does state of it must agree.
void require_stated_shape(const TrainingScene::Network& table, const Candidate& saved, const ModelPorts& ports,
                          const std::string& file) {
    if (!saved.controller) {
        require(!table.inputs && !table.hidden && !table.activation && !table.initial, "controller.file",
                file + " holds parameters, but not the network that [controller] describes");
        return;
    }
    const auto& [inputs, network] = *saved.controller;
    const std::vector<int> hidden(network.widths.begin() + 1, network.widths.end() - 1);
    require(table.hidden.value_or(hidden) == hidden, "controller.hidden",
            fmt::format("{} has another shape, with hidden = [{}]", file, fmt::join(hidden, ", ")));
    require(table.activation.value_or(network.hidden) == network.hidden, "controller.activation",
            file + " has the other activation");
    require(!table.inputs || names_of(plan_inputs(table, ports)) == names_of(inputs), "controller.inputs",
            fmt::format("{} has another shape, with the inputs {}", file, fmt::join(names_of(inputs), ", ")));
}

} // namespace

Candidate load_candidate(const InputFile& file, const ModelPorts& ports) {
    try {
        Candidate candidate = parse_candidate(file.text);
        if (candidate.controller) {
            Senses(*candidate.controller, ports.observed(), ports.controls);
        }
        for (const auto& [name, values] : candidate.parameters) {
            const auto size = ports.parameter_sizes.find(name);
            if (size == ports.parameter_sizes.end() || size->second != values.size()) {
                throw InputError(fmt::format("the scene has no parameter {} of {} values", name, values.size()));
            }
        }
        return candidate;
    } catch (const InputError& error) {
        throw InputError(file.origin + ": " + error.what());
    }
}

Candidate Planner::plan_controller(TrainingScene::Network& table, std::uint64_t seed) const {
    if (!table.file) {
        return {.controller = untrained_controller(table, ports, seed)};
    }
    const std::string origin = document.resolve("controller.file", *table.file).string();
    Candidate saved = inputs.parse(document, "controller.file", *table.file, "controller",
                                   [&](const InputFile& file) { return load_candidate(file, ports); });
    require_stated_shape(table, saved, ports, origin);
    return saved;
}

} // namespace krene::app
