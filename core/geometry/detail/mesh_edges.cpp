#include <krene/core/geometry/detail/mesh_edges.hpp>

#include <krene/core/geometry/detail/triples.hpp>

#include <optional>
#include <tuple>

namespace krene::detail {
namespace {

using namespace triples;

/// Hands out each open edge once.
class Trails {
public:
    Trails(std::span<const EdgeUse> open, std::span<const Triple> vertices)
        : vertices_(vertices), leaving_(vertices.size()) {
        for (const EdgeUse& edge : open) {
            leaving_[edge.low].push_back({edge.low, edge.high, edge.triangle, true});
            leaving_[edge.high].push_back({edge.low, edge.high, edge.triangle, false});
        }
    }

    /// Where holes touch or cracks meet, the sharpest turn back towards `previous` stays on the same one.
    std::optional<EdgeUse> leave(int vertex, int previous) {
        if (leaving_[vertex].empty()) {
            return std::nullopt;
        }
        const EdgeUse taken = std::ranges::max(leaving_[vertex], {}, [&](const EdgeUse& edge) {
            return dot(unit(vertices_[end_of(edge)] - vertices_[vertex]), vertices_[previous] - vertices_[vertex]);
        });
        for (const int end : {taken.low, taken.high}) {
            std::erase_if(leaving_[end], [&](const EdgeUse& e) { return e.low == taken.low && e.high == taken.high; });
        }
        return taken;
    }

private:
    std::span<const Triple> vertices_;
    std::vector<std::vector<EdgeUse>> leaving_;
};

} // namespace

MeshEdges::MeshEdges(const TriangleMesh& mesh) {
    uses_.reserve(3 * mesh.triangles.size());
    for (int t = 0; t < std::ssize(mesh.triangles); ++t) {
        for (int k = 0; k < 3; ++k) {
            const int from = mesh.triangles[t][k];
            const int to = mesh.triangles[t][(k + 1) % 3];
            uses_.push_back({std::min(from, to), std::max(from, to), t, from < to});
        }
    }
    const auto ends = [](const EdgeUse& use) { return std::tuple(use.low, use.high); };
    std::ranges::sort(uses_, {}, [](const EdgeUse& use) { return std::tuple(use.low, use.high, use.triangle); });
    for (auto first = uses_.begin(); first != uses_.end();) {
        const auto last = std::find_if(first, uses_.end(), [&](const auto& use) { return ends(use) != ends(*first); });
        edges_.emplace_back(first, last);
        first = last;
    }
}

std::vector<EdgeUse> MeshEdges::open() const {
    std::vector<EdgeUse> result;
    for (const auto uses : edges_) {
        if (uses.size() == 1) {
            result.push_back(uses.front());
        }
    }
    return result;
}

std::vector<std::vector<EdgeUse>> loops_of(std::span<const EdgeUse> open, std::span<const Triple> vertices) {
    std::vector<std::vector<EdgeUse>> loops;
    Trails trails(open, vertices);
    std::vector<EdgeUse> path;
    std::vector<int> place(vertices.size(), -1); // Of the edge by which the path leaves a vertex.
    const auto cut_path = [&](std::size_t size) {
        for (; path.size() > size; path.pop_back()) {
            place[start_of(path.back())] = -1;
        }
    };
    for (const EdgeUse& seed : open) {
        for (;;) {
            const auto edge = path.empty() ? trails.leave(seed.low, seed.low)
                                           : trails.leave(end_of(path.back()), start_of(path.back()));
            if (edge) {
                place[start_of(*edge)] = static_cast<int>(path.size());
                path.push_back(*edge);
                if (const int met = place[end_of(*edge)]; met >= 0) {
                    loops.emplace_back(path.begin() + met, path.end());
                    cut_path(met);
                }
            } else if (path.empty()) {
                break;
            } else {
                cut_path(path.size() - 1);
            }
        }
    }
    return loops;
}

} // namespace krene::detail
