// Taps, sinks, meshes and bodies, in both fluids.

#include <krene/core/error.hpp>
#include <krene/physics/flock/flock.hpp>
#include <krene/tests/meshes.hpp>
#include <krene/tests/physics/fluid_support.hpp>
#include <krene/tests/physics/gradients.hpp>

#include <gmock/gmock.h>

#include <numbers>

namespace krene::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr double g = 9.81;
constexpr double pi = std::numbers::pi;

/// By id.
std::map<std::int64_t, Triple> places_of(Model& model) {
    Frame frame;
    model.snapshot(frame);
    std::map<std::int64_t, Triple> places;
    const float* point = std::get<std::vector<float>>(frame.points.values).data();
    for (const std::int64_t id : std::get<std::vector<std::int64_t>>(frame.fields[0].values)) {
        EXPECT_TRUE(places.emplace(id, Triple{point[0], point[1], point[2]}).second) << "id " << id << " occurs twice";
        point += 3;
    }
    return places;
}

sph::Definition pouring() {
    sph::Definition scene = flat_tank(0.4, 0.4, 0.01, 1);
    scene.taps = {{{0.2, 0.35, 0}, {0, -1, 0}, 0.04, 0.04, {{0.1, 0.3, 0.5, 0.8}}}};
    return scene;
}

TEST(Taps, PourTheirRateOnSchedule) {
    for (const auto& model : both_fluids(pouring())) {
        for (const auto& [time, open] : {std::pair{0.09, 0.0}, {0.45, 0.2}, {0.6, 0.3}, {1.0, 0.5}}) {
            run_until(*model, time);
            EXPECT_NEAR(static_cast<double>(model->particles()) * 1e-4, 0.04 * open, 4e-4) << time;
        }
    }
}

TEST(Taps, IdsStayUniqueAndStableWhileASinkDrains) {
    sph::Definition scene = pouring();
    scene.fluids = {{Box{{}, {0.1, 0.05, 0}}}};
    scene.sinks = {{Box{{0.3, 0, 0}, {0.4, 0.1, 0}}}};
    for (const auto& model : both_fluids(scene)) {
        auto before = places_of(*model);
        std::int64_t next_id = 50;
        int removed = 0;
        while (!model->reached(1)) {
            model->step(1);
            const auto places = places_of(*model);
            for (const auto& [id, place] : places) {
                if (const auto earlier = before.extract(id)) {
                    ASSERT_LT(std::hypot(place[0] - earlier.mapped()[0], place[1] - earlier.mapped()[1]), 0.02);
                } else {
                    ASSERT_EQ(id, next_id++);
                }
            }
            for (const auto& [id, place] : std::exchange(before, places)) {
                ASSERT_TRUE(place[0] > 0.3 && place[1] < 0.1) << id << " vanished outside the sink";
                ++removed;
            }
        }
        EXPECT_GT(removed, 50);
    }
}

TEST(Taps, StopTheRunAtTheParticleLimit) {
    sph::Definition scene = pouring();
    scene.particle_limit = 100;
    for (const auto& model : both_fluids(scene)) {
        EXPECT_THAT([&] { run_until(*model, 1); },
                    ThrowsMessage<RunError>(HasSubstr("tap[0] reached the limit of 100")));
    }
}

TEST(Bodies, ABoxOfHalfWatersDensityFloatsAtItsDraught) {
    sph::Definition scene = flat_tank(0.5, 0.4, 0.01, 5);
    scene.fluids = {{Box{{}, {0.5, 0.2, 0}}}};
    scene.bodies = {{.shape = Box{{0.15, 0.203, 0}, {0.35, 0.303, 0}}, .density = 500}};
    scene.probes = {of_body("center", ProbeKind::center), of_body("lift", ProbeKind::force)};
    const auto model = sph::make_model(scene);
    run_until(*model, 3);
    const std::vector<double> means = mean_probes(*model, 5);
    const double level = 0.2 + 0.2 * 0.05 / 0.5;
    EXPECT_NEAR(level - (means[1] - 0.05), 0.05, 0.05 * 0.05);
    EXPECT_NEAR(means[3] / (500 * 0.02 * g), 1, 0.02);
}

