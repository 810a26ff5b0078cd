#include <krene/app/view/elastic_backdrop.hpp>

#include <krene/app/view/point.hpp>

#include <algorithm>

namespace krene::app {
namespace {

/// The part of a plane that is near the body: a square, or in 2D a strip.
Mesh patch_of(const elastic::HalfSpace& plane, const Point& middle, double size, int dimensions) {
    const Point normal = Point(plane.normal.data()).normalized();
    const Point foot = middle - normal.dot(middle - Point(plane.point.data())) * normal;
    const Point along = dimensions == 2 ? Point(normal[1], -normal[0], 0) : normal.unitOrthogonal();
    const Point across = dimensions == 2 ? Point(0.02 * normal) : normal.cross(along);
    TriangleMesh mesh{{}, {{0, 1, 3}, {0, 3, 2}}};
    for (const double y : {-1.0, dimensions == 2 ? 0.0 : 1.0}) {
        for (const double x : {-1, 1}) {
            mesh.vertices.push_back(triple_of(foot + size * (x * along + y * across)));
        }
    }
    return {.surface = std::make_shared<RepairedMesh>(RepairedMesh{mesh})};
}

} // namespace

Backdrop elastic_backdrop(const elastic::Problem& problem, bool only_actuations) {
    const elastic::Definition& definition = problem.definition;
    Backdrop backdrop;
    backdrop.look = Look::soft_body;
    backdrop.dimensions = definition.dimensions;
    backdrop.stand_on(definition.gravity);

    const Eigen::Map<const Eigen::Matrix3Xd> nodes(problem.mesh.nodes[0].data(), 3, std::ssize(problem.mesh.nodes));
    Eigen::AlignedBox3d box(nodes.rowwise().minCoeff(), nodes.rowwise().maxCoeff());
    const Point middle = box.center();
    for (const elastic::Collider& collider : definition.colliders) {
        if (collider.sphere) {
            backdrop.obstacles.push_back({*collider.sphere});
            continue;
        }
        const Mesh patch = patch_of(*collider.plane, middle, problem.size, definition.dimensions);
        backdrop.obstacles.push_back({patch});
        for (const Triple& corner : patch.surface->mesh.vertices) {
            box.extend(Point(corner.data()));
        }
    }
    backdrop.bounds = {triple_of(box.min()), triple_of(box.max())};

    for (const auto& [name, first, size, positive] : problem.names) {
        const std::span values(&problem.values[first], size);
        backdrop.values[name].assign(values.begin(), values.end());
        const auto is_own = [low = first, high = first + size](int value) { return value >= low && value < high; };
        if (std::ranges::none_of(problem.actuated, is_own) && (!only_actuations || problem.actuated.empty())) {
            backdrop.add_knobs(name, values);
        }
        for (std::size_t k = 0; k < problem.actuated.size(); ++k) {
            if (const int value = problem.actuated[k]; is_own(value)) {
                backdrop.knobs.push_back(
                    {name, size > 1 ? value - first : -1, definition.actuations[k].min, definition.actuations[k].max});
            }
        }
    }
    return backdrop;
}

} // namespace krene::app
