#pragma once

#include <krene/app/scene/common_keys.hpp>
#include <krene/app/scene/training_scene.hpp>
#include <krene/physics/particles/stage.hpp>

namespace krene::app {

/// `model`, `dimensions`, `precision` and `neighbors`, which open the scene of any particle model.
void declare_heading(Keys& scene, std::string model, Stage& stage);

/// `[domain]`
void declare_domain(Keys& scene, Stage& stage);

/// `[[probe]]`, `[output]` and the tables of training, which close it.
void declare_ending(Keys& scene, Stage& stage, Output& output, TrainingScene& training, bool is_fluid);

} // namespace krene::app
