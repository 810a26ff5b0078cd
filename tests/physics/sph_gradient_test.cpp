// Adjoints of whole runs, against central differences and against forward mode.

#include <krene/autodiff/adjoint.hpp>
#include <krene/autodiff/tangent.hpp>
#include <krene/physics/sph/coefficients.hpp>
#include <krene/physics/sph/solver.hpp>
#include <krene/tests/device.hpp>
#include <krene/tests/physics/gradients.hpp>
#include <krene/tests/physics/sph_support.hpp>
#include <krene/tests/random.hpp>

#include <gtest/gtest.h>

#include <numeric>

namespace krene::test {
namespace {

using namespace sph;

/// Water that is thrown at a wall and an obstacle. Over the seeds, every option meets every other.
Definition splash(unsigned seed) {
    Random random(seed);
    Definition d = small_dam_break(seed % 5 == 0 ? 3 : 2);
    const auto place = [&](double x, double height) {
        return d.dimensions == 2 ? Triple{x, height, 0} : Triple{x, 0.06, height};
    };
    d.precision = Precision::double_;
    d.sph.spacing = 0.02;
    d.sph.viscosity = 1e-3;
    d.sph.sound_speed = 8;
    d.sph.artificial_viscosity = 0.05;
    d.sph.exponent = random.integer(1, 7);
    d.sph.kernel = static_cast<KernelKind>(seed % 3);
    d.sph.density_method = static_cast<DensityMethod>(seed / 3 % 2);
    d.walls.kind = static_cast<WallKind>(seed / 6 % 2);
    d.neighbors = seed % 4 == 1 ? Structure::tree : Structure::hash;
    d.walls.slip = random.flip();
    d.domain.periodic[0] = random.flip();
    d.time.scheme = static_cast<Scheme>(random.integer(0, 1));
    if (d.walls.kind == WallKind::pressure) {
        d.walls.sides[2 * d.dimensions - 2] = {false, {0.3, 0, 0}};
    }
    d.fluids[0].velocity = place(0.8, -0.9);
    d.obstacles = {{Sphere{place(0.22, 0.05), 0.037}}};
    d.actuators = {{Sphere{place(0.05, 0.05), 0.05}, {5, 6, d.dimensions == 3 ? 7.0 : 0}}};
    d.target = place(0.3, 0.25);
    d.probes = {{"p", ProbeKind::pressure, place(0.1, 0)},
                {"v", ProbeKind::velocity, place(0.1, 0.02)},
                {"h", ProbeKind::height, place(0.15, 0)},
                {"x", ProbeKind::position, place(0.05, 0.05)},
                {"near", ProbeKind::distance},
                {"far", ProbeKind::farthest, place(0.1, 0.1)},
                {"energy", ProbeKind::energy}};
    d.time.end = 0.02;
    if (random.flip()) {
        d.time.step = 0.002;
    }
    return d;
}

TEST(SphGradient, MatchesCentralDifferencesOverTenStepsUnderEveryOption) {
    for (unsigned seed = 0; seed < 24; ++seed) {
        SCOPED_TRACE(seed);
        expect_central_differences(make_batch(splash(seed), 1), 40, 1e-5);
    }
}

TEST(SphGradient, MatchesCentralDifferencesOver127Steps) {
    for (const unsigned seed : {3, 6, 11, 12}) {
        SCOPED_TRACE(seed);
        Definition definition = splash(seed);
        definition.time.step = 0.001;
        definition.time.end = 0.127;
        expect_central_differences(make_batch(definition, 1), 128, 1e-3);
    }
}

TEST(SphGradient, AWorldHasTheSameBitsInAnyBatch) {
    for (const unsigned seed : {0, 1, 2, 9, 11}) {
        Definition definition = splash(seed);
        definition.precision = Precision::single;
        definition.time.step.reset();
        definition.domain.max[definition.dimensions - 1] = seed % 2 == 0 ? 0.3 : 30;
        definition.domain.max[0] = seed % 2 == 0 ? 0.4 : 4;
        Experiment alone(make_batch(definition, 1), 60);
        Experiment together(make_batch(definition, 3), 60);
        together.batch().set_parameter("sph.sound_speed", 0, Values{20});
        EXPECT_EQ(alone.loss(), together.loss());
        EXPECT_EQ(alone.reverse(), together.reverse());
        for (const auto& parameter : alone.batch().parameters()) {
            EXPECT_EQ(alone.batch().gradient(parameter.name, 0), together.batch().gradient(parameter.name, 2))
                << parameter.name;
        }
    }
}

TEST(SphGradient, IsFiniteForCoincidentParticlesOnTheTarget) {
    for (unsigned seed = 0; seed < 12; ++seed) {
        Definition definition = splash(seed);
        definition.precision = Precision::single;
        const std::vector<Shown> start = particles_of(*make_model(definition));
        definition.target = start[0].position;
        Experiment experiment(make_batch(definition, 1), 60);
        Values offsets(start.size() * definition.dimensions);
        for (int a = 0; a < definition.dimensions; ++a) {
            offsets[definition.dimensions + a] = start[0].position[a] - start[1].position[a];
        }
        experiment.batch().set_parameter("initial.positions", 0, offsets);
        experiment.loss();
        experiment.reverse();
        for (const auto& parameter : experiment.batch().parameters()) {
            const Values gradient = experiment.batch().gradient(parameter.name, 0);
            EXPECT_TRUE(std::isfinite(inner(gradient, gradient))) << parameter.name << ", seed " << seed;
        }
    }
}

template <class Record>
Record random_record(Random& random, double scale) {
    return from_fields<Record>(random.point<double, field_count<Record>>(-scale, scale));
}

template <class Record>
double inner_of(const std::vector<Record>& a, const std::vector<Record>& b) {
    return std::inner_product(a.begin(), a.end(), b.begin(), 0.0, std::plus{},
                              [](const Record& x, const Record& y) { return dot(to_fields(x), to_fields(y)); });
}

/// For the run's Jacobian J, a change u of all its inputs and weights w on its end state, w . (J u) = (J^T w) . u.
template <int D>
void expect_forward_mode(const Definition& definition) {
    constexpr int steps = 10;
    Random random(7);
    const Plan planned = plan(definition);
    const Layout layout(planned.definition);
    const Problem problem{planned, {}, false};
    Solver<double, D> solver(problem, layout);
    solver.allocate(steps + 1, steps);

    std::vector<Particle<double, D>> start;
    std::vector<Particle<double, D>> change;
    std::vector<Particle<double, D>> weights;
    layout.for_each_fluid([&](const Layout::FluidPoint& point) {
        start.push_back({vec<double, D>(point.position) + random.point<double, D>(-0.003, 0.003),
                         random.real(0, 0.01),
                         vec<double, D>(point.velocity),
                         {}});
        change.push_back(random_record<Particle<double, D>>(random, 0.01));
        weights.push_back(random_record<Particle<double, D>>(random, 1));
    });
    solver.tank().particles().start(
        std::ssize(start), [&](Share /*ids*/, const auto& add) { std::for_each(start.begin(), start.end(), add); });
    const Kokkos::View<Particle<double, D>*> shadow(solver.tank().particles().field(0).shadow, start.size());

    auto k = coefficients_of(Physics<double, D>{vec<double, D>(definition.gravity), 1e-3, 8}, planned.definition.sph);
    k.step = 0.002, k.inverse_step = 500, k.late = 0.001;
    const std::vector<Drive<double, D>> drive{{k.step, k.late, {random.point<double, D>(-5, 5)}}};
    const std::vector k_change{random_record<Coefficients<double, D>>(random, 1e-3)};
    const std::vector drive_change{random_record<Drive<double, D>>(random, 1e-3)};

    auto& shadows = solver.shadows();
    copy_to(shadow, change.data());
    copy_to(Kokkos::View<Coefficients<double, D>*>(shadows.coefficients.partials().values, 1), k_change.data());
    copy_to(Kokkos::View<Drive<double, D>*>(shadows.drives.partials().values, 1), drive_change.data());
    Phases phases;
    for (int step = 0; step < steps; ++step) {
        solver.prepare({step, step + 1, step}, {}, {&k, 1}, drive);
        solver.advance({step, step + 1, step}, phases);
        solver.with_passes({step, step + 1, step}, [](const auto&... passes) { run_tangents(passes...); });
    }
    const double forward = inner_of(weights, on_host(shadow));

    Kokkos::deep_copy(shadows.drifted, Particle<double, D>{});
    Kokkos::deep_copy(shadows.samples, FluidSample<double, D>{});
    Kokkos::deep_copy(shadows.wall_samples, WallSample<double, D>{});
    shadows.coefficients.collect();
    shadows.drives.collect();
    copy_to(shadow, weights.data());
    Adjoint<double> adjoint;
    for (int step = steps - 1; step >= 0; --step) {
        solver.prepare({step, step + 1, step}, {}, {&k, 1}, drive);
        solver.reverse({step, step + 1, step}, adjoint);
    }
    const double backward = inner_of(change, on_host(shadow)) + inner_of(k_change, shadows.coefficients.collect()) +
                            inner_of(drive_change, shadows.drives.collect());
    EXPECT_NEAR(backward / forward, 1, 1e-10);
}

TEST(SphGradient, MatchesForwardModeUnderEveryOption) {
    for (unsigned seed = 0; seed < 24; ++seed) {
        SCOPED_TRACE(seed);
        const Definition definition = splash(seed);
        definition.dimensions == 2 ? expect_forward_mode<2>(definition) : expect_forward_mode<3>(definition);
    }
}

} // namespace
} // namespace krene::test
