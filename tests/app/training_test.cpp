// `krene train`, and what `check` and `run` do with its scenes and results.

#include <krene/tests/app/program.hpp>
#include <krene/tests/app/scenes.hpp>

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include <algorithm>

namespace krene::test {
namespace {

using Json = nlohmann::json;
using testing::AllOf;
using testing::HasSubstr;

constexpr const char* fountain = KRENE_SCENES "/fountain.toml";
constexpr const char* viscosity = KRENE_SCENES "/viscosity.toml";

/// A drop that has to settle on a target, by a controller that sees where it is. Tests count its lines.
constexpr const char* drop = R"(model = "sph"
gravity = [0, -2]
domain = { min = [0, 0], max = [1, 1] }
sph = { spacing = 0.02, sound_speed = 1 }
walls = { kind = "collision" }
fluid = [{ box = { min = [0.46, 0.46], max = [0.54, 0.54] } }]
actuator = [{ box = { min = [-1, -1], max = [2, 2] }, gain = [8, 8] }]
target = { center = [0.6, 0.6] }
probe = [{ name = "drop", kind = "position", at = [0.49, 0.49] }, { name = "drift", kind = "energy" }]
time = { end = 0.6, step = 0.01 }
[[objective]]
probe = "drop"
value = [0.6, 0.6]
[controller]
inputs = ["drop", "time"]
hidden = [8, 8]
ranges = [{ input = "drop", min = 0.4, max = 0.7 }]
[train]
updates = 30
)";

class Train : public Program {
protected:
    Train() { write_text(home / "drop.toml", drop); }

