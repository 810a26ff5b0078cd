#pragma once

#include <krene/app/input_files.hpp>
#include <krene/app/scene/document.hpp>
#include <krene/app/scene/training_scene.hpp>
#include <krene/autodiff/training/trainer.hpp>

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace krene::app {

/// What a model offers to controllers and objectives.
struct ModelPorts {
    struct Probe {
        std::string name;
        std::vector<std::string> columns;
    };

    std::vector<Probe> probes;
    int dimensions = 3;
    std::optional<Box> targets; ///< Their distribution, or the one target as a point.
    int controls = 0;
    double end = 0;
    std::map<std::string, std::size_t> parameter_sizes;

    [[nodiscard]] ObservedColumns observed() const;

    /// The columns of a probe, or one column. Throws InputError, at `key`, if `name` is neither.
    [[nodiscard]] std::vector<std::string> columns_of(const std::string& key, const std::string& name) const;
};

/// A scene's controller, objective and training, checked and ready.
struct TrainingPlan {
    ModelPorts ports;
    Candidate start;
    std::string origin; ///< The file that `start` came from, "untrained", or empty if there is no controller.
    Objective objective;
    TrainingSettings settings;
    std::optional<std::int64_t> memory;
    EvolveScene evolve{.method = EvolveScene::Method::cma_es};

    [[nodiscard]] int batch() const { return settings.batch.value_or(1); }
};

/// Also fills in the defaults of `scene`, and points it at the copies of its files. Throws InputError with the key.
TrainingPlan plan_training(TrainingScene& scene, ModelPorts ports, const Document& document, InputFiles& inputs);

/// The content of a controller file. Throws InputError, with its name, unless it is whole and fits the model.
Candidate load_candidate(const InputFile& file, const ModelPorts& ports);

} // namespace krene::app
