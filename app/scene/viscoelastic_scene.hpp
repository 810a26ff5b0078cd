#pragma once

#include <krene/app/scene/fluid_keys.hpp>
#include <krene/physics/viscoelastic/definition.hpp>

namespace krene::app {

struct ViscoelasticScene {
    viscoelastic::Definition definition;
    Output output;
    TrainingScene training;

    /// Every key of a scene with `model = "viscoelastic"`.
    void declare(Keys& scene);
};

} // namespace krene::app
