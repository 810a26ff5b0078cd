#pragma once

#include <krene/core/linear/dense.hpp>
#include <krene/physics/elastic/definition.hpp>
#include <krene/physics/elastic/terms.hpp>

namespace krene::elastic {

using linear::Index;
using linear::Matrix;
using linear::Sparse;
using linear::Vector;

/// A definition, checked and discretised. With u the displacements, node by node, and a the values, the potential
/// energy is that of the terms less u . loads a. A fixed unknown is its entry of pins a.
struct Problem {
    /// Some consecutive values, by their key in a scene.
    struct Named {
        std::string name;
        int first = 0;
        int size = 1;
        bool positive = false;
    };

    /// Throws InputError with the key at fault.
    explicit Problem(Definition given);

    Definition definition; ///< With every default filled in, but for the time step and the linear solver.
    VolumeMesh mesh;
    LinearSolver solver;
    LinearSolver solver_for_modes;
    std::vector<Terms> terms;
    linear::Pattern pattern;

    std::vector<Named> names;
    Vector values;
    Vector unloaded;           ///< The values for which the body is in equilibrium at rest.
    std::vector<int> actuated; ///< The value that each actuation is.

    std::vector<double> masses; ///< By entry of the pattern.
    Sparse mass;
    Sparse loads;
    Sparse pins;
    std::vector<char> fixed;

    std::vector<std::string> probe_columns;
    Sparse probes; ///< They read probes u + probe_offsets.
    Vector probe_offsets;

    double size = 0; ///< The diagonal of its bounding box.
    double total_mass = 0;
    double rate_squared = 0; ///< E / (rho size^2), about the square of a stout body's lowest angular frequency.

    [[nodiscard]] int dimensions() const { return mesh.dimensions; }
    [[nodiscard]] Index unknowns() const { return std::ssize(fixed); }

    /// Null if there is none.
    [[nodiscard]] const Named* find(std::string_view name) const;

    /// The length under the mass of a displacement whose root mean square is `share` of the size.
    [[nodiscard]] double length_of(double share) const { return share * size * std::sqrt(total_mass); }
};

/// The motions that no pin or spring resists, found from the geometry, since rounding can hide them from a
/// factorisation. They are orthonormal under the mass.
Matrix rigid_modes(const Problem& problem);

/// Throws InputError if the body is loaded and has no equilibrium, since it can move freely.
void require_held(const Problem& problem);

} // namespace krene::elastic
