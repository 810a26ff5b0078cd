#pragma once

#include <krene/app/scene/common_keys.hpp>
#include <krene/app/scene/training_scene.hpp>
#include <krene/search/creature.hpp>

#include <optional>
#include <string>

namespace krene::app {

/// Everything in a scene whose model is "linkage".
struct LinkageScene {
    int dimensions = 2;
    linkage::Definition definition{};
    search::Behavior behavior{};
    std::optional<std::string> genome_file{};
    search::Goal goal{};
    Output output{};
    TrainingScene training{};

    void declare(Keys& scene);
};

} // namespace krene::app
