// Both structures and both traversals, against brute force.

#include <krene/core/error.hpp>
#include <krene/core/neighbors/neighbor_search.hpp>
#include <krene/core/neighbors/traversal.hpp>
#include <krene/tests/device.hpp>
#include <krene/tests/random.hpp>

#include <gmock/gmock.h>

#include <algorithm>
#include <limits>
#include <numeric>

namespace krene::test {
namespace {

/// Each point has two random whole-number tags. A count and their sums tell a set of neighbours from any other.
template <class T, int D>
struct Tagged {
    Vec<T, D> position;
    Vec<T, 2> tags;
};

template <class Real>
using Fingerprint = std::array<Real, 3>;

template <class Real_, int D_>
struct Problem {
    using Real = Real_;
    static constexpr int D = D_;
    using Point = Vec<Real, D>;

    Real radius = 1;
    Periodicity<Real, D> periodicity{};
    std::vector<Point> points{};
    std::vector<Point> extra_queries{};
    int worlds = 1;

    /// Rounds to multiples of 1/64, on which distances are exact and so brute force is the one right answer.
    static Point exact(Point point) {
        for (int a = 0; a < D; ++a) {
            point[a] = std::round(point[a] * 64) / 64;
        }
        return point;
    }

    void scatter(Random& random, int count, double low, double high) {
        for (int k = 0; k < count; ++k) {
            points.push_back(exact(random.point<Real, D>(low, high)));
        }
    }

