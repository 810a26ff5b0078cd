#include <krene/core/geometry/outline.hpp>

#include <krene/core/geometry/solid.hpp>

#include <numbers>

namespace krene {

namespace {

using Point = Vec<double, 3>;
constexpr double pi = std::numbers::pi;

/// A ring of a surface of revolution: how far along the axis it lies, and its radius.
using Ring = std::array<double, 2>;

/// `frame` has the two radial directions and the axis. A box is a surface with four sides.
TriangleMesh revolved(const Point& center, const Vec<Point, 3>& frame, const std::vector<Ring>& rings, int sides) {
    TriangleMesh mesh;
    for (const auto& [height, radius] : rings) {
        const int first = static_cast<int>(mesh.vertices.size());
        for (int side = 0; side < sides; ++side) {
            const double angle = (2 * side + 1) * pi / sides;
            const Point point =
                center + height * frame[2] + radius * (std::cos(angle) * frame[0] + std::sin(angle) * frame[1]);
            mesh.vertices.push_back({point[0], point[1], point[2]});
            const int here = first + side;
            const int next = first + (side + 1) % sides;
            if (first > 0) {
                mesh.triangles.push_back({here - sides, next - sides, next});
                mesh.triangles.push_back({here - sides, next, here});
            }
        }
    }
    return welded(mesh, 1e-9 * sqrt(norm_squared(frame[0])));
}

} // namespace

TriangleMesh outline(const Shape& shape, int dimensions) {
    if (const auto* mesh = std::get_if<Mesh>(&shape)) {
        return mesh->surface->mesh;
    }
    const auto solid = Solid<double, 3>::from(shape, {});
    const Point& half = solid.half_size;
    Vec<Point, 3> frame{Point{half[0], 0, 0}, Point{0, half[1], 0}, Point{0, 0, half[2]}};
    const bool is_box = std::holds_alternative<Box>(shape);
    const double rim = is_box ? std::numbers::sqrt2 : 1;
    std::vector<Ring> rings{{-1, 0}, {-1, rim}, {1, rim}, {1, 0}};
    if (dimensions == 2) {
        rings = {{0, rim}, {0, 0}};
    } else if (std::holds_alternative<Sphere>(shape)) {
        rings.clear();
        for (int ring = 0; ring <= 24; ++ring) {
            rings.push_back({-std::cos(ring * pi / 24), std::sin(ring * pi / 24)});
        }
    } else if (!is_box) {
        const auto sides = across(solid.axis);
        frame = {solid.radius * sides[0], solid.radius * sides[1], solid.half_length * solid.axis};
    }
    return revolved(solid.center, frame, rings, is_box ? 4 : 48);
}

} // namespace krene
