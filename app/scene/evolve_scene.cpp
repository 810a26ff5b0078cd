#include <krene/app/scene/evolve_scene.hpp>

#include <krene/app/training/planner.hpp>
#include <krene/search/genetic.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace krene::app {
namespace {

void require_count(const std::string& name, std::optional<int> count, int low, int high) {
    require(!count || (*count >= low && *count <= high), "evolve." + name,
            fmt::format("must be from {} to {}, not {}", low, high, count.value_or(0)));
}

} // namespace

void EvolveScene::declare(Keys& keys) {
    keys.choice("method", method, {"genetic", "random", "cma_es"});
    keys.optional("generations", generations);
    keys.optional("population", population);
    keys.optional("seed", seed);
    keys.optional("champions", champions);
    keys.optional("parameters", parameters);
    keys.optional("spread", spread);
}

void EvolveScene::complete() {
    method = method.value_or(Method::cma_es);
    require_count("generations", generations, 1, 1'000'000);
    require_count("population", population, 4, 1 << 20);
    require_count("champions", champions, 1, 64);
    if (method == Method::cma_es) {
        require(!champions, "evolve.champions", "the method \"cma_es\" keeps only its best");
        const auto is_usable = [](double value) { return value >= 1e-100 && value <= 1e100; };
        require(!spread || std::ranges::all_of(*spread, is_usable), "evolve.spread", "must be from 1e-100 to 1e100");
        return;
    }
    require(!parameters, "evolve.parameters", "only the method \"cma_es\" searches parameters");
    require(!spread, "evolve.spread", "only the method \"cma_es\" has one");
    population = population.value_or(search::GeneticSettings().population);
    champions = champions.value_or(search::GeneticSettings().champions);
}

} // namespace krene::app
