#pragma once

#include <krene/reduced/reduced_system.hpp>

namespace krene::reduced {

/// A reduced model, with all that it takes to tell whether it applies.
struct Model {
    Model() = default;
    Model(const Problem& problem, Matrix modes);

    int dimensions = 3;
    std::vector<Triple> nodes;
    std::vector<int> connectivity;

    Matrix basis;
    Vector frequencies; ///< In hertz, if it is of modes.
    std::optional<Cubature> cubature;

    Vector signature; ///< The materials, pins, masses and times that it was built for.
    Vector least;     ///< Of each value.
    Vector most;

    /// The greatest ratio of the two among its tests, or zero if it had none.
    double error_per_residual = 0;
};

/// How far a reduced run is from balance in the full space: the greatest length of the acceleration that the forces
/// left over would cause, over that of the displacement.
double residual_of(FullSystem& full, const ReducedSystem& reduced, const std::vector<Motion>& run);

/// Throws InputError unless the model is of the problem's mesh.
void require_same_mesh(const Model& model, const Problem& problem);

/// Whether a model serves a problem under some values.
struct Verdict {
    std::shared_ptr<ReducedSystem> system; ///< Null if it does not.
    std::string reason{};
    double estimated_error = std::numeric_limits<double>::quiet_NaN();
};

/// Runs the model, if the values are in its range, and estimates its relative error from its residual.
Verdict judge(const Model& model, const Problem& problem, const Vector& values, double tolerance);

} // namespace krene::reduced