TEST(Bodies, LightOnesFloatAndHeavyOnesSinkInBothFluids) {
    sph::Definition scene = flat_tank(0.6, 0.4, 0.01, 2.5);
    scene.fluids = {{Box{{}, {0.6, 0.18, 0}}}};
    scene.bodies = {{.shape = Box{{0.05, 0.19, 0}, {0.25, 0.27, 0}}, .density = 100},
                    {.shape = Sphere{{0.45, 0.24, 0}, 0.05}, .density = 4000}};
    scene.probes = {of_body("cork", ProbeKind::center), of_body("stone", ProbeKind::center, 1)};
    for (const auto& model : both_fluids(scene)) {
        run_until(*model, 2);
        const std::vector<double> means = mean_probes(*model, 2.5);
        EXPECT_NEAR(means[1], 0.228, 0.02); // Viscoelastic water settles by a spacing or two.
        EXPECT_NEAR(means[3], 0.055, 0.011);
    }
}

TEST(Bodies, ATankSloshesAtLinearTheorysPeriod) {
    sph::Definition scene = flat_tank(0.7, 0.4, 0.01, 6);
    scene.fluids = {{Box{{0.05, 0.05, 0}, {0.65, 0.2, 0}}}};
    scene.bodies = {{.shape = Box{{0.05, 0.05, 0}, {0.65, 0.35, 0}},
                     .swing = {{1}},
                     .period = 1.3,
                     .stop = 1.3,
                     .pivot = Triple{0.35, 0.05, 0},
                     .hollow = true}};
    const auto model = sph::make_model(scene);
    std::vector<double> crossings;
    double last = 0;
    for (int sample = 140; sample <= 600; ++sample) {
        run_until(*model, 0.01 * sample);
        const double offset = mean_of(particles_of(*model), &Shown::position)[0] - 0.35;
        if (last < 0 && offset >= 0) {
            crossings.push_back(0.01 * (sample - offset / (offset - last)));
        }
        last = offset;
    }
    ASSERT_GE(crossings.size(), 4);
    const double k = pi / 0.6;
    EXPECT_NEAR((crossings[3] - crossings[0]) / 3 / (2 * pi / std::sqrt(g * k * std::tanh(k * 0.15))), 1, 0.03);
}

TEST(Bodies, AWallBearsTheHydrostaticForceAndMoment) {
    sph::Definition scene = flat_tank(0.3, 0.3, 0.005, 0.6);
    scene.fluids = {{Box{{}, {0.2, 0.2, 0}}}};
    scene.bodies = {{Box{{0.2, -0.1, 0}, {0.3, 0.3, 0}}}};
    scene.probes = {of_body("force", ProbeKind::force), of_body("torque", ProbeKind::torque)};
    for (const auto& model : both_fluids(scene)) {
        run_until(*model, 0.3);
        const std::vector<double> means = mean_probes(*model, 0.6);
        const double force = 1000 * g * 0.2 * 0.2 / 2;
        EXPECT_NEAR(means[0] / force, 1, 0.1);
        EXPECT_NEAR(means[2] / (force * (0.1 - 0.2 / 3)), 1, 0.2);
    }
}

TEST(Bodies, TheFluidAndABodyTogetherKeepTheirMomentum) {
    sph::Definition scene = flat_tank(1, 1, 0.01, 0.3);
    scene.gravity = {};
    scene.domain.periodic = {true, true, false};
    scene.fluids = {{Box{{0.2, 0.45, 0}, {0.3, 0.55, 0}}, {1, 0, 0}}};
    scene.bodies = {{.shape = Box{{0.32, 0.42, 0}, {0.42, 0.62, 0}}, .density = 1000}};
    scene.probes = {of_body("center", ProbeKind::center)};
    for (const auto& model : both_fluids(scene)) {
        run_until(*model, 0.25);
        const double time = model->time();
        const double place = model->sample_probes()[0];
        const double fluid_before = mean_of(particles_of(*model), &Shown::velocity)[0];
        run_until(*model, 0.26);
        const double body = (model->sample_probes()[0] - place) / (model->time() - time);
        EXPECT_GT(body, 0.15);
        EXPECT_NEAR((fluid_before + mean_of(particles_of(*model), &Shown::velocity)[0]) / 2 + 2 * body, 1, 0.02);
    }
}

