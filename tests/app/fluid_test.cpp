// Viscoelastic fluid, taps, bodies and files of geometry, through the command line.

#include <krene/tests/app/program.hpp>

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

namespace krene::test {
namespace {

using testing::HasSubstr;

class FluidScene : public Program {
protected:
    [[nodiscard]] nlohmann::json summary(const std::string& folder) const {
        return nlohmann::json::parse(read_text(home / folder / "summary.json"));
    }
};

constexpr const char* tap = KRENE_SCENES "/tap_2d.toml";

TEST_F(FluidScene, ShippedScenesRunAndTheirSavedFormsRepeatThemOnAnyThreads) {
    for (const std::string name : {"tap_2d", "tap_3d", "jelly_drop", "floating_box", "sloshing_tank"}) {
        succeed({"run", KRENE_SCENES "/" + name + ".toml", "--out", "a", "--overwrite", "--set", "time.end=0.05",
                 "--kokkos-num-threads=1"});
        succeed({"run", "a/scene.toml", "--out", "b", "--overwrite", "--kokkos-num-threads=2"});
        EXPECT_TRUE(results_in("a") == results_in("b")) << name;
    }
}

TEST_F(FluidScene, BodiesAndTheSurfaceAreInTheOutput) {
    succeed({"run", tap, "--out", "a", "--set", "time.end=0.75", "--set", "output.interval=0.75"});
    const Frame board = read_series(home / "a/bodies.pvd").back();
    const auto& corners = std::get<std::vector<double>>(board.points.values);
    double highest = 0;
    for (std::size_t i = 1; i < corners.size(); i += 3) {
        highest = std::max(highest, corners[i]);
    }
    EXPECT_NEAR(highest, 0.45 + 0.25 * 0.42262 + 0.01 * 0.90631, 1e-4); // At its full swing of 25 degrees.
    EXPECT_EQ(board.cells->kind, FrameCells::Kind::triangle);
    const std::vector<Frame> surfaces = read_series(home / "a/surface.pvd");
    EXPECT_GT(surfaces.back().cells->corners.size(), 400);
}

TEST_F(FluidScene, ATapAtTheLimitLeavesAnIncompleteRun) {
    const Outcome outcome = krene({"run", tap, "--out", "a", "--set", "particle_limit=200"});
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, HasSubstr("tap[0] reached the limit of 200 particles"));
    EXPECT_EQ(summary("a")["complete"], false);
    EXPECT_GE(read_series(home / "a/particles.pvd").size(), 2);
}

TEST_F(FluidScene, ParticlesStartFromACsvFileOrAnEarlierFrame) {
    write_text(home / "drop.CSV", "\xEF\xBB\xBFx,y,vx\r\n0.1,0.2,1\r\n\r\n0.9,0.7,-1\r\n");
    const Words shorter{"--set", "time.end=0.05", "--set", "output.interval=1"};
    const auto run_from = [&](const std::string& file, const std::string& folder) {
        Words words{"run", tap, "--out", folder, "--set", "particles.file=" + file, "--set", "tap=[]"};
        words.insert(words.end(), shorter.begin(), shorter.end());
        succeed(words);
        return read_series(home / folder / "particles.pvd");
    };
    const std::vector<Frame> first = run_from("drop.CSV", "a");
    EXPECT_THAT(std::get<std::vector<float>>(first.back().points.values),
                testing::Contains(testing::FloatNear(0.15F, 1e-5F)));
    EXPECT_EQ(run_from("a/" + read_collection(home / "a/particles.pvd").back().file, "b").front().points.values,
              first.back().points.values);

    write_text(home / "far.csv", "x,y\n0.1,0.2\n5,0.2\n");
    EXPECT_THAT(refusal({"run", tap, "--set", "particles.file=far.csv"}),
                HasSubstr("far.csv: particle 2, at (5, 0.2, 0), is outside"));
}

TEST_F(FluidScene, TrainingRecoversASpringStiffness) {
    succeed({"train", KRENE_SCENES "/jelly_stiffness.toml", "--out", "a"});
    EXPECT_NEAR(summary("a")["results"]["parameters"]["viscoelastic.spring_stiffness"].get<double>(), 2e5, 0.05 * 2e5);
}

TEST_F(FluidScene, TrainingAPistonsStrokeLowersTheForceOnAWall) {
    succeed({"train", KRENE_SCENES "/piston.toml", "--out", "a"});
    const auto losses = read_rows(home / "a/loss.csv");
    EXPECT_LT(losses.back()[1], 0.6 * losses.front()[1]);
}

} // namespace
} // namespace krene::test
