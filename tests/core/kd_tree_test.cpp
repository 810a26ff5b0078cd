// The k-d tree's queries, against brute force.

#include <krene/core/error.hpp>
#include <krene/core/neighbors/nearest.hpp>
#include <krene/core/neighbors/within.hpp>
#include <krene/tests/device.hpp>
#include <krene/tests/random.hpp>

#include <gmock/gmock.h>

#include <algorithm>

namespace krene::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

template <class Real_, int D_>
struct Search {
    using Real = Real_;
    static constexpr int D = D_;
    using Point = Vec<Real, D>;
    using Set = std::vector<Point>;

    Periodicity<Real, D> periodicity{};
    Set points{};
    int worlds = 1;

    /// On multiples of 1/16, where distances are exact and ties are common.
    static Set scattered(Random& random, int count, double low, double high) {
        Set set(count);
        for (Point& point : set) {
            point = map_fields(random.point<Real, D>(low, high), [](Real x) { return std::round(x * 16) / 16; });
        }
        return set;
    }

    /// The points of a query's world, by squared distance and then by index.
    [[nodiscard]] std::vector<std::pair<double, int>> ranked(const Set& queries, std::size_t query) const {
        const int size = static_cast<int>(points.size()) / worlds;
        const auto world = static_cast<int>(query / (queries.size() / worlds));
        std::vector<std::pair<double, int>> ranks;
        for (int j = world * size; j < (world + 1) * size; ++j) {
            double sum = 0;
            for (int a = 0; a < D; ++a) {
                const double offset = double{queries[query][a]} - double{points[j][a]};
                sum += square(periodicity.period[a] > 0 ? std::remainder(offset, periodicity.period[a]) : offset);
            }
            ranks.emplace_back(sum, j);
        }
        std::sort(ranks.begin(), ranks.end());
        return ranks;
    }

    void expect_nearest(const Set& queries, int k, const Nearest<Real>& found) const {
        const auto indices = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace{}, found.indices);
        const auto distances = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace{}, found.distances);
        ASSERT_EQ(indices.size(), queries.size() * k);
        for (std::size_t i = 0; i < queries.size(); ++i) {
            auto ranks = ranked(queries, i);
            ranks.resize(k, {std::numeric_limits<double>::infinity(), -1});
            for (int n = 0; n < k; ++n) {
                ASSERT_EQ(indices(i, n), ranks[n].second) << "query " << i << ", rank " << n;
                ASSERT_FLOAT_EQ(float(distances(i, n)), float(std::sqrt(ranks[n].first)));
            }
        }
    }

    void expect_within(const Set& queries, const std::vector<Real>& radii, const Within& found) const {
        const auto starts = on_host(found.starts);
        const auto indices = on_host(found.indices);
        for (std::size_t i = 0; i < queries.size(); ++i) {
            std::vector<int> expected;
            for (const auto& [distance_squared, j] : ranked(queries, i)) {
                expected.insert(expected.end(), distance_squared < square(radii[i]) ? 1 : 0, j);
            }
            std::vector<int> actual(indices.begin() + starts[i], indices.begin() + starts[i + 1]);
            std::sort(expected.begin(), expected.end());
            std::sort(actual.begin(), actual.end());
            ASSERT_EQ(actual, expected) << "query " << i;
        }
    }

    /// Every kind of query, from the points themselves and from elsewhere. Radii go up to 2.
    void expect_brute_force(Random& random, int k) const {
        KdTree<Real, D> tree(periodicity);
        tree.build(as_points(points), worlds);
        Nearest<Real> nearest;
        find_nearest(tree, k, nearest);
        expect_nearest(points, k, nearest);

        Set queries = scattered(random, 25 * worlds, -12, 12);
        for (std::size_t i = 0; i < queries.size() && !points.empty(); i += 2) {
            queries[i] = points[i * points.size() / queries.size()];
        }
        find_nearest(tree, as_points(queries), k, nearest);
        expect_nearest(queries, k, nearest);

        std::vector<Real> radii(queries.size(), Real(1.5));
        expect_within(queries, radii, find_within(tree, as_points(queries), 1.5));
        SpatialHash<Real, D> hash(1.5, periodicity);
        hash.build(as_points(points), {}, worlds);
        expect_within(queries, radii, find_within(hash, as_points(queries)));
        std::generate(radii.begin(), radii.end(), [&] { return Real(random.integer(0, 16)) / 8; });
        expect_within(queries, radii, find_within(tree, as_points(queries), on_device(radii)));
    }
};

template <class S>
class Tree : public testing::Test {};

using Searches = testing::Types<Search<float, 2>, Search<float, 3>, Search<double, 2>, Search<double, 3>>;
TYPED_TEST_SUITE(Tree, Searches, );

