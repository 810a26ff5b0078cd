#pragma once

#include <krene/app/training/runner.hpp>

namespace krene::app {

/// What will be trained, and how a gradient will be stored.
void print_training(const Simulation& simulation, const TrainingRig& rig);

void print_parameters(const ParameterValues& parameters);

/// With a box of targets it prints statistics, and otherwise the one score.
void print_verdict(const Objective& objective, const Verdict& verdict, bool has_box);

/// The trained parameters, the results on unseen targets, and the time taken.
void print_outcome(const TrainingPlan& plan, const TrainingSummary& summary);

/// Compares the adjoint with central differences, and prints both. Throws RunError if they disagree.
void report_gradient_check(const Simulation& simulation);

} // namespace krene::app
