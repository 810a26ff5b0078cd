// The surface of a cube of fluid: its metaball field alone, and the whole with its contour.

#include <krene/core/geometry/metaballs.hpp>
#include <krene/core/io/contour.hpp>
#include <krene/perf/benchmark_main.hpp>
#include <krene/tests/particle_block.hpp>

using namespace krene;

namespace {

template <auto Function>
void of_cube(benchmark::State& state) {
    const Frame frame = test::particle_block(3, static_cast<int>(state.range(0)), 1, 0.2);
    for ([[maybe_unused]] auto _ : state) {
        benchmark::DoNotOptimize(Function(frame, 3, 1));
    }
}

io::FluidSurface surface_of(const Frame& frame, int dimensions, double spacing) {
    return io::fluid_surface(frame, dimensions, spacing);
}

void sizes(benchmark::internal::Benchmark* run) {
    run->ArgName("side")->Arg(31)->Arg(100)->UseRealTime()->MeasureProcessCPUTime()->Unit(benchmark::kMillisecond);
}

} // namespace

int main(int argc, char** argv) {
    return perf::benchmark_main(argc, argv, [] {
        benchmark::RegisterBenchmark("metaballs", of_cube<splat_metaballs>)->Apply(sizes);
        benchmark::RegisterBenchmark("surface", of_cube<surface_of>)->Apply(sizes);
    });
}
