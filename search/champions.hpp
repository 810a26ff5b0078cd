#pragma once

// The best genome of each of the best colonies, living or extinct.
//
// Among thousands of rollouts, the farthest may owe its distance to luck or to the error of the step. So contenders
// run again with shorter steps, and rank by the least that they achieve.

#include <krene/search/creature.hpp>

#include <algorithm>
#include <span>
#include <vector>

namespace krene::search {

struct Champion {
    int colony = 0;
    int generation = 0;
    double fitness = 0;
    double at_half_step = 0;
    double at_quarter_step = 0;
    Genome genome{};

    [[nodiscard]] double confirmed() const { return std::min({fitness, at_half_step, at_quarter_step}); }
};

/// The best is first.
using Champions = std::vector<Champion>;

/// The places of a few of the fittest genomes that could become one of the `most` champions.
std::vector<int> worth_confirming(std::span<const double> fitness, std::span<const int> colonies,
                                  const Champions& champions, int most);

/// Measures their fitness with shorter steps.
void confirm(const Creature& creature, Champions& contenders);

/// Lets `contender` in if it beats the champion of its colony or, without one, the last of `most`.
void admit(const Champion& contender, Champions& champions, int most);

} // namespace krene::search
