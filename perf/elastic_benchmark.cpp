// A cantilever of linear elements that sags by a third of its length: its equilibrium and its ten lowest modes. Both
// start from the mesh, and so include the ordering of the unknowns.

#include <krene/perf/benchmark_main.hpp>

#include <krene/perf/cantilever.hpp>

int main(int argc, char** argv) {
    using namespace krene;
    return perf::benchmark_main(argc, argv, [] {
        const auto time_of = [](benchmark::State& state, int dimensions, bool modes) {
            const perf::Cantilever cantilever(dimensions, state.range(0));
            std::vector<double> result;
            for ([[maybe_unused]] auto iteration : state) {
                result = modes ? cantilever.frequencies() : cantilever.displacements();
            }
            state.SetItemsProcessed(state.iterations());
            const std::string name = perf::flows_folder() /
                                     ("elastic_" + std::to_string(dimensions) + "d_" + std::to_string(state.range(0)));
            cantilever.save(name, modes ? "frequencies" : "displacements", result);
        };
        for (const int dimensions : {2, 3}) {
            for (const int size : {3000, 30'000, 300'000}) {
                const std::string space = std::to_string(dimensions) + "d";
                perf::add_case("elastic/solve/" + space, size, size < 10'000 ? 5 : 1, time_of, dimensions, false);
                perf::add_case("elastic/modes/" + space, size, size < 10'000 ? 5 : 1, time_of, dimensions, true);
            }
        }
    });
}
