#include <krene/core/geometry/metaballs.hpp>
#include <krene/core/io/contour.hpp>
#include <krene/tests/meshes.hpp>
#include <krene/tests/particle_block.hpp>

#include <gtest/gtest.h>

namespace krene::test {
namespace {

constexpr double spacing = 0.01;

/// The volume or area that a closed surface holds, in particles.
double particles_in(const Frame& frame, int dimensions) {
    const io::FluidSurface surface = io::fluid_surface(frame, dimensions, spacing);
    if (dimensions == 3) {
        EXPECT_TRUE(is_closed(surface.mesh));
        return enclosed_volume(surface.mesh) / std::pow(spacing, 3);
    }
    const std::vector<Triple>& points = surface.mesh.vertices;
    std::vector<std::vector<int>> neighbors(points.size());
    for (const auto& [from, to] : surface.segments) {
        neighbors[from].push_back(to);
        neighbors[to].push_back(from);
    }
    EXPECT_TRUE(std::ranges::all_of(neighbors, [](const auto& joined) { return joined.size() == 2; }));
    double area = 0;
    for (int start = 0; start < std::ssize(points); ++start) {
        double loop = 0;
        for (int at = start, next = 0; !neighbors[at].empty(); at = next) {
            next = neighbors[at].back();
            neighbors[at].pop_back();
            std::erase(neighbors[next], at);
            loop += triples::vector_area({points[start], points[at], points[next]})[2];
        }
        area += std::abs(loop);
    }
    return area / (spacing * spacing);
}

TEST(FluidSurface, IsClosedAndKeepsTheVolumeOfABlock) {
    for (const int dimensions : {2, 3}) {
        for (const int side : {8, 21}) {
            for (const double jitter : {0.0, 0.2}) {
                const Frame frame = particle_block(dimensions, side, spacing, jitter, {-0.053, 1e5, -0.02});
                EXPECT_NEAR(particles_in(frame, dimensions) / std::pow(side, dimensions), 1, 0.03)
                    << dimensions << "D, " << side << " across, with a jitter of " << jitter;
            }
        }
    }
}

TEST(FluidSurface, IsClosedAroundSpray) {
    for (const int dimensions : {2, 3}) {
        EXPECT_GT(particles_in(particle_block(dimensions, dimensions == 2 ? 60 : 14, 1.3 * spacing, 2), dimensions), 0);
    }
}

TEST(FluidSurface, ShowsALoneParticleWhereverItIs) {
    std::mt19937 random(1);
    std::uniform_real_distribution<double> place(-8 * spacing, 8 * spacing);
    for (int trial = 0; trial < 100; ++trial) {
        const int dimensions = 2 + trial % 2;
        const Frame frame = particle_block(dimensions, 1, spacing, 0, {place(random), place(random), place(random)});
        EXPECT_NEAR(particles_in(frame, dimensions), 0.55, 0.45);
    }
}

TEST(Metaballs, TakeMemoryByTheFluidAndIgnoreItsOrder) {
    Frame frame = particle_block(3, 10, spacing, 0.3);
    const MetaballField block = splat_metaballs(frame, 3, spacing);
    auto& points = std::get<std::vector<double>>(frame.points.values);
    std::swap_ranges(points.begin(), points.begin() + 1500, points.begin() + 1500);
    EXPECT_EQ(splat_metaballs(frame, 3, spacing).values, block.values);

    points.insert(points.end(), {1e7, -1e7, 1e7, std::nan(""), 0, 0});
    const std::size_t added = splat_metaballs(frame, 3, spacing).tiles.size() - block.tiles.size();
    EXPECT_GE(added, 1U);
    EXPECT_LE(added, 8U);
    EXPECT_TRUE(io::fluid_surface({}, 3, spacing).mesh.vertices.empty());
}

} // namespace
} // namespace krene::test
