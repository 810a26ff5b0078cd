#pragma once

#include <krene/physics/fluid/definition.hpp>

namespace krene::viscoelastic {

enum class Material : std::uint8_t { water, honey, jelly, clay };

/// The method's coefficients in SI units, which gradients can be taken by. T may also be an optional or a name.
template <class T, int D = 0>
struct Coefficients {
    T rest_density;
    T stiffness;           ///< m/s^2
    T near_stiffness;      ///< m/s^2
    T cohesion;            ///< What negative pressures are multiplied by. The method's own is 1.
    T linear_viscosity;    ///< 1/s
    T quadratic_viscosity; ///< 1/m
    T spring_stiffness;    ///< 1/s^2
    T plasticity;          ///< 1/s
    T yield;
    T friction;
    T stickiness; ///< 1/s^2
};

inline constexpr Coefficients<const char*> coefficient_names{
    "rest_density",     "stiffness",  "near_stiffness", "cohesion", "linear_viscosity", "quadratic_viscosity",
    "spring_stiffness", "plasticity", "yield",          "friction", "stickiness"};

/// Calls `visit` with each member of the records in turn.
template <class Visit, class... Records>
void for_each_coefficient(const Visit& visit, Records&... records) {
    visit(records.rest_density...);
    visit(records.stiffness...);
    visit(records.near_stiffness...);
    visit(records.cohesion...);
    visit(records.linear_viscosity...);
    visit(records.quadratic_viscosity...);
    visit(records.spring_stiffness...);
    visit(records.plasticity...);
    visit(records.yield...);
    visit(records.friction...);
    visit(records.stickiness...);
}

/// The material, and how it is discretised. Unset values follow from the material and the scene.
struct Settings : Coefficients<std::optional<double>> {
    double spacing = 0;
    Material material = Material::water;
    double density = 1000;
    std::optional<double> mass;   ///< Of a particle. Only bodies feel it.
    std::optional<double> radius; ///< Within which particles interact.
    std::optional<double> stick_distance;
};

struct Obstacle {
    Shape shape;
};

struct Time {
    double end = 0;
    std::optional<double> step;
};

/// A whole problem in SI units, laid out like a scene file.
struct Definition : FluidStage {
    Settings viscoelastic;
    std::vector<Obstacle> obstacles;
    Time time;
};

} // namespace krene::viscoelastic
