#pragma once

#include <krene/physics/elastic/system.hpp>

namespace krene::elastic {

/// What an implicit step adds to the energy: `factor |x - target|^2 / 2` under the mass.
struct Inertia {
    double factor = 0;
    Vector target{};
};

/// Follows a stable equilibrium from `start` to the values `end`, by Newton's method in as many steps as it takes, and
/// returns its coordinates. Throws RunError if it cannot.
Vector equilibrium(System& system, const Setting& start, const Vector& end, const Inertia& inertia = {});

/// From rest.
Vector equilibrium(System& system, const Vector& values);

/// Factorises the exact Hessian at an equilibrium and solves. Both throw RunError if it is not a stable one.
void factorise_stable(System& system, const Setting& at, double shift = 0);
Matrix solved(System& system, Matrix columns);

} // namespace krene::elastic
