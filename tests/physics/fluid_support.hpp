#pragma once

#include <krene/core/geometry/triangle_mesh.hpp>
#include <krene/core/math/vec.hpp>
#include <krene/physics/viscoelastic/viscoelastic.hpp>
#include <krene/tests/physics/sph_support.hpp>

namespace krene::test {

inline Mesh mesh_shape(const TriangleMesh& triangles, const Placement& placement = {}) {
    return {.file = "test.stl",
            .surface = std::make_shared<const RepairedMesh>(repaired(placed(triangles, placement)))};
}

/// The same scene for the other fluid.
inline viscoelastic::Definition as_viscoelastic(const sph::Definition& scene, viscoelastic::Material material = {}) {
    viscoelastic::Definition definition;
    static_cast<FluidStage&>(definition) = static_cast<const FluidStage&>(scene);
    definition.viscoelastic.spacing = scene.sph.spacing;
    definition.viscoelastic.material = material;
    for (const sph::Obstacle& obstacle : scene.obstacles) {
        definition.obstacles.push_back({obstacle.shape});
    }
    definition.time.end = scene.time.end;
    return definition;
}

/// SPH, and then viscoelastic water.
inline std::array<std::unique_ptr<Model>, 2> both_fluids(const sph::Definition& scene) {
    return {sph::make_model(scene), viscoelastic::make_model(as_viscoelastic(scene))};
}

/// An empty 2D tank.
inline sph::Definition flat_tank(double width, double height, double spacing, double end) {
    sph::Definition definition;
    definition.dimensions = 2;
    definition.gravity = {0, -9.81, 0};
    definition.domain.max = {width, height, 0};
    definition.sph.spacing = spacing;
    definition.time.end = end;
    return definition;
}

inline Vec<double, 3> mean_of(const std::vector<Shown>& particles, decltype(&Shown::position) member) {
    Vec<double, 3> sum{};
    for (const Shown& particle : particles) {
        sum += vec<double, 3>(particle.*member);
    }
    return 1.0 / static_cast<double>(particles.size()) * sum;
}

/// Each probe column's mean over time, from now until `end`.
inline std::vector<double> mean_probes(Model& model, double end) {
    std::vector<double> means(model.probe_columns().size());
    const double start = model.time();
    while (!model.reached(end)) {
        const double before = model.time();
        model.step(end);
        const std::vector<double> values = model.sample_probes();
        for (std::size_t k = 0; k < means.size(); ++k) {
            means[k] += values[k] * (model.time() - before) / (end - start);
        }
    }
    return means;
}

inline Probe of_body(const std::string& name, ProbeKind kind, int body = 0) {
    return {.name = name, .kind = kind, .body = body};
}

} // namespace krene::test
