// One whole SPH step on a developed flow.

#include <krene/perf/benchmark_main.hpp>
#include <krene/perf/developed_flow.hpp>

#include <algorithm>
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
    const std::filesystem::path folder = perf::flows_folder();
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

    perf::time_steps(state, *model);
}

void add(const std::string& name, const sph::Definition& numerics) {
    for (const std::int64_t particles : {10'000, 100'000, 1'000'000, 4'000'000}) {
        perf::add_case("sph/" + name, particles, std::clamp<std::int64_t>(10'000'000 / particles, 5, 100), step, name,
                       numerics);
    }
}

} // namespace

int main(int argc, char** argv) {
    return perf::benchmark_main(argc, argv, [] {
        add("basic", basic());
        add("default", {});
        sph::Definition in_double;
        in_double.precision = Precision::double_;
        add("default_double", in_double);
        sph::Definition flat;
        flat.dimensions = 2;
        add("default_2d", flat);
        sph::Definition with_tree;
        with_tree.neighbors = Structure::tree;
        add("default_tree", with_tree);
    });
}
