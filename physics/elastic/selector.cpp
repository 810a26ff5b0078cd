#include <krene/physics/elastic/selector.hpp>

#include <krene/core/error.hpp>
#include <krene/core/geometry/detail/triples.hpp>
#include <krene/physics/elastic/shape_functions.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

namespace krene::elastic {

using namespace triples;

namespace {

/// Of the point of an element that is near to `at`, and is `at` itself if that lies within.
Barycentric coordinates_in(const VolumeMesh& mesh, int e, const Triple& at) {
    const auto from_point = [&](int corner) {
        return mesh.nodes[mesh.element(e)[corner % (mesh.dimensions + 1)]] - at;
    };
    Barycentric weights{};
    double sum = 0;
    for (int k = 0; k <= mesh.dimensions; ++k) {
        const Triple normal = cross(from_point(k + 1), from_point(k + 2));
        const double opposite =
            mesh.dimensions == 2 ? normal[2] : (k % 2 == 0 ? 1 : -1) * dot(normal, from_point(k + 3));
        sum += weights[k] = std::max(opposite, 0.0);
    }
    std::ranges::for_each(weights, [&](double& weight) { weight /= sum; });
    return weights;
}

} // namespace

Selector::Selector(const VolumeMesh& mesh) : mesh_(mesh), bounds_(bounds(mesh)) {}

const VolumeMesh::Group* Selector::group_of(const std::string& key, const Selection& selection) const {
    if (std::ranges::count(std::array{!selection.box, !selection.sphere, !selection.cylinder, !selection.group},
                           false) != 1) {
        throw InputError(key, "expected exactly one of box, sphere, cylinder, group");
    }
    if (selection.group && !mesh_.groups.contains(*selection.group)) {
        std::string names;
        for (const auto& [name, group] : mesh_.groups) {
            names += fmt::format("{}\"{}\"", names.empty() ? "" : ", ", name);
        }
        throw InputError(key + ".group", fmt::format("the mesh has no group \"{}\"; it has {:.400}", *selection.group,
                                                     names.empty() ? "none" : names));
    }
    return selection.group ? &mesh_.groups.at(*selection.group) : nullptr;
}

bool Selector::holds(const Selection& selection, const Triple& point) const {
    const double slack = 1e-7 * diagonal(bounds_); // Files round their coordinates.
    if (selection.sphere) {
        return length(point - selection.sphere->center) <= selection.sphere->radius + slack;
    }
    if (selection.cylinder) {
        const auto& [from, to, radius] = *selection.cylinder;
        const double along = dot(point - from, unit(to - from));
        return along >= -slack && along <= length(to - from) + slack &&
               length(point - from - along * unit(to - from)) <= radius + slack;
    }
    return std::ranges::min(point - selection.box->min) >= -slack &&
           std::ranges::max(point - selection.box->max) <= slack;
}

std::string Selector::extent() const {
    return fmt::format("The body reaches from ({:g}) to ({:g})",
                       fmt::join(std::span(bounds_.min).first(mesh_.dimensions), ", "),
                       fmt::join(std::span(bounds_.max).first(mesh_.dimensions), ", "));
}

void Selector::require_some(bool found, const std::string& key, const char* what) const {
    if (!found) {
        throw InputError(key, fmt::format("selects no {}. {}", what, extent()));
    }
}

std::vector<int> Selector::nodes(const std::string& key, const Selection& selection) const {
    std::set<int> found;
    if (const VolumeMesh::Group* group = group_of(key, selection)) {
        std::set<Facet> edges;
        for (const int e : group->elements) {
            found.insert(mesh_.element(e).begin(), mesh_.element(e).end());
        }
        for (const auto& [a, b, c] : group->facets) {
            found.insert({a, b, c});
            edges.insert({{-1, a, b}, {-1, a, c}, {-1, b, c}});
        }
        // Where a file marks only points, an edge between two of them is meant too.
        const bool only_points = std::ranges::all_of(group->facets, [](const Facet& facet) { return facet[1] < 0; });
        for (std::size_t k = 0; k < mesh_.connectivity.size(); ++k) {
            if (const int edge = static_cast<int>(k % mesh_.width()) - mesh_.dimensions - 1; edge >= 0) {
                const auto corners = mesh_.corners(static_cast<int>(k / mesh_.width()));
                const auto [a, b] = std::minmax(corners[simplex_edges[edge][0]], corners[simplex_edges[edge][1]]);
                if (only_points ? edges.contains({-1, -1, a}) && edges.contains({-1, -1, b})
                                : edges.contains({-1, a, b})) {
                    found.insert(mesh_.connectivity[k]);
                }
            }
        }
        found.erase(-1);
    }
    for (int node = 0; !selection.group && node < std::ssize(mesh_.nodes); ++node) {
        if (holds(selection, mesh_.nodes[node])) {
            found.insert(node);
        }
    }
    require_some(!found.empty(), key, "node");
    return {found.begin(), found.end()};
}

std::vector<int> Selector::elements(const std::string& key, const Selection& selection) const {
    const VolumeMesh::Group* group = group_of(key, selection);
    std::vector<int> found = group != nullptr ? group->elements : std::vector<int>();
    for (int e = 0; group == nullptr && e < mesh_.elements(); ++e) {
        if (holds(selection, mesh_.centroid(e))) {
            found.push_back(e);
        }
    }
    require_some(!found.empty(), key, "element");
    return found;
}

const std::vector<BoundaryFace>& Selector::boundary() {
    if (boundary_.empty()) {
        boundary_ = boundary_faces(mesh_);
    }
    return boundary_;
}

std::vector<BoundaryFace> Selector::faces(const std::string& key, const Selection& selection) {
    const std::vector<int> chosen = nodes(key, selection);
    std::set<Facet> listed;
    for (const Facet& facet : selection.group ? group_of(key, selection)->facets : std::vector<Facet>()) {
        if (facet[3 - mesh_.dimensions] >= 0) {
            listed.insert(facet);
        }
    }
    const auto is_chosen = [&](int node) { return node < 0 || std::ranges::binary_search(chosen, node); };
    std::vector<BoundaryFace> found;
    for (const BoundaryFace& face : boundary()) {
        if (listed.empty() ? std::ranges::all_of(face.corners, is_chosen) : listed.contains(face.corners)) {
            found.push_back(face);
        }
    }
    require_some(!found.empty(), key, "whole face of the boundary");
    return found;
}

MaterialPoint Selector::point(const std::string& key, const Triple& at) const {
    int nearest = 0;
    double least = infinity;
    for (int e = 0; e < mesh_.elements(); ++e) {
        const Barycentric weights = coordinates_in(mesh_, e, at);
        Triple offset{};
        for (int k = 0; k <= mesh_.dimensions; ++k) {
            offset = offset + weights[k] * (mesh_.nodes[mesh_.element(e)[k]] - at);
        }
        if (length(offset) < least) {
            nearest = e;
            least = length(offset);
        }
    }
    if (!(least <= std::pow(mesh_.measure(nearest), 1.0 / mesh_.dimensions))) {
        throw InputError(key, fmt::format("is {:.3g} m outside the body. {}", least, extent()));
    }
    return {{mesh_.element(nearest).begin(), mesh_.element(nearest).end()},
            ShapeFunctions(mesh_.dimensions, mesh_.order).values(coordinates_in(mesh_, nearest, at))};
}

} // namespace krene::elastic
