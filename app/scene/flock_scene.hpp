#pragma once

#include <krene/app/scene/stage_keys.hpp>
#include <krene/physics/flock/definition.hpp>

namespace krene::app {

struct FlockScene {
    flock::Definition definition;
    Output output;
    TrainingScene training;

    /// Every key of a scene with `model = "flock"`.
    void declare(Keys& scene);
};

} // namespace krene::app