    [[nodiscard]] Json results(const std::string& out) const { return json_in(out + "/summary.json")["results"]; }
};

TEST_F(Train, RecoversAViscosityAndReplaysIt) {
    succeed({"train", viscosity, "--out", "a"});
    EXPECT_NEAR(results("a")["parameters"]["sph.viscosity"].get<double>(), 0.004, 0.01 * 0.004);
    EXPECT_EQ(read_text(home / "a/inputs/viscosity.csv"), read_text(KRENE_SCENES "/viscosity.csv"));

    // The replay's own probes are measurements that the same parameters meet.
    const Words trained{"controller.file=a/controller.json", "output.interval=1"};
    succeed(with({"run", viscosity, "--out", "b"}, trained));
    succeed(
        with(with({"train", viscosity, "--out", "c"}, trained), {"train.updates=0", "objective[0].file=b/probes.csv"}));
    EXPECT_EQ(results("c")["unseen"]["toe"]["mean"], 0.0);
}

TEST_F(Train, AFeedbackControllerLearnsAndARunRepeatsItsTrajectory) {
    succeed({"train", "drop.toml", "--out", "a"});
    const auto losses = read_rows(home / "a/loss.csv");
    ASSERT_EQ(losses.size(), 30);
    EXPECT_LT(losses.back()[1], losses.front()[1] / 10);
    EXPECT_THAT(read_text(home / "a/loss.svg"), HasSubstr("<path"));

    succeed({"run", "drop.toml", "--out", "b", "--set", "controller.file=a/controller.json"});
    const std::vector<double> last = read_rows(home / "b/probes.csv").back();
    EXPECT_NEAR(last[1], 0.6, 0.05);
    EXPECT_NEAR(last[2], 0.6, 0.05);
    succeed(with({"train", "drop.toml", "--out", "c", "--validate", "a/controller.json"},
                 {"objective[0]={ probe = 'drop', file = 'b/probes.csv' }"}));
    EXPECT_EQ(results("c")["controllers"][0]["unseen"]["loss"]["worst"], 0.0);

    // The saved scene needs nothing outside its folder.
    fs::remove_all(home / "a");
    succeed({"run", "b/scene.toml", "--out", "d"});
    EXPECT_TRUE(results_in("d") == results_in("b"));
    EXPECT_THAT(std::get<1>(read_vtu(home / "d/target.vtu").points.values), testing::ElementsAre(0.6, 0.6, 0));
}

TEST_F(Train, AShortFountainImprovesAndControllersAreJudgedTogether) {
    const Words small{"train.batch=4", "train.unseen=6", "time.end=0.2",
                      "target.box={ min = [0.3, 0.3, 0.1], max = [0.4, 0.5, 0.2] }"};
    succeed(with(with({"train", fountain, "--out", "a"}, small), {"train.updates=0"}));
    succeed(with(with({"train", fountain, "--out", "b"}, small), {"train.updates=10", "train.rate=0.015"}));
    EXPECT_EQ(results("b")["fluid_particles"], 2028);
    EXPECT_LT(results("b")["unseen"]["miss"]["mean"], results("a")["unseen"]["miss"]["mean"].get<double>() / 2);

    succeed(with({"train", fountain, "--out", "c", "--validate", "a/controller.json", "b/controller.json"}, small));
    EXPECT_EQ(results("c")["controllers"][0]["unseen"], results("a")["unseen"]);
    EXPECT_EQ(results("c")["controllers"][1]["unseen"], results("b")["unseen"]);
    const std::string table = read_text(home / "c/unseen.csv");
    EXPECT_THAT(table, testing::StartsWith("controller,target.x,target.y,target.z,loss,miss,effort,"));
    EXPECT_EQ(std::ranges::count(table, '\n'), 13);
}

TEST_F(Train, AnySignalAndAnyBudgetLeadToTheSameBits) {
    const Words long_one{"train.updates=150"};
    succeed(with({"train", "drop.toml", "--out", "whole"}, long_one));
    for (const int signal : {SIGINT, SIGTERM, SIGKILL}) {
        const std::string out = std::to_string(signal);
        const Words command = with({"train", "drop.toml", "--out", out}, long_one);
        Child child = start(command);
        await([&] { return child.out().find("10%") != std::string::npos; });
        EXPECT_EQ(child.stop(signal).status, signal == SIGKILL ? -SIGKILL : 3);
        EXPECT_EQ(json_in(out + "/summary.json")["complete"], false);

        Words resume = command;
        resume.emplace_back("--resume");
        EXPECT_THAT(refusal(command), HasSubstr("--resume"));
        EXPECT_THAT(refusal(with(resume, {"train.seed=2"})),
                    AllOf(HasSubstr("has changed"), HasSubstr("train.seed was 1, and is now 2")));
        succeed(resume);
        EXPECT_TRUE(results_in(out) == results_in("whole"));
    }

    const std::string needs = refusal({"train", "drop.toml", "--set", "train.memory=100"});
    const std::string least = std::to_string(std::stoll(needs.substr(needs.find("at least ") + 9)) * 2);
    succeed({"train", "drop.toml", "--out", "a", "--set", "train.updates=3"});
    EXPECT_THAT(krene(with({"train", "drop.toml", "--out", "b"}, {"train.updates=3", "train.memory=" + least})).out,
                HasSubstr("snapshots"));
    EXPECT_EQ(json_in("a/controller.json"), json_in("b/controller.json"));
    EXPECT_EQ(read_text(home / "a/loss.csv"), read_text(home / "b/loss.csv"));
}

TEST_F(Train, ChangedMeasurementsCannotBeResumed) {
    write_text(home / "path.csv", "time,x,y\n0.5,0.6,0.6\n");
    const Words measured{"objective[0]={ probe = 'drop', file = 'path.csv', columns = ['x', 'y'] }", "train.updates=1"};
    succeed(with({"train", "drop.toml", "--out", "a"}, measured));
    write_text(home / "path.csv", "time,x,y\n0.5,0.6,0.7\n");
    EXPECT_THAT(refusal(with({"train", "drop.toml", "--out", "a", "--resume"}, measured)),
                HasSubstr("the file path.csv is not the same"));
}

TEST_F(Train, ABlowUpKeepsTheLastGoodController) {
    const Outcome outcome =
        krene(with({"train", "drop.toml", "--out", "a"}, {"train.parameters=gravity", "train.rate=1e30"}));
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, AllOf(HasSubstr("update 2 failed"), HasSubstr("last good")));
    EXPECT_EQ(json_in("a/controller.json")["parameters"]["gravity"], Json({0, -2}));
    EXPECT_EQ(json_in("a/summary.json")["complete"], false);
}

