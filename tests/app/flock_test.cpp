// Flocks through the command line.

#include <krene/tests/app/program.hpp>

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

namespace krene::test {
namespace {

using FlockScene = Program;

constexpr const char* shipped = KRENE_SCENES "/flock.toml";

TEST_F(FlockScene, TheShippedFlockPolarises) {
    succeed({"run", shipped, "--out", "a", "--set", "output.interval=60"});
    const auto rows = read_rows(home / "a/probes.csv");
    EXPECT_LT(rows.front()[1], 0.1);
    EXPECT_GT(rows.back()[1], 0.9);
    EXPECT_GT(rows.back()[2], 1);
}

TEST_F(FlockScene, TheSavedSceneRepeatsARunOnAnyNumberOfThreads) {
    for (const std::string setting : {"neighbors=hash", "neighbors=tree", "flock.nearest=6"}) {
        succeed({"run", shipped, "--out", "a", "--overwrite", "--set", "time.end=2", "--set", "flock.count=5000",
                 "--set", setting, "--kokkos-num-threads=1"});
        succeed({"run", "a/scene.toml", "--out", "b", "--overwrite", "--kokkos-num-threads=2"});
        EXPECT_TRUE(results_in("a") == results_in("b")) << setting;
    }
}

TEST_F(FlockScene, TrainingRecoversAWeight) {
    succeed({"train", KRENE_SCENES "/flock_weights.toml", "--out", "a"});
    const auto summary = nlohmann::json::parse(read_text(home / "a/summary.json"));
    EXPECT_NEAR(summary["results"]["parameters"]["flock.alignment"].get<double>(), 1.3, 0.05 * 1.3);
}

TEST_F(FlockScene, TheMurmurationAndTheGradientPassTheirChecks) {
    succeed({"check", KRENE_SCENES "/murmuration.toml"});
    succeed({"check", shipped, "--gradient"});
    EXPECT_THAT(refusal({"run", shipped, "--set", "flock.radius=25"}), testing::HasSubstr("two search radii"));
}

} // namespace
} // namespace krene::test
