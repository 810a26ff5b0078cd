#pragma once

#include <krene/app/simulation.hpp>
#include <krene/physics/sph/sph.hpp>

namespace krene::app {

/// The scene's objective, or one that suits any scene, from a start that is moved a little off its special values.
Simulation::GradientProblem sph_gradient_problem(sph::Plan plan, const TrainingPlan& training);

} // namespace krene::app
