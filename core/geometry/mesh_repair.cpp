// Every hole is given a lid, so that every part has a hull. A part whose lids turn out not to be small goes back to
// being a sheet.

#include <krene/core/geometry/triangle_mesh.hpp>

#include <krene/core/error.hpp>
#include <krene/core/geometry/detail/hulls.hpp>
#include <krene/core/geometry/detail/mesh_edges.hpp>
#include <krene/core/geometry/detail/triangle_tree.hpp>

#include <map>

namespace krene {
namespace {

using namespace triples;
using detail::EdgeUse;

/// A fan of triangles over a hole.
struct Lid {
    std::size_t first_triangle = 0;
    std::size_t edges = 0;
    Triple normal{}; ///< As long as the area that the hole shows.
    double area = 0;
    double perimeter = 0;
    double flushness = 0; ///< The mean |cosine| between the lid and the triangles at its rim.
};

Lid add_lid(TriangleMesh& mesh, std::span<const EdgeUse> rim) {
    Lid lid{.first_triangle = mesh.triangles.size(), .edges = rim.size()};
    const auto length_of = [&](const EdgeUse& e) { return length(mesh.vertices[e.high] - mesh.vertices[e.low]); };
    Triple moment{};
    for (const EdgeUse& edge : rim) {
        lid.perimeter += length_of(edge);
        moment = moment + length_of(edge) / 2 * (mesh.vertices[edge.low] + mesh.vertices[edge.high]);
    }
    const int hub = static_cast<int>(mesh.vertices.size());
    mesh.vertices.push_back(1 / lid.perimeter * moment);
    for (const EdgeUse& edge : rim) {
        mesh.triangles.push_back({end_of(edge), start_of(edge), hub});
        const Triple normal = vector_area(corners(mesh, mesh.triangles.size() - 1));
        lid.normal = lid.normal + normal;
        lid.area += length(normal);
    }
    for (const EdgeUse& edge : rim) {
        const double cosine = dot(unit(lid.normal), unit(vector_area(corners(mesh, edge.triangle))));
        lid.flushness += std::abs(cosine) * length_of(edge) / lid.perimeter;
    }
    return lid;
}

/// Triangles that are connected by edges.
struct Part {
    std::vector<int> hull; ///< With its lids.
    std::vector<int> others;
    std::vector<Lid> lids;
};

/// Whether a hull is a body with at most small holes, rather than a plate, a vessel or a pipe.
bool is_solid(const TriangleMesh& mesh, Part& part) {
    double area = 0;
    double volume = 0;
    for (const int t : part.hull) {
        area += length(vector_area(corners(mesh, t)));
        volume += cone_volume(corners(mesh, part.hull.front())[0], corners(mesh, t));
    }
    if (!(volume > mesh_tolerance * area * std::sqrt(area))) {
        return false;
    }

    // A pipe, however bent, has two bores: holes that its wall meets steeply, about as wide as it is thick. For a
    // long one, the inradius of a bore, 2 A / P, is 2/3 of the body's 3 V / S.
    double lid_area = 0;
    int bores = 0;
    for (const Lid& lid : part.lids) {
        lid_area += lid.area;
        const bool is_wide = 2 * length(lid.normal) / lid.perimeter > 0.5 * 3 * volume / area;
        bores += lid.edges > 3 && lid.flushness < 0.5 && is_wide ? 1 : 0;
    }
    if (bores >= 2 || lid_area > 0.3 * area) {
        return false;
    }

    // The mouth of a vessel, however deep, covers much of the shadow that the vessel casts through it. One triangle
    // that is missing from a box covers half.
    const auto is_mouth = [&](const Lid& lid) {
        double shadow = 0;
        for (const int t : part.hull) {
            shadow += std::abs(dot(unit(lid.normal), vector_area(corners(mesh, t)))) / 2;
        }
        return length(lid.normal) > (lid.edges == 3 ? 0.6 : 0.45) * shadow;
    };
    std::ranges::sort(part.lids, {}, [](const Lid& lid) { return -length(lid.normal); });
    return std::ranges::none_of(std::span(part.lids).first(std::min<std::size_t>(part.lids.size(), 4)), is_mouth);
}

/// How many other shells hold all of one, as judged from up to a few thousand of its triangles.
int depth_of(int shell, std::span<const Triangle> own, const detail::TriangleTree& tree,
             std::span<const int> shell_of) {
    constexpr std::size_t most_samples = 2048;
    std::vector<int> holders;
    for (std::size_t t = 0; t < own.size(); t += 1 + own.size() / most_samples) {
        for (const Triple& point : {centroid(own[t]), own[t][0], own[t][1], own[t][2]}) {
            // A point that touches a shell is not in it, so it is tried a little to either side.
            for (const double nudge : {-mesh_tolerance, mesh_tolerance}) {
                const Triple probe = point + nudge * diagonal(tree.bounds()) * Triple{0.7, 0.9, 1.3};
                std::map<int, int> winding;
                for (const detail::Crossing& crossing : tree.crossings(probe[1], probe[2])) {
                    winding[shell_of[crossing.triangle]] += crossing.x < probe[0] ? crossing.step : 0;
                }
                if (holders.empty()) {
                    std::ranges::transform(winding, std::back_inserter(holders), [](auto& w) { return w.first; });
                }
                std::erase_if(holders, [&](int other) { return other == shell || winding[other] <= 0; });
                if (holders.empty()) {
                    return 0;
                }
            }
        }
    }
    return static_cast<int>(holders.size());
}

/// Turns every shell at an odd depth inward. `shell_of` numbers the mesh's triangles in runs.
void turn_cavities(TriangleMesh& mesh, std::span<const int> shell_of) {
    const std::vector<Triangle> triangles = detail::triangles_of(mesh);
    const detail::TriangleTree tree(triangles, triangles.size());
    for (std::size_t first = 0, last = 0; first < triangles.size(); first = last) {
        last = std::ranges::upper_bound(shell_of, shell_of[first]) - shell_of.begin();
        if (depth_of(shell_of[first], std::span(triangles).subspan(first, last - first), tree, shell_of) % 2 == 1) {
            for (std::size_t t = first; t < last; ++t) {
                std::ranges::reverse(mesh.triangles[t]);
            }
        }
    }
}

} // namespace

RepairedMesh repaired(const TriangleMesh& mesh) {
    const double size = mesh.triangles.empty() ? 0 : diagonal(bounds(mesh));
    if (!std::isfinite(size * size * size)) {
        throw InputError("the mesh's coordinates are too large to compute with");
    }
    TriangleMesh lidded = welded(mesh, mesh_tolerance * size);
    const std::size_t given = lidded.triangles.size();
    const std::vector<EdgeUse> open = detail::MeshEdges(lidded).open();
    std::vector<Lid> lids;
    for (const auto& rim : detail::loops_of(open, lidded.vertices)) {
        lids.push_back(add_lid(lidded, rim));
    }

    const std::vector<detail::Exposure> exposures = detail::exposures(lidded);
    std::map<int, Part> parts;
    for (int t = 0; t < std::ssize(exposures); ++t) {
        const auto [part, front, back] = exposures[t];
        (front != back ? parts[part].hull : parts[part].others).push_back(t);
        if (back && !front) {
            std::ranges::reverse(lidded.triangles[t]);
        }
    }
    for (const Lid& lid : lids) {
        parts[exposures[lid.first_triangle].part].lids.push_back(lid);
    }

    // Triangles without area stay in a shell, whose seams they close, and not in a sheet.
    RepairedMesh result{.mesh = {lidded.vertices, {}}, .open_edges = static_cast<int>(open.size())};
    std::vector<int> shell_of;
    std::vector<std::array<int, 3>> sheets;
    double shell_area = 0;
    double sheet_area = 0;
    for (auto& [number, part] : parts) {
        const bool solid = is_solid(lidded, part);
        const auto keep = [&](int t, bool in_shell) {
            const double area = length(vector_area(corners(lidded, t)));
            if (in_shell) {
                result.mesh.triangles.push_back(lidded.triangles[t]);
                shell_of.push_back(exposures[t].part);
                shell_area += area;
            } else if (std::size_t(t) < given && area > 1e-15 * size * size &&
                       (!solid || exposures[t].front_is_outside)) {
                sheets.push_back(lidded.triangles[t]);
                sheet_area += area;
            }
        };
        std::ranges::for_each(part.hull, [&](int t) { keep(t, solid); });
        std::ranges::for_each(part.others, [&](int t) { keep(t, false); });
    }
    if (shell_area + sheet_area == 0) {
        throw InputError("the mesh has no triangle with an area");
    }
    if (!shell_of.empty() && shell_of.front() != shell_of.back()) {
        turn_cavities(result.mesh, shell_of);
    }
    result.closed_triangles = shell_of.size();
    result.has_inside = sheet_area < 0.25 * shell_area;
    result.mesh.triangles.insert(result.mesh.triangles.end(), sheets.begin(), sheets.end());
    return result;
}

} // namespace krene
