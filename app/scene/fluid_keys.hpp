#pragma once

#include <krene/app/scene/stage_keys.hpp>
#include <krene/physics/fluid/definition.hpp>

namespace krene::app {

/// The heading, `gravity`, `particle_limit` and `[domain]`.
void declare_fluid_heading(Keys& scene, std::string model, FluidStage& stage);

/// `[[fluid]]`, `[particles]`, `[[tap]]`, `[[sink]]` and `[[body]]`.
void declare_contents(Keys& scene, FluidStage& stage);

} // namespace krene::app
