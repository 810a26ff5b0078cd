// Defaults, counts and refusals.

#include <krene/core/error.hpp>
#include <krene/tests/physics/sph_support.hpp>

#include <gtest/gtest.h>

#include <cmath>
#include <functional>
#include <numbers>

namespace krene::test {
namespace {

using namespace sph;

double sound_speed(const Definition& definition) {
    return plan(definition).definition.sph.sound_speed.value();
}

TEST(SphPlan, TheSoundSpeedAllowsForEverythingThatMovesTheFluid) {
    Definition d = small_dam_break(2);
    EXPECT_NEAR(sound_speed(d), 10 * std::sqrt(2 * 9.81 * 0.2), 1e-9);

    Definition drop = d;
    drop.fluids.push_back({Sphere{{0.3, 0.27, 0}, 0.02}, {3, 0, 0}});
    EXPECT_NEAR(sound_speed(drop), 10 * std::sqrt(9 + 2 * 9.81 * 0.29), 1e-9);

    Definition lid = d;
    lid.walls.sides[2].velocity = {7, 0, 0};
    EXPECT_NEAR(sound_speed(lid), 70, 1e-9);

    Definition belt = d;
    belt.obstacles = {{Sphere{{0.3, 0, 0}, 0.03}, {.slip = false, .velocity = {-8, 0, 0}}}};
    EXPECT_NEAR(sound_speed(belt), 80, 1e-9);

    d.gravity = {2, 0, 0};
    d.domain.periodic[0] = true;
    d.fluids = {{Box{{}, d.domain.max}}};
    d.time.end = 100;
    EXPECT_NEAR(sound_speed(d), 10 * 2 * 100, 1e-9);
    d.sph.viscosity = 0.01;
    EXPECT_NEAR(sound_speed(d), 10 * 2 * 0.09 / (8 * 0.01), 1e-9);
}

TEST(SphPlan, ShapesHoldTheirVolumeOfParticles) {
    Definition d = small_dam_break(3);
    d.domain.max = {1, 1, 1};
    const auto volume = [&](const Shape& shape) {
        d.fluids = {{shape}};
        return static_cast<double>(plan(d).fluid_particles) * std::pow(d.sph.spacing, 3);
    };
    EXPECT_NEAR(volume(Box{{0.01, 0.11, 0.2}, {0.51, 0.31, 0.6}}), 0.04, 1e-12);
    EXPECT_NEAR(volume(Sphere{{0.5, 0.5, 0.5}, 0.4}) / (4 * std::numbers::pi / 3 * 0.064), 1, 0.01);
    EXPECT_NEAR(volume(Cylinder{{0.3, 0.3, 0.3}, {0.7, 0.7, 0.5}, 0.2}) / (std::numbers::pi * 0.04 * 0.6), 1, 0.01);
}

TEST(SphPlan, AFilledInDefinitionGivesTheSameRun) {
    const Definition definition = small_dam_break(2);
    EXPECT_EQ(simulate(plan(definition).definition), simulate(definition));
}

TEST(SphPlan, RefusesBadInputByItsKey) {
    using D = Definition;
    const std::vector<std::pair<std::string, std::function<void(D&)>>> cases{
        {"dimensions", [](D& d) { d.dimensions = 4; }},
        {"gravity", [](D& d) { d.gravity[0] = NAN; }},
        {"domain.max", [](D& d) { d.domain.max[1] = 0; }},
        {"domain.periodic", [](D& d) { d.domain.periodic[1] = true, d.sph.spacing = 0.05; }},
        {"sph.spacing", [](D& d) { d.sph.spacing = 0; }},
        {"sph.spacing", [](D& d) { d.sph.spacing = 1; }},
        {"sph.spacing", [](D& d) { d.sph.spacing = 1e-5; }},
        {"sph.spacing", [](D& d) { d.sph.spacing = 1e-9; }},
        {"sph.density", [](D& d) { d.sph.density = -1; }},
        {"sph.viscosity", [](D& d) { d.sph.viscosity = INFINITY; }},
        {"sph.sound_speed", [](D& d) { d.sph.sound_speed = 0; }},
        {"sph.support", [](D& d) { d.sph.support = 1; }},
        {"walls.restitution", [](D& d) { d.walls.restitution = 2; }},
        {"walls.y_max.velocity", [](D& d) { d.walls.sides[3].velocity = {0, 1, 0}; }},
        {"walls.x_min.velocity", [](D& d) { d.walls.sides[0] = {true, {0, 1, 0}}; }},
        {"fluid", [](D& d) { d.fluids.clear(); }},
        {"fluid[1].sphere", [](D& d) { d.fluids.push_back({Sphere{{0.39, 0.06, 0.1}, 0.05}}); }},
        {"fluid[1].sphere.radius", [](D& d) { d.fluids.push_back({Sphere{{0.3, 0.06, 0.1}, -1}}); }},
        {"fluid[1]", [](D& d) { d.fluids.push_back({Sphere{{0.3, 0.06, 0.1}, 0.001}}); }},
        {"fluid[0]", [](D& d) { d.obstacles = {{Box{{}, {1, 1, 1}}}}; }},
        {"obstacle[0]", [](D& d) { d.obstacles = {{Sphere{{5, 5, 5}, 1}}}; }},
        {"obstacle[0].cylinder.to", [](D& d) { d.obstacles = {{Cylinder{{}, {}, 1}}}; }},
        {"probe[0].at", [](D& d) { d.probes = {{"p", ProbeKind::pressure, Triple{1, 0, 0}}}; }},
        {"probe[1].name", [](D& d) { d.probes = {{"v", ProbeKind::velocity, Triple{}}, {"v.z", ProbeKind::energy}}; }},
        {"probe[0].at", [](D& d) { d.probes = {{"miss", ProbeKind::distance}}; }},
        {"target.center", [](D& d) { d.target = {0, 0, 9}; }},
        {"actuator", [](D& d) { d.actuators.assign(9, {Sphere{{}, 1}}); }},
        {"time.end", [](D& d) { d.time.end = -1; }},
        {"time.step", [](D& d) { d.time.step = 5; }},
    };
    for (const auto& [key, spoil] : cases) {
        Definition definition = small_dam_break(3);
        spoil(definition);
        try {
            plan(definition);
            ADD_FAILURE() << key << " was accepted";
        } catch (const InputError& error) {
            EXPECT_EQ(error.key(), key) << error.what();
        }
    }
}

} // namespace
} // namespace krene::test
