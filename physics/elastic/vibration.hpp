#pragma once

#include <krene/physics/elastic/system.hpp>

namespace krene::elastic {

/// The lowest modes of the unloaded body, orthonormal under the mass. The rigid ones come first, at zero.
struct Modes {
    Vector frequencies; ///< In hertz, ascending.
    Matrix shapes;
    Index rigid = 0;
};

/// There are fewer than `count` only if the mesh has no more. It leaves the system ready for `static_response`.
Modes vibration_modes(FullSystem& system, int count);

/// Solves K x = forces at rest, apart from what moves the body rigidly. It follows `vibration_modes`.
Matrix static_response(FullSystem& system, const Modes& modes, const Matrix& forces);

/// A fiftieth of the period of the lowest elastic mode, but from 200 to 10,000 steps in the run.
double natural_step(const Problem& problem);

} // namespace krene::elastic
