#include <krene/app/training/json_files.hpp>

#include <krene/app/stored_format.hpp>

#include <algorithm>

namespace krene::app {
namespace {

using Numbers = std::vector<double>;

constexpr StoredFormat controller_format{.kind = "controller", .version = 1};

Json network_to_json(const Controller& controller) {
    const Network& network = controller.network;
    Json json;
    for (const auto& [column, min, max] : controller.inputs) {
        json["inputs"].push_back({{"name", column}, {"min", min}, {"max", max}});
    }
    json["activation"] = network.hidden == Activation::tanh ? "tanh" : "linear";
    auto next = network.weights.begin();
    const auto take = [&](int count) {
        next += count;
        return Numbers(next - count, next);
    };
    for (int layer = 0; layer < network.layers(); ++layer) {
        std::vector<Numbers> rows(network.widths[layer + 1]);
        std::ranges::generate(rows, [&] { return take(network.widths[layer]); });
        json["layers"].push_back({{"weights", rows}, {"biases", take(network.widths[layer + 1])}});
    }
    return json;
}

Controller network_from_json(const Json& json) {
    Controller controller;
    for (const Json& input : json.at("inputs")) {
        controller.inputs.push_back({input.at("name"), input.at("min"), input.at("max")});
    }
    const std::string activation = json.at("activation");
    expect(activation == "tanh" || activation == "linear", "the activation is neither tanh nor linear");
    expect(!controller.inputs.empty() && !json.at("layers").empty(), "the network has no inputs or no layers");

    Network& network = controller.network;
    network.hidden = activation == "tanh" ? Activation::tanh : Activation::linear;
    network.widths = {static_cast<int>(controller.inputs.size())};
    for (const Json& layer : json.at("layers")) {
        const auto rows = layer.at("weights").get<std::vector<Numbers>>();
        const auto biases = layer.at("biases").get<Numbers>();
        const auto fits = [&](const Numbers& row) { return std::ssize(row) == network.widths.back(); };
        expect(!rows.empty() && rows.size() == biases.size() && std::ranges::all_of(rows, fits),
               fmt::format("layer {} has the wrong shape: expected a row of {} weights for each of its {} biases",
                           network.layers(), network.widths.back(), biases.size()));
        for (const Numbers& row : rows) {
            network.weights.insert(network.weights.end(), row.begin(), row.end());
        }
        network.weights.insert(network.weights.end(), biases.begin(), biases.end());
        network.widths.push_back(static_cast<int>(biases.size()));
    }
    return controller;
}

} // namespace

Json parameters_to_json(const ParameterValues& parameters) {
    Json json = Json::object();
    for (const auto& [name, values] : parameters) {
        json[name] = values.size() == 1 ? Json(values[0]) : Json(values);
    }
    return json;
}

Json statistics_to_json(const Objective& objective, const std::vector<Score>& scores) {
    Json json;
    for (const auto& [name, statistics] : statistics_of(objective, scores)) {
        json[name] = {{"mean", statistics.mean}, {"p90", statistics.percentile_90}, {"worst", statistics.worst}};
    }
    return json;
}

std::string to_json(const Candidate& candidate) {
    Json file = controller_format.new_file();
    file["network"] = candidate.controller ? network_to_json(*candidate.controller) : Json();
    file["parameters"] = parameters_to_json(candidate.parameters);
    return file.dump(2) + "\n";
}

Candidate parse_candidate(std::string_view text) {
    return controller_format.read_text(text, [](const Json& file) {
        Candidate candidate;
        if (!file.at("network").is_null()) {
            candidate.controller = network_from_json(file.at("network"));
        }
        for (const auto& [name, value] : file.at("parameters").items()) {
            candidate.parameters[name] = value.is_array() ? value.get<Numbers>() : Numbers{value.get<double>()};
        }
        expect(candidate.controller || !candidate.parameters.empty(), "it holds neither a network nor a parameter");
        return candidate;
    });
}

std::string to_json(const TrainingSummary& summary, const Simulation& simulation) {
    const TrainingPlan& plan = simulation.training;
    Json results;
    for (const Simulation::Count& count : simulation.counts) {
        results[count.name] = count.value;
    }
    if (summary.updates) {
        results["updates"] = *summary.updates;
        results["parameters"] = parameters_to_json(summary.parameters);
    }
    results["unseen_targets"] = plan.settings.targets.unseen;
    for (const auto& [name, scores] : summary.verdicts) {
        const Json unseen = statistics_to_json(plan.objective, scores);
        if (summary.updates) {
            results["unseen"] = unseen;
        } else {
            results["controllers"].push_back({{"file", name}, {"unseen", unseen}});
        }
    }
    return summary_text(summary, results);
}

} // namespace krene::app
