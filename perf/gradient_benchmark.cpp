// A forward run, and a loss with its gradient from an unrolled history, on the same batch.

#include <krene/perf/benchmark_main.hpp>
#include <krene/physics/sph/sph.hpp>

#include <algorithm>
#include <cmath>

namespace {

using namespace krene;

/// The fountain of scenes/fountain.toml, with its jet held at about the strength that training settles on.
sph::Definition fountain() {
    sph::Definition d;
    d.gravity = {0, -9.8, 0};
    d.domain.max = {0.5, 1.5, 0.5};
    d.sph.spacing = 0.5 / 26;
    d.sph.support = 0.04 / d.sph.spacing;
    d.sph.mass = 0.0064;
    d.sph.viscosity = 7.5e-4;
    d.sph.artificial_viscosity = 0;
    d.sph.sound_speed = std::sqrt(10.0);
    d.sph.exponent = 1;
    d.sph.kernel = sph::KernelKind::poly6_spiky;
    d.sph.density_method = sph::DensityMethod::summation;
    d.walls.kind = sph::WallKind::collision;
    d.fluids = {{Box{{}, {0.5, 3 * d.sph.spacing, 0.5}}}};
    d.actuators = {{Box{{0.195, -1, 0.195}, {0.305, 0.2, 0.305}}, {29.43, 98.1, 29.43}, {0.05, 0.45, -0.05}}};
    d.time = {.end = 127 * 0.0032, .step = 0.0032, .scheme = sph::Scheme::euler};
    d.probes = {{"miss", ProbeKind::distance, Triple{0.3, 0.7, 0.2}}, {"effort", ProbeKind::energy}};
    return d;
}

/// Default numerics, with a pressure on the wall as the loss. The water is thrown, so that it is soon disordered.
sph::Definition surge(int dimensions, double spacing) {
    const auto place = [&](double x, double height) {
        return dimensions == 2 ? Triple{x, height, 0} : Triple{x, 0.5, height};
    };
    sph::Definition d;
    d.dimensions = dimensions;
    d.gravity[dimensions - 1] = -9.81;
    d.domain.max = place(1, 1);
    d.sph.spacing = spacing;
    d.fluids = {{Box{{0.4, 0, 0}, place(1, 0.5)}, {3, 0, 0}}};
    d.probes = {{"wall", ProbeKind::pressure, place(1, 0.1)}};
    d.time.end = 1;
    d.time.step = sph::plan(d).time_step;
    d.time.end = 100 * *d.time.step;
    return d;
}

void rollout(benchmark::State& state, const sph::Definition& definition, int worlds, bool with_gradient) {
    const auto batch = sph::make_batch(definition, worlds);
    const int steps = static_cast<int>(batch->step_count().value());
    if (with_gradient) {
        batch->allocate(steps + 1, steps);
    }
    const std::vector<double> controls(static_cast<std::size_t>(worlds) * batch->controls());
    const std::vector<double> by_probes(worlds * batch->probe_columns().size(), 1);
    perf::time(state, [&] {
        batch->start();
        for (int step = 0; step < steps; ++step) {
            batch->step(with_gradient ? Batch::Slots{step, step + 1, step} : Batch::Slots{step % 2, 1 - step % 2},
                        controls);
            benchmark::DoNotOptimize(batch->sample_probes());
        }
        for (int step = steps - 1; with_gradient && step >= 0; --step) {
            benchmark::DoNotOptimize(batch->reverse(step, {step, step + 1, step}, by_probes));
        }
    });
    state.SetItemsProcessed(state.iterations() * worlds * (steps - 1) * sph::plan(definition).fluid_particles);
}

void add(const std::string& name, const sph::Definition& definition, int worlds) {
    for (const bool with_gradient : {false, true}) {
        const std::string title = "gradient/" + name + (with_gradient ? "/gradient" : "/forward");
        benchmark::RegisterBenchmark(title.c_str(), rollout, definition, worlds, with_gradient)
            ->Iterations(1)
            ->UseRealTime()
            ->Unit(benchmark::kMillisecond);
    }
}

} // namespace

int main(int argc, char** argv) {
    return perf::benchmark_main(argc, argv, [] {
        add("fountain", fountain(), 16);
        add("surge_2d", surge(2, 0.0025), 1);
        add("surge_3d", surge(3, 0.0125), 1);
    });
}