TYPED_TEST(Tree, UniformPoints) {
    Random random(1);
    TypeParam{.points = TypeParam::scattered(random, 1100, -5, 5)}.expect_brute_force(random, 16);
}

TYPED_TEST(Tree, CollinearAndAllEqualPoints) {
    Random random(2);
    TypeParam search{.points = TypeParam::scattered(random, 600, -10, 10)};
    for (auto& point : search.points) {
        point = TypeParam::Point::filled(point[0]);
    }
    search.expect_brute_force(random, 5);
    search.points.assign(900, TypeParam::Point::filled(0.5));
    search.expect_brute_force(random, 40);
}

TYPED_TEST(Tree, TinySetsAndMoreWantedThanThereAre) {
    Random random(3);
    for (const int size : {0, 1, 2, 15, 16, 17, 32, 33, 257}) {
        for (const int k : {0, 1, 33, 300}) {
            TypeParam{.points = TypeParam::scattered(random, size, -3, 3)}.expect_brute_force(random, k);
        }
    }
}

TYPED_TEST(Tree, RandomClustersInPeriodicWorlds) {
    for (unsigned seed = 0; seed < 25; ++seed) {
        SCOPED_TRACE(seed);
        Random random(seed);
        TypeParam search{.worlds = random.integer(1, 3)};
        for (int a = 0; a < TypeParam::D; ++a) {
            if (random.flip()) {
                const auto low = static_cast<float>(random.integer(-8, 8));
                search.periodicity.wrap_axis(a, low, low + static_cast<float>(random.integer(4, 20)));
            }
        }
        const int size = random.integer(1, 90);
        for (int cluster = 0; cluster < 4 * search.worlds; ++cluster) {
            const double low = random.real(-20, 20);
            const auto more = TypeParam::scattered(random, size, low, low + std::exp(random.real(-3, 3)));
            search.points.insert(search.points.end(), more.begin(), more.end());
        }
        search.expect_brute_force(random, random.integer(1, 20));
    }
}

/// Were ties not pruned by index, this would compare 4e10 pairs.
TYPED_TEST(Tree, AHeapOfEqualPointsGivesItsFirst) {
    using Real = typename TypeParam::Real;
    KdTree<Real, TypeParam::D> tree;
    tree.build(Points<Real, TypeParam::D>("heap", 200'000));
    Nearest<Real> nearest;
    find_nearest(tree, 2, nearest);
    const auto indices = on_host(Kokkos::View<int*>(nearest.indices.data(), nearest.indices.size()));
    for (std::size_t entry = 0; entry < indices.size(); ++entry) {
        ASSERT_EQ(indices[entry], entry % 2);
    }
}

TYPED_TEST(Tree, PointsSpreadOverManyOrdersOfMagnitude) {
    using Real = typename TypeParam::Real;
    TypeParam search;
    for (int power = -50; power < 50; ++power) {
        search.points.push_back({std::ldexp(Real(1), power)});
    }
    KdTree<Real, TypeParam::D> tree;
    tree.build(as_points(search.points));
    Nearest<Real> nearest;
    find_nearest(tree, 3, nearest);
    search.expect_nearest(search.points, 3, nearest);
}

TYPED_TEST(Tree, RefusesBadInputWithItsCause) {
    using Real = typename TypeParam::Real;
    Periodicity<Real, TypeParam::D> periodicity;
    periodicity.wrap_axis(1, 0, 4);
    KdTree<Real, TypeParam::D> tree(periodicity);
    typename TypeParam::Set points(21);
    tree.build(as_points(points));
    const auto within = [&](Real radius) { return [&, radius] { find_within(tree, as_points(points), radius); }; };
    EXPECT_THAT(within(-1), ThrowsMessage<InputError>(HasSubstr("not negative")));
    EXPECT_THAT(within(2.5), ThrowsMessage<InputError>(HasSubstr("over half of the period along y")));
    EXPECT_THROW((SpatialHash<Real, TypeParam::D>(2.5, periodicity)), InputError);
    std::vector<Real> radii(21, 1);
    radii[7] = std::numeric_limits<Real>::quiet_NaN();
    EXPECT_THROW(find_within(tree, as_points(points), on_device(radii)), InputError);
    Nearest<Real> nearest;
    EXPECT_THROW(find_nearest(tree, -1, nearest), InputError);
    for (const Real bad : {radii[7], std::numeric_limits<Real>::infinity(), Real(-1e20)}) {
        points[19][0] = bad;
        EXPECT_THAT(within(1), ThrowsMessage<InputError>(HasSubstr("point 19 has a coordinate that is not finite")));
    }
}

} // namespace
} // namespace krene::test
