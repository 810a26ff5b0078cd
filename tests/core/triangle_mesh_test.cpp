#include <krene/core/error.hpp>
#include <krene/core/geometry/mass_properties.hpp>
#include <krene/tests/meshes.hpp>

#include <gtest/gtest.h>

#include <random>

namespace krene::test {
namespace {

using namespace triples;

const Box unit_box{{0, 0, 0}, {1, 1, 1}};

void expect_solid(const TriangleMesh& mesh, double volume, double tolerance = 1e-9) {
    RepairedMesh result = repaired(mesh);
    ASSERT_TRUE(result.has_inside);
    result.mesh.triangles.resize(result.closed_triangles); // A triangle that has lost all its neighbours is a sheet.
    EXPECT_TRUE(is_closed(result.mesh));
    EXPECT_NEAR(mass_properties(result, 3).volume, volume, tolerance * volume);
}

void expect_sheet(const TriangleMesh& mesh, int open_edges) {
    const RepairedMesh result = repaired(placed(mesh, {0.3, {10, 20, 30}, {1, 2, 3}}));
    EXPECT_FALSE(result.has_inside);
    EXPECT_EQ(result.closed_triangles, 0U);
    EXPECT_EQ(result.open_edges, open_edges);
    EXPECT_EQ(result.mesh.triangles.size(), welded(mesh, 1e-9).triangles.size());
    EXPECT_THROW(mass_properties(result, 3), InputError);
}

TEST(TriangleMesh, IsScaledThenTurnedAboutEachAxisThenMoved) {
    const TriangleMesh mesh{{{1, 2, 3}}, {}};
    EXPECT_EQ(placed(mesh, {2, {90, 90, 0}, {10, 0, 0}}).vertices[0], (Triple{14, -6, -2}));
    EXPECT_EQ(placed(mesh, {1, {0, 90, -270}, {}}).vertices[0], (Triple{-2, 3, -1}));
}

TEST(MeshRepair, WeldsAndDropsRepeatedAndDegenerateTriangles) {
    TriangleMesh mesh = both(box_mesh(unit_box), placed(box_mesh(unit_box), {1, {}, {3e-7, -3e-7, 3e-7}}));
    mesh = both(mesh, {{{2, 0, 0}, {3, 0, 0}, {4, 0, 0}}, {{0, 1, 2}, {0, 0, 1}}});
    EXPECT_EQ(repaired(mesh).mesh.triangles.size(), 12U);
    expect_solid(mesh, 1);
    EXPECT_THROW(repaired({{{0, 0, 0}, {1, 0, 0}, {2, 0, 0}}, {{0, 1, 2}}}), InputError);
    EXPECT_THROW(repaired({}), InputError);
}

TEST(MeshRepair, FillsShapesWithFlippedAndMissingTriangles) {
    std::mt19937 random(1);
    for (int trial = 0; trial < 20; ++trial) {
        TriangleMesh mesh = trial % 2 == 0 ? sphere_mesh(1, 16) : torus_mesh(1, 0.3, 40, 16);
        const double volume = enclosed_volume(mesh);
        std::ranges::shuffle(mesh.triangles, random);
        mesh.triangles.resize(mesh.triangles.size() * (100 - trial / 2) / 100);
        for (auto& triangle : mesh.triangles) {
            std::ranges::shuffle(triangle, random);
        }
        SCOPED_TRACE(trial);
        expect_solid(mesh, volume, 0.01);
    }
}

TEST(MeshRepair, ClosesAHoleInACoarseBoxAndInASphere) {
    for (const double height : {1.0, 0.02}) {
        TriangleMesh box = box_mesh({{0, 0, 0}, {1, 1, height}});
        box.triangles.pop_back();
        EXPECT_EQ(repaired(box).open_edges, 3);
        expect_solid(box, height);
    }
    expect_solid(sphere_mesh(1, 32, 0.9), 4 * std::numbers::pi / 3, 0.01);
}

TEST(MeshRepair, ClosesCracksBetweenFacesThatAreDividedDifferently) {
    TriangleMesh box = box_mesh(unit_box);
    box.triangles.resize(10);
    expect_solid(both(box, placed(plate_mesh(3), {1, {}, {0, 0, 1}})), 1);
}

TEST(MeshRepair, PutsNoLidOnPlatesVesselsOrPipes) {
    TriangleMesh tray = box_mesh(unit_box);
    tray.triangles.resize(10);
    const TriangleMesh base = patch(24, 1, [](double u, double v) { return around_z(v, u, 0); });
    expect_sheet(plate_mesh(4), 16);
    expect_sheet(tray, 4);
    expect_sheet(sphere_mesh(1, 12, 0.5), 24);
    expect_sheet(sphere_mesh(1, 12, 0.75), 24);
    expect_sheet(tube_mesh(1, 0.5), 48);
    expect_sheet(tube_mesh(1, 100), 48);
    expect_sheet(both(tube_mesh(1, 2), base), 24);
    expect_sheet(both(tube_mesh(1, 30), base), 24);
    expect_sheet(torus_mesh(1, 0.1, 20, 12, 0.25), 24);
    expect_sheet(torus_mesh(1, 0.1, 20, 12, 0.5), 24);
}

TEST(MeshRepair, KeepsADoubleSidedPlateAndAFinAsSheets) {
    EXPECT_FALSE(repaired(both(plate_mesh(), placed(plate_mesh(), {1, {0, 0, 90}, {1, 0, 0}}))).has_inside);
    const RepairedMesh finned = repaired(both(box_mesh(unit_box), placed(plate_mesh(), {1, {}, {1, 0, 0}})));
    EXPECT_TRUE(finned.has_inside);
    EXPECT_EQ(finned.closed_triangles, 12U);
    EXPECT_EQ(finned.mesh.triangles.size(), 14U);
}

TEST(MeshRepair, TakesNestedShellsAsCavities) {
    const auto cube = [](double half) { return box_mesh({{-half, -half, -half}, {half, half, half}}); };
    expect_solid(both(cube(1), cube(2)), 64 - 8);
    expect_solid(both(both(cube(1), cube(3)), cube(2)), 216 - 64 + 8);
}

TEST(MeshRepair, TakesOverlappingAndTouchingShellsAsAUnion) {
    const TriangleMesh cube = box_mesh(unit_box);
    expect_solid(both(cube, box_mesh({{0.5, 0.5, 0.5}, {1.5, 1.5, 1.5}})), 1.875, 0.002);
    expect_solid(both(cube, box_mesh({{0.25, 0.25, 0.25}, {0.75, 0.75, 1}})), 1, 0.002);
    expect_solid(both(box_mesh({{0, 0, 0}, {2, 1, 1}}), box_mesh({{0, 0, 0}, {1, 2, 1}})), 3, 0.002);
    expect_solid(both(cube, placed(cube, {1, {}, {1, 1, 0}})), 2);
    expect_solid(both(cube, placed(cube, {1, {}, {1, 0, 0}})), 2);
    expect_solid(both(cube, placed(cube, {1, {90, 0, 0}, {1, 1, 0}})), 2);
}

TEST(MassProperties, AreThoseOfATurnedBoxFarFromTheOrigin) {
    const TriangleMesh box = placed(box_mesh({{-1, -2, -3}, {1, 2, 3}}), {1, {0, 0, 30}, {1e5, 7, 0}});
    const MassProperties solid = mass_properties(repaired(box), 3);
    EXPECT_NEAR(solid.volume, 48, 1e-8);
    EXPECT_NEAR(length(solid.centroid - Triple{1e5, 7, 0}), 0, 1e-8);
    const double about_x = 48.0 * (16 + 36) / 12;
    const double about_y = 48.0 * (4 + 36) / 12;
    EXPECT_NEAR(solid.inertia[0][0], 0.75 * about_x + 0.25 * about_y, 1e-7);
    EXPECT_NEAR(solid.inertia[0][1], std::sqrt(3) / 4 * (about_x - about_y), 1e-7);
    EXPECT_NEAR(solid.inertia[2][2], 48.0 * (4 + 16) / 12, 1e-7);

    const MassProperties section = mass_properties(repaired(box), 2);
    EXPECT_NEAR(section.volume, 8, 1e-8);
    EXPECT_NEAR(section.inertia[2][2], 8.0 * (4 + 16) / 12, 1e-7);
}

TEST(MassProperties, AreThoseOfAFlatRightTriangle) {
    const MassProperties flat = mass_properties(repaired({{{0, 0, 0}, {0, 3, 0}, {6, 0, 0}}, {{0, 1, 2}}}), 2);
    EXPECT_NEAR(flat.volume, 9, 1e-12);
    EXPECT_NEAR(length(flat.centroid - Triple{2, 1, 0}), 0, 1e-12);
    EXPECT_NEAR(flat.inertia[2][2], 9.0 * (9 + 36) / 18, 1e-12);
}

} // namespace
} // namespace krene::test
