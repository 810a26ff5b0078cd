// Soft bodies and their reduced models, through the command line.

#include <krene/tests/app/program.hpp>

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

namespace krene::test {
namespace {

using testing::HasSubstr;

// A strip of 4 by 1, in millimetres.
constexpr const char* clean_mesh = R"(MeshVersionFormatted 2 Dimension 2
Vertices 6  0 0 0  2000 0 0  4000 0 0  0 1000 0  2000 1000 0  4000 1000 0
Edges 2  1 4 1  3 6 2
Triangles 4  1 2 5 0  1 5 4 0  2 3 6 9  2 6 5 9
)";

// The same with reversed elements, an unused node, and other numbers in another order.
constexpr const char* untidy_mesh = R"($MeshFormat 2.2 0 8 $EndMeshFormat
$Nodes 7  60 4000 1000 0  0 0 0 0  7 9 9 0  50 2000 1000 0  3 4000 0 0  40 0 1000 0  2 2000 0 0 $EndNodes
$Elements 7  1 15 0 7  2 1 1 1 40 0  3 1 1 2 3 60
9 2 1 9 60 2 50  4 2 0 2 0 50  5 2 0 50 40 0  6 2 1 9 2 60 3 $EndElements
)";

constexpr const char* strip = R"(model = "elastic"
gravity = [0, -9.81]
body = { mesh = "strip.mesh", scale = 0.001, young = 1e7 }
region = [{ group = "surface 9", young = 3e6 }]
pin = [{ group = "curve 1" }]
traction = [{ group = "curve 2", stress = [1e4, 0] }]
probe = [{ name = "tip", at = [4, 0.5] }]
)";

class SoftBody : public Program {
protected:
    SoftBody() {
        write_text(home / "strip.mesh", clean_mesh);
        write_text(home / "strip.toml", strip);
    }

    [[nodiscard]] nlohmann::json results(const std::string& folder) const {
        return nlohmann::json::parse(read_text(home / folder / "summary.json"))["results"];
    }

    [[nodiscard]] std::vector<std::vector<double>> reduce(const std::string& scene, const std::string& table) const {
        succeed({"reduce", KRENE_SCENES "/" + scene + ".toml", "--out", "a", "--set", "body.spacing=0.04"});
        return read_rows(home / "a" / (table + ".csv"));
    }
};

TEST_F(SoftBody, AnUntidyMeshGivesTheSameAnswerAndASavedSceneRepeatsItOnAnyThreads) {
    write_text(home / "untidy.MSH", untidy_mesh);
    succeed({"run", "strip.toml", "--out", "a", "--kokkos-num-threads=1"});
    succeed({"run", "strip.toml", "--out", "b", "--set", "body.mesh=untidy.MSH"});
    EXPECT_LT(results("a")["tip.y"], -0.1);
    EXPECT_NEAR(results("b")["tip.y"], results("a")["tip.y"], 1e-10);
    succeed({"run", "a/scene.toml", "--out", "c", "--kokkos-num-threads=2"});
    EXPECT_TRUE(results_in("a") == results_in("c"));

    const Frame frame = read_series(home / "a/body.pvd").back();
    EXPECT_EQ(frame.cells->kind, FrameCells::Kind::quadratic_triangle);
    EXPECT_EQ(frame.fields[0].name, "displacement");
    const auto& points = std::get<std::vector<double>>(frame.points.values);
    EXPECT_DOUBLE_EQ(points[6] - std::get<std::vector<double>>(frame.fields[0].values)[6], 4);
}

TEST_F(SoftBody, BadInputIsRefusedAndAFailedSolveLeavesNoResult) {
    EXPECT_THAT(refusal({"run", "strip.toml", "--set", "pin=[]"}), HasSubstr("loaded but not pinned"));
    EXPECT_THAT(refusal({"run", "strip.toml", "--set", "gravity=[0, 0, 1]"}), HasSubstr("in a 2D scene"));
    EXPECT_THAT(refusal({"run", "strip.toml", "--set", "body.mesh=none.msh"}), HasSubstr("body.mesh: none.msh"));
    EXPECT_THAT(refusal({"run", "strip.toml", "--set", "pin[0].group=wall"}),
                HasSubstr(R"(it has "curve 1", "curve 2")"));
    EXPECT_THAT(refusal({"reduce", KRENE_SCENES "/flock.toml"}), HasSubstr("only a soft body can be reduced"));
    const Outcome outcome =
        krene({"run", "strip.toml", "--out", "a", "--set", "body.material=st_venant_kirchhoff", "--set",
               "traction[0].stress=[-1e9, 0]", "--set", "pin[1]={ group = \"curve 2\", axes = [false, true] }"});
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, HasSubstr("did not converge"));
    EXPECT_FALSE(fs::exists(home / "a/body.pvd"));
}

