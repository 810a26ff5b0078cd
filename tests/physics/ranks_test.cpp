// Each rank of this program runs every scene whole by itself, and then its part of the same scene.

#include <krene/core/runtime.hpp>
#include <krene/core/saved_state.hpp>
#include <krene/physics/flock/flock.hpp>
#include <krene/tests/physics/fluid_support.hpp>

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

namespace krene::test {
namespace {

using Make = std::function<std::unique_ptr<Model>(Ranks)>;
using viscoelastic::Material;

constexpr double never = 1e9;

template <class Definition>
Make maker_of(Definition definition) {
    definition.precision = Precision::double_;
    return [definition](Ranks ranks) mutable -> std::unique_ptr<Model> {
        definition.ranks = ranks;
        return make_model(definition);
    };
}

/// An id, a position and a velocity.
using Row = std::array<double, 7>;

/// Of all the ranks, by id.
std::vector<Row> rows_of(Model& model, Ranks ranks) {
    Frame frame;
    model.snapshot(frame);
    const auto& ids = std::get<std::vector<std::int64_t>>(frame.fields[0].values);
    std::vector<Row> rows(ids.size());
    for (std::size_t i = 0; i < ids.size(); ++i) {
        rows[i][0] = static_cast<double>(ids[i]);
        std::copy_n(&std::get<std::vector<double>>(frame.points.values)[3 * i], 3, &rows[i][1]);
        std::copy_n(&std::get<std::vector<double>>(frame.fields[1].values)[3 * i], 3, &rows[i][4]);
    }
    rows = ranks.concatenate(rows);
    std::ranges::sort(rows);
    return rows;
}

/// Relative to the value where that is over 1. Two NaNs agree, and one alone is infinitely far off.
double difference(std::span<const double> a, std::span<const double> b) {
    double most = a.size() == b.size() ? 0 : HUGE_VAL;
    for (std::size_t k = 0; k < a.size() && k < b.size(); ++k) {
        const double gap = std::abs(a[k] - b[k]) / std::max(std::abs(a[k]), 1.0);
        most = std::max(most, std::isnan(a[k]) != std::isnan(b[k]) ? HUGE_VAL : gap);
    }
    return most;
}

double difference(const std::vector<Row>& a, const std::vector<Row>& b) {
    return difference({reinterpret_cast<const double*>(a.data()), 7 * a.size()},
                      {reinterpret_cast<const double*>(b.data()), 7 * b.size()});
}

/// For 100 steps after the first `lead`, the ranks agree with one alone, and with a restart from half-way.
void expect_agreement(const Make& make, int lead = 0) {
    const Ranks ranks = Ranks::all();
    const auto whole = make({});
    const auto split = make(ranks);
    const auto resumed = make(ranks);
    if (lead > 0) {
        while (whole->steps() < lead) {
            whole->step(never);
        }
        SavedState saved(*whole);
        saved.pieces.resize(ranks.rank() == ranks.size() - 1 ? saved.pieces.size() : 0);
        saved.load_into(*split);
    }
    double probes_apart = 0;
    for (int step = 0; step < 100; ++step) {
        if (step == 50) {
            SavedState(*split, ranks.size()).load_into(*resumed);
            SavedState(*resumed, ranks.size()).load_into(*resumed); // As when a signal comes at once.
        }
        whole->step(never);
        split->step(never);
        const std::vector<double> probes = split->sample_probes();
        probes_apart = std::max(probes_apart, difference(whole->sample_probes(), probes));
        EXPECT_EQ(split->particles(), whole->particles());
        if (step >= 50) {
            resumed->step(never);
            EXPECT_EQ(difference(resumed->sample_probes(), probes), 0);
        }
    }
    const std::vector<Row> rows = rows_of(*split, ranks);
    EXPECT_GT(rows.size(), 0);
    EXPECT_LT(difference(rows_of(*whole, {}), rows), 1e-10);
    EXPECT_LT(probes_apart, 1e-9);
    EXPECT_NEAR(split->time(), whole->time(), 1e-12);
    EXPECT_TRUE(rows_of(*resumed, ranks) == rows);
    EXPECT_EQ(resumed->time(), split->time());
}

sph::Definition dam_break() {
    sph::Definition scene = flat_tank(0.6, 0.4, 0.01, 10);
    scene.fluids = {{Box{{}, {0.25, 0.2, 0}}, {1, 0, 0}}};
    scene.obstacles = {{Sphere{{0.31, 0.02, 0}, 0.04}}};
    scene.probes = {{"energy", ProbeKind::energy},
                    {"marker", ProbeKind::position, Triple{0.12, 0.1, 0}},
                    {"near", ProbeKind::distance, Triple{0.5, 0.1, 0}},
                    {"far", ProbeKind::farthest, Triple{0, 0, 0}}};
    return scene;
}

/// A tap, a sink, a piston and a floating box.
sph::Definition workshop() {
    sph::Definition scene = flat_tank(0.5, 0.4, 0.01, 10);
    scene.fluids = {{Box{{}, {0.5, 0.1, 0}}}};
    scene.taps = {{.at = {0.15, 0.16, 0}, .direction = {0.3, -1, 0}, .rate = 0.08, .width = 0.04}};
    scene.sinks = {{Box{{0.46, 0, 0}, {0.5, 0.03, 0}}}};
    scene.bodies = {{.shape = Box{{0.22, 0.07, 0}, {0.3, 0.13, 0}}, .density = 500},
                    {.shape = Box{{-0.04, 0, 0}, {0.03, 0.3, 0}}, .stroke = {0.02, 0, 0}, .period = 0.5}};
    scene.probes = {of_body("center", ProbeKind::center), of_body("piston", ProbeKind::force, 1),
                    of_body("torque", ProbeKind::torque)};
    return scene;
}

TEST(Sph, ADamBreakAndItsProbes) {
    sph::Definition scene = dam_break();
    scene.probes.insert(scene.probes.end(), {{"pressure", ProbeKind::pressure, Triple{0.125, 0, 0}},
                                             {"velocity", ProbeKind::velocity, Triple{0.2, 0.1, 0}},
                                             {"height", ProbeKind::height, Triple{0.1, 0, 0}}});
    expect_agreement(maker_of(scene));
    scene.walls.kind = sph::WallKind::collision;
    scene.neighbors = Structure::tree;
    expect_agreement(maker_of(scene), 20);
}

TEST(Sph, AChannelThatIsPeriodicTwiceOver) {
    sph::Definition scene;
    scene.gravity = {1, 0, -9.81};
    scene.domain = {{5, 5, 0}, {5.14, 5.09, 0.1}, {true, true, false}};
    scene.sph.spacing = 0.01;
    scene.fluids = {{Box{{5, 5, 0}, {5.14, 5.09, 0.05}}, {1, -0.5, 0}}};
    scene.obstacles = {{Sphere{{5.01, 5.04, 0}, 0.025}}};
    scene.time.end = 10;
    expect_agreement(maker_of(scene));
}

TEST(Sph, TapsSinksAndBodies) {
    expect_agreement(maker_of(workshop()));
}

TEST(Sph, SomeRanksHoldNothing) {
    sph::Definition scene = dam_break();
    scene.fluids = {{Box{{0.1, 0, 0}, {0.11, 0.01, 0}}, {1, 0, 0}}};
    expect_agreement(maker_of(scene));
    scene.fluids.clear();
    scene.taps = workshop().taps;
    expect_agreement(maker_of(scene));
}

TEST(Viscoelastic, EveryMaterialInADamBreak) {
    for (const Material material : {Material::water, Material::honey, Material::jelly, Material::clay}) {
        SCOPED_TRACE(static_cast<int>(material));
        expect_agreement(maker_of(as_viscoelastic(dam_break(), material)));
    }
}

TEST(Viscoelastic, SpringsAmongTapsSinksAndBodies) {
    expect_agreement(maker_of(as_viscoelastic(workshop(), Material::jelly)));
    expect_agreement(maker_of(as_viscoelastic(workshop(), Material::clay)), 15);
}

TEST(Viscoelastic, SpringsStretchedFarPastTheRadiusKeepBothEnds) {
    sph::Definition scene = flat_tank(1, 0.3, 0.01, 10);
    scene.gravity = {};
    scene.domain.periodic = {true, false, false};
    scene.fluids = {{Box{{0.4, 0.1, 0}, {0.5, 0.16, 0}}, {-1, 0, 0}}, {Box{{0.5, 0.1, 0}, {0.6, 0.16, 0}}, {1, 0, 0}}};
    viscoelastic::Definition jelly = as_viscoelastic(scene, Material::jelly);
    jelly.viscoelastic.spring_stiffness = 100;
    jelly.viscoelastic.plasticity = 0;
    expect_agreement(maker_of(jelly));
}

flock::Definition starlings() {
    flock::Definition definition;
    definition.domain = {{}, {60, 40, 30}, {true, false, false}};
    definition.flock.count = 600;
    definition.obstacles = {{Sphere{{30, 20, 15}, 5}}};
    definition.predators = {{{1, 1, 1}}};
    definition.probes = {{"order", ProbeKind::polarisation}, {"room", ProbeKind::nearest}};
    definition.time.end = 100;
    return definition;
}

TEST(Flock, WithinARadius) {
    flock::Definition definition = starlings();
    expect_agreement(maker_of(definition));
    definition.neighbors = Structure::hash;
    definition.flock.count = 3;
    expect_agreement(maker_of(definition));
}

TEST(Flock, TheNearestAtAnyDistance) {
    flock::Definition definition = starlings();
    definition.flock.nearest = 7;
    expect_agreement(maker_of(definition));
    definition.flock.start = Sphere{{50, 30, 20}, 8}; // The predator sees it from afar.
    expect_agreement(maker_of(definition), 10);
    for (const int few : {2, 9}) {
        definition.flock.count = few;
        expect_agreement(maker_of(definition));
    }
}

TEST(LongRuns, KeepEveryIdOnceAndTheRanksInBalance) {
    sph::Definition water = dam_break();
    water.sph.spacing = 0.007;
    flock::Definition birds = starlings();
    birds.flock.count = 2000;
    for (const Make& make : {maker_of(water), maker_of(as_viscoelastic(water, Material::clay)), maker_of(birds)}) {
        const auto model = make(Ranks::all());
        const std::int64_t count = model->particles();
        while (model->steps() < 1500) {
            model->step(never);
        }
        std::int64_t id = 0;
        EXPECT_TRUE(std::ranges::all_of(rows_of(*model, Ranks::all()),
                                        [&](const Row& row) { return row[0] == static_cast<double>(id++); }));
        EXPECT_EQ(id, count);
        EXPECT_LT(model->traffic().imbalance, 1.1);
        EXPECT_EQ(model->traffic().balancings > 1, Ranks::all().are_several());
    }
}

TEST(Ranks, AllThrowTheErrorOfOne) {
    const Ranks ranks = Ranks::all();
    const auto fail_on_the_last = [&] {
        if (ranks.rank() == ranks.size() - 1) {
            throw Interrupted("enough");
        }
    };
    EXPECT_THROW(ranks.together(fail_on_the_last), Interrupted);
}

} // namespace
} // namespace krene::test

int main(int argc, char** argv) {
    testing::InitGoogleTest(&argc, argv);
    const krene::Runtime runtime(argc, argv, krene::Ranks::all());
    return krene::leave(RUN_ALL_TESTS() == 0 ? krene::ExitStatus::success : krene::ExitStatus::failed, "a test failed");
}
