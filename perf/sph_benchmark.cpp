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

/// The dam break of scenes/dam_break_3d.toml with three million particles, after so many milliseconds. It strikes
/// the box at about 400.
void kleefsman(benchmark::State& state, std::optional<double> support) {
    sph::Definition definition;
    definition.gravity = {0, 0, -9.81};
    definition.domain = {{0, -0.5, 0}, {3.22, 0.5, 1}};
    definition.sph.spacing = 0.006;
    definition.sph.support = support;
    definition.fluids = {{Box{{1.992, -0.5, 0}, {3.22, 0.5, 0.55}}}};
    definition.obstacles = {{Box{{0.6635, -0.2015, 0}, {0.8245, 0.2015, 0.161}}}};
    definition.time.end = 6;
    const auto model = sph::make_model(definition);
    for (const double start = 1e-3 * static_cast<double>(state.range(0)); !model->reached(start);) {
        model->step(start);
    }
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
        if (!platform().device.empty()) { // A CPU would take hours to get there.
            for (const int milliseconds : {20, 500}) {
                perf::add_case("sph/kleefsman", milliseconds, 100, kleefsman, std::optional<double>());
                perf::add_case("sph/kleefsman_support_4", milliseconds, 100, kleefsman, std::optional(4.0));
            }
        }
    });
}
