#pragma once

#include <krene/app/scene/fluid_keys.hpp>
#include <krene/physics/sph/definition.hpp>

namespace krene::app {

struct SphScene {
    sph::Definition definition;
    Output output;
    TrainingScene training;

    /// Every key of a scene with `model = "sph"`.
    void declare(Keys& scene);
};

} // namespace krene::app
