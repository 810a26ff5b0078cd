#pragma once

#include <krene/autodiff/training/rollout.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace krene {

/// The adjoint against central differences, for one thing that the loss depends on.
struct GradientComparison {
    std::string name; ///< "controller", "controls", or a parameter's.
    int size = 0;

    /// Both derivatives: their lengths for a small vector, or along one random direction for a large one.
    double adjoint = 0;
    double differences = 0;

    /// Relative, at the best perturbation. Unset for a positive parameter that is zero, and so cannot move both ways.
    std::optional<double> error{};
    double perturbation = 0; ///< Relative to the largest value, or absolute if all are zero.
};

/// Compares the gradient of `trial` by its weights, its controls and every parameter of the batch, with the lengths
/// of the steps frozen. The batch should be in double precision, and one world is enough.
std::vector<GradientComparison> check_gradient(Rollout& rollout, const Trial& trial, std::uint64_t seed);

} // namespace krene
