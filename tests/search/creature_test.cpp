#include <krene/core/error.hpp>
#include <krene/search/replay.hpp>
#include <krene/tests/physics/figures.hpp>

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace krene::test {
namespace {

using search::Creature;
using search::Genome;
using search::GenomeLayout;
using search::Measure;
using search::Posture;

Genome random_genome(const Creature& creature, Random& random) {
    const GenomeLayout layout = creature.layout();
    Genome genome(layout.size());
    for (int pair = 0; pair < layout.pairs; ++pair) {
        for (int s = 0; s < layout.senses(); ++s) {
            genome[layout.center(pair, s)] = random.real(0, 1);
            genome[layout.sharpness(pair, s)] = random.integer(0, layout.senses()) < 2 ? random.real(1, 4) : 0.9;
        }
        for (int j = 0; j < layout.joints; ++j) {
            genome[layout.target(pair, j)] = random.real(-0.7, 0.7);
        }
        genome[layout.time_constant(pair)] = random.real(0.05, 0.2);
    }
    return genome;
}

/// From the start, and after each step.
std::vector<Posture> postures_of(const Creature& creature, const Genome& genome) {
    const auto replay = search::make_replay(creature, genome);
    std::vector<Posture> postures{replay->posture()};
    while (!replay->reached(creature.body.definition.time.end)) {
        replay->take_steps(1);
        postures.push_back(replay->posture());
    }
    return postures;
}

/// The senses at a decision on level ground, as the manual defines them.
std::vector<double> senses_at(const Creature& creature, const std::vector<Posture>& postures, int step, int interval) {
    const linkage::Figure& figure = creature.body.figure;
    const Posture& now = postures[step];
    std::vector<double> senses;
    for (int j = 0; j < figure.joints(); ++j) {
        const auto& link = figure.links[j + 1];
        senses.push_back((now.angles[j] - link.min_angle) / (link.max_angle - link.min_angle));
    }
    for (std::size_t i = 0; i < figure.points.size(); ++i) {
        senses.push_back(0);
        for (int past = std::max(step - interval + 1, 0); past <= step; ++past) {
            senses.back() += postures[past].forces[i] / interval / (figure.mass() * 9.81);
        }
    }
    senses.push_back(now.center[1] / figure.length());
    senses.push_back(0.5 + (now.velocity[1] / (2 * std::sqrt(9.81 * figure.length()))));
    std::ranges::transform(senses, senses.begin(), [](double value) { return std::clamp(value, 0.0, 1.0); });
    return senses;
}

/// -1 if no stimulus is positive.
int highest_stimulus(const GenomeLayout& layout, const Genome& genome, const std::vector<double>& senses) {
    std::vector<double> stimuli{0};
    for (int pair = 0; pair < layout.pairs; ++pair) {
        double weight = 0;
        double worst = 0;
        for (int s = 0; s < layout.senses(); ++s) {
            const double sharpness = genome[layout.sharpness(pair, s)];
            weight += std::log(sharpness / 0.5);
            worst = std::max(worst, std::pow(sharpness * (senses[s] - genome[layout.center(pair, s)]), 2));
        }
        stimuli.push_back(weight * (1 - worst));
    }
    return static_cast<int>(std::ranges::max_element(stimuli) - stimuli.begin()) - 1;
}

TEST(Creature, TheHighestPositiveStimulusRespondsAndOtherwiseTheLastGoesOn) {
    Random random(1);
    constexpr int interval = 15;
    int switches = 0;
    int silences = 0;
    for (int trial = 0; trial < 20; ++trial) {
        linkage::Definition definition = random_figure(random, random.integer(2, 7));
        definition.precision = linkage::Precision::double_;
        const Creature creature = search::make_creature(definition, {.pairs = 4 + (trial % 5), .interval = 0.03});
        const Genome genome = random_genome(creature, random);
        const std::vector<Posture> postures = postures_of(creature, genome);
        for (int step = 0; step + 1 < std::ssize(postures); ++step) {
            int expected = postures[step].pair;
            if (step % interval == 0) {
                const int highest =
                    highest_stimulus(creature.layout(), genome, senses_at(creature, postures, step, interval));
                switches += highest >= 0 && highest != expected ? 1 : 0;
                silences += highest < 0 && expected >= 0 ? 1 : 0;
                expected = highest < 0 ? expected : highest;
            }
            ASSERT_EQ(postures[step + 1].pair, expected) << "trial " << trial << ", step " << step;
        }
    }
    EXPECT_GT(switches, 50);
    EXPECT_GT(silences, 10);
}

TEST(Creature, AResponseApproachesItsTargetsAtItsOwnPace) {
    const Creature creature = search::make_creature(chain(3, 0.3));
    const GenomeLayout layout = creature.layout();
    Genome genome = creature.inert_genome();
    EXPECT_THAT(postures_of(creature, genome).back().angles, testing::Each(0));

    genome[layout.sharpness(7, 0)] = 1;
    genome[layout.target(7, 0)] = 0.5;
    genome[layout.target(7, 1)] = -1;
    genome[layout.time_constant(7)] = 0.15;
    const double share = 1 - (3 * std::exp(-2));
    EXPECT_THAT(postures_of(creature, genome).back().angles,
                testing::Pointwise(testing::DoubleNear(1e-5), {share / 2, -share}));
}

TEST(Creature, EachGoalMeasuresWhatItSays) {
    Random random(2);
    int stumbles = 0;
    for (int trial = 0; trial < 12; ++trial) {
        linkage::Definition definition = random_figure(random, 4);
        definition.start.velocity = {1, 2};
        const Creature plain = search::make_creature(definition);
        const std::vector<Genome> genomes{random_genome(plain, random)};
        const std::vector<Posture> postures = postures_of(plain, genomes[0]);
        const auto fitness = [&](const search::Goal& goal) {
            return search::fitness_of(search::make_creature(definition, {}, goal), genomes)[0];
        };
        std::vector<int> by_height{0, 1, 2, 3, 4};
        std::ranges::sort(by_height, {}, [&](int i) { return postures[0].points[i][1]; });
        const std::vector feet{plain.body.figure.points[by_height[0]], plain.body.figure.points[by_height[1]]};
        const auto stride = [&](const Posture& now) {
            const auto moved = [&](int i) { return now.points[i][0] - postures[0].points[i][0]; };
            return (moved(by_height[0]) + moved(by_height[1])) / 2;
        };
        const auto has_fallen = [&](const Posture& now) {
            return std::any_of(by_height.begin() + 2, by_height.end(), [&](int i) { return now.forces[i] > 0; });
        };
        EXPECT_EQ(fitness({}), postures.back().center[0]);
        EXPECT_EQ(fitness({.direction = search::Goal::Direction::left}), -postures.back().center[0]);
        EXPECT_NEAR(fitness({.measure = Measure::feet, .feet = feet, .only_feet = false}), stride(postures.back()),
                    1e-5);

        const auto fall = std::ranges::find_if(postures, has_fallen);
        stumbles += fall != postures.end() ? 1 : 0;
        EXPECT_NEAR(fitness({.measure = Measure::feet, .feet = feet}), stride(*(fall - 1)), 1e-5);

        double highest = 0;
        for (const Posture& now : postures) {
            highest = std::max(highest, std::ranges::min(now.points, {}, [](auto& point) { return point[1]; })[1]);
        }
        EXPECT_NEAR(fitness({.measure = Measure::jump}), highest, 1e-5);
    }
    EXPECT_GT(stumbles, 5);
}

TEST(Creature, AFigureThatStartsLyingDownMayTouchTheGroundWithAnyPoint) {
    search::Goal goal{.measure = Measure::feet, .feet = {{std::string("0"), std::string("3")}}};
    EXPECT_EQ(search::make_creature(chain(3), {}, goal).goal.only_feet, false);
    goal.only_feet = true;
    EXPECT_THROW(search::make_creature(chain(3), {}, goal), InputError);
}

TEST(Creature, AtRestTheGroundBearsItsWeight) {
    const Creature creature = search::make_creature(chain(5));
    const Posture last = postures_of(creature, creature.inert_genome()).back();
    EXPECT_NEAR(std::accumulate(last.forces.begin(), last.forces.end(), 0.0), 5 * 9.81, 0.01);
}

TEST(Creature, AGenomeHasTheSameBitsInAnyPopulationAndInAReplay) {
    Random random(3);
    for (const auto precision : {linkage::Precision::single, linkage::Precision::double_}) {
        linkage::Definition definition = random_figure(random, 6);
        definition.precision = precision;
        definition.ground = {.slope_degrees = -5, .steps = {{-0.4, -0.1}, {0.3, 0.1}}};
        const Creature creature = search::make_creature(definition);
        std::vector<Genome> genomes(37);
        std::ranges::generate(genomes, [&] { return random_genome(creature, random); });
        const std::vector<double> together = search::fitness_of(creature, genomes);
        for (std::size_t k = 0; k < genomes.size(); ++k) {
            EXPECT_EQ(search::fitness_of(creature, {&genomes[k], 1})[0], together[k]);
        }
        EXPECT_EQ(postures_of(creature, genomes[20]).back().fitness, together[20]);
    }
}

TEST(Creature, ARolloutThatIsNotFiniteRanksLastAndSparesItsNeighbours) {
    Random random(4);
    for (const Measure measure : {Measure::center_of_mass, Measure::jump}) {
        const Creature creature = search::make_creature(chain(3), {}, {.measure = measure});
        std::vector<Genome> genomes(5);
        std::ranges::generate(genomes, [&] { return random_genome(creature, random); });
        std::vector<double> expected = search::fitness_of(creature, genomes);

        const GenomeLayout layout = creature.layout();
        genomes[2] = creature.inert_genome();
        genomes[2][layout.sharpness(0, 0)] = 1;
        genomes[2][layout.target(0, 0)] = std::nan("");
        expected[2] = -HUGE_VAL;
        EXPECT_EQ(search::fitness_of(creature, genomes), expected);
        EXPECT_THROW(postures_of(creature, genomes[2]), RunError);
    }
}

} // namespace
} // namespace krene::test
