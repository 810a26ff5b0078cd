#pragma once

#include <krene/app/scene/common_keys.hpp>
#include <krene/app/scene/training_scene.hpp>
#include <krene/reduced/reduction.hpp>

namespace krene::app {

struct ElasticScene {
    struct Reduce : reduced::Settings {
        Keys::List<std::string> compare;
        Keys::List<std::string> frame_files;
        std::optional<std::string> file;
        double tolerance = 0.05;
    };

    elastic::Definition definition;
    std::optional<std::string> mesh_file;
    std::optional<Reduce> reduce;
    Output output;
    TrainingScene training;

    /// Every key of a scene with `model = "elastic"`. If there is a mesh, the definition already has its dimensions.
    void declare(Keys& scene);
};

} // namespace krene::app
