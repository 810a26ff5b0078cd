#include <krene/core/geometry/enclosure.hpp>
#include <krene/core/geometry/lattice.hpp>
#include <krene/tests/random.hpp>

#include <gtest/gtest.h>

#include <numbers>
#include <set>

namespace krene::test {
namespace {

using Point = Vec<double, 3>;
using Solid3 = Solid<double, 3>;

std::vector<Solid3> sample_solids() {
    return {Solid3::from(Box{{1, 0, 1}, {3, 2, 2}}, {}), Solid3::from(Sphere{{2, 2, 2}, 1.25}, {}),
            Solid3::from(Cylinder{{1, 1, 1}, {3, 2, 3}, 0.5}, {})};
}

TEST(Solid, DistancesInClosedForm) {
    const auto solids = sample_solids();
    EXPECT_NEAR(solids[0].proximity(Point{6, 6, 1.5}).distance, 5, 1e-12);
    EXPECT_NEAR(solids[0].proximity(Point{2, 1, 1.25}).distance, -0.25, 1e-12);
    EXPECT_NEAR(solids[1].proximity(Point{2, 2, 2}).distance, -1.25, 1e-12);
    EXPECT_NEAR(solids[2].proximity(Point{5, 3, 5}).distance, 3, 1e-12);
    EXPECT_NEAR(solids[2].proximity(Point{3, 1.5, 1}).distance, std::numbers::sqrt2 - 0.5, 1e-12);
}

TEST(Solid, TheNormalIsTheGradientAndLeadsToTheSurfaceInsideTheBounds) {
    Random random(1);
    for (const Solid3& solid : sample_solids()) {
        for (int trial = 0; trial < 500; ++trial) {
            const Point point = random.point<double, 3>(0, 4);
            const auto [distance, normal] = solid.proximity(point);
            const Point foot = point - distance * normal;
            EXPECT_NEAR(solid.proximity(foot).distance, 0, 1e-12);
            for (int a = 0; a < 3; ++a) {
                Point beside = point;
                beside[a] += 1e-7;
                EXPECT_NEAR((solid.proximity(beside).distance - distance) / 1e-7, normal[a], 1e-4);
                EXPECT_LE(std::abs(foot[a] - solid.center[a]), solid.half_size[a] + 1e-12);
            }
        }
    }
}

TEST(Lattice, FindsTheCellsThatBruteForceFinds) {
    const Lattice lattice = Lattice::fitting(3, {4, 4.1, 3.9}, 0.17);
    for (const Solid3& solid : sample_solids()) {
        const auto distance = [&](const Point& point) { return solid.proximity(point).distance; };
        std::multiset<Lattice::Cell> found;
        lattice.for_each_inside(lattice.all(), 1, distance, [&](const Lattice::Cell& cell) {
            found.insert(cell);
            return true;
        });
        std::multiset<Lattice::Cell> expected;
        const auto [nx, ny, nz] = lattice.cells;
        for (std::int64_t k = 0; k < nx * ny * nz; ++k) {
            const Lattice::Cell cell{k % nx, k / nx % ny, k / nx / ny};
            if (distance(lattice.point(cell)) <= 0) {
                expected.insert(cell);
            }
        }
        EXPECT_GT(expected.size(), 100U);
        EXPECT_EQ(found, expected);
    }
}

TEST(Enclosure, AWallReturnsItsShareOfTheNormalSpeed) {
    Enclosure<double, 2> enclosure;
    enclosure.size = {1, 1};
    enclosure.restitution = 0.5;
    enclosure.periodicity.wrap_axis(0, 0, 1);
    const auto [position, velocity] = enclosure.collide<true, double>({0.9, 0.1}, {{1.25, -0.1}, {3, -2}});
    EXPECT_EQ(position[0], 0.25);
    EXPECT_EQ(position[1], 0);
    EXPECT_EQ(velocity[0], 3);
    EXPECT_EQ(velocity[1], 1);
}

TEST(Enclosure, NothingEntersOverlappingObstaclesOrSlipsUnderOne) {
    const auto solids = sample_solids();
    Enclosure<double, 3> enclosure{{solids.data(), 3, {}, 0.5, 1e-3}, {4, 4, 4}};
    Random random(2);
    Point position{0.25, 0.1, 3.5};
    for (int step = 0; step < 100'000; ++step) {
        const Point velocity = random.point<double, 3>(-0.3, 0.3) + 0.05 * (Point{2, 0, 1.5} - position);
        position = enclosure.collide<true, double>(position, {position + velocity, velocity}).position;
        for (const Solid3& solid : solids) {
            ASSERT_GT(solid.proximity(position).distance, 0);
        }
        ASSERT_GE(std::min({position[0], position[1], position[2]}), 0);
    }
}

} // namespace
} // namespace krene::test
