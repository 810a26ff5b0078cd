#pragma once

#include <krene/physics/elastic/elastic.hpp>
#include <krene/physics/elastic/newton.hpp>

namespace krene::test {

/// Around the plane x = at.
inline elastic::Selection section(double at) {
    return {.box = Box{{at, -1e9, -1e9}, {at, 1e9, 1e9}}};
}

/// From x = 0, where it is clamped, with a square section about the axis and a probe at its tip.
inline elastic::Definition beam(int dimensions, double length, double thickness, int across) {
    const double z = dimensions == 3 ? thickness / 2 : 0;
    elastic::Definition definition;
    definition.dimensions = dimensions;
    definition.body.box = {{0, -thickness / 2, -z}, {length, thickness / 2, z}};
    definition.body.spacing = thickness / across;
    definition.body.young = 1e6;
    definition.pins = {{section(0)}};
    definition.probes = {{"tip", elastic::Probe::Kind::displacement, Triple{length, 0, 0}}};
    return definition;
}

/// Bent by gravity, with one of everything that can act on a body.
inline elastic::Definition busy_beam(int dimensions, unsigned variant) {
    const double z = dimensions == 3 ? 1 : 0;
    elastic::Definition definition = beam(dimensions, 1, 0.25, 4 - dimensions);
    definition.body.order = variant % 4 == 1 ? 1 : 2;
    definition.body.poisson = variant % 4 == 2 ? 0.495 : 0.3;
    definition.body.plane = dimensions == 3
                                ? std::nullopt
                                : std::optional(variant % 4 == 3 ? elastic::Plane::stress : elastic::Plane::strain);
    definition.regions = {{{.box = Box{{0.5, -1, -z}, {1, 1, z}}}, elastic::Material::st_venant_kirchhoff, 2e6}};
    definition.gravity = {1, -6, z};
    definition.pins[0].displacement = {0.02, 0.01, 0.01 * z};
    definition.loads = {{{0.8, 0.03, 0.02 * z}, {20, 30, 10 * z}}};
    definition.tractions = {{section(1), {500, -200, 100 * z}}};
    definition.springs = {
        {.from = {0.3, 0.1, 0}, .to = Triple{0.9, 0.11, 0.05 * z}, .stiffness = 3000, .rest_length = 0.5},
        {.from = {1, 0, 0}, .anchor = Triple{1.2, 0.5, 0.1 * z}, .stiffness = 500}};
    definition.muscles = {{{.box = Box{{0, -1, -z}, {0.6, 0, z}}}, {1, 0.2, 0.1 * z}, 1e5, 0.3}};
    definition.colliders = {{.plane = elastic::HalfSpace{{1, -0.13, 0}, {0.02, 1, 0.01 * z}}, .stiffness = 1e5},
                            {.sphere = Sphere{{0.5, -0.42, 0}, 0.3}, .stiffness = 1e5}};
    definition.probes.push_back({"center", elastic::Probe::Kind::center});
    definition.solver.tolerance = 1e-12;
    return definition;
}

/// In equilibrium.
inline std::vector<double> probes_of(const elastic::Definition& definition) {
    const auto problem = elastic::make_problem(definition);
    return elastic::make_model(problem, problem->values)->sample_probes();
}

} // namespace krene::test
