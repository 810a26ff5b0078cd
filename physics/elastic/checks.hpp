#pragma once

#include <krene/physics/elastic/definition.hpp>

namespace krene::elastic {

/// Checks every value that does not depend on the mesh, and fills in defaults. Then makes the mesh, at its scale and
/// order. Throws InputError with the key at fault.
VolumeMesh checked_mesh(Definition& definition);

/// The one that the definition names, or else the best for a few solves with each matrix or for many.
LinearSolver solver_for(const Definition& definition, double elements, bool many_solves);

/// Roughly, at the peak of a solve.
double bytes_for(const Definition& definition, double elements, LinearSolver solver);

} // namespace krene::elastic
