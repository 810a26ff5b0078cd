#pragma once

#include <krene/core/geometry/volume_mesh.hpp>

namespace krene::elastic {

enum class Material : std::uint8_t { neo_hookean, st_venant_kirchhoff };
enum class Plane : std::uint8_t { strain, stress };
enum class LinearSolver : std::uint8_t { cholesky, conjugate_gradients };

/// A part of the body at rest: what lies in one shape, or a group that the mesh names.
struct Selection {
    std::optional<Box> box{};
    std::optional<Sphere> sphere{};
    std::optional<Cylinder> cylinder{};
    std::optional<std::string> group{};
};

struct Part {
    Shape shape;
};

struct Body {
    std::shared_ptr<const VolumeMesh> mesh; ///< Before it is scaled. Without one, the box is meshed.
    double scale = 1;
    std::optional<Box> box;
    std::optional<double> spacing;
    std::vector<Part> parts; ///< If there are any, only their union is kept of the box.
    int order = 2;

    Material material = Material::neo_hookean;
    std::optional<Plane> plane;
    double young = 0;
    double poisson = 0.3;
    double density = 1000;
    double damping = 0; ///< The rate at which motion dies away, per second.
    Triple velocity{};  ///< At the start.
};

/// Unset values are the body's. Where regions overlap, the later one counts.
struct Region : Selection {
    std::optional<Material> material{};
    std::optional<double> young{};
    std::optional<double> poisson{};
    std::optional<double> density{};
};

struct Pin : Selection {
    Triple displacement{};
    std::array<bool, 3> axes{true, true, true};
};

struct Load {
    Triple at{};
    Triple force{};
};

/// A force per area at rest, on the boundary.
struct Traction : Selection {
    Triple stress{};
};

/// From a point of the body to another, or to an anchor in space.
struct Spring {
    Triple from{};
    std::optional<Triple> to{};
    std::optional<Triple> anchor{};
    double stiffness = 0;
    std::optional<double> rest_length{}; ///< Unset, its length at rest.
};

/// Fibres that pull with `activation * stress`.
struct Muscle : Selection {
    Triple direction{};
    double stress = 0;
    double activation = 0;
};

struct HalfSpace {
    Triple point{};
    Triple normal{}; ///< Out of the solid.
};

struct Collider {
    std::optional<HalfSpace> plane{};
    std::optional<Sphere> sphere{};
    std::optional<double> stiffness{}; ///< The pressure per depth.
};

/// One number that drives the body, such as "gravity.y", with its range.
struct Actuation {
    std::string parameter;
    double min = 0;
    double max = 0;
};

struct Probe {
    enum class Kind : std::uint8_t { displacement, position, center };

    std::string name;
    Kind kind = Kind::displacement;
    std::optional<Triple> at{};
};

struct Solver {
    std::optional<LinearSolver> linear;
    double tolerance = 1e-9;
    int load_steps = 1;
};

struct Time {
    double end = 0;
    std::optional<double> step{};
};

/// A whole problem in SI units, laid out like a scene file. In 2D it is a metre deep.
struct Definition {
    int dimensions = 3;
    Triple gravity{};
    Body body;
    std::vector<Region> regions;
    std::vector<Pin> pins;
    std::vector<Load> loads;
    std::vector<Traction> tractions;
    std::vector<Spring> springs;
    std::vector<Muscle> muscles;
    std::vector<Collider> colliders;
    std::vector<Actuation> actuations;
    std::vector<Probe> probes;
    Solver solver;
    std::optional<Time> time; ///< Without it, the body is in equilibrium.
};

} // namespace krene::elastic
