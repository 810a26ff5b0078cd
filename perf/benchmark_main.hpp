#pragma once

#include <krene/core/geometry/shape.hpp>
#include <krene/core/model.hpp>
#include <krene/core/portability.hpp>
#include <krene/core/runtime.hpp>
#include <krene/perf/save_array.hpp>

#include <benchmark/benchmark.h>

#include <cstdlib>
#include <filesystem>
#include <limits>
#include <string>

namespace krene::perf {

/// Where the states that peers start from are kept: the folder that KRENE_FLOWS names, or else ./flows.
inline std::filesystem::path flows_folder() {
    const char* setting = std::getenv("KRENE_FLOWS");
    std::filesystem::path folder = setting != nullptr ? setting : "flows";
    std::filesystem::create_directories(folder);
    return folder;
}

/// Leaves six floats a particle in NAME.f32, for a peer to read.
inline void save_motions(const std::string& name, const std::vector<Triple>& positions,
                         const std::vector<Triple>& velocities) {
    std::vector<float> values;
    for (std::size_t i = 0; i < positions.size(); ++i) {
        values.insert(values.end(), positions[i].begin(), positions[i].end());
        values.insert(values.end(), velocities[i].begin(), velocities[i].end());
    }
    save_array(flows_folder() / (name + ".f32"), values);
}

/// Registers `function(state, arguments...)` as NAME/SIZE, in wall time.
template <class Function, class... Arguments>
void add_case(const std::string& name, std::int64_t size, std::int64_t iterations, Function function,
              const Arguments&... arguments) {
    benchmark::RegisterBenchmark(name.c_str(), function, arguments...)
        ->Arg(size)
        ->Iterations(iterations)
        ->UseRealTime()
        ->Unit(benchmark::kMillisecond);
}

/// Does the work once to warm up, and then times it.
template <class Work>
void time(benchmark::State& state, const Work& work) {
    work();
    Kokkos::fence();
    for ([[maybe_unused]] auto iteration : state) {
        work();
        Kokkos::fence();
    }
}

/// Times a model's steps, and reports each phase in nanoseconds per particle and step.
inline void time_steps(benchmark::State& state, Model& model) {
    for ([[maybe_unused]] auto iteration : state) {
        model.step(std::numeric_limits<double>::infinity());
    }
    state.SetItemsProcessed(state.iterations() * model.particles());
    for (const PhaseTime& phase : model.phase_times()) {
        state.counters[phase.name + "_ns"] =
            1e9 * phase.seconds / static_cast<double>(model.steps() * model.particles());
    }
}

template <class AddCases>
int benchmark_main(int argc, char** argv, const AddCases& add_cases) {
    const Runtime runtime(argc, argv);
    benchmark::Initialize(&argc, argv);
    add_cases();
    benchmark::RunSpecifiedBenchmarks();
    benchmark::Shutdown();
    return 0;
}

} // namespace krene::perf
