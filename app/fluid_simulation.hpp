#pragma once

// What turns the scene of either fluid into a Simulation.

#include <krene/app/particle_simulation.hpp>
#include <krene/physics/fluid/definition.hpp>

namespace krene::app {

/// Those that any fluid has.
ParameterPlaces parameters_in_fluid(FluidStage& stage);

/// Adds initial.positions and initial.velocities.
ModelPorts fluid_ports(const FluidStage& stage, double end, std::int64_t particles, const TrainingScene& training,
                       const ParameterPlaces& places);

/// `has_limit` is whether the scene gave its own particle_limit.
Backdrop fluid_backdrop(const FluidStage& stage, const ParameterPlaces& places, const Output& output, double spacing,
                        bool has_limit);

/// Adds the series of the bodies and of the surface, where there are any, and then does `choose_frames`.
void add_fluid_series(Simulation& simulation, const FluidStage& stage, const Output& output, double spacing,
                      std::int64_t particles, std::int64_t frame_bytes);

/// Fluid at rest sits on the kink between approaching and parting, where differences see half of each slope.
void stir(Simulation::GradientProblem& problem, const TrainingPlan& training, double speed);

} // namespace krene::app
