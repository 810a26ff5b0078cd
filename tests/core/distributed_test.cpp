// The parts of a split run that one process can test. tests/physics/ranks_test.cpp starts real ranks.

#include <krene/core/archive.hpp>
#include <krene/core/distributed/bisection.hpp>
#include <krene/core/distributed/funnel.hpp>
#include <krene/core/distributed/region.hpp>
#include <krene/core/distributed/seat.hpp>
#include <krene/core/selection.hpp>
#include <krene/tests/random.hpp>

#include <gmock/gmock.h>

namespace krene::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr Triple size{3, 1, 2};

/// A few clumps of very different widths.
std::vector<Triple> clumps(Random& random, int count) {
    std::vector<Triple> points;
    while (std::ssize(points) < count) {
        const Vec<double, 3> center = random.point<double, 3>(0.2, 0.8);
        const double width = std::pow(10, random.real(-3, -0.7));
        for (int i = 0; i < count / 5; ++i) {
            const Vec<double, 3> point = center + random.point<double, 3>(-width, width);
            points.push_back({size[0] * point[0], size[1] * point[1], size[2] * point[2]});
        }
    }
    return points;
}

TEST(Bisection, GivesEachBoxItsShareOfClumpedPoints) {
    Random random(1);
    for (const int parts : {1, 2, 3, 7, 8, 33}) {
        const std::vector<Triple> points = clumps(random, 20'000);
        const std::vector<Box> boxes = bisect({}, parts, 3, size, points);
        ASSERT_EQ(boxes.size(), parts);
        for (const Box& box : boxes) {
            const auto region = Region<double, 3>::of(box, size, {});
            const auto held = std::count_if(points.begin(), points.end(),
                                            [&](const Triple& point) { return region.holds(vec<double, 3>(point)); });
            EXPECT_NEAR(static_cast<double>(held) * parts / 20'000, 1, 0.02) << parts;
        }
    }
}

TEST(Regions, OneHoldsEachPointAndSeesAllThatIsNearIt) {
    Random random(2);
    for (int trial = 0; trial < 40; ++trial) {
        Periodicity<float, 3> periodicity;
        for (int a = 0; a < 3; ++a) {
            if (random.flip()) {
                periodicity.wrap_axis(a, 0, float(size[a]));
            }
        }
        std::vector<Region<float, 3>> regions;
        for (const Box& box : bisect({}, random.integer(1, 9), 3, size, clumps(random, trial % 4 == 0 ? 0 : 50))) {
            regions.push_back(Region<float, 3>::of(box, size, periodicity));
        }
        for (int pair = 0; pair < 500; ++pair) {
            const Vec<float, 3> own =
                pair < 9 ? regions[pair % regions.size()].high : random.point<float, 3>(-0.5, 3.5);
            const Vec<float, 3> other = own + random.point<float, 3>(-0.4, 0.4);
            const float distance = sqrt(norm_squared(periodicity.shortest(own - other))) + 1e-5F;
            int holders = 0;
            for (const Region<float, 3>& region : regions) {
                if (region.holds(own)) {
                    ++holders;
                    ASSERT_LE(region.gap(other), distance);
                    ASSERT_TRUE(region.holds(other) || region.depth(own) <= distance);
                }
            }
            ASSERT_EQ(holders, 1);
        }
    }
}

void select_multiples(Selection& selection, int items, int lists) {
    selection.select<double>(
        "multiples", items, lists, KOKKOS_LAMBDA(const Block<double>& block, int list) {
            unsigned bits = 0;
            for (int lane = 0; lane < lane_count<double>; ++lane) {
                bits |= lane_bits((block.first + lane) % (list + 2) == 0) << lane;
            }
            return bits;
        });
}

TEST(Selection, ListsItemsInOrderAsItGrowsAndShrinks) {
    Selection selection;
    for (const auto& [items, lists] : {std::pair{0, 2}, {5, 1}, {10'007, 3}, {40, 0}, {33, 4}}) {
        select_multiples(selection, items, lists);
        std::vector<int> expected;
        for (int list = 0; list < lists; ++list) {
            for (int item = 0; item < items; item += list + 2) {
                expected.push_back(item);
            }
            EXPECT_EQ(selection.size(list), (items + list + 1) / (list + 2));
        }
        std::vector<int> listed(selection.size());
        copy_from(Kokkos::View<int*>(const_cast<int*>(selection.items()), listed.size()), listed.data());
        EXPECT_EQ(listed, expected);
    }
}

TEST(Ranks, SharesTileCountsBeyondThirtyTwoBits) {
    const Ranks ranks = Ranks::imagined(1000);
    for (const std::int64_t items : {0LL, 7LL, 12'345'678'901LL}) {
        std::int64_t next = 0;
        for (int rank = 0; rank < ranks.size(); ++rank) {
            const Share share = ranks.share_of(items, rank);
            ASSERT_EQ(std::exchange(next, share.last), share.first);
            ASSERT_THAT(ranks.largest_share(items) - share.size(), testing::AnyOf(0, 1));
        }
        EXPECT_EQ(next, items);
    }
    EXPECT_EQ(Funnel(Ranks::imagined(1024)).writers(), 32);
    EXPECT_EQ(Funnel(Ranks::imagined(3), 8).writers(), 3);
}

TEST(Seats, CrowdingIsReportedOnlyWhereThreadsOrRanksGetInEachOthersWay) {
    const Seat left{{'a'}, 0b0011, {}, 2};
    const Seat right{{'a'}, 0b1100, {}, 2};
    const Seat roaming{{'a'}, 0b1111, {}, 2};
    const Seat elsewhere{{'b'}, 0b0011, {}, 2};
    EXPECT_THAT(crowding(std::array{left, right, elsewhere}), ElementsAre());
    EXPECT_THAT(crowding(std::array{roaming, roaming}), ElementsAre());
    EXPECT_THAT(crowding(std::array{left, right, left}),
                ElementsAre("ranks 0, 2 share cores: 4 threads run on 0-1 of a"));
    EXPECT_THAT(crowding(std::array{Seat{{'a'}, 0b0011, {}, 3}}),
                ElementsAre("threads share cores: 3 threads run on 0-1 of a"));
    std::array with_gpus{left, right, elsewhere};
    for (Seat& seat : with_gpus) {
        seat.device = {'g'};
    }
    EXPECT_THAT(crowding(with_gpus), ElementsAre("ranks 0, 1 share the GPU g of a"));
    EXPECT_THAT((Seat{{'a'}, 0b110101, {}, 4}.describe()), HasSubstr("4 threads on cores 0,2,4-5"));
}

TEST(Archive, LoadsWhatItSavedAndNoMore) {
    struct State {
        std::int64_t id = 0;
        std::vector<std::vector<float>> ragged;
        std::string text;

        void keep(Archive& archive) {
            archive("id", id);
            archive.each("rows", ragged, [&](std::vector<float>& row) { archive("row", row); });
            archive("text", text);
        }
    };
    State saved{(1LL << 60) + 1, {{0.1F, 2}, {}, {3}}, "größe"};
    Archive out([](const Datasets& /*piece*/) {});
    saved.keep(out);
    State loaded;
    Archive in(out.values(), 1, {});
    loaded.keep(in);
    EXPECT_EQ(loaded.id, saved.id);
    EXPECT_EQ(loaded.ragged, saved.ragged);
    EXPECT_EQ(loaded.text, saved.text);
    EXPECT_THROW(loaded.keep(in), InputError);
}

} // namespace
} // namespace krene::test
