#pragma once

#include <krene/physics/fluid/filling.hpp>
#include <krene/physics/viscoelastic/definition.hpp>

namespace krene::viscoelastic {

Filling filling_of(const Definition& definition);

/// How far particles' centres keep from every surface.
inline double clearance_of(const Settings& settings) {
    return 0.4 * settings.spacing;
}

inline bool has_springs(const Settings& settings) {
    return settings.spring_stiffness.value_or(settings.material >= Material::jelly ? 1 : 0) > 0;
}

/// Sets every coefficient that is unset from the material, and returns the longest stable step.
double fill_coefficients(Definition& definition, const Filling& filling);

/// The viscosity, per second, at which a particle's neighbours on the lattice together just stop its approach in a
/// step.
double most_viscosity(const Settings& settings, const Lattice& lattice, double step);

/// How many a particle has on average. The radius must be set.
double usual_neighbors(const Definition& definition);

} // namespace krene::viscoelastic
