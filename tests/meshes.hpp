#pragma once

// Meshes whose shapes are known in closed form.

#include <krene/core/geometry/detail/triples.hpp>

#include <numbers>

namespace krene::test {

/// The image of the unit square under `point(u, v)`. Its seams and poles are not welded.
template <class Function>
TriangleMesh patch(int columns, int rows, const Function& point) {
    TriangleMesh mesh;
    for (int j = 0; j <= rows; ++j) {
        for (int i = 0; i <= columns; ++i) {
            const int n = static_cast<int>(mesh.vertices.size());
            mesh.vertices.push_back(point(double(i) / columns, double(j) / rows));
            if (i < columns && j < rows) {
                mesh.triangles.push_back({n, n + 1, n + columns + 2});
                mesh.triangles.push_back({n, n + columns + 2, n + columns + 1});
            }
        }
    }
    return mesh;
}

inline TriangleMesh both(TriangleMesh mesh, const TriangleMesh& other) {
    const int shift = static_cast<int>(mesh.vertices.size());
    mesh.vertices.insert(mesh.vertices.end(), other.vertices.begin(), other.vertices.end());
    for (const auto& [a, b, c] : other.triangles) {
        mesh.triangles.push_back({a + shift, b + shift, c + shift});
    }
    return mesh;
}

/// Two triangles a face, with the top face last. Half of them face inward.
inline TriangleMesh box_mesh(const Box& box) {
    TriangleMesh mesh;
    for (int face = 0; face < 6; ++face) {
        mesh = both(mesh, patch(1, 1, [&](double u, double v) {
                        Triple point = face % 2 == 0 ? box.min : box.max;
                        const int a = (face / 2 + 1) % 3;
                        const int b = (face / 2 + 2) % 3;
                        point[a] = std::lerp(box.min[a], box.max[a], u);
                        point[b] = std::lerp(box.min[b], box.max[b], v);
                        return point;
                    }));
    }
    return mesh;
}

inline Triple around_z(double radius, double turns, double z) {
    return {radius * std::cos(2 * std::numbers::pi * turns), radius * std::sin(2 * std::numbers::pi * turns), z};
}

/// About 4 rings^2 triangles. It reaches the part `height` of the way from the south pole to the north.
inline TriangleMesh sphere_mesh(double radius, int rings, double height = 1) {
    return patch(2 * rings, rings, [&](double u, double v) {
        const double angle = std::numbers::pi * height * v;
        return around_z(radius * std::sin(angle), u, -radius * std::cos(angle));
    });
}

/// It goes the part `turns` of the way around z.
inline TriangleMesh torus_mesh(double major, double minor, int columns, int rows, double turns = 1) {
    return patch(columns, rows, [&](double u, double v) {
        const Triple section = around_z(minor, v, 0);
        return around_z(major + section[0], turns * u, section[1]);
    });
}

inline TriangleMesh tube_mesh(double radius, double height) {
    return patch(24, 3, [&](double u, double v) { return around_z(radius, u, height * v); });
}

/// The unit square in the plane z = 0.
inline TriangleMesh plate_mesh(int cells = 1) {
    return patch(cells, cells, [](double u, double v) { return Triple{u, v, 0}; });
}

/// The signed volume that the triangles enclose, as they face.
inline double enclosed_volume(const TriangleMesh& mesh) {
    double volume = 0;
    for (std::size_t t = 0; t < mesh.triangles.size(); ++t) {
        volume += triples::cone_volume(mesh.vertices[0], triples::corners(mesh, t));
    }
    return volume;
}

/// Whether every edge is run along as often one way as the other.
inline bool is_closed(const TriangleMesh& mesh) {
    std::vector<std::array<int, 2>> forward;
    std::vector<std::array<int, 2>> backward;
    for (const auto& triangle : mesh.triangles) {
        for (int k = 0; k < 3; ++k) {
            forward.push_back({triangle[k], triangle[(k + 1) % 3]});
            backward.push_back({triangle[(k + 1) % 3], triangle[k]});
        }
    }
    std::ranges::sort(forward);
    std::ranges::sort(backward);
    return forward == backward;
}

} // namespace krene::test
