#include <krene/core/geometry/sampled_mesh.hpp>

#include <krene/core/geometry/distance_field.hpp>

namespace krene {

namespace {

template <int D>
DistanceGrid<double, 3> in_three(const DistanceGrid<double, D>& grid) {
    return {vec<double, 3>(joined(grid.origin, Vec<double, 1>{})),
            grid.pitch,
            grid.clearance,
            vec<int, 3>(joined(grid.cells, Vec<int, 1>{})),
            grid.coarse,
            grid.bricks,
            grid.fine};
}

/// Whether the far side lies within `depth` behind a fiftieth of the surface. In 2D only faces that are cut count.
template <int D>
bool is_thin(const TriangleMesh& mesh, const DistanceGrid<double, D>& grid, double depth,
             const std::optional<Box>& clip) {
    double area = 0;
    double thin = 0;
    for (const auto& [i, j, k] : mesh.triangles) {
        const auto a = vec<double, 3>(mesh.vertices[i]);
        const auto b = vec<double, 3>(mesh.vertices[j]);
        const auto c = vec<double, 3>(mesh.vertices[k]);
        const auto normal = vec<double, D>(cross(b - a, c - a));
        const auto middle = vec<double, D>(1.0 / 3 * (a + b + c));
        const double size = sqrt(norm_squared(normal));
        bool counts = size > 0 && (D == 3 || min(min(a[2], b[2]), c[2]) * max(max(a[2], b[2]), c[2]) <= 0);
        for (int axis = 0; clip && axis < D; ++axis) {
            counts = counts && middle[axis] >= clip->min[axis] && middle[axis] <= clip->max[axis];
        }
        if (counts) {
            area += size;
            thin += grid.proximity(middle - depth / size * normal).distance > 0 ? size : 0;
        }
    }
    return thin > 0.02 * area;
}

template <int D>
SampledMesh sampled(const RepairedMesh& surface, double spacing, const std::optional<Box>& clip) {
    const auto field = std::make_shared<const DistanceField<double, D>>(surface, spacing / 3, 2 * spacing, clip);
    const bool is_mixed = surface.closed_triangles > 0 && surface.closed_triangles < surface.mesh.triangles.size();
    const bool thick =
        field->has_inside() && !is_mixed && !is_thin(surface.mesh, field->on_host(), 0.75 * spacing, clip);
    // A spacing and a half across, a sheet holds a layer of wall particles at any angle.
    return {in_three(field->on_host()), in_three(field->on_device()), field->bounds(), spacing,
            thick ? 0 : 0.75 * spacing, field->has_inside(),          field,           clip};
}

} // namespace

void sample(Mesh& mesh, int dimensions, double spacing, const std::optional<Box>& clip) {
    const auto corners = [](const std::optional<Box>& box) {
        return box ? std::pair(box->min, box->max) : std::pair<Triple, Triple>();
    };
    if (!mesh.sampled || mesh.sampled->spacing != spacing || corners(mesh.sampled->clip) != corners(clip)) {
        mesh.sampled = std::make_shared<const SampledMesh>(dimensions == 2 ? sampled<2>(*mesh.surface, spacing, clip)
                                                                           : sampled<3>(*mesh.surface, spacing, clip));
    }
}

} // namespace krene
