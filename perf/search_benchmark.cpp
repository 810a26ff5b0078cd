// Rollouts of a five-rod chain, and the evaluations that CMA-ES needs.

#include <krene/perf/benchmark_main.hpp>
#include <krene/perf/test_functions.hpp>
#include <krene/search/arena.hpp>
#include <krene/search/genetic.hpp>

#include <string>

namespace {

using namespace krene;

/// The figure of scenes/five_rod_fred.toml.
search::Creature fred() {
    linkage::Definition definition{.time = {.end = 8}};
    for (const std::string ends : {"cd", "cb", "ba", "de", "ef"}) {
        definition.rods.push_back({.from = ends.substr(0, 1),
                                   .to = ends.substr(1),
                                   .length = 0.2,
                                   .mass = 1,
                                   .angle_degrees = ends[1] < ends[0] ? 180.0 : 0.0,
                                   .limits_degrees = {{-60, 60}}});
    }
    definition.rods.front().limits_degrees.reset();
    return search::make_creature(definition);
}

/// Of a population that has begun to move, with its senses, decisions and fitness.
void rollouts(benchmark::State& state) {
    const search::Creature creature = fred();
    const auto size = static_cast<int>(state.range(0));
    const auto algorithm = search::make_genetic_algorithm(creature, {.population = size});
    while (algorithm->findings().history.size() <= 10) {
        algorithm->advance();
    }
    const search::Population<float> population(creature.layout(), size);
    population.genes.upload(algorithm->state().genes);
    const search::Arena<float> arena(creature, size);
    for ([[maybe_unused]] auto iteration : state) {
        arena.evaluate(population);
        Kokkos::fence();
    }
    state.SetItemsProcessed(state.iterations() * size * creature.body.steps());
}

void cma_es(benchmark::State& state, perf::TestFunction function) {
    for ([[maybe_unused]] auto iteration : state) {
        state.counters["evaluations"] = perf::median_evaluations(function, static_cast<int>(state.range(0)));
    }
}

void add_cma_es(const std::string& name, perf::TestFunction function) {
    benchmark::RegisterBenchmark(("cma/" + name).c_str(), cma_es, function)->Arg(2)->Arg(10)->Arg(20)->Iterations(1);
}

} // namespace

int main(int argc, char** argv) {
    return perf::benchmark_main(argc, argv, [] {
        benchmark::RegisterBenchmark("creatures/rollouts", rollouts)
            ->Arg(4096)
            ->Iterations(3)
            ->MeasureProcessCPUTime()
            ->Unit(benchmark::kMillisecond);
        add_cma_es("sphere", perf::sphere);
        add_cma_es("ellipsoid", perf::ellipsoid);
        add_cma_es("rosenbrock", perf::rosenbrock);
    });
}
