#include <krene/app/models.hpp>
#include <krene/tests/app/program.hpp>

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include <cmath>
#include <set>
#include <sstream>

namespace krene::test {
namespace {

using nlohmann::json;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

/// Tests count its lines.
constexpr const char* worm = R"(model = "linkage"
gravity = [0, -9.81]
rod = [
  { from = "tail", to = "waist", length = 0.3, mass = 1 },
  { from = "waist", to = "neck", length = 0.3, mass = 1 },
  { from = "neck", to = "<head>, \"é\"", length = 0.2, mass = 0.5 },
]
[evolve]
population = 60
generations = 6
[time]
end = 1.5
)";

/// A rod that slides to a halt after v^2 / (2 friction g). It is to go 0.5 m.
constexpr const char* sled = R"(model = "linkage"
gravity = [0, -10]
rod = [{ from = "a", to = "b", length = 1, mass = 1 }]
start.velocity = [2, 0]
objective = [{ probe = "center.x", reduce = "final", value = 0.5 }]
evolve = { parameters = "ground.friction", generations = 30, spread = 1 }
time = { end = 0.8, step = 0.002 }
)";

/// A drop in free flight, which is to be at (0.7, 1.5) after 0.1 s.
constexpr const char* drop = R"(model = "sph"
gravity = [0, -10]
domain = { min = [0, 0], max = [2, 2] }
sph = { spacing = 0.1, sound_speed = 20 }
walls.kind = "collision"
fluid = [{ box = { min = [0.5, 1.4], max = [0.6, 1.5] } }]
probe = [{ name = "place", kind = "position", at = [0.55, 1.45] }]
objective = [{ probe = "place", reduce = "final", value = [0.7, 1.5] }]
train.parameters = "fluid[0].velocity"
evolve.generations = 50
time = { end = 0.1, step = 0.002 }
)";

class Evolve : public Program {
protected:
    Evolve() {
        write_text(home / "worm.toml", worm);
        write_text(home / "sled.toml", sled);
        write_text(home / "drop.toml", drop);
    }

    [[nodiscard]] json file(const std::string& name) const { return json::parse(read_text(home / name)); }
    [[nodiscard]] json results(const std::string& folder) const { return file(folder + "/summary.json")["results"]; }

    /// Stops a search with `signal` once it shows progress, and resumes it.
    void expect_to_resume(const Words& command, int signal) {
        const std::string folder = "stopped" + std::to_string(signal);
        succeed(command + Words{"--out", "whole", "--overwrite"});
        Child child = start(command + Words{"--out", folder});
        await([&] { return child.out().find('%') != std::string::npos; });
        EXPECT_EQ(child.stop(signal).status, signal == SIGKILL ? -SIGKILL : 3);
        EXPECT_EQ(file(folder + "/summary.json")["complete"], false);

        EXPECT_THAT(refusal(command + Words{"--out", folder}), HasSubstr("Pass --resume"));
        EXPECT_THAT(refusal(command + Words{"--out", folder, "--resume", "--set", "evolve.seed=9"}),
                    HasSubstr("has changed"));
        succeed(command + Words{"--out", folder, "--resume"});
        EXPECT_TRUE(results_in(folder) == results_in("whole"));
    }
};

TEST_F(Evolve, LeavesChampionsCurvesAndPictures) {
    const Outcome outcome = krene({"evolve", "worm.toml", "--out", "a"});
    EXPECT_THAT(outcome.out, AllOf(HasSubstr("generation 6"), HasSubstr("660 rollouts, of which 0")));
    EXPECT_EQ(read_text(home / "a/best.json"), read_text(home / "a/champions/01.json"));
    std::set<int> colonies;
    const json summary = results("a");
    for (const json& champion : summary["champions"]) {
        colonies.insert(file("a/" + champion["file"].get<std::string>())["colony"].get<int>());
    }
    EXPECT_EQ(colonies.size(), 5);

    const auto rows = read_rows(home / "a/fitness.csv");
    ASSERT_EQ(rows.size(), 7);
    EXPECT_EQ(rows.back()[2], file("a/best.json")["fitness"]);
    for (const char* picture : {"a/fitness.svg", "a/colonies.svg", "a/gait.svg"}) {
        const std::string svg = read_text(home / picture);
        EXPECT_TRUE(svg.starts_with("<svg") && svg.ends_with("</svg>\n")) << picture;
        EXPECT_EQ(svg.find("nan"), std::string::npos) << picture;
    }
}