    [[nodiscard]] bool are_neighbors(const Point& p, const Point& q) const {
        double distance_squared = 0;
        for (int a = 0; a < D; ++a) {
            const double offset = double{p[a]} - double{q[a]};
            const double period = periodicity.period[a];
            distance_squared += square(period > 0 ? std::remainder(offset, period) : offset);
        }
        return distance_squared < square(double{radius});
    }
};

template <class Real, int D>
void search(const NeighborIndex<Real, D>& index, Extent extent, const Tagged<Real, D>* queries,
            const Tagged<Real, D>* sorted, Vec<Real, 3>* by_block, Vec<Real, 3>* one_by_one) {
    for_each_block<Real>(
        "test: sum pairs", extent, KOKKOS_LAMBDA(const Block<Real>& block) {
            using T = Lanes<Real>;
            const auto term = [](const Pair<T, D>&, const Tagged<T, D>&, const Tagged<T, D>& other) {
                return Vec<T, 3>{T(1), other.tags[0], other.tags[1]};
            };
            block.store(by_block, sum_pairs(index, block, block.load(queries), sorted, term));
        });
    Kokkos::parallel_for(
        "test: each neighbour", extent.total(), KOKKOS_LAMBDA(int i) {
            for_each_neighbor(index, i / extent.per_world, queries[i].position,
                              [&](int j) { one_by_one[i] += Vec<Real, 3>{1, sorted[j].tags[0], sorted[j].tags[1]}; });
        });
}

/// Searches from every point, in sorted order as a solver does, and from the extra queries in every world.
template <class Real, int D>
void expect_brute_force(const Problem<Real, D>& problem, NeighborSearch<Real, D>& structure) {
    structure.build(as_points(problem.points), {}, problem.worlds);
    const std::vector<int> order = on_host(structure.order());
    std::vector<int> all(problem.points.size());
    std::iota(all.begin(), all.end(), 0);
    std::vector<int> placed = order;
    std::sort(placed.begin(), placed.end());
    ASSERT_EQ(placed, all);

    Random random(1);
    const std::size_t per_world = all.size() / problem.worlds;
    std::vector<Tagged<Real, D>> sorted;
    for (const int i : order) {
        ASSERT_EQ(i / per_world, sorted.size() / per_world);
        sorted.push_back({problem.points[i], {Real(random.integer(0, 4000)), Real(random.integer(0, 4000))}});
    }
    std::vector<Tagged<Real, D>> queries;
    for (int world = 0; world < problem.worlds; ++world) {
        std::copy_n(sorted.data() + world * per_world, per_world, std::back_inserter(queries));
        for (const auto& query : problem.extra_queries) {
            queries.push_back({query, {}});
        }
    }

    const Extent extent{static_cast<int>(queries.size()) / problem.worlds, problem.worlds};
    const Kokkos::View<Vec<Real, 3>*> by_block("by block", queries.size());
    const Kokkos::View<Vec<Real, 3>*> one_by_one("one by one", queries.size());
    const auto device_queries = on_device(queries);
    const auto device_sorted = on_device(sorted);
    search(structure.index(), extent, device_queries.data(), device_sorted.data(), by_block.data(), one_by_one.data());

    const std::array found{on_host(by_block), on_host(one_by_one)};
    for (std::size_t i = 0; i < queries.size(); ++i) {
        Fingerprint<Real> expected{};
        const std::size_t first = i / extent.per_world * per_world;
        for (std::size_t j = first; j < first + per_world; ++j) {
            if (problem.are_neighbors(queries[i].position, sorted[j].position)) {
                expected = {expected[0] + 1, expected[1] + sorted[j].tags[0], expected[2] + sorted[j].tags[1]};
            }
        }
        for (const auto& sums : found) {
            ASSERT_EQ((Fingerprint<Real>{sums[i][0], sums[i][1], sums[i][2]}), expected) << "query " << i;
        }
    }
}

template <class Real, int D>
void expect_brute_force(const Problem<Real, D>& problem) {
    for (const auto& [kind, usual_neighbors] :
         {std::pair{Structure::hash, 0}, {Structure::hash, 300}, {Structure::tree, 0}}) {
        NeighborSearch<Real, D> structure(kind, problem.radius, problem.periodicity, usual_neighbors);
        expect_brute_force(problem, structure);
    }
}

template <class P>
class Neighbors : public testing::Test {};

using Problems = testing::Types<Problem<float, 2>, Problem<float, 3>, Problem<double, 2>, Problem<double, 3>>;
TYPED_TEST_SUITE(Neighbors, Problems, );

TYPED_TEST(Neighbors, NegativeCoordinates) {
    Random random(2);
    TypeParam problem;
    problem.scatter(random, 1000, -11, -3);
    problem.scatter(random, 500, -2, 2);
    expect_brute_force(problem);
}

TYPED_TEST(Neighbors, PointsOnCellFacesAndAtExactlyTheRadius) {
    Random random(3);
    TypeParam problem;
    problem.radius = 32;
    problem.scatter(random, 800, -0.1, 0.1);
    for (auto& point : problem.points) {
        point = 1024 * point; // Multiples of half the radius.
    }
    expect_brute_force(problem);
}

TYPED_TEST(Neighbors, MoreCoincidentPointsThanAListHolds) {
    Random random(4);
    TypeParam problem;
    problem.points.assign(1500, TypeParam::Point::filled(0.25));
    problem.scatter(random, 1500, -1, 1);
    expect_brute_force(problem);
}

TYPED_TEST(Neighbors, EmptySetAndLonePoint) {
    TypeParam problem;
    problem.extra_queries = {{}, TypeParam::Point::filled(0.5), TypeParam::Point::filled(1e30F)};
    expect_brute_force(problem);
    problem.points = {{}};
    expect_brute_force(problem);
}

TYPED_TEST(Neighbors, PeriodicBoxesUnderThreeCellsWide) {
    Random random(5);
    for (const float width : {2.0F, 2.25F, 2.75F, 3.0F}) {
        TypeParam problem;
        for (int a = 0; a < TypeParam::D; ++a) {
            problem.periodicity.wrap_axis(a, -0.75, width - 0.75F);
        }
        problem.scatter(random, 200, -0.75, width - 0.75);
        expect_brute_force(problem);
    }
}

TYPED_TEST(Neighbors, RandomProblems) {
    for (unsigned seed = 0; seed < 60; ++seed) {
        SCOPED_TRACE(seed);
        Random random(seed);
        TypeParam problem;
        problem.radius = static_cast<float>(random.integer(8, 128)) / 64;
        problem.worlds = random.integer(1, 3);
        const double extent = std::exp(random.real(0, 5));
        for (int a = 0; a < TypeParam::D; ++a) {
            if (random.flip()) {
                const auto low = static_cast<float>(random.integer(-8, 8));
                problem.periodicity.wrap_axis(a, low, low + static_cast<float>(std::ceil(std::max(extent, 4.0))));
            }
        }
        problem.scatter(random, 40, -extent, extent);
        problem.extra_queries = std::exchange(problem.points, {});
        const int size = random.integer(1, 100);
        for (int cluster = 0; cluster < 4 * problem.worlds; ++cluster) {
            const double low = random.real(-extent, extent);
            problem.scatter(random, size, low, low + std::exp(random.real(-1, 3)));
        }
        expect_brute_force(problem);
    }
}

TYPED_TEST(Neighbors, OneStructureServesSetsOfEveryKind) {
    Random random(6);
    NeighborSearch<typename TypeParam::Real, TypeParam::D> hash(Structure::hash, 1);
    NeighborSearch<typename TypeParam::Real, TypeParam::D> tree(Structure::tree, 1);
    for (const auto& [count, extent] : {std::pair{300, 4}, {2000, 900}, {0, 1}, {1000, 6}, {50, 300}}) {
        TypeParam problem;
        problem.scatter(random, count, -extent, extent);
        expect_brute_force(problem, hash);
        expect_brute_force(problem, tree);
    }
}

TYPED_TEST(Neighbors, TwoClustersAMillionRadiiApartCostWhatOneDoes) {
    const auto bytes_with_gap = [](double gap) {
        Random random(7);
        TypeParam problem;
        const double side = TypeParam::D == 2 ? 20 : 7;
        problem.scatter(random, 2500, 0, side);
        problem.scatter(random, 2500, side + gap, 2 * side + gap);
        SpatialHash<typename TypeParam::Real, TypeParam::D> hash(1);
        hash.build(as_points(problem.points));
        expect_brute_force(problem);
        return static_cast<double>(hash.allocated_bytes());
    };
    EXPECT_LT(bytes_with_gap(1e6), 1.2 * bytes_with_gap(0));
}

TYPED_TEST(Neighbors, OrderFollowsPlacesAndIdsAlone) {
    Random random(8);
    TypeParam problem;
    problem.scatter(random, 3000, 0, 3);
    const auto sorted_ids = [&] {
        std::vector<std::int64_t> ids(problem.points.size());
        std::iota(ids.begin(), ids.end(), 0);
        std::shuffle(ids.begin(), ids.end(), random.engine());
        auto shuffled = problem.points;
        std::transform(ids.begin(), ids.end(), shuffled.begin(), [&](auto id) { return problem.points[id]; });
        SpatialHash<typename TypeParam::Real, TypeParam::D> hash(1);
        hash.build(as_points(shuffled), on_device(ids));
        std::vector<std::int64_t> result;
        for (const int i : on_host(hash.order())) {
            result.push_back(ids[i]);
        }
        return result;
    };
    EXPECT_EQ(sorted_ids(), sorted_ids());
}

template <class Real, int D>
void weigh_neighbors(const HashIndex<Real, D>& index, Extent extent, const Tagged<Real, D>* sorted,
                     const typename ListCache<Real>::Handle& cache, Real* sums) {
    for_each_block<Real>(
        "test: cached sums", extent, KOKKOS_LAMBDA(const Block<Real>& block) {
            using T = Lanes<Real>;
            const auto term = [](const Pair<T, D>& pair, const Tagged<T, D>&, const Tagged<T, D>&) {
                return pair.distance_squared;
            };
            block.store(sums, sum_pairs(index, block, block.load(sorted), sorted, term, cache));
        });
}

TYPED_TEST(Neighbors, CachedListsGiveTheSameBitsWhetherOrNotTheyFit) {
    using Real = typename TypeParam::Real;
    Random random(9);
    const Extent extent{1500, 2};
    const ListCache<Real> cache(extent, 20);
    for (int round = 0; round < 2; ++round) {
        TypeParam problem;
        problem.scatter(random, 2000, 0, TypeParam::D == 2 ? 20 : 8);
        problem.scatter(random, 1000, 0, 0.5);
        SpatialHash<Real, TypeParam::D> hash(1);
        hash.build(as_points(problem.points), {}, extent.worlds);
        cache.refresh(hash.index(), extent);
        std::vector<Tagged<Real, TypeParam::D>> sorted;
        for (const int i : on_host(hash.order())) {
            sorted.push_back({problem.points[i], {}});
        }
        const auto records = on_device(sorted);
        const auto sums_with = [&](const auto& handle) {
            const Kokkos::View<Real*> sums("sums", sorted.size());
            weigh_neighbors(hash.index(), extent, records.data(), handle, sums.data());
            return on_host(sums);
        };
        const auto plain = sums_with(typename ListCache<Real>::Handle{});
        EXPECT_EQ(sums_with(cache.handle()), plain);
        EXPECT_EQ(sums_with(cache.handle()), plain);
    }
}

TYPED_TEST(Neighbors, RefusesBadInput) {
    using Real = typename TypeParam::Real;
    using Hash = SpatialHash<Real, TypeParam::D>;
    const Real infinity = std::numeric_limits<Real>::infinity();
    for (const Real bad : {infinity, std::numeric_limits<Real>::quiet_NaN(), Real(-1e20)}) {
        EXPECT_THROW(Hash{bad}, InputError);
        TypeParam problem;
        problem.points.resize(21);
        problem.points[20][1] = bad;
        EXPECT_THROW(Hash(1).build(as_points(problem.points)), InputError);
    }
}

} // namespace
} // namespace krene::test