TEST_F(SoftBody, ARunUsesASavedModelWithinItsRangeAndOtherwiseSolvesInFull) {
    succeed({"reduce", "strip.toml", "--out", "model", "--set", "reduce.basis=pod"});
    const auto run_with = [&](const std::string& setting) {
        const Outcome outcome = krene({"run", "strip.toml", "--out", "a", "--overwrite", "--set",
                                       "reduce.file=model/model.h5", "--set", setting});
        succeed({"run", "strip.toml", "--out", "full", "--overwrite", "--set", setting});
        EXPECT_NEAR(results("a")["tip.y"], results("full")["tip.y"], 1e-4);
        return outcome.out;
    };
    EXPECT_THAT(run_with("body.order=2"), testing::Not(HasSubstr("in full")));
    EXPECT_GT(results("a")["reduced_coordinates"], 1);
    EXPECT_THAT(run_with("gravity=[0, -20]"),
                HasSubstr("gravity.y is -20, outside its range of -9.81 to 0. Solving in full."));
    EXPECT_EQ(results("a")["reduced_coordinates"], 0);
    EXPECT_THAT(run_with("gravity=[0, -0.1]"),
                HasSubstr("its residual suggests an error")); // Off the line of the snapshots.

    EXPECT_THAT(refusal({"run", "strip.toml", "--set", "reduce.file=model/model.h5", "--set", "body.order=1"}),
                HasSubstr("for another mesh"));
    write_text(home / "cut.h5", read_text(home / "model/model.h5").substr(0, 3000));
    EXPECT_THAT(refusal({"run", "strip.toml", "--set", "reduce.file=cut.h5"}),
                HasSubstr("cut.h5: this is not HDF5, or it is cut short"));
}

TEST_F(SoftBody, ModesNeedNoPinAndNoBearableLoad) {
    succeed({"reduce", "strip.toml", "--out", "free", "--set", "pin=[]", "--set", "reduce.modes=5"});
    EXPECT_THAT(results("free")["frequencies_hz"].get<std::vector<double>>(),
                testing::ElementsAre(0, 0, 0, testing::Gt(1), testing::Gt(1)));
    EXPECT_EQ(read_series(home / "free/modes.pvd").size(), 5);
    succeed({"reduce", "strip.toml", "--out", "soft", "--set", "body.young=1"});
    EXPECT_EQ(results("soft")["frequencies_hz"].size(), 10);
    EXPECT_TRUE(results("soft").contains("untested"));
}

TEST_F(SoftBody, SavedFramesMakeABasis) {
    const Words timed{"--set", "time={ end = 1, step = 0.02 }", "--set", "output.interval=0.04"};
    const auto with_time = [&](Words words) {
        words.insert(words.end(), timed.begin(), timed.end());
        succeed(words);
    };
    with_time({"run", "strip.toml", "--out", "frames"});
    with_time({"reduce", "strip.toml", "--out", "a", "--set",
               "reduce={ basis = \"pod\", frames = \"frames/body.pvd\", tests = 2 }"});
    EXPECT_LT(results("a")["unseen"]["worst_error"], 0.01);
    fs::remove_all(home / "frames");
    succeed({"reduce", "a/scene.toml", "--out", "b"});
    EXPECT_TRUE(read_text(home / "a/model.h5") == read_text(home / "b/model.h5"));
}

TEST_F(SoftBody, PodExtrapolatesInGravity) {
    EXPECT_LT(reduce("rabbit_pod", "error_by_actuation").front()[1], 0.02);
}

TEST_F(SoftBody, PodFailsUnderOtherPins) {
    EXPECT_GT(reduce("rabbit_other_ear", "error_by_actuation").front()[1], 0.5);
}

TEST_F(SoftBody, MoreModesDoBetter) {
    std::map<double, double> errors;
    for (const auto& row : reduce("rabbit_modes", "error_by_size")) {
        errors[row[0]] = row[1];
    }
    EXPECT_LT(errors.at(10), errors.at(5));
    EXPECT_LT(errors.at(20), errors.at(10));
}

TEST_F(SoftBody, UnderASpringSecondOrderBeatsFirstOrderAndModes) {
    const std::vector<double> tightest = reduce("rabbit_spring", "error_by_actuation").front();
    ASSERT_EQ(tightest.size(), 5);
    EXPECT_LT(2 * tightest[1], std::min(tightest[3], tightest[4]));
}

TEST_F(SoftBody, TrainingFindsTheActivationsThatReachAPose) {
    const std::string scene = KRENE_SCENES "/tentacle.toml";
    succeed({"train", scene, "--out", "a", "--set", "body.order=1", "--set", "body.poisson=0.3"});
    succeed({"run", scene, "--out", "b", "--set", "body.order=1", "--set", "body.poisson=0.3", "--set",
             "controller.file=a/controller.json"});
    EXPECT_NEAR(results("b")["tip.x"], 0.08, 0.003);
    EXPECT_NEAR(results("b")["tip.y"], 0.03, 0.003);
}

TEST_F(SoftBody, AControllerLearnsThroughTimeWithinLittleMemory) {
    write_text(home / "timed.toml", std::string(strip) + R"(time = { end = 0.6, step = 0.02 }
actuation = [{ parameter = "traction[0].stress.y", min = -5e4, max = 5e4 }]
controller = { inputs = ["time", "tip.y"], hidden = [] }
objective = [{ probe = "tip.y", value = 0 }]
train = { updates = 20, rate = 0.05 }
)");
    succeed({"train", "timed.toml", "--out", "a"});
    const auto losses = read_rows(home / "a/loss.csv");
    EXPECT_LT(losses.back()[1], 0.15 * losses.front()[1]);
    succeed({"train", "timed.toml", "--out", "b", "--set", "train.memory=4e4"});
    EXPECT_EQ(read_text(home / "b/loss.csv"), read_text(home / "a/loss.csv"));
}

} // namespace
} // namespace krene::test