TEST_F(Evolve, AReplayHasTheRecordedFitnessAndTheRodsAsLines) {
    for (const std::string precision : {"precision=single", "precision=double"}) {
        succeed({"evolve", "worm.toml", "--out", "a", "--overwrite", "--set", precision, "--set", "behavior.pairs=6"});
        succeed({"run", "worm.toml", "--out", "b", "--overwrite", "--set", precision, "--set",
                 "behavior.file=a/best.json"});
        EXPECT_GT(results("b")["fitness"], 0.05);
        EXPECT_EQ(results("b")["fitness"], file("a/best.json")["fitness"]);
    }
    succeed({"run", "b/scene.toml", "--out", "c"});
    EXPECT_TRUE(results_in("c") == results_in("b"));
    EXPECT_THAT(read_text(home / "b/probes.csv"), HasSubstr(R"(,"force.<head>, ""é""")"));

    const std::vector<Frame> frames = read_series(home / "b/linkage.pvd");
    ASSERT_EQ(frames.size(), 101);
    EXPECT_THAT(frames.back().cells.value().corners, ElementsAre(0, 1, 1, 2, 2, 3));
    const auto& xyz = std::get<std::vector<double>>(frames.back().points.values);
    EXPECT_NEAR(std::hypot(xyz[9] - xyz[6], xyz[10] - xyz[7]), 0.2, 1e-12);
    EXPECT_EQ(read_series(home / "b/ground.pvd").size(), 101);
}

TEST_F(Evolve, ASeedGivesTheSameBytesOnAnyNumberOfThreads) {
    for (const std::string scene : {"worm", "drop"}) {
        for (const std::string threads : {"1", "2"}) {
            const Outcome outcome =
                krene({"evolve", scene + ".toml", "--out", scene + threads, "--kokkos-num-threads=" + threads});
            EXPECT_EQ(outcome.status, 0) << outcome.err;
        }
        EXPECT_TRUE(results_in(scene + "1") == results_in(scene + "2")) << scene;
    }
}

TEST_F(Evolve, AGaitSearchResumesToTheSameBytes) {
    for (const int signal : {SIGINT, SIGKILL}) {
        expect_to_resume({"evolve", "worm.toml", "--set", "evolve.generations=150"}, signal);
    }
}

TEST_F(Evolve, AParameterSearchResumesToTheSameBytes) {
    expect_to_resume({"evolve", "sled.toml"}, SIGTERM);
}

TEST_F(Evolve, AFinishedSearchGoesOnForMoreGenerations) {
    EXPECT_THAT(refusal({"evolve", "worm.toml", "--out", "a", "--resume"}), HasSubstr("holds no search"));
    succeed({"evolve", "worm.toml", "--out", "a", "--set", "evolve.generations=3"});
    EXPECT_THAT(refusal({"run", "worm.toml", "--out", "a", "--resume"}), HasSubstr("holds a search, and no run"));
    succeed({"evolve", "worm.toml", "--out", "a", "--resume"});
    succeed({"evolve", "worm.toml", "--out", "b"});
    EXPECT_TRUE(results_in("a") == results_in("b"));
}

TEST_F(Evolve, ABadGenomeIsRefusedByName) {
    succeed({"evolve", "worm.toml", "--out", "a"});
    const auto replaying = [&](const char* place, const json& value, const std::string& setting = "time.end=1") {
        json genome = file("a/best.json");
        genome[json::json_pointer(place)] = value;
        write_text(home / "g.json", genome.dump());
        return refusal({"run", "worm.toml", "--set", "behavior.file=g.json", "--set", setting});
    };
    EXPECT_THAT(replaying("/colony", 0, "rod[1].length=0.4"),
                HasSubstr("g.json: this genome is for a different creature: the rod \"neck\" has length = 0.4"));
    EXPECT_THAT(replaying("/colony", 0, "rod[3]={from='neck', to='arm', length=1, mass=1}"),
                HasSubstr("different creature, of 3 rods, and the scene's has 4"));
    EXPECT_THAT(replaying("/version", 2), HasSubstr("has version 2"));
    EXPECT_THAT(replaying("/format", "krene-controller"), HasSubstr("not a genome file"));
    EXPECT_THAT(replaying("/pairs/3/center", {1, 2}), HasSubstr("pairs[3].center has 2 numbers, and needs 8"));
    EXPECT_THAT(replaying("/pairs/0/time_constant", 0), HasSubstr("pairs[0].time_constant must be from"));
    EXPECT_THAT(replaying("/pairs/0/sharpness/1", "wide"), HasSubstr("damaged"));
}

TEST_F(Evolve, ABadSceneIsRefusedWithItsPlace) {
    const auto with = [&](const std::string& setting, const char* scene = "worm.toml") {
        return refusal({"evolve", scene, "--set", setting});
    };
    write_text(home / "cycle.toml", std::string(worm).replace(std::string(worm).find("<head>"), 14, "tail"));
    EXPECT_THAT(with("time.end=1", "cycle.toml"), HasSubstr("cycle.toml:6: rod[2]: the rod \"tail\" closes a cycle"));
    EXPECT_THAT(with("rod[1].mass=0"), HasSubstr("--set rod[1].mass=0: rod[1].mass: the rod \"neck\" needs a mass"));
    EXPECT_THAT(with("rod[1].from=nowhere"), HasSubstr("the rod \"neck\" is loose"));
    EXPECT_THAT(with("gravity=[0, -9.81, 0]"), HasSubstr("moves in 2D"));
    EXPECT_THAT(with("goal.measure=feet"), HasSubstr("goal.feet"));
    EXPECT_THAT(with("goal.feet=toe"), HasSubstr("no rod ends at \"toe\""));
    EXPECT_THAT(with("behavior.pairs=3"), HasSubstr("from 4 to 64"));
    EXPECT_THAT(with("evolve.population=1e9"), HasSubstr("evolve.population: must be from 4"));
    EXPECT_THAT(with("evolve={}", "sled.toml"), HasSubstr("no joint that can turn"));
    EXPECT_THAT(with("evolve.parameters=rod[0].from", "sled.toml"), HasSubstr("no real number or vector"));
    EXPECT_THAT(with("evolve.spread=[1, 2]", "sled.toml"), HasSubstr("evolve.spread"));
    EXPECT_THAT(with("evolve.champions=3", "sled.toml"), HasSubstr("evolve.champions: the method \"cma_es\""));
    EXPECT_THAT(with("evolve.method=genetic", "drop.toml"), HasSubstr("only a linkage has genomes"));
    EXPECT_THAT(with("objective=[]", "drop.toml"), HasSubstr("needs at least one [[objective]]"));
    EXPECT_THAT(refusal({"train", "worm.toml"}), HasSubstr("krene evolve"));
}

TEST_F(Evolve, ASearchWithNoFiniteRolloutFailsAndCountsThem) {
    const Outcome outcome = krene({"evolve", "worm.toml", "--out", "a", "--set", "start.velocity=[1e39, 0]"});
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, HasSubstr("no rollout was finite"));
    EXPECT_EQ(results("a")["non_finite_rollouts"], 660);
}

TEST_F(Evolve, CmaEsFindsAnyKeyOfASceneAndPassesOverInvalidValues) {
    succeed({"evolve", "sled.toml", "--out", "a"});
    EXPECT_NEAR(results("a")["parameters"]["ground.friction"], 0.4, 0.004);
    EXPECT_GT(results("a")["non_finite_candidates"], 0); // A spread of 1 reaches below zero.
}

TEST_F(Evolve, CmaEsFindsWhatTrainingWouldAndARunReplaysIt) {
    succeed({"evolve", "drop.toml", "--out", "a"});
    EXPECT_THAT(results("a")["parameters"]["fluid[0].velocity"].get<std::vector<double>>(),
                testing::Pointwise(testing::DoubleNear(0.01), {1.5, 1.0}));
    succeed({"run", "drop.toml", "--out", "b", "--set", "controller.file=a/best.json"});
    EXPECT_THAT(read_rows(home / "b/probes.csv").back(),
                testing::Pointwise(testing::DoubleNear(1e-3), {0.1, 0.7, 1.5}));
}

TEST_F(Evolve, AWorldThatBlowsUpCostsOnlyItsOwnCandidate) {
    succeed({"evolve", "drop.toml", "--out", "a", "--set", "evolve.spread=50", "--set", "evolve.population=16"});
    const std::vector<double> first = read_rows(home / "a/loss.csv").front(); // All 16 share one launch.
    EXPECT_THAT(first[2], AllOf(testing::Gt(0), testing::Lt(16)));
    EXPECT_LT(results("a")["unseen"]["loss"]["mean"], first[5]);
}

TEST_F(Evolve, CmaEsImprovesAControllerOnUnseenTargets) {
    write_text(home / "aim.toml", std::string(drop) + R"(
actuator = [{ box = { min = [0, 0], max = [2, 2] }, gain = [100, 100] }]
target.box = { min = [0.4, 1.3], max = [0.7, 1.5] }
controller.hidden = []
)");
    const Words aim{"evolve",
                    "aim.toml",
                    "--set=probe[0]={name='place', kind='distance'}",
                    "--set=objective[0].value=0",
                    "--set=train={batch=4, unseen=8}",
                    "--set=evolve.generations=80",
                    "--out=a"};
    succeed(aim);
    EXPECT_LT(std::sqrt(results("a")["unseen"]["loss"]["mean"].get<double>()), 0.01); // It starts at 0.1 m.
    EXPECT_EQ(results("a")["rollouts"], 80 * 9 * 4);
}

TEST(LinkageScene, TheShippedScenesAreFullSizeAndTheManualNamesEveryKey) {
    const std::string manual =
        read_text(KRENE_SOURCE "/docs/creatures.md") + read_text(KRENE_SOURCE "/docs/evolution.md");
    for (const std::string name : {"five_rod_fred", "star_man", "beryl_biped"}) {
        const app::Simulation simulation =
            app::prepare({read_text(KRENE_SOURCE "/scenes/" + name + ".toml"), name, {"ground.step=[{at=1, rise=1}]"}});
        EXPECT_EQ(simulation.training.evolve.population, 4096);
        EXPECT_EQ(simulation.training.evolve.generations, 100);
        EXPECT_EQ(app::prepare({simulation.scene, name}).scene, simulation.scene);
        std::istringstream lines(simulation.scene);
        for (std::string line; std::getline(lines, line);) {
            if (const std::size_t equals = line.find(" = "); equals != std::string::npos) {
                EXPECT_NE(manual.find(line.erase(equals) + '`'), std::string::npos) << line;
            }
        }
    }
}

} // namespace
} // namespace krene::test
