// One whole SPH step on a developed flow. States are kept in the folder that KRENE_FLOWS names, or else ./flows.

#include <krene/core/runtime.hpp>
#include <krene/perf/developed_flow.hpp>

#include <benchmark/benchmark.h>

#include <algorithm>
#include <cstdlib>
#include <limits>

namespace {

using namespace krene;

constexpr int checked_steps = 10;

/// The textbook scheme, with about 30 neighbours.
sph::Definition basic() {
    sph::Definition definition;
    definition.sph.kernel = sph::KernelKind::cubic;
    definition.sph.support = 2;
    definition.sph.density_method = sph::DensityMethod::summation;
    definition.time.scheme = sph::Scheme::euler;
    return definition;
}

void step(benchmark::State& state, const std::string& numerics_name, const sph::Definition& numerics) {
    const char* setting = std::getenv("KRENE_FLOWS");
    const std::filesystem::path folder = setting != nullptr ? setting : "flows";
    const std::string name = numerics_name + "_" + std::to_string(state.range(0));
    const perf::DevelopedFlow flow = perf::developed_flow(numerics, state.range(0), folder, name);
    const auto model = sph::make_model(flow.definition, flow.start);
    constexpr double forever = std::numeric_limits<double>::infinity();

    // These steps warm up, and leave the state that the peers must agree with.
    while (model->steps() < checked_steps) {
        model->step(forever);
    }
    Frame frame;
    model->snapshot(frame);
    perf::save_particles(frame, folder / (name + "_after_10.f32"));

    for ([[maybe_unused]] auto iteration : state) {
        model->step(forever);
    }
    state.SetItemsProcessed(state.iterations() * model->particles());
    for (const PhaseTime& phase : model->phase_times()) {
        state.counters[phase.name + "_ns"] =
            1e9 * phase.seconds / static_cast<double>(model->steps() * model->particles());
    }
}

void add(const std::string& name, const sph::Definition& numerics) {
    for (const std::int64_t particles : {10'000, 100'000, 1'000'000, 4'000'000}) {
        benchmark::RegisterBenchmark(("sph/" + name).c_str(), step, name, numerics)
            ->Arg(particles)
            ->Iterations(std::clamp<std::int64_t>(10'000'000 / particles, 5, 100))
            ->UseRealTime()
            ->Unit(benchmark::kMillisecond);
    }
}

} // namespace

int main(int argc, char** argv) {
    const Runtime runtime(argc, argv);
    benchmark::Initialize(&argc, argv);
    add("basic", basic());
    add("default", {});
    sph::Definition in_double;
    in_double.precision = Precision::double_;
    add("default_double", in_double);
    sph::Definition flat;
    flat.dimensions = 2;
    add("default_2d", flat);
    benchmark::RunSpecifiedBenchmarks();
    benchmark::Shutdown();
}
