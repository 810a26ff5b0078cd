#pragma once

#include <krene/search/genetic.hpp>

namespace krene::test {

inline std::unique_ptr<search::GeneticAlgorithm> evolved(const search::Creature& creature,
                                                         const search::GeneticSettings& settings, int generations) {
    auto algorithm = search::make_genetic_algorithm(creature, settings);
    for (int generation = 0; generation <= generations; ++generation) {
        algorithm->advance();
    }
    return algorithm;
}

} // namespace krene::test
