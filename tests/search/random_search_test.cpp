#include <krene/tests/physics/figures.hpp>
#include <krene/tests/search/evolved.hpp>

#include <gtest/gtest.h>

#include <algorithm>

namespace krene::test {
namespace {

TEST(Evolution, BeatsRandomSearchOnFiguresOfAnyShape) {
    Random random(4);
    for (const int rods : {3, 5, 8}) {
        linkage::Definition definition = random_figure(random, rods);
        definition.time = {.end = 3, .step = 0.004};
        const search::Creature creature = search::make_creature(definition);
        const search::Findings bred = evolved(creature, {.population = 1024}, 40)->findings();
        const search::Findings drawn =
            evolved(creature, {.population = 1024, .is_random_search = true}, 40)->findings();
        EXPECT_EQ(bred.history.back().rollouts, drawn.history.back().rollouts);
        EXPECT_GT(bred.champions.front().confirmed(), 1.2 * drawn.champions.front().confirmed()) << rods;
        EXPECT_TRUE(std::ranges::is_sorted(bred.history, {}, &search::Generation::best));
        EXPECT_LT(bred.history.back().colonies, 32);
    }
}

} // namespace
} // namespace krene::test
