#pragma once

#include <krene/app/scene/evolve_scene.hpp>
#include <krene/app/scene/keys.hpp>
#include <krene/autodiff/training/network.hpp>
#include <krene/autodiff/training/objective.hpp>
#include <krene/autodiff/training/trainer.hpp>

#include <optional>
#include <string>
#include <vector>

namespace krene::app {

/// The tables that any model's scene may add for control and training. Unset values follow from the others.
struct TrainingScene {
    struct Target {
        std::optional<Triple> center;
        std::optional<Box> box;
    };

    struct Network {
        std::optional<std::string> file;
        Keys::List<std::string> inputs;
        Keys::List<int> hidden;
        std::optional<Activation> activation;
        Keys::List<double> initial;
        std::vector<Controller::Input> ranges;
    };

    struct Term {
        std::optional<std::string> name;
        std::string probe;
        Reduction reduce = Reduction::mean;
        double weight = 1;
        Keys::List<double> value;
        std::optional<std::string> file;
        Keys::List<std::string> columns;
    };

    struct Train {
        Keys::List<std::string> parameters;
        Optimiser optimiser;
        int updates = TrainingSettings().updates;
        std::optional<int> batch;
        std::optional<int> targets;
        std::optional<int> unseen;
        int seed = 1;
        std::optional<double> memory;
    };

    std::optional<Target> target;
    std::optional<Network> controller;
    std::vector<Term> objective;
    std::optional<Train> train;
    std::optional<EvolveScene> evolve{};

    /// `[target]`, `[controller]`, `[[objective]]`, `[train]` and `[evolve]`.
    void declare(Keys& scene);

    /// As given, or else the middle of the box.
    [[nodiscard]] std::optional<Triple> target_center() const;

    /// The box, or else the centre as a point.
    [[nodiscard]] std::optional<Box> target_range() const;
};

} // namespace krene::app