TEST_F(Train, ABadControllerFileIsRefusedByName) {
    succeed({"train", "drop.toml", "--out", "a", "--set", "train.updates=0"});
    const auto patched = [&](const char* pointer, const Json& value) {
        Json file = json_in("a/controller.json");
        file[Json::json_pointer(pointer)] = value;
        return file.dump();
    };
    const std::vector<std::array<std::string, 2>> cases{
        {read_text(home / "a/controller.json").substr(0, 500), "truncated"},
        {"", "truncated"},
        {"[1]", "not a controller file"},
        {read_text(home / "a/summary.json"), "not a controller file"},
        {patched("/version", 2), "has version 2"},
        {patched("/network/layers/1/weights/3", {1, 2}), "layer 1 has the wrong shape"},
        {patched("/network/layers/0/biases/0", "one"), "damaged"},
        {patched("/network/layers/3", {{"weights", {{1, 2}}}, {"biases", {0}}}), "1 outputs"},
        {patched("/network/inputs/0/name", "wave"), "the scene has no \"wave\""},
        {patched("/parameters/gravity", {1, 2, 3}), "no parameter gravity of 3 values"},
    };
    for (const auto& [text, cause] : cases) {
        write_text(home / "bad.json", text);
        for (const Words& command : {Words{"run", "drop.toml", "--set", "controller.file=bad.json"},
                                     Words{"train", "drop.toml", "--validate", "bad.json"}}) {
            EXPECT_THAT(refusal(command), AllOf(HasSubstr("bad.json: "), HasSubstr(cause)));
        }
    }
    EXPECT_THAT(refusal(with({"run", "drop.toml"}, {"controller.file=a/controller.json", "controller.hidden=[8]"})),
                HasSubstr("a/controller.json has another shape, with hidden = [8, 8]"));
}

TEST_F(Train, FaultsInTheSceneNameTheirPlace) {
    write_text(home / "late.csv", "time,drop.x,drop.y\n600,1,1\n");
    write_text(home / "torn.csv", "time,drop.x,drop.y\n0.1,1,1\n0.2,1\n");
    const std::vector<std::array<std::string, 2>> cases{
        {"probe[0].name=spot", "drop.toml:15: controller.inputs[0]: no probe is named \"drop\"; the scene has spot"},
        {"actuator=[]", "drop.toml:14: controller: has nothing to control"},
        {"controller.initial=[0, 1]", "strictly between"},
        {"controller.inputs=time", "drop.toml:17: controller.ranges[0].input"},
        {"objective=[]", "at least one [[objective]]"},
        {"objective[0].value=1", "objective[0].value: expected 2"},
        {"objective[1].probe=drop", "objective[1].name: \"drop\" is taken"},
        {"objective[0]={ probe = 'drop', file = 'absent.csv' }", "absent.csv: cannot read"},
        {"objective[0]={ probe = 'drop', file = 'late.csv' }", "late.csv: drop.x has no value at a time"},
        {"objective[0]={ probe = 'drop', file = 'torn.csv' }", "torn.csv:3: expected 3 cells"},
        {"train.parameters=viscosity", "--set train.parameters=viscosity: train.parameters[0]: this scene cannot"},
        {"train.batch=4", "train.batch: must be 1"},
        {"train.rate=0", "train.rate: must be positive"},
        {"target={}", "needs a center"},
    };
    for (const auto& [assignment, message] : cases) {
        EXPECT_THAT(refusal({"train", "drop.toml", "--set", assignment}), HasSubstr(message));
    }
    EXPECT_THAT(refusal({"train", "drop.toml", "--resume"}), HasSubstr("--out"));
    EXPECT_THAT(refusal({"train", "drop.toml", "--resume", "--out", "a"}), HasSubstr("no training to resume"));
}

TEST_F(Train, CheckComparesGradientsWithOrWithoutAnObjective) {
    write_text(home / "dam.toml", small_dam);
    for (const auto& [scene, row] : {std::pair{"drop.toml", "\n  controls "}, {"dam.toml", "\n  initial.positions "}}) {
        const Outcome outcome = krene({"check", scene, "--gradient"});
        EXPECT_EQ(outcome.status, 0) << outcome.out << outcome.err;
        EXPECT_THAT(outcome.out, AllOf(HasSubstr(row), HasSubstr("They agree")));
    }

    // Particles at rest on an actuator's face feel it or not, at the least move. The loss has no derivative there.
    const Outcome outcome =
        krene(with({"check", "drop.toml", "--gradient"},
                   {"sph.spacing=0.03125", "fluid[0].box={ min = [0.4375, 0.4375], max = [0.5, 0.5] }",
                    "actuator[0].box.min=[0.484375, -1]", "controller.initial=[0.5, 0]"}));
    EXPECT_EQ(outcome.status, 1) << outcome.out;
    EXPECT_THAT(outcome.err, AllOf(HasSubstr("disagree"), HasSubstr("initial.positions")));
}

} // namespace
} // namespace krene::test