/// A drop in a far corner keeps the model company.
sph::Definition dry_room(double end) {
    sph::Definition scene;
    scene.gravity = {0, 0, -g};
    scene.domain.max = {2, 1, 1};
    scene.sph.spacing = 0.02;
    scene.fluids = {{Box{{}, {0.02, 0.02, 0.02}}}};
    scene.time.end = end;
    return scene;
}

TEST(Bodies, RestOnTheFloorAndOnEachOther) {
    sph::Definition scene = dry_room(3);
    scene.bodies = {{.shape = Box{{0.8, 0.3, 0.05}, {1.2, 0.7, 0.25}}, .density = 700, .rotate = {{3, 4, 10}}},
                    {.shape = mesh_shape(box_mesh({{0.9, 0.4, 0.35}, {1.1, 0.6, 0.45}})), .density = 900},
                    {.shape = Cylinder{{1, 0.5, 0.5}, {1, 0.5, 0.6}, 0.06}, .density = 500},
                    {.shape = Sphere{{0.4, 0.5, 0.6}, 0.1}, .density = 500}};
    for (int body = 0; body < 4; ++body) {
        scene.probes.push_back(of_body(std::to_string(body), ProbeKind::center, body));
    }
    const auto model = viscoelastic::make_model(as_viscoelastic(scene));
    run_until(*model, 2);
    const std::vector<double> settled = model->sample_probes();
    run_until(*model, 3);
    EXPECT_THAT(model->sample_probes(), testing::Pointwise(testing::DoubleNear(1e-3), settled));
    EXPECT_THAT((std::array{settled[2], settled[5], settled[8], settled[11]}),
                testing::Pointwise(testing::DoubleNear(3e-3), {0.1, 0.25, 0.35, 0.1}));
}

TEST(Bodies, SlideAndRollAsFrictionPredicts) {
    const auto travel = [](const Shape& shape, double friction) {
        sph::Definition scene = dry_room(0.6);
        scene.gravity = {3, 0, -g};
        scene.bodies = {{.shape = shape, .density = 500, .friction = friction}};
        scene.probes = {of_body("center", ProbeKind::center)};
        const auto model = viscoelastic::make_model(as_viscoelastic(scene));
        run_until(*model, 0.6);
        return 2 * (model->sample_probes()[0] - 0.5) / square(0.6);
    };
    const Box box{{0.4, 0.4, 0}, {0.6, 0.6, 0.1}};
    EXPECT_NEAR(travel(box, 0.1), 3 - 0.1 * g, 0.03);
    EXPECT_NEAR(travel(box, 0.5), 0, 0.01);
    EXPECT_NEAR(travel(Sphere{{0.5, 0.5, 0.1}, 0.1}, 0.5), 3 * 5.0 / 7, 0.03);
}

TEST(Meshes, AFastJetPutsNoParticleThroughAPlateOfNoThicknessEvenIfItMoves) {
    for (const bool moves : {false, true}) {
        sph::Definition scene;
        scene.domain.max = {0.1, 0.1, 0.3};
        scene.sph.spacing = 0.01;
        scene.taps = {{{0.05, 0.05, 0.28}, {0.1, 0, -1}, 0.05, 0.03, {{0, 0.004}}}};
        const Mesh plate = mesh_shape(plate_mesh(), {0.3, {10, 5, 0}, {-0.1, -0.1, 0.1}});
        if (moves) {
            scene.bodies = {{.shape = plate, .stroke = {0, 0, 0.03}, .period = 0.004}};
        } else {
            scene.obstacles = {{plate}};
        }
        scene.time.end = 0.012;
        viscoelastic::Definition reckless = as_viscoelastic(scene);
        reckless.viscoelastic.stiffness = 1; // With a step in which the jet covers four spacings.
        reckless.time.step = 0.0007;
        if (moves) {
            reckless.bodies[0].period = 0.02;
        }
        for (const auto& model : {sph::make_model(scene), viscoelastic::make_model(as_viscoelastic(scene)),
                                  viscoelastic::make_model(reckless)}) {
            run_until(*model, scene.time.end);
            ASSERT_GT(model->particles(), 100);
            for (const auto& [id, place] : places_of(*model)) {
                ASSERT_GT(place[2], 0.075) << id;
            }
        }
    }
}

