#include <krene/core/error.hpp>
#include <krene/search/breeder.hpp>
#include <krene/search/genetic.hpp>
#include <krene/search/replay.hpp>
#include <krene/tests/physics/figures.hpp>
#include <krene/tests/search/evolved.hpp>

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <set>

namespace krene::test {
namespace {

using search::Creature;
using search::Dice;
using search::Genome;
using search::GenomeLayout;

search::Column<double> column(std::vector<double>& values) {
    return {values.data(), 1};
}

TEST(Mating, TheWalkTakesTenStepsOnATorusAndFindsOnlyTheFitter) {
    constexpr int width = 30;
    constexpr int height = 24;
    const auto distance = [](int place) {
        const int x = place % width;
        const int y = place / width;
        return std::min(x, width - x) + std::min(y, height - y);
    };
    std::vector<double> fitness(std::size_t{width} * height);
    const search::Grid grid{width, height};
    Dice first(1, 0, 0);
    EXPECT_EQ(grid.choose_mate(0, fitness.data(), first), 0);

    // With fitness rising outward from place 0, the mate is the farthest place on the walk.
    for (int place = 0; place < width * height; ++place) {
        fitness[place] = distance(place);
    }
    constexpr int walks = 100'000;
    std::map<int, int> reached;
    for (int walk = 0; walk < walks; ++walk) {
        Dice dice(1, 0, walk);
        ++reached[distance(grid.choose_mate(0, fitness.data(), dice))];
    }
    EXPECT_EQ(reached.rbegin()->first, 10);
    // Each of the four quadrants holds 2^10 outward walks, and each axis is shared by two.
    EXPECT_NEAR(reached[10], walks * (4 * 1024 - 4) / std::pow(4, 10), 60);
}

TEST(Crossover, TakesTwoPairsFromSelfSixFromTheMateOneSplicedAndOneShuffled) {
    for (const auto& [pairs, own] : std::map<int, int>{{4, 1}, {10, 2}, {20, 4}}) {
        const Creature creature = search::make_creature(chain(5), {.pairs = pairs});
        const GenomeLayout layout = creature.layout();
        Genome self(layout.size());
        std::iota(self.begin(), self.end(), 1);
        Genome mate(layout.size());
        std::ranges::transform(self, mate.begin(), std::negate());
        const std::string spliced = std::string(layout.stimulus_size(), 's') + std::string(layout.joints + 1, 'm');

        std::set<int> spliced_pairs;
        for (int trial = 0; trial < 300; ++trial) {
            Genome child(layout.size());
            Dice dice(2, 0, trial);
            search::Breeder<double>(creature).cross(column(self), column(mate), column(child), dice);
            std::map<std::string, int> kinds;
            for (int pair = 0; pair < pairs; ++pair) {
                std::string sources;
                for (int gene = layout.first(pair); gene < layout.first(pair + 1); ++gene) {
                    ASSERT_EQ(std::abs(child[gene]), self[gene]);
                    sources += child[gene] > 0 ? 's' : 'm';
                }
                ++kinds[sources];
                if (sources == spliced) {
                    spliced_pairs.insert(pair);
                }
            }
            ASSERT_EQ(kinds.size(), 4);
            ASSERT_EQ(kinds[std::string(layout.pair_size(), 's')], own);
            ASSERT_EQ(kinds[std::string(layout.pair_size(), 'm')], pairs - own - 2);
            ASSERT_EQ(kinds[spliced], 1);
        }
        EXPECT_EQ(spliced_pairs.size(), pairs);
    }
}

bool has_corner_at(const GenomeLayout& layout, const Genome& genome, int pair, const std::vector<double>& glimpses) {
    for (int s = 0; s < layout.senses(); ++s) {
        const double to_center = genome[layout.center(pair, s)] - glimpses[s];
        const double to_second = glimpses[layout.senses() + s] - glimpses[s];
        if (std::abs((std::abs(to_center) * genome[layout.sharpness(pair, s)]) - 0.9) > 1e-9 ||
            to_center * to_second < 0) {
            return false;
        }
    }
    return true;
}

TEST(Mutation, OnePairCreepsAndAnotherGetsACornerOnTheTrajectory) {
    Random random(3);
    const Creature creature = search::make_creature(random_figure(random, 6));
    const GenomeLayout layout = creature.layout();
    const search::Breeder<double> breeder(creature);
    Genome genome(layout.size());
    Dice dice(3, 0, 0);
    breeder.randomise(column(genome), dice);
    for (int trial = 0; trial < 500; ++trial) {
        std::vector<double> glimpses(2 * static_cast<std::size_t>(layout.senses()));
        std::ranges::generate(glimpses, [&] { return std::max(random.real(-0.5, 1), 0.0); });
        const Genome before = genome;
        breeder.mutate(column(genome), column(glimpses), dice);

        int crept = 0;
        int fresh = 0;
        for (int pair = 0; pair < layout.pairs; ++pair) {
            const auto first = genome.begin() + layout.first(pair);
            if (std::equal(first, first + layout.pair_size(), before.begin() + layout.first(pair))) {
                continue;
            }
            const bool is_fresh = has_corner_at(layout, genome, pair, glimpses);
            ++(is_fresh ? fresh : crept);
            for (int j = 0; j < layout.joints; ++j) {
                const auto& link = creature.body.figure.links[j + 1];
                const double target = genome[layout.target(pair, j)];
                ASSERT_TRUE(target >= link.min_angle && target <= link.max_angle);
                ASSERT_TRUE(is_fresh ||
                            std::abs(target - before[layout.target(pair, j)]) <= (link.max_angle - link.min_angle) / 4);
            }
            ASSERT_THAT(genome[layout.time_constant(pair)],
                        testing::AllOf(testing::Ge(creature.behavior.time_constants->front()),
                                       testing::Le(creature.behavior.time_constants->back())));
        }
        ASSERT_EQ(crept, 1);
        ASSERT_EQ(fresh, 1);
    }
}

std::vector<Genome> genomes_of(const search::GeneticAlgorithm& algorithm, const Creature& creature) {
    const std::vector<double> genes = algorithm.state().genes;
    std::vector<Genome> genomes;
    for (auto first = genes.begin(); first != genes.end(); first += creature.layout().size()) {
        genomes.emplace_back(first, first + creature.layout().size());
    }
    return genomes;
}

double mean_responses(const search::GeneticAlgorithm& algorithm, const Creature& creature) {
    const std::vector<Genome> genomes = genomes_of(algorithm, creature);
    double sum = 0;
    for (const Genome& genome : genomes) {
        std::set<int> used;
        for (const auto replay = search::make_replay(creature, genome); replay->steps() < creature.body.steps();) {
            replay->take_steps(10);
            used.insert(replay->posture().pair);
        }
        sum += static_cast<double>(used.size());
    }
    return sum / static_cast<double>(genomes.size());
}

/// On the device, whose powers round otherwise than the host's.
std::vector<Genome> first_draws(const Creature& creature, int count) {
    const int size = creature.layout().size();
    const search::Table<double> genes("test: first draws", size, count);
    const search::Breeder<double> breeder(creature);
    Kokkos::parallel_for(
        "test: draw", count, KOKKOS_LAMBDA(int place) {
            Dice dice(1, 0, place);
            breeder.randomise(genes.column(place), dice);
        });
    std::vector<Genome> genomes(count);
    for (int place = 0; place < count; ++place) {
        genomes[place] = genes.download(place, 1);
    }
    return genomes;
}

TEST(Evolution, TheStartIsTheBestOfFiveAndHasMoreStepsThanARandomOne) {
    linkage::Definition definition = chain(4);
    definition.precision = linkage::Precision::double_;
    const Creature creature = search::make_creature(definition);
    const auto climbed = evolved(creature, {.population = 256}, 0);
    EXPECT_EQ(climbed->findings().history.back().rollouts, 5 * 256);
    EXPECT_EQ(search::fitness_of(creature, genomes_of(*climbed, creature)), climbed->findings().fitness);

    const std::vector<double> unclimbed = search::fitness_of(creature, first_draws(creature, 256));
    EXPECT_THAT(climbed->findings().fitness, testing::Pointwise(testing::Ge(), unclimbed));
    EXPECT_NE(climbed->findings().fitness, unclimbed);

    const auto drawn = evolved(creature, {.population = 256, .is_random_search = true}, 0);
    EXPECT_GT(mean_responses(*climbed, creature), 1.2 * mean_responses(*drawn, creature));
}

TEST(Evolution, ChampionsAreOfDistinctColoniesAndDoWhatIsRecorded) {
    const Creature creature = search::make_creature(chain(4));
    const search::Champions champions =
        evolved(creature, {.population = 100, .champions = 4}, 15)->findings().champions;
    std::set<int> colonies;
    for (const search::Champion& champion : champions) {
        colonies.insert(champion.colony);
        EXPECT_EQ(search::fitness_of(creature, {&champion.genome, 1})[0], champion.fitness);
        linkage::Definition finer = chain(4);
        finer.time.step = 0.0005;
        EXPECT_EQ(search::fitness_of(search::make_creature(finer), {&champion.genome, 1})[0], champion.at_quarter_step);
    }
    EXPECT_EQ(colonies.size(), 4);
    EXPECT_TRUE(std::ranges::is_sorted(champions, std::greater(), &search::Champion::confirmed));
}

TEST(Champions, OneThatNeedsItsOwnStepLosesToOneThatDoesNot) {
    search::Champions champions;
    search::admit({.colony = 1, .fitness = 9, .at_half_step = 9, .at_quarter_step = 2}, champions, 2);
    search::admit({.colony = 2, .fitness = 5, .at_half_step = 4, .at_quarter_step = 5}, champions, 2);
    search::admit({.colony = 2, .fitness = 6, .at_half_step = 3, .at_quarter_step = 6}, champions, 2);
    search::admit({.colony = 3, .fitness = 1, .at_half_step = 1, .at_quarter_step = 1}, champions, 2);
    EXPECT_THAT(champions, testing::ElementsAre(testing::Field(&search::Champion::fitness, 5),
                                                testing::Field(&search::Champion::fitness, 9)));
}

TEST(Evolution, ResumesToTheSameBitsAndFollowsItsSeed) {
    const Creature creature = search::make_creature(chain(3, 1));
    const auto whole = evolved(creature, {.population = 35}, 3);
    const auto resumed = search::make_genetic_algorithm(creature, {.population = 35});
    resumed->resume(evolved(creature, {.population = 35}, 1)->state());
    resumed->advance();
    resumed->advance();
    EXPECT_EQ(resumed->state().genes, whole->state().genes);
    EXPECT_EQ(resumed->findings().colonies, whole->findings().colonies);
    EXPECT_NE(evolved(creature, {.population = 35, .seed = 2}, 3)->state().genes, whole->state().genes);
    EXPECT_THROW(search::make_genetic_algorithm(creature, {.population = 36})->resume(whole->state()), InputError);
}

TEST(Evolution, RolloutsThatAreNotFiniteAreCountedAndBredOut) {
    const Creature creature = search::make_creature(chain(3, 1));
    const auto algorithm = evolved(creature, {.population = 64}, 0);
    search::GeneticState state = algorithm->state();
    std::fill_n(state.genes.begin(), creature.layout().size(), 0.9);
    for (int pair = 0; pair < creature.layout().pairs; ++pair) {
        state.genes[creature.layout().target(pair, 0)] = std::nan("");
    }
    state.findings.fitness[0] = 100; // So that it stays as it is, and breeds.
    algorithm->resume(state);
    algorithm->advance();
    const search::Findings& found = algorithm->findings();
    EXPECT_EQ(found.fitness[0], -HUGE_VAL);
    EXPECT_EQ(found.history.back().non_finite, std::ranges::count(found.fitness, -HUGE_VAL));
    EXPECT_TRUE(std::isfinite(found.history.back().mean + found.champions.front().fitness));
    while (found.history.size() < 15) {
        algorithm->advance();
    }
    EXPECT_EQ(std::ranges::count(found.fitness, -HUGE_VAL), 0);
}

} // namespace
} // namespace krene::test
