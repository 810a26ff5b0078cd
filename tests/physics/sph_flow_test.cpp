// What whole runs must do: closed forms, invariants and guards.

#include <krene/core/error.hpp>
#include <krene/core/geometry/solid.hpp>
#include <krene/tests/physics/sph_support.hpp>
#include <krene/tests/random.hpp>

#include <gmock/gmock.h>

#include <cmath>
#include <numbers>

namespace krene::test {
namespace {

using namespace sph;
using testing::AllOf;
using testing::HasSubstr;
using testing::ThrowsMessage;

/// A full square that is periodic along x.
Definition channel() {
    Definition d;
    d.dimensions = 2;
    d.domain = {{}, {1, 1, 0}, {true, false, false}};
    d.sph.spacing = 0.05;
    d.fluids = {{Box{{}, d.domain.max}}};
    d.time.end = 1;
    return d;
}

/// Taylor and Green's vortices, in a box with no walls.
std::unique_ptr<Model> vortices(Definition d) {
    d.domain.periodic[1] = true;
    d.sph.sound_speed = 10;
    std::vector<Shown> start = particles_of(*make_model(d));
    for (Shown& particle : start) {
        const double x = 2 * std::numbers::pi * particle.position[0];
        const double y = 2 * std::numbers::pi * particle.position[1];
        particle.velocity = {-std::cos(x) * std::sin(y), std::sin(x) * std::cos(y), 0};
        particle.density = 1000 * (1 - (std::cos(2 * x) + std::cos(2 * y)) / 400);
    }
    return make_model(d, frame_of(start));
}

double observed_order(Scheme scheme) {
    Definition d = channel();
    d.precision = Precision::double_;
    d.sph.viscosity = 0.01;
    d.sph.density_diffusion = d.sph.acoustic_damping = 0; // These vanish with the spacing, and lag by half a step.
    d.time.scheme = scheme;
    std::vector<std::vector<Shown>> ends;
    for (const double step : {1e-3, 5e-4, 2.5e-4}) {
        d.time.step = step;
        const auto model = vortices(d);
        run_until(*model, 0.05);
        ends.push_back(particles_of(*model));
    }
    return std::log2(greatest_difference(ends[0], ends[1], &Shown::velocity) /
                     greatest_difference(ends[1], ends[2], &Shown::velocity));
}

TEST(SphFlow, SchemesConvergeAtTheirOrders) {
    EXPECT_NEAR(observed_order(Scheme::euler), 1, 0.15);
    EXPECT_NEAR(observed_order(Scheme::verlet), 2, 0.15);
}

TEST(SphFlow, VorticesDecayAtTheViscousRate) {
    Definition d = channel();
    d.sph.spacing = 0.025;
    d.sph.viscosity = 0.5;
    const auto model = vortices(d);
    run_until(*model, 0.02);
    double energy = 0;
    for (const Shown& particle : particles_of(*model)) {
        energy += norm_squared(vec<double, 3>(particle.velocity)) / static_cast<double>(model->particles());
    }
    EXPECT_NEAR(std::sqrt(2 * energy) / std::exp(-8 * square(std::numbers::pi) * 0.5 * 0.02), 1, 0.02);
}

TEST(SphFlow, ASlidingWallMakesCouetteFlowUnlessTheOtherSlips) {
    Definition d = channel();
    d.sph.viscosity = 0.5;
    d.walls.sides[3].velocity = {2, 0, 0};
    d.time.end = 5;
    for (const bool slip : {false, true}) {
        d.walls.sides[2].slip = slip;
        for (const Shown& particle : simulate(d)) {
            ASSERT_NEAR(particle.velocity[0], slip ? 2 : 2 * particle.position[1], 0.04);
        }
    }
}

TEST(SphFlow, AnObstacleSlidesLikeABelt) {
    Definition d = channel();
    d.sph.viscosity = 0.5;
    d.obstacles = {{Box{{-1, 0.5, 0}, {2, 2, 0}}, {.slip = false, .velocity = {1, 0, 0}}}};
    for (const Shown& particle : simulate(d)) {
        ASSERT_NEAR(particle.velocity[0], 2 * particle.position[1], 0.04);
    }
}

TEST(SphFlow, CollidingDropsConserveMomentum) {
    Definition d = small_dam_break(3);
    d.precision = Precision::double_;
    d.gravity = {};
    d.domain = {{}, {0.4, 0.4, 0.4}, {true, true, true}};
    d.fluids = {{Sphere{{0.1, 0.2, 0.2}, 0.08}, {1, 0, 0}},
                {Cylinder{{0.3, 0.1, 0.2}, {0.3, 0.3, 0.3}, 0.05}, {-1, 0.2, 0}}};
    const auto model = make_model(d);
    const auto momentum = [&] {
        Vec<double, 3> sum{};
        for (const Shown& particle : particles_of(*model)) {
            sum += vec<double, 3>(particle.velocity);
        }
        return sum;
    };
    const auto start = particles_of(*model);
    const auto before = momentum();
    run_until(*model, 0.15);
    EXPECT_LT(std::sqrt(norm_squared(momentum() - before)), 1e-10);
    EXPECT_GT(greatest_difference(start, particles_of(*model), &Shown::velocity), 0.5);
}

TEST(SphFlow, ASceneMovedBy500KilometresGivesTheSameFlow) {
    const auto at = [](double shift) {
        const auto place = [&](double x, double y) { return Triple{x + shift, y - shift, 0}; };
        Definition d = small_dam_break(2);
        d.domain = {place(0, 0), place(0.4, 0.3)};
        d.fluids = {{Box{place(0, 0), place(0.205, 0.2)}}};
        d.obstacles = {{Sphere{place(0.3, 0), 0.035}}};
        std::vector<Shown> particles = simulate(d);
        for (Shown& particle : particles) {
            particle.position = {particle.position[0] - shift, particle.position[1] + shift, 0};
        }
        return particles;
    };
    EXPECT_LT(greatest_difference(at(0), at(500e3), &Shown::position), 1e-4); // A hundredth of a spacing.
}

TEST(SphFlow, NoParticleLeavesTheTankOrEntersAnObstacle) {
    for (unsigned seed = 0; seed < 24; ++seed) {
        SCOPED_TRACE(seed);
        Random random(seed);
        Definition d = small_dam_break(random.integer(2, 3));
        d.sph.kernel = static_cast<KernelKind>(seed % 3);
        d.sph.density_method = static_cast<DensityMethod>(seed / 3 % 2);
        d.walls.kind = static_cast<WallKind>(seed / 6 % 2);
        d.time.scheme = static_cast<Scheme>(seed / 12);
        d.fluids[0].velocity = {random.real(0, 8), random.real(-3, 3), 0};
        d.obstacles = {{Sphere{{0.3, 0.05, 0}, 0.04}}};
        const auto obstacle = Solid<double, 3>::from(d.obstacles[0].shape, {});
        const auto model = make_model(d);
        for (int frame = 1; frame <= 10; ++frame) {
            run_until(*model, 0.02 * frame);
            for (const Shown& particle : particles_of(*model)) {
                ASSERT_GT(obstacle.proximity(vec<double, 3>(particle.position)).distance, 0);
                for (int a = 0; a < d.dimensions; ++a) {
                    ASSERT_GE(particle.position[a], 0);
                    ASSERT_LE(particle.position[a], d.domain.max[a]);
                }
            }
        }
    }
}

TEST(SphFlow, TrimmedFluidStartsCalmAndProbesReadItsStatics) {
    for (const int dimensions : {2, 3}) {
        Definition d = small_dam_break(dimensions);
        const auto place = [&](double x, double y, double height) {
            return dimensions == 2 ? Triple{x, height, 0} : Triple{x, y, height};
        };
        d.fluids = {{Box{{}, place(0.3, 0.12, 0.2)}}, {Box{place(0.1, 0, 0), place(0.4, 0.12, 0.2)}}};
        d.obstacles = {{Box{place(0.16, 0, 0), place(0.24, 0.12, 0.08)}}};
        d.probes = {{"deep", ProbeKind::pressure, place(0.4, 0.06, 0.05)},
                    {"air", ProbeKind::pressure, place(0.1, 0.06, 0.28)},
                    {"open", ProbeKind::height, place(0.08, 0.06, 0)},
                    {"wall", ProbeKind::height, place(0, 0, 0.1)},
                    {"over", ProbeKind::height, place(0.2, 0.06, 0)},
                    {"flow", ProbeKind::velocity, place(0.1, 0.06, 0.1)}};
        const auto model = make_model(d);
        EXPECT_EQ(model->particles(), dimensions == 2 ? 40 * 20 - 8 * 8 : 6 * (20 * 10 - 4 * 4));
        run_until(*model, 0.3);
        const std::vector<Shown> particles = particles_of(*model);
        EXPECT_LT(greatest_difference(particles, std::vector<Shown>(particles.size()), &Shown::velocity), 0.014);

        const std::vector<double> values = model->sample_probes();
        ASSERT_EQ(values.size(), model->probe_columns().size());
        EXPECT_EQ(model->probe_columns()[6], "flow.y");
        EXPECT_NEAR(values[0], 9810 * 0.15, 0.02 * 9810 * 0.2);
        EXPECT_EQ(values[1], 0);
        for (int k = 2; k < 5; ++k) {
            EXPECT_NEAR(values[k], 0.2, d.sph.spacing / 4) << d.probes[k].name;
        }
    }
}

TEST(SphFlow, CoincidentParticlesStayFinite) {
    for (int kernel = 0; kernel < 3; ++kernel) {
        Definition d = small_dam_break(2);
        d.sph.kernel = static_cast<KernelKind>(kernel);
        const std::vector<Shown> twins{{{0.2, 0.2, 0}, {0.1, 0, 0}}, {{0.2, 0.2, 0}, {0.1, 0, 0}}};
        const auto model = make_model(d, frame_of(twins));
        run_until(*model, 0.1);
        const Shown fallen{{0.21, 0.2 - 9.81 * 0.01 / 2, 0}};
        EXPECT_LT(greatest_difference(particles_of(*model), {fallen, fallen}, &Shown::position), 1e-6);
    }
}

TEST(SphFlow, ABlowUpNamesItsStepAndCause) {
    Definition d = small_dam_break(2);
    d.time.step = 0.01;
    EXPECT_THAT([&] { simulate(d); }, ThrowsMessage<RunError>(AllOf(HasSubstr("at step "), HasSubstr("time.step"))));
    d.time.step.reset();
    d.time.cfl = 8;
    EXPECT_THAT([&] { simulate(d); }, ThrowsMessage<RunError>(HasSubstr("time.cfl")));
}

TEST(SphFlow, WaterThatStaysCompressedStopsTheRunUnlessTheSoundSpeedWasChosen) {
    Definition d = channel();
    d.fluids[0].velocity = {1, 0, 0};
    std::vector<Shown> squeezed = particles_of(*make_model(d));
    for (Shown& particle : squeezed) {
        particle.density = 1080;
    }
    const auto run = [&] { run_until(*make_model(d, frame_of(squeezed)), 1); };
    EXPECT_THAT(run, ThrowsMessage<RunError>(AllOf(HasSubstr("compressed up to step "), HasSubstr("sph.sound_speed"))));
    d.sph.sound_speed = 10;
    EXPECT_NO_THROW(run());
}

} // namespace
} // namespace krene::test
