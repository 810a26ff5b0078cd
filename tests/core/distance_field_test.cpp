#include <krene/autodiff/dual.hpp>
#include <krene/core/block.hpp>
#include <krene/core/error.hpp>
#include <krene/core/geometry/distance_field.hpp>
#include <krene/core/geometry/sampled_mesh.hpp>
#include <krene/core/geometry/solid.hpp>
#include <krene/tests/device.hpp>
#include <krene/tests/meshes.hpp>
#include <krene/tests/random.hpp>

#include <gtest/gtest.h>

namespace krene::test {
namespace {

constexpr double pitch = 0.03;
constexpr double band = 8 * pitch;

/// In pitches: the distance less this is negative on every triangle. The worst case is a speck in the middle of a
/// cell, sqrt(D) / 2 from every corner, and the rest is for rounding.
constexpr double least_skin(int dimensions) {
    return dimensions == 2 ? 0.71 : 0.87;
}

const Box brick{{-0.9, -0.6, -0.7}, {0.8, 0.7, 0.6}};

static_assert(std::is_trivially_copyable_v<DistanceGrid<float, 3>>);

template <class Real, int D>
double distance_at(const DistanceField<Real, D>& field, const Vec<double, D>& point) {
    return field.on_host().proximity(vec<Real, D>(point)).distance;
}

double brute_force(const TriangleMesh& mesh, const Triple& point) {
    using namespace triples;
    double least = infinity;
    for (std::size_t t = 0; t < mesh.triangles.size(); ++t) {
        const Triangle triangle = corners(mesh, t);
        const Triple normal = unit(vector_area(triangle));
        bool is_over = true;
        for (int k = 0; k < 3; ++k) {
            const Triple edge = triangle[(k + 1) % 3] - triangle[k];
            const Triple offset = point - triangle[k];
            least = std::min(least, length(offset - std::clamp(dot(offset, edge) / dot(edge, edge), 0.0, 1.0) * edge));
            is_over = is_over && dot(cross(edge, offset), normal) > 0;
        }
        least = is_over ? std::min(least, std::abs(dot(point - triangle[0], normal))) : least;
    }
    return least;
}

/// Triangles of all sizes, among them specks and needles.
TriangleMesh soup(Random& random) {
    TriangleMesh mesh;
    for (int t = 0; t < 60; ++t) {
        const auto corner = random.point<double, 3>(-0.5, 0.5);
        const double size = std::pow(10, random.real(-3, -0.2));
        const auto side = random.point<double, 3>(-size, size);
        const auto other = 0.7 * side + (t % 3 == 0 ? 1e-3 : 1) * random.point<double, 3>(-size, size);
        for (const auto& point : {corner, corner + side, corner + other}) {
            mesh.vertices.push_back({point[0], point[1], point[2]});
        }
        mesh.triangles.push_back({3 * t, 3 * t + 1, 3 * t + 2});
    }
    return mesh;
}

/// Within the band the field is near `exact`. Beyond, it has its sign, is no larger, and is not much smaller.
template <class Real, int D, class Exact>
void expect_distances(const DistanceField<Real, D>& field, const Exact& exact, double reach) {
    Random random(1);
    for (int trial = 0; trial < 4000; ++trial) {
        const auto point = random.point<double, D>(-reach, reach);
        const double expected = exact(point);
        const double found = distance_at(field, point);
        if (std::abs(expected) <= band) {
            ASSERT_NEAR(found, expected, least_skin(D) * pitch);
        } else {
            const double magnitude = expected < 0 ? -found : found;
            ASSERT_LE(magnitude, std::abs(expected) + 0.05 * pitch);
            ASSERT_GE(magnitude, std::max(0.6 * std::abs(expected) - 3 * pitch, 2 * pitch));
        }
    }
}

template <class Real, int D>
void expect_box(const TriangleMesh& mesh, const Box& box, const std::optional<Box>& clip = {}) {
    const DistanceField<Real, D> field(repaired(mesh), pitch, band, clip);
    EXPECT_TRUE(field.has_inside());
    const auto solid = Solid<double, D>::from(box, {});
    for (const double reach : {1.2, clip ? 0.5 : 4.0}) {
        expect_distances(field, [&](const auto& point) { return solid.proximity(point).distance; }, reach);
    }
}

TEST(DistanceField, MatchesABox) {
    expect_box<float, 3>(box_mesh(brick), brick);
}

TEST(DistanceField, TakesTheCrossSectionOrTheFlatOutlineIn2D) {
    expect_box<double, 2>(box_mesh(brick), brick);
    expect_box<float, 2>(placed(box_mesh(brick), {1, {}, {0, 0, 0.7}}), brick);
    expect_box<float, 2>(placed(box_mesh(brick), {1, {}, {0, 0, -0.6}}), brick);
    TriangleMesh flat = plate_mesh(5);
    std::ranges::reverse(flat.triangles[17]);
    expect_box<float, 2>(flat, {{0, 0, 0}, {1, 1, 0}});
    EXPECT_FALSE((DistanceField<float, 2>(repaired(placed(flat, {1, {90, 0, 0}, {}})), pitch, band).has_inside()));
    EXPECT_THROW((DistanceField<float, 2>(repaired(placed(flat, {1, {}, {0, 0, 1}})), pitch, band)), InputError);
}

TEST(DistanceField, CoversOnlyTheClipBox) {
    const Box clip{{-1.2, -1.2, -1.2}, {1.2, 1.2, 1.2}};
    for (const Box& box : {Box{{-90, -90, -90}, {90, 0.3, 90}}, Box{{5, 0, 0}, {6, 1, 1}}}) {
        expect_box<float, 3>(box_mesh(box), box, clip);
    }
}

TEST(DistanceField, HoldsTheExactDistanceAtEveryNodeOfTheBand) {
    Random random(2);
    const RepairedMesh mesh = repaired(soup(random));
    const DistanceField<double, 3> field(mesh, pitch, band);
    EXPECT_FALSE(field.has_inside());
    const auto exact = [&](const Vec<double, 3>& p) { return brute_force(mesh.mesh, {p[0], p[1], p[2]}); };
    expect_distances(field, exact, 1.5);
    for (int trial = 0; trial < 4000; ++trial) {
        Vec<double, 3> node = field.on_host().origin;
        for (int a = 0; a < 3; ++a) {
            node[a] += pitch * random.integer(0, 60);
        }
        if (exact(node) <= band) {
            ASSERT_NEAR(distance_at(field, node), exact(node), 1e-3 * pitch);
        }
    }
}

TEST(DistanceField, GivesTheDistanceAndNormalOfAHollowSphere) {
    const DistanceField<float, 3> field(repaired(both(sphere_mesh(1, 64), sphere_mesh(0.5, 64))), pitch, band);
    Random random(3);
    for (int trial = 0; trial < 4000; ++trial) {
        const auto point = random.point<float, 3>(-1.2, 1.2);
        const double radius = std::sqrt(norm_squared(point));
        const double expected = std::abs(radius - 0.75) - 0.25;
        if (std::abs(expected) < 0.19) {
            const auto [distance, normal] = field.on_host().proximity(point);
            ASSERT_NEAR(distance, expected, 0.05 * pitch);
            ASSERT_NEAR(dot(normal, point) / radius, radius > 0.75 ? 1 : -1, 0.005);
        }
    }
}

TEST(DistanceField, IsNegativeThroughoutOverlappingShells) {
    const Box other{{0, 0, 0}, {1.1, 1.1, 1.1}};
    const DistanceField<double, 3> field(repaired(both(box_mesh(brick), box_mesh(other))), pitch, band);
    Random random(4);
    for (int trial = 0; trial < 4000; ++trial) {
        const auto point = random.point<double, 3>(-1.2, 1.2);
        const double expected = std::min(Solid<double, 3>::from(brick, {}).proximity(point).distance,
                                         Solid<double, 3>::from(other, {}).proximity(point).distance);
        if (std::abs(expected) > 2 * pitch) {
            ASSERT_GT(distance_at(field, point) * expected, 0);
        }
    }
}

TEST(DistanceField, HasNoStepsAndGrowsAwayFromTheMesh) {
    const DistanceField<double, 3> field(repaired(sphere_mesh(0.7, 24)), pitch, band);
    Random random(5);
    constexpr double step = 0.2 * pitch;
    for (int ray = 0; ray < 200; ++ray) {
        auto direction = random.point<double, 3>(-1, 1);
        direction = 1 / std::sqrt(norm_squared(direction)) * direction;
        for (int k = 30; k < 500; ++k) {
            const double rise =
                distance_at(field, (k + 1) * step * direction) - distance_at(field, k * step * direction);
            ASSERT_GT(rise, 0);
            // Across the crease at the centre, each axis can add its own slope.
            ASSERT_LT(rise, (k * step < 12 * pitch ? std::sqrt(3) : 1.1) * step) << k;
        }
    }
}

TEST(DistanceField, IsBelowTheLeastSkinOnEveryTriangleAndNeedsNearlyAllOfIt) {
    Random random(6);
    double greatest = 0;
    for (int trial = 0; trial < 10; ++trial) {
        const RepairedMesh mesh = repaired(soup(random));
        const DistanceField<float, 3> field(mesh, 0.1, 0.8);
        for (const auto& [a, b, c] : mesh.mesh.triangles) {
            const auto corner = [&](int vertex) { return vec<double, 3>(mesh.mesh.vertices[vertex]); };
            for (int sample = 0; sample < 50; ++sample) {
                const double u = random.real(0, 1);
                const double v = random.real(0, 1 - u);
                greatest =
                    std::max(greatest, distance_at(field, u * corner(a) + v * corner(b) + (1 - u - v) * corner(c)));
            }
        }
    }
    constexpr double skin = least_skin(3) * 0.1;
    EXPECT_LT(greatest, skin);
    EXPECT_GT(greatest, 0.95 * skin);
}

TEST(DistanceField, HasDerivativesThatMatchDifferences) {
    const DistanceField<double, 3> field(repaired(torus_mesh(0.5, 0.2, 24, 12)), pitch, band);
    Random random(7);
    for (int trial = 0; trial < 500; ++trial) {
        constexpr double step = 1e-7;
        const auto point = random.point<double, 3>(-1.3, 1.3);
        const auto direction = random.point<double, 3>(-1, 1);
        const auto dual = field.on_host().proximity(with_tangents(point, direction));
        const auto ahead = field.on_host().proximity(point + step * direction);
        const auto behind = field.on_host().proximity(point - step * direction);
        ASSERT_NEAR(dual.distance.tangent, (ahead.distance - behind.distance) / (2 * step), 1e-6);
        ASSERT_NEAR(norm_squared(ahead.normal), 1, 1e-12);
        Vec<double, 3> gradient;
        for (int a = 0; a < 3; ++a) {
            ASSERT_NEAR(dual.normal[a].tangent, (ahead.normal[a] - behind.normal[a]) / (2 * step), 1e-4);
            Vec<double, 3> axis{};
            axis[a] = 1;
            gradient[a] = field.on_host().proximity(with_tangents(point, axis)).distance.tangent;
        }
        ASSERT_NEAR(dot(gradient, values_of(dual.normal)), std::sqrt(norm_squared(gradient)), 1e-9);
    }
}

/// The distance and the normal, and then their derivatives along (1, 1, 1).
template <class T>
KRENE_INLINE Vec<T, 8> with_derivatives(const DistanceGrid<float, 3>& grid, const Vec<T, 3>& point) {
    const auto found = grid.proximity(with_tangents(point, Vec<T, 3>::filled(T(1))));
    return joined(to_fields(values_of(found)), to_fields(tangents_of(found)));
}

std::vector<Vec<float, 8>> in_a_kernel(const DistanceGrid<float, 3>& grid, const std::vector<Vec<float, 3>>& points) {
    const auto inputs = on_device(points);
    const Kokkos::View<Vec<float, 8>*> outputs("outputs", points.size());
    for_each_block<float>(
        "test", {static_cast<int>(points.size())}, KOKKOS_LAMBDA(const Block<float>& block) {
            block.store(outputs.data(), with_derivatives(grid, block.load(inputs.data())));
        });
    return on_host(outputs);
}

TEST(DistanceField, IsFiniteEverywhereAndTheSameInLanesOnTheDevice) {
    const DistanceField<float, 3> field(repaired(plate_mesh()), pitch, band);
    Random random(8);
    std::vector<Vec<float, 3>> points{{0.5F, 0.5F, 0}, field.on_host().origin, {3.4e38F, -3.4e38F, 3.4e38F}};
    for (int trial = 0; trial < 400; ++trial) {
        const double reach = trial < 300 ? 1.2 : std::pow(10, random.real(-30, 38));
        points.push_back(random.point<float, 3>(-reach, reach));
    }
    const auto found = in_a_kernel(field.on_device(), points);
    for (std::size_t i = 0; i < points.size(); ++i) {
        const auto expected = with_derivatives(field.on_host(), points[i]);
        for (int f = 0; f < 8; ++f) {
            ASSERT_TRUE(std::isfinite(found[i][f]));
            if (std::abs(points[i][2]) > pitch) {
                ASSERT_NEAR(found[i][f], expected[f], 1e-3 * (1 + std::abs(expected[f])));
            }
        }
    }
}

TEST(SampledMesh, IsKeptOnlyWhileItsSpacingAndItsClipStay) {
    Mesh mesh{.surface = std::make_shared<const RepairedMesh>(repaired(box_mesh(brick)))};
    const Box corner{{-1, -1, -1}, {-0.5, 0, 1}};
    sample(mesh, 2, 0.05, corner);
    const auto first = mesh.sampled;
    sample(mesh, 2, 0.05, corner);
    EXPECT_EQ(mesh.sampled, first);
    sample(mesh, 2, 0.05, Box{{-1, -1, -1}, {1, 1, 1}});
    EXPECT_NEAR(mesh.sampled->on_host.proximity(Vec<double, 3>{0.85, 0.3, 0}).distance, 0.05, 1e-3);
    sample(mesh, 2, 0.1, mesh.sampled->clip);
    EXPECT_EQ(mesh.sampled->spacing, 0.1);
}

TEST(DistanceField, TakesMemoryByAreaAndRefusesTooMuch) {
    const RepairedMesh disc = repaired(sphere_mesh(1, 16));
    EXPECT_LT((DistanceField<float, 2>(disc, 1e-3, 8e-3).bytes()), sizeof(float) * 2000 * 2000 / 6);
    EXPECT_THROW((DistanceField<float, 3>(disc, 1e-4, 8e-4)), InputError);
    EXPECT_THROW((DistanceField<float, 3>(disc, 3e-3, 0.9)), InputError);
    EXPECT_THROW((DistanceField<float, 3>(disc, 0, 0)), InputError);
}

} // namespace
} // namespace krene::test
