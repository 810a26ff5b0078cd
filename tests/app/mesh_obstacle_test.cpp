// Other people's meshes as obstacles, through the command line.

#include <krene/core/geometry/solid.hpp>
#include <krene/core/io/mesh_reader.hpp>
#include <krene/tests/app/program.hpp>

#include <fmt/format.h>

#include <numbers>

namespace krene::test {
namespace {

using MeshObstacle = Program;
using Point = Vec<double, 3>;

/// About 1 inside a mesh and 0 outside, by the solid angles of its triangles (Van Oosterom and Strackee 1983).
double winding_number(const TriangleMesh& mesh, const Point& point) {
    double sum = 0;
    for (const auto& triangle : mesh.triangles) {
        std::array<Point, 3> rays{};
        for (int k = 0; k < 3; ++k) {
            const Point ray = vec<double, 3>(mesh.vertices[triangle.at(k)]) - point;
            rays.at(k) = 1 / std::sqrt(norm_squared(ray)) * ray;
        }
        const auto& [a, b, c] = rays;
        sum += std::atan2(dot(a, cross(b, c)), 1 + dot(a, b) + dot(b, c) + dot(c, a));
    }
    return std::abs(sum) / (2 * std::numbers::pi);
}

/// By a fifth of a spacing, since the distance field rounds a mesh's edges.
bool is_deep_in(const TriangleMesh& mesh, const Point& point) {
    for (int side = 0; side < 6; ++side) {
        Point beside = point;
        beside[side / 2] += side % 2 == 0 ? 0.008 : -0.008;
        if (winding_number(mesh, beside) < 0.6) {
            return false;
        }
    }
    return true;
}

/// Fluid falls on a mesh that is a metre across.
std::string scene_with(const std::string& model, const fs::path& file, const Placement& placement) {
    const auto [x, y, z] = placement.translate;
    return fmt::format(R"(model = "{0}"
gravity = [0, 0, -9.81]
domain = {{ min = [-0.6, -0.6, -0.6], max = [0.6, 0.6, 0.9] }}
{0} = {{ spacing = 0.04 }}
fluid = [{{ box = {{ min = [-0.36, -0.36, 0.5], max = [0.36, 0.36, 0.74] }}, velocity = [0, 0, -2] }}]
obstacle = [{{ mesh = {{ file = "{1}", scale = {2}, translate = [{3}, {4}, {5}] }} }}]
time = {{ end = 0.28 }}
output = {{ interval = 1 }}
)",
                       model, file.string(), placement.scale, x, y, z);
}

TEST_F(MeshObstacle, EveryReferenceSurfaceKeepsBothFluidsOut) {
    const fs::path data = KRENE_REFERENCE_DATA;
    if (data.empty()) {
        GTEST_SKIP() << "KRENE_REFERENCE_DATA is not set";
    }
    int meshes = 0;
    for (const fs::path& file : fs::directory_iterator(data / "meshes")) {
        if (!file.filename().string().starts_with("surf_")) {
            continue;
        }
        ++meshes;
        const TriangleMesh given = io::read_mesh(read_text(file), file);
        const auto box = Solid<double, 3>::from(bounds(given), {});
        const double scale = 0.5 / std::max({box.half_size[0], box.half_size[1], box.half_size[2]});
        const Placement placement{scale, {}, {-scale * box.center[0], -scale * box.center[1], -scale * box.center[2]}};
        const TriangleMesh mesh = placed(given, placement);
        for (const std::string model : {"sph", "viscoelastic"}) {
            SCOPED_TRACE(file.string() + " in " + model);
            write_text(home / "scene.toml", scene_with(model, file, placement));
            succeed({"run", "scene.toml", "--out", "a", "--overwrite"});
            const Frame last = read_series(home / "a/particles.pvd").back();
            const auto& points = std::get<std::vector<float>>(last.points.values);
            const auto& velocities = std::get<std::vector<float>>(last.fields[1].values);
            int inside = 0;
            int slowed = 0;
            for (std::size_t i = 0; i < points.size(); i += 3) {
                inside += count(is_deep_in(mesh, vec<double, 3>(&points[i])));
                slowed += count(velocities[i + 2] > -3.5);
            }
            EXPECT_EQ(inside, 0);
            EXPECT_GT(slowed, 50);
        }
    }
    EXPECT_GE(meshes, 4);
}

} // namespace
} // namespace krene::test
