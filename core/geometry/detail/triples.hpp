#pragma once

// Vector algebra for mesh set-up. Unlike Vec it needs no Kokkos, so that a GPU build leaves these files to the host's
// compiler and its vector instructions.

#include <krene/core/geometry/triangle_mesh.hpp>

#include <algorithm>
#include <cmath>
#include <limits>

namespace krene::triples {

inline Triple operator+(const Triple& a, const Triple& b) {
    return {a[0] + b[0], a[1] + b[1], a[2] + b[2]};
}

inline Triple operator-(const Triple& a, const Triple& b) {
    return {a[0] - b[0], a[1] - b[1], a[2] - b[2]};
}

inline Triple operator*(double scale, const Triple& v) {
    return {scale * v[0], scale * v[1], scale * v[2]};
}

inline double dot(const Triple& a, const Triple& b) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

inline Triple cross(const Triple& a, const Triple& b) {
    return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

inline double length(const Triple& v) {
    return std::sqrt(dot(v, v));
}

/// Zero stays zero.
inline Triple unit(const Triple& v) {
    return 1 / std::max(length(v), 1e-150) * v;
}

inline constexpr double infinity = std::numeric_limits<double>::infinity();
inline constexpr Box empty_box{{infinity, infinity, infinity}, {-infinity, -infinity, -infinity}};

inline void grow(Box& box, const Triple& point) {
    for (int a = 0; a < 3; ++a) {
        box.min[a] = std::min(box.min[a], point[a]);
        box.max[a] = std::max(box.max[a], point[a]);
    }
}

inline Triple center(const Box& box) {
    return 0.5 * (box.min + box.max);
}

inline double diagonal(const Box& box) {
    return length(box.max - box.min);
}

using Triangle = std::array<Triple, 3>;

inline Triangle corners(const TriangleMesh& mesh, std::size_t triangle) {
    const auto& [a, b, c] = mesh.triangles[triangle];
    return {mesh.vertices[a], mesh.vertices[b], mesh.vertices[c]};
}

inline Triple centroid(const Triangle& triangle) {
    return 1.0 / 3 * (triangle[0] + triangle[1] + triangle[2]);
}

/// The normal, as long as the area.
inline Triple vector_area(const Triangle& triangle) {
    return 0.5 * cross(triangle[1] - triangle[0], triangle[2] - triangle[0]);
}

/// Of the tetrahedron from `apex`. It is positive if the triangle faces away.
inline double cone_volume(const Triple& apex, const Triangle& triangle) {
    return dot(triangle[0] - apex, vector_area(triangle)) / 3;
}

} // namespace krene::triples
