#include <krene/core/geometry/grid_mesh.hpp>

#include <krene/core/geometry/solid.hpp>

#include <algorithm>
#include <numeric>

namespace krene {

namespace {

Proximity<double, 3> to_union(const std::vector<Solid<double, 3>>& solids, const Triple& point) {
    Proximity<double, 3> nearest{std::numeric_limits<double>::max(), {}};
    for (const Solid<double, 3>& solid : solids) {
        const Proximity<double, 3> surface = solid.proximity(vec<double, 3>(point));
        nearest = surface.distance < nearest.distance ? surface : nearest;
    }
    return nearest;
}

/// Each boundary node moves in small steps, for as long as its elements keep a good share of their measure.
void smooth_boundary(VolumeMesh& mesh, const std::vector<Solid<double, 3>>& solids, const Box& within) {
    const double least_measure = 0.35 * mesh.measure(0);
    std::map<int, std::vector<int>> elements_at;
    for (const BoundaryFace& face : boundary_faces(mesh)) {
        for (const int node : face.nodes) {
            elements_at.try_emplace(node);
        }
    }
    for (std::size_t k = 0; k < mesh.connectivity.size(); ++k) {
        if (const auto found = elements_at.find(mesh.connectivity[k]); found != elements_at.end()) {
            found->second.push_back(static_cast<int>(k) / mesh.width());
        }
    }
    for (int remaining = 8; remaining > 0; --remaining) {
        for (const auto& [node, elements] : elements_at) {
            const Triple before = mesh.nodes[node];
            const Proximity<double, 3> surface = to_union(solids, before);
            for (int a = 0; a < mesh.dimensions; ++a) {
                if (before[a] > within.min[a] && before[a] < within.max[a]) {
                    mesh.nodes[node][a] -= surface.distance * surface.normal[a] / remaining;
                }
            }
            if (std::any_of(elements.begin(), elements.end(), [&](int e) { return mesh.measure(e) < least_measure; })) {
                mesh.nodes[node] = before;
            }
        }
    }
}

/// Kuhn's: one for each way along the edges from one corner of the cell to the opposite one.
void add_cell(VolumeMesh& mesh, const std::array<int, 3>& cell, const std::array<int, 3>& strides) {
    std::vector<int> axes(mesh.dimensions);
    std::iota(axes.begin(), axes.end(), 0);
    do {
        int node = 0;
        for (const int a : axes) {
            node += (cell[a] + cell[a] % 2) * strides[a];
        }
        mesh.connectivity.push_back(node);
        for (const int a : axes) {
            node += cell[a] % 2 == 0 ? strides[a] : -strides[a];
            mesh.connectivity.push_back(node);
        }
        if (mesh.measure(mesh.elements() - 1) < 0) {
            std::iter_swap(mesh.connectivity.end() - 1, mesh.connectivity.end() - 2);
        }
    } while (std::next_permutation(axes.begin(), axes.end()));
}

} // namespace

VolumeMesh grid_mesh(int dimensions, const Box& box, const std::array<int, 3>& cells) {
    VolumeMesh mesh;
    mesh.dimensions = dimensions;
    const std::array strides{1, cells[0] + 1, (cells[0] + 1) * (cells[1] + 1)};
    for (int node = 0; node < strides[2] * (dimensions == 3 ? cells[2] + 1 : 1); ++node) {
        Triple& point = mesh.nodes.emplace_back();
        for (int a = 0; a < dimensions; ++a) {
            const int line = node / strides[a] % (cells[a] + 1);
            point[a] = std::lerp(box.min[a], box.max[a], static_cast<double>(line) / cells[a]);
        }
    }
    for (int cell = 0; cell < cells[0] * cells[1] * (dimensions == 3 ? cells[2] : 1); ++cell) {
        add_cell(mesh, {cell % cells[0], cell / cells[0] % cells[1], cell / (cells[0] * cells[1])}, strides);
    }
    return mesh;
}

VolumeMesh carved(const VolumeMesh& mesh, const std::vector<Shape>& shapes) {
    std::vector<Solid<double, 3>> solids;
    solids.reserve(shapes.size());
    for (const Shape& shape : shapes) {
        solids.push_back(Solid<double, 3>::from(shape, {}));
    }
    MeshListing listing{std::vector<std::int64_t>(mesh.nodes.size()), mesh.nodes, {}};
    std::iota(listing.node_numbers.begin(), listing.node_numbers.end(), 0);
    for (int e = 0; e < mesh.elements(); ++e) {
        if (to_union(solids, mesh.centroid(e)).distance < 0) {
            listing.cells.push_back({mesh.dimensions, e, {mesh.element(e).begin(), mesh.element(e).end()}});
        }
    }
    VolumeMesh result = cleaned(listing);
    smooth_boundary(result, solids, bounds(mesh));
    return result;
}

} // namespace krene