TEST(Meshes, FillAsVolumesDespiteAHoleAndFlippedFaces) {
    sph::Definition scene = dry_room(1);
    TriangleMesh ball = sphere_mesh(0.3, 24);
    ball.triangles.erase(ball.triangles.begin() + 900, ball.triangles.begin() + 904);
    for (std::size_t k = 0; k < ball.triangles.size(); k += 3) {
        std::swap(ball.triangles[k][0], ball.triangles[k][1]);
    }
    scene.fluids = {{mesh_shape(ball, {.translate = {1, 0.5, 0.5}})}};
    EXPECT_NEAR(static_cast<double>(sph::plan(scene).fluid_particles) * 8e-6 / (4 * pi * 0.027 / 3), 1, 0.02);

    sph::Definition flat = flat_tank(1, 1, 0.01, 1);
    flat.fluids = {{mesh_shape(ball, {.translate = {0.5, 0.5, 0}})}};
    EXPECT_NEAR(static_cast<double>(sph::plan(flat).fluid_particles) * 1e-4 / (pi * 0.09), 1, 0.02);
}

TEST(Meshes, AreRefusedWithoutAnInsideOrInTheWrongUnits) {
    sph::Definition scene = dry_room(1);
    scene.fluids = {{mesh_shape(plate_mesh(2), {0.5, {30, 0, 0}, {0.2, 0.2, 0.2}})}};
    EXPECT_THAT([&] { sph::plan(scene); }, ThrowsMessage<InputError>(HasSubstr("no clear inside, with 8 open edges")));
    scene = dry_room(1);
    scene.obstacles = {{mesh_shape(box_mesh({{}, {200, 100, 200}}))}};
    EXPECT_THAT(
        [&] { sph::plan(scene); },
        ThrowsMessage<InputError>(AllOf(HasSubstr("300 m across"), HasSubstr("2.449 m"), HasSubstr("millimetres"))));
}

TEST(Meshes, AFlockKeepsOutOfOne) {
    flock::Definition definition;
    definition.domain.max = {30, 30, 30};
    definition.flock.count = 300;
    definition.obstacles = {{mesh_shape(torus_mesh(8, 3, 48, 24), {.translate = {15, 15, 15}})}};
    definition.time.end = 20;
    const auto model = flock::make_model(definition);
    while (!model->reached(20)) {
        model->step(20);
        for (const auto& [id, at] : places_of(*model)) {
            ASSERT_GT(std::hypot(std::hypot(at[0] - 15, at[1] - 15) - 8, at[2] - 15), 2.9);
        }
    }
}

