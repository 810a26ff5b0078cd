// What passes cost, against counts by hand and by brute force.

#include <krene/core/math/counted.hpp>
#include <krene/core/saved_state.hpp>
#include <krene/physics/flock/flock.hpp>
#include <krene/tests/physics/fluid_support.hpp>

#include <gtest/gtest.h>

#include <map>

namespace krene::test {
namespace {

std::map<std::string, Cost> costs_of_a_step(Model& model) {
    model.count_costs(true);
    model.step(1);
    std::map<std::string, Cost> costs;
    for (const PhaseTime& phase : model.phase_times()) {
        costs[phase.name] = phase.cost;
    }
    return costs;
}

std::int64_t pairs_within(const std::vector<Shown>& particles, double radius) {
    std::int64_t pairs = 0;
    for (const Shown& a : particles) {
        for (const Shown& b : particles) {
            pairs += norm_squared(vec<double, 3>(a.position) - vec<double, 3>(b.position)) < square(radius) ? 1 : 0;
        }
    }
    return pairs;
}

TEST(Cost, OnlyArithmeticOnVariablesCounts) {
    int operations = 0;
    const auto v = counting(Vec<double, 3>{3, 4, 12}, operations);
    const Counted<double> constant = Counted<double>(1) + Counted<double>(1) / 2;
    EXPECT_EQ(operations, 0);
    EXPECT_EQ(value_of(max(constant * sqrt(norm_squared(v)), -v[0])), 19.5);
    EXPECT_EQ(operations, 3 + 2 + 1 + 1);
}

TEST(Cost, SphHasThePairsOfBruteForceInEitherStructure) {
    for (const Structure structure : {Structure::hash, Structure::tree}) {
        sph::Definition scene = small_dam_break(3);
        scene.precision = Precision::double_;
        scene.neighbors = structure;
        scene.sph.support = 2.5;
        scene.walls.kind = sph::WallKind::collision;
        const auto model = sph::make_model(scene);
        run_until(*model, 0.02);
        auto costs = costs_of_a_step(*model);
        const std::int64_t pairs = pairs_within(particles_of(*model), 2.5 * scene.sph.spacing);
        const std::int64_t particles = model->particles();
        EXPECT_EQ(costs["density"].pairs, pairs);
        EXPECT_EQ(costs["forces"].pairs, pairs);
        EXPECT_EQ(costs["drift"].pairs + costs["sort"].operations, 0);

        // A pair: 8 for its offset, 3 + 7 for the strain rate, 6 for the slope, 4 + 3 for pressure and damping, 1 + 3
        // for viscosity, 3 to add those and 3 for the sum. A particle: 6 for its acceleration and 6 for its kick.
        EXPECT_EQ(costs["forces"].operations, 41 * pairs + 12 * particles);
        // It reads a sample of 8 reals and a particle of 10, and writes a particle.
        EXPECT_EQ(costs["forces"].bytes, 28 * sizeof(double) * particles);
        EXPECT_EQ(costs["forces"].gathered_bytes, 8 * sizeof(double) * pairs);
    }
}

TEST(Cost, NearestBoidsAndSpringsAreCountedFromTheirLists) {
    flock::Definition birds;
    birds.domain.max = {30, 30, 30};
    birds.flock.count = 300;
    birds.flock.nearest = 7;
    birds.time.end = 1;
    EXPECT_EQ(costs_of_a_step(*flock::make_model(birds))["steer"].pairs, 300 * (7 + 1));

    viscoelastic::Definition jelly = as_viscoelastic(small_dam_break(2), viscoelastic::Material::jelly);
    jelly.viscoelastic.radius = 0.025;
    const auto model = viscoelastic::make_model(jelly);
    const std::int64_t springs = pairs_within(particles_of(*model), 0.025) - model->particles();
    EXPECT_EQ(costs_of_a_step(*model)["springs"].pairs, springs);
}

TEST(Cost, CountingChangesNoBitAndIsOffByDefault) {
    const auto plain = sph::make_model(small_dam_break(2));
    const auto counted = sph::make_model(small_dam_break(2));
    plain->step(1);
    EXPECT_GT(costs_of_a_step(*counted)["walls"].pairs, 0);
    EXPECT_EQ(particles_of(*plain), particles_of(*counted));
    for (const PhaseTime& phase : plain->phase_times()) {
        EXPECT_EQ(phase.cost.bytes, 0);
    }
}

TEST(SavedState, LoadsIntoTheOtherPrecision) {
    viscoelastic::Definition jelly = as_viscoelastic(small_dam_break(2), viscoelastic::Material::jelly);
    const auto single = viscoelastic::make_model(jelly);
    jelly.precision = Precision::double_;
    const auto twice = viscoelastic::make_model(jelly);
    run_until(*single, 0.02);
    SavedState(*single).load_into(*twice);
    EXPECT_EQ(greatest_difference(particles_of(*single), particles_of(*twice), &Shown::velocity), 0);
    single->step(1);
    twice->step(1);
    EXPECT_LT(greatest_difference(particles_of(*single), particles_of(*twice), &Shown::velocity), 1e-4);
}

} // namespace
} // namespace krene::test
