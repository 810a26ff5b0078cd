#include <krene/core/geometry/volume_mesh.hpp>

#include <krene/core/geometry/detail/disjoint_sets.hpp>
#include <krene/core/geometry/detail/triples.hpp>

#include <algorithm>
#include <numeric>

namespace krene {

using namespace triples;

namespace {

VolumeMesh without_midpoints(VolumeMesh mesh) {
    std::vector<int> corners;
    std::vector<int> numbers(mesh.nodes.size(), -1);
    for (int e = 0; e < mesh.elements(); ++e) {
        for (const int corner : mesh.corners(e)) {
            corners.push_back(corner);
            numbers[corner] = 0;
        }
    }
    int kept = 0;
    for (std::size_t node = 0; node < numbers.size(); ++node) {
        if (numbers[node] == 0) {
            mesh.nodes[kept] = mesh.nodes[node];
            numbers[node] = kept++;
        }
    }
    mesh.nodes.resize(kept);
    const auto renumber = [&](int& node) { node = node < 0 ? node : numbers[node]; };
    std::ranges::for_each(corners, renumber);
    for (auto& [name, group] : mesh.groups) {
        for (Facet& facet : group.facets) {
            std::ranges::for_each(facet, renumber);
        }
    }
    mesh.connectivity = std::move(corners);
    mesh.order = 1;
    return mesh;
}

VolumeMesh with_midpoints(VolumeMesh mesh) {
    std::vector<std::vector<std::array<int, 2>>> edges(mesh.nodes.size()); // By lower end: the other, and the middle.
    const auto middle_of = [&](int low, int high) {
        for (const auto& [end, middle] : edges[low]) {
            if (end == high) {
                return middle;
            }
        }
        mesh.nodes.push_back(0.5 * (mesh.nodes[low] + mesh.nodes[high]));
        return edges[low].emplace_back(std::array{high, static_cast<int>(mesh.nodes.size()) - 1})[1];
    };
    std::vector<int> connectivity;
    for (int e = 0; e < mesh.elements(); ++e) {
        const std::span<const int> corners = mesh.corners(e);
        connectivity.insert(connectivity.end(), corners.begin(), corners.end());
        for (const auto& [a, b] : std::span(simplex_edges).first(3 * std::size_t(mesh.dimensions - 1))) {
            connectivity.push_back(middle_of(std::min(corners[a], corners[b]), std::max(corners[a], corners[b])));
        }
    }
    mesh.connectivity = std::move(connectivity);
    mesh.order = 2;
    return mesh;
}

BoundaryFace face_of(const VolumeMesh& mesh, int e, int opposite) {
    const int d = mesh.dimensions;
    const auto corner = [&](int k) { return k < opposite ? k : k + 1; };
    BoundaryFace face;
    for (int k = 0; k < d; ++k) {
        face.nodes.push_back(mesh.element(e)[corner(k)]);
    }
    face.corners = facet_of(face.nodes);
    const auto side = [&](int k) { return mesh.nodes[face.nodes[k]] - mesh.nodes[face.nodes[0]]; };
    face.measure = d == 2 ? length(side(1)) : length(cross(side(1), side(2))) / 2;
    for (int k = 0; k < simplex_nodes(d - 1, mesh.order) - d; ++k) {
        const std::array ends{corner(simplex_edges[k][0]), corner(simplex_edges[k][1])};
        face.nodes.push_back(mesh.element(e)[d + 1 + (std::ranges::find(simplex_edges, ends) - simplex_edges.begin())]);
    }
    return face;
}

void bisect(const std::vector<Triple>& points, std::span<int> order, std::size_t run) {
    if (order.size() <= run) {
        return;
    }
    Box box = empty_box;
    for (const int point : order) {
        grow(box, points[point]);
    }
    const Triple size = box.max - box.min;
    const auto axis = std::ranges::max_element(size) - size.begin();
    const std::size_t left = (order.size() + run - 1) / run / 2 * run;
    std::ranges::nth_element(order, order.begin() + static_cast<std::ptrdiff_t>(left), {},
                             [&](int point) { return points[point][axis]; });
    bisect(points, order.first(left), run);
    bisect(points, order.subspan(left), run);
}

} // namespace

Facet facet_of(std::span<const int> corners) {
    Facet facet{-1, -1, -1};
    for (std::size_t k = 0; k < std::min(corners.size(), facet.size()); ++k) {
        facet[k] = corners[k];
    }
    std::ranges::sort(facet);
    return facet;
}

double VolumeMesh::measure(int e) const {
    const auto side = [&](int k) { return nodes[element(e)[k]] - nodes[element(e)[0]]; };
    return dimensions == 2 ? cross(side(1), side(2))[2] / 2 : dot(cross(side(1), side(2)), side(3)) / 6;
}

Triple VolumeMesh::centroid(int e) const {
    Triple sum{};
    for (const int corner : corners(e)) {
        sum = sum + nodes[corner];
    }
    return 1.0 / (dimensions + 1) * sum;
}

VolumeMesh with_order(VolumeMesh mesh, int order) {
    if (order == mesh.order) {
        return mesh;
    }
    return order == 1 ? without_midpoints(std::move(mesh)) : with_midpoints(std::move(mesh));
}

std::vector<BoundaryFace> boundary_faces(const VolumeMesh& mesh) {
    std::vector<std::array<int, 5>> sides; // The corners, the element, and its opposite corner.
    for (int e = 0; e < mesh.elements(); ++e) {
        for (int opposite = 0; opposite <= mesh.dimensions; ++opposite) {
            Facet corners{-1, -1, -1};
            for (int k = 0; k < mesh.dimensions; ++k) {
                corners[k] = mesh.element(e)[k < opposite ? k : k + 1];
            }
            corners = facet_of(corners);
            sides.push_back({corners[0], corners[1], corners[2], e, opposite});
        }
    }
    std::ranges::sort(sides);
    const auto is_shared = [&](std::size_t k, std::size_t other) {
        return other < sides.size() && std::equal(sides[k].begin(), sides[k].begin() + 3, sides[other].begin());
    };
    std::vector<BoundaryFace> faces;
    for (std::size_t k = 0; k < sides.size(); ++k) {
        if (!is_shared(k, k - 1) && !is_shared(k, k + 1)) {
            faces.push_back(face_of(mesh, sides[k][3], sides[k][4]));
        }
    }
    return faces;
}

std::vector<int> pieces_of(const VolumeMesh& mesh) {
    detail::DisjointSets sets(mesh.nodes.size());
    for (int e = 0; e < mesh.elements(); ++e) {
        for (const int node : mesh.element(e)) {
            sets.join(node, mesh.element(e)[0]);
        }
    }
    std::vector<int> pieces(mesh.nodes.size());
    for (int node = 0, count = 0; node < std::ssize(pieces); ++node) {
        pieces[node] = sets.find(node) == node ? count++ : pieces[sets.find(node)];
    }
    return pieces;
}

Box bounds(const VolumeMesh& mesh) {
    Box box = empty_box;
    for (const Triple& node : mesh.nodes) {
        grow(box, node);
    }
    return box;
}

std::vector<int> compact_order(const std::vector<Triple>& points, int run) {
    std::vector<int> order(points.size());
    std::iota(order.begin(), order.end(), 0);
    bisect(points, order, run);
    return order;
}

} // namespace krene