/// Within a few steps a tap pours, a sink drains, and the fluid meets a mesh, a piston, and a free body that lands.
sph::Definition everything(int dimensions) {
    const bool flat = dimensions == 2;
    const auto box = [&](double x0, double y0, double x1, double y1, double z0 = 0, double z1 = 0.1) {
        return Box{{x0, y0, flat ? 0 : z0}, {x1, y1, flat ? 0 : z1}};
    };
    sph::Definition scene = flat_tank(0.4, 0.3, 0.02, 0.03);
    scene.dimensions = dimensions;
    scene.precision = Precision::double_;
    scene.domain.max[2] = flat ? 0 : 0.1;
    scene.sph.sound_speed = 8;
    scene.sph.viscosity = 1e-3;
    scene.fluids = {{box(0.04, 0, 0.24, 0.12), {0.6, -0.3, 0}}};
    scene.taps = {{{0.12, 0.15, flat ? 0 : 0.05}, {0.2, -1, 0}, flat ? 0.08 : 0.0032, 0.04}};
    scene.sinks = {{box(0.2, 0.1, 0.24, 0.2)}};
    scene.obstacles = {{mesh_shape(sphere_mesh(0.032, 8), {.translate = {0.12, 0.02, flat ? 0.003 : 0.05}})}};
    scene.bodies = {{.shape = box(-0.03, -0.05, 0.04, 0.2),
                     .stroke = {0.01, 0.002, 0},
                     .swing = {flat ? std::vector{2.0} : std::vector{0.0, 1.0, 2.0}},
                     .period = 0.1},
                    {.shape = box(0.243, 0.006, 0.31, 0.09, 0.02, 0.08),
                     .density = 800,
                     .rotate = {flat ? std::vector{3.0} : std::vector{1.0, 2.0, 3.0}},
                     .velocity = {-0.3, -0.3, 0}}};
    scene.probes = {{"energy", ProbeKind::energy},
                    of_body("center", ProbeKind::center, 1),
                    of_body("force", ProbeKind::force),
                    of_body("torque", ProbeKind::torque, 1),
                    {"near", ProbeKind::distance, Triple{0.13, 0.2, 0}}};
    return scene;
}

TEST(Fixtures, AdjointsMatchCentralDifferences) {
    for (const int dimensions : {2, 3}) {
        SCOPED_TRACE(dimensions);
        sph::Definition scene = everything(dimensions);
        expect_central_differences(sph::make_batch(scene, 1), 60, 1e-5);
        scene.walls.kind = sph::WallKind::collision;
        expect_central_differences(sph::make_batch(scene, 1), 60, 1e-5);
        viscoelastic::Definition clay = as_viscoelastic(scene, viscoelastic::Material::clay);
        clay.viscoelastic.friction = 0.4;
        // Impacts make its forces jump, so differences must be so short that rounding limits them.
        expect_central_differences(viscoelastic::make_batch(clay, 1), 100, 1e-3);
    }
}

TEST(Fixtures, AWorldsBitsDoNotDependOnItsBatch) {
    Experiment alone(sph::make_batch(everything(2), 1), 120);
    Experiment two(sph::make_batch(everything(2), 2), 120);
    two.batch().set_parameter("sph.sound_speed", 0, std::vector{14.0});
    EXPECT_EQ(two.loss(), alone.loss());
    two.reverse();
    alone.reverse();
    EXPECT_EQ(two.batch().gradient("body[0].stroke", 1), alone.batch().gradient("body[0].stroke", 0));
}

TEST(Fixtures, BadValuesAreRefusedByKey) {
    const std::vector<std::pair<std::string, void (*)(sph::Definition&)>> cases{
        {"tap[0].direction", [](sph::Definition& d) { d.taps[0].direction = {}; }},
        {"tap[0].schedule", [](sph::Definition& d) { d.taps[0].schedule = {{2, 1}}; }},
        {"tap[0]", [](sph::Definition& d) { d.taps[0].width = 0.5; }},
        {"particle_limit", [](sph::Definition& d) { d.particle_limit = 3; }},
        {"body[0].period", [](sph::Definition& d) { d.bodies[0].period.reset(); }},
        {"body[0].density", [](sph::Definition& d) { d.bodies[0].density = 5; }},
        {"body[1].rotate", [](sph::Definition& d) { d.bodies[1].rotate = {{1, 2, 3}}; }},
        {"body[1]", [](sph::Definition& d) { d.bodies[1].rotate = {{40}}; }},
        {"probe[1].body", [](sph::Definition& d) { d.probes[1].body = 2; }},
        {"probe[2].body", [](sph::Definition& d) { d.probes[2].body.reset(); }},
        {"particles.file",
         [](sph::Definition& d) {
             d.particles = {"a.csv", std::make_shared<ParticleTable>(ParticleTable{{{1, 1, 0}}, {{}}})};
         }},
    };
    for (const auto& [key, spoil] : cases) {
        sph::Definition scene = everything(2);
        spoil(scene);
        EXPECT_THAT([&] { sph::plan(scene); }, testing::Throws<InputError>(testing::Property(&InputError::key, key)));
    }
}

} // namespace
} // namespace krene::test
