#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace krene {

/// A point or vector as a scene gives it. In 2D the last component is zero.
using Triple = std::array<double, 3>;

struct Box {
    Triple min{};
    Triple max{};
};

/// A disc in 2D.
struct Sphere {
    Triple center{};
    double radius = 0;
};

/// Flat-ended, between the centres of its two ends. 3D only.
struct Cylinder {
    Triple from{};
    Triple to{};
    double radius = 0;
};

struct RepairedMesh;
struct SampledMesh;

/// Triangles, which are scaled, rotated and translated in that order. In 2D, their cross-section at z = 0.
struct Mesh {
    std::string file{};
    double scale = 1;
    std::optional<std::vector<double>> rotate{}; ///< Degrees about x, y and z in turn, or about z alone.
    Triple translate{};

    std::shared_ptr<const RepairedMesh> surface{}; ///< Already placed. Whoever reads the file sets it.
    std::shared_ptr<const SampledMesh> sampled{};  ///< Set by a model's plan.
};

using Shape = std::variant<Box, Sphere, Cylinder, Mesh>;

} // namespace krene
