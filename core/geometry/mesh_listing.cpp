#include <krene/core/geometry/volume_mesh.hpp>

#include <krene/core/error.hpp>
#include <krene/core/geometry/detail/triples.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>

namespace krene {

using namespace triples;

namespace {

class Cleaner {
public:
    explicit Cleaner(const MeshListing& listing) : listing_(listing), kept_(listing.nodes.size(), -1) {
        for (std::size_t k = 0; k < listing.node_numbers.size(); ++k) {
            if (!places_.emplace(listing.node_numbers[k], static_cast<int>(k)).second) {
                throw InputError(fmt::format("two nodes have the number {}", listing.node_numbers[k]));
            }
        }
        const auto top = std::ranges::max_element(listing.cells, {}, &Cell::dimensions);
        if (top == listing.cells.end() || top->dimensions < 2) {
            throw InputError("the file has no triangles or tetrahedra");
        }
        mesh_.dimensions = top->dimensions;
        mesh_.order = std::ssize(top->nodes) > top->dimensions + 1 ? 2 : 1;
    }

    VolumeMesh result() && {
        keep_nodes();
        for (const Cell& cell : listing_.cells) {
            cell.dimensions == mesh_.dimensions ? add_element(cell) : add_facet(cell);
        }
        for (auto& [name, group] : mesh_.groups) {
            std::ranges::sort(group.elements);
            group.elements.erase(std::unique(group.elements.begin(), group.elements.end()), group.elements.end());
        }
        return std::move(mesh_);
    }

private:
    using Cell = MeshListing::Cell;

    [[noreturn]] static void refuse(const Cell& cell, const std::string& cause) {
        throw InputError(fmt::format("element {} {}", cell.number, cause));
    }

    [[nodiscard]] int place_of(const Cell& cell, std::int64_t number) const {
        const auto found = places_.find(number);
        if (found == places_.end()) {
            refuse(cell, fmt::format("uses node {}, which the file does not have", number));
        }
        return found->second;
    }

    void keep_nodes() {
        for (const Cell& cell : listing_.cells) {
            if (cell.dimensions < mesh_.dimensions) {
                continue;
            }
            if (!cell.unsupported.empty()) {
                refuse(cell, fmt::format("is a {}; only linear and quadratic triangles and tetrahedra are supported",
                                         cell.unsupported));
            }
            if (std::ssize(cell.nodes) != mesh_.width()) {
                refuse(cell, fmt::format("has {} nodes, but the first has {}", cell.nodes.size(), mesh_.width()));
            }
            for (const std::int64_t number : cell.nodes) {
                kept_[place_of(cell, number)] = 0;
            }
        }
        for (std::size_t k = 0; k < kept_.size(); ++k) {
            if (kept_[k] == 0) {
                kept_[k] = static_cast<int>(mesh_.nodes.size());
                mesh_.nodes.push_back(listing_.nodes[k]);
            }
        }
        const Box box = bounds(mesh_);
        if (mesh_.dimensions == 2 && box.max[2] - box.min[2] > 1e-6 * diagonal(box)) {
            throw InputError(
                fmt::format("its triangles reach from z = {:g} to {:g}, so it is a surface. A 2D mesh lies "
                            "in a plane of constant z, and a 3D one has tetrahedra",
                            box.min[2], box.max[2]));
        }
        for (Triple& node : mesh_.nodes) {
            node[2] = mesh_.dimensions == 2 ? 0 : node[2];
        }
    }

    /// Gmsh 2.2 lists an element once for each group that it is in.
    void add_element(const Cell& cell) {
        std::array<int, 4> corners{};
        for (int k = 0; k <= mesh_.dimensions; ++k) {
            corners[k] = place_of(cell, cell.nodes[k]);
        }
        std::ranges::sort(corners);
        const auto [entry, is_new] = elements_.emplace(corners, mesh_.elements());
        for (const std::string& name : cell.groups) {
            mesh_.groups[name].elements.push_back(entry->second);
        }
        if (is_new) {
            for (const std::int64_t number : cell.nodes) {
                mesh_.connectivity.push_back(kept_[place_of(cell, number)]);
            }
            orient(cell, entry->second);
        }
    }

    void orient(const Cell& cell, int e) {
        const std::span<int> nodes = std::span(mesh_.connectivity).last(mesh_.width());
        double longest = 0;
        for (const int corner : mesh_.corners(e)) {
            longest = std::max(longest, length(mesh_.nodes[corner] - mesh_.nodes[nodes[0]]));
        }
        const double measure = mesh_.measure(e);
        if (!(std::abs(measure) > 1e-12 * std::pow(longest, mesh_.dimensions))) {
            refuse(cell, fmt::format("is degenerate: it has no {}", mesh_.dimensions == 2 ? "area" : "volume"));
        }
        // Exchanging corners 0 and 1 also exchanges the edges that they have with each other corner.
        for (int k = 0; measure < 0 && k + 1 < mesh_.width(); k += k == 0 ? mesh_.dimensions + 2 : 2) {
            std::swap(nodes[k], nodes[k + 1]);
        }
    }

    void add_facet(const Cell& cell) {
        if (cell.groups.empty() || !cell.unsupported.empty()) {
            return;
        }
        std::vector<int> corners;
        for (int k = 0; k <= cell.dimensions; ++k) {
            corners.push_back(kept_[place_of(cell, cell.nodes[k])]);
        }
        for (const std::string& name : cell.groups) {
            if (std::ranges::min(corners) >= 0) {
                mesh_.groups[name].facets.push_back(facet_of(corners));
            }
        }
    }

    const MeshListing& listing_;
    std::unordered_map<std::int64_t, int> places_; ///< By number, where a node is in the listing.
    std::vector<int> kept_;                        ///< By that place, where it is in the mesh, or -1.
    std::map<std::array<int, 4>, int> elements_;
    VolumeMesh mesh_;
};

} // namespace

VolumeMesh cleaned(const MeshListing& listing) {
    return Cleaner(listing).result();
}

} // namespace krene
