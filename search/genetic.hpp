#pragma once

#include <krene/core/archive.hpp>
#include <krene/core/distributed/ranks.hpp>
#include <krene/search/champions.hpp>

#include <cstdint>
#include <memory>
#include <vector>

namespace krene::search {

struct GeneticSettings {
    int population = 4096;
    int champions = 5; ///< How many colonies have their best genome kept.
    std::uint64_t seed = 1;

    /// Draws every genome afresh in place of breeding it, for comparison at the same number of rollouts.
    bool is_random_search = false;

    Ranks ranks{}; ///< Each breeds the whole population, and rolls out a share of it.

    /// Of the grid. It is as near to square as the population allows.
    [[nodiscard]] int rows() const;
};

struct Generation {
    double champion = 0; ///< The fitness of the first champion so far.
    double best = 0;
    double mean = 0; ///< Of those that are finite.
    int colonies = 0;
    std::int64_t rollouts = 0;   ///< So far.
    std::int64_t non_finite = 0; ///< So far.
};

/// What a search has found.
struct Findings {
    std::vector<Generation> history; ///< From the start, which is generation 0.
    Champions champions;
    std::vector<double> fitness; ///< By place on the grid.

    /// A colony is the line of one genome of the start, whose place is its number. A child belongs to the colony of
    /// the mate, which gave it most of its pairs.
    std::vector<int> colonies;
};

/// With the same creature and settings, this continues to the same bits.
struct GeneticState {
    Findings findings;
    std::vector<double> genes; ///< One genome after another.
    std::vector<double> glimpses;

    void keep(Archive& archive);
};

/// Ngo and Marks's genetic algorithm. The population stays on the device.
class GeneticAlgorithm {
public:
    GeneticAlgorithm() = default;
    GeneticAlgorithm(const GeneticAlgorithm&) = delete;
    GeneticAlgorithm& operator=(const GeneticAlgorithm&) = delete;
    virtual ~GeneticAlgorithm() = default;

    /// Makes and judges the next generation.
    virtual void advance() = 0;

    [[nodiscard]] virtual const Findings& findings() const = 0;
    [[nodiscard]] virtual GeneticState state() const = 0;

    /// Throws InputError if the state has another shape.
    virtual void resume(const GeneticState& state) = 0;
};

std::unique_ptr<GeneticAlgorithm> make_genetic_algorithm(const Creature& creature, const GeneticSettings& settings);

} // namespace krene::search
