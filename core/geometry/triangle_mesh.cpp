#include <krene/core/geometry/triangle_mesh.hpp>

#include <krene/core/geometry/detail/triples.hpp>

#include <cstdint>
#include <numbers>
#include <unordered_map>

namespace krene {
namespace {

using namespace triples;

/// Exact at right angles, so that a flat mesh stays in a coordinate plane.
double sine(double degrees) {
    const double value = std::sin(std::fmod(degrees, 360) * std::numbers::pi / 180);
    return std::fmod(degrees, 90) == 0 ? std::round(value) : value;
}

/// Numbers points in order of arrival, and gives one within the tolerance of an earlier point that point's number.
class PointNumbers {
public:
    PointNumbers(const Box& box, double tolerance, std::size_t expected)
        : tolerance_(tolerance), cell_size_(std::max({16 * tolerance, diagonal(box) / (1 << 20), 1e-300})),
          origin_(box.min - 0.5 * Triple{cell_size_, cell_size_, cell_size_}) {
        cells_.reserve(expected);
    }

    int number(const Triple& point, std::vector<Triple>& points) {
        for (auto z = cell(point, 2, -1); z <= cell(point, 2, 1); ++z) {
            for (auto y = cell(point, 1, -1); y <= cell(point, 1, 1); ++y) {
                for (auto x = cell(point, 0, -1); x <= cell(point, 0, 1); ++x) {
                    for (auto [entry, end] = cells_.equal_range(key(x, y, z)); entry != end; ++entry) {
                        if (length(points[entry->second] - point) <= tolerance_) {
                            return entry->second;
                        }
                    }
                }
            }
        }
        const int added = static_cast<int>(points.size());
        cells_.emplace(key(cell(point, 0, 0), cell(point, 1, 0), cell(point, 2, 0)), added);
        points.push_back(point);
        return added;
    }

private:
    [[nodiscard]] std::int64_t cell(const Triple& point, int axis, int tolerances) const {
        return static_cast<std::int64_t>((point[axis] - origin_[axis] + tolerances * tolerance_) / cell_size_);
    }

    static std::int64_t key(std::int64_t x, std::int64_t y, std::int64_t z) { return x + (y << 21) + (z << 42); }

    double tolerance_;
    double cell_size_;
    Triple origin_;
    std::unordered_multimap<std::int64_t, int> cells_;
};

void drop_repeats(std::vector<std::array<int, 3>>& triangles) {
    std::vector<std::array<int, 4>> sorted; // The corners in order, and then the triangle's number.
    for (std::array<int, 3> triangle : triangles) {
        std::ranges::sort(triangle);
        sorted.push_back({triangle[0], triangle[1], triangle[2], static_cast<int>(sorted.size())});
    }
    std::ranges::sort(sorted);
    for (std::size_t i = 1; i < sorted.size(); ++i) {
        if (std::equal(sorted[i].begin(), sorted[i].begin() + 3, sorted[i - 1].begin())) {
            triangles[sorted[i][3]] = {};
        }
    }
    std::erase(triangles, std::array<int, 3>{});
}

} // namespace

Box bounds(const TriangleMesh& mesh) {
    Box box = empty_box;
    for (const auto& triangle : mesh.triangles) {
        for (const int vertex : triangle) {
            grow(box, mesh.vertices[vertex]);
        }
    }
    return box;
}

TriangleMesh placed(TriangleMesh mesh, const Placement& placement) {
    Triple sines{};
    Triple cosines{};
    for (int a = 0; a < 3; ++a) {
        sines[a] = sine(placement.rotate[a]);
        cosines[a] = sine(placement.rotate[a] + 90);
    }
    for (Triple& vertex : mesh.vertices) {
        vertex = placement.scale * vertex;
        for (int a = 0; a < 3; ++a) {
            const double u = vertex[(a + 1) % 3];
            const double v = vertex[(a + 2) % 3];
            vertex[(a + 1) % 3] = cosines[a] * u - sines[a] * v;
            vertex[(a + 2) % 3] = sines[a] * u + cosines[a] * v;
        }
        vertex = vertex + placement.translate;
    }
    return mesh;
}

TriangleMesh welded(const TriangleMesh& mesh, double tolerance) {
    TriangleMesh result;
    PointNumbers numbers(bounds(mesh), tolerance, mesh.vertices.size());
    std::vector<int> renumbered(mesh.vertices.size(), -1);
    for (std::array<int, 3> triangle : mesh.triangles) {
        for (int& vertex : triangle) {
            if (renumbered[vertex] < 0) {
                renumbered[vertex] = numbers.number(mesh.vertices[vertex], result.vertices);
            }
            vertex = renumbered[vertex];
        }
        if (const auto [a, b, c] = triangle; a != b && b != c && c != a) {
            result.triangles.push_back(triangle);
        }
    }
    drop_repeats(result.triangles);
    return result;
}

} // namespace krene
