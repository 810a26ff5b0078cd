#include <krene/core/geometry/mass_properties.hpp>

#include <krene/core/error.hpp>
#include <krene/core/geometry/detail/boundary.hpp>

#include <string>

namespace krene {
namespace {

using namespace triples;

/// The integrals of 1, x and x x^T.
struct Moments {
    double volume = 0;
    Triple first{};
    std::array<Triple, 3> second{};

    /// For a simplex of n corners p with the sum s, the mean of x is s / n, and that of x x^T is
    /// (s s^T + sum of p p^T) / (n (n + 1)).
    void add_simplex(double size, std::initializer_list<Triple> points) {
        const auto n = static_cast<double>(points.size());
        const auto add_square = [&](const Triple& p) {
            for (int a = 0; a < 3; ++a) {
                second[a] = second[a] + size / (n * (n + 1)) * p[a] * p;
            }
        };
        Triple sum{};
        for (const Triple& point : points) {
            sum = sum + point;
            add_square(point);
        }
        add_square(sum);
        volume += size;
        first = first + size / n * sum;
    }
};

/// Cones over the shells count each point by its winding number. This takes off the excess along a bundle of lines.
void remove_overlaps(std::span<const Triangle> shells, int dimensions, Moments& moments) {
    const detail::TriangleTree tree(shells, shells.size());
    const Box& box = tree.bounds();
    const int rows = dimensions == 3 ? 256 : 4096;
    const int layers = dimensions == 3 ? rows : 1;
    const double dy = (box.max[1] - box.min[1]) / rows;
    const double dz = (box.max[2] - box.min[2]) / layers;
    for (int k = 0; k < layers; ++k) {
        const double z = dimensions == 3 ? box.min[2] + (k + 0.5) * dz : 0;
        for (int j = 0; j < rows; ++j) {
            const double y = box.min[1] + (j + 0.5) * dy;
            int winding = 0;
            double x = 0;
            for (const detail::Crossing& crossing : tree.crossings(y, z)) {
                if (const int excess = winding - (winding > 0 ? 1 : 0); excess != 0) {
                    const double size = (crossing.x - x) * dy * (dimensions == 3 ? dz : 1);
                    moments.add_simplex(-excess * size, {{x, y, z}, {crossing.x, y, z}});
                }
                winding += crossing.step;
                x = crossing.x;
            }
        }
    }
}

} // namespace

MassProperties mass_properties(const RepairedMesh& mesh, int dimensions) {
    detail::Boundary boundary = detail::boundary_of(mesh, dimensions);
    if (!boundary.has_inside) {
        throw InputError("the mesh has no clear inside: it has " + std::to_string(mesh.open_edges) + " open edges");
    }
    const std::span<Triangle> shells(boundary.triangles.data(), boundary.closed);
    Triple apex = center(bounds(mesh.mesh));
    apex[2] = dimensions == 3 ? apex[2] : 0;
    Moments moments;
    for (Triangle& triangle : shells) {
        std::ranges::transform(triangle, triangle.begin(), [&](const Triple& corner) { return corner - apex; });
        const auto& [a, b, c] = triangle;
        if (dimensions == 3) {
            moments.add_simplex(cone_volume({}, triangle), {{}, a, b, c});
        } else {
            moments.add_simplex(cross(a, b)[2] / 2, {{}, a, b});
        }
    }
    remove_overlaps(shells, dimensions, moments);

    // I = trace(C) - C, where C is the second moment about the centroid.
    const Triple offset = 1 / moments.volume * moments.first;
    MassProperties result{moments.volume, apex + offset, {}};
    for (int a = 0; a < 3; ++a) {
        const Triple row = moments.second[a] - moments.first[a] * offset;
        result.inertia[a] = result.inertia[a] - row;
        for (int b = 0; b < 3; ++b) {
            result.inertia[b][b] += row[a];
        }
    }
    return result;
}

} // namespace krene
