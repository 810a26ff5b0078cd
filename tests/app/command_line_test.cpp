// The program itself, on the real SPH model.

#include <krene/tests/app/program.hpp>
#include <krene/tests/app/scenes.hpp>

#include <gmock/gmock.h>

namespace krene::test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::StartsWith;

class CommandLine : public Program {
protected:
    CommandLine() { write_text(home / "dam.toml", small_dam); }

    void await_frames_in(const std::string& folder) const {
        await([&] { return fs::exists(home / folder / "particles/000003.vtu"); });
    }
};

TEST_F(CommandLine, RunLeavesASeriesInANewFolderEachTime) {
    const Outcome outcome = krene({"run", "dam.toml"});
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_THAT(outcome.out, AllOf(HasSubstr("out/dam-001/particles.pvd"), HasSubstr("100%")));
    EXPECT_THAT(outcome.out + outcome.err, testing::Not(HasSubstr("WARNING")));

    const std::vector<Frame> frames = read_series(home / "out/dam-001/particles.pvd");
    ASSERT_EQ(frames.size(), 4);
    EXPECT_EQ(frames.back().time, 0.03);
    EXPECT_FALSE(frames.back().points.values == frames.front().points.values);
    EXPECT_THAT(read_text(home / "out/dam-001/probes.csv"), StartsWith("time,wall\n0,"));
    const std::size_t steps = read_rows(home / "out/dam-001/probes.csv").size() - 1;
    EXPECT_THAT(read_text(home / "out/dam-001/summary.json"),
                AllOf(HasSubstr("\"complete\": true"), HasSubstr("\"fluid_particles\": 200,"),
                      HasSubstr("\"steps\": " + std::to_string(steps) + ",")));

    succeed({"run", "dam.toml"});
    EXPECT_TRUE(results_in("out/dam-002") == results_in("out/dam-001"));
}

TEST_F(CommandLine, TheSavedSceneReproducesTheRunEvenInItsOwnFolder) {
    for (const char* option :
         {"precision=double", "walls.kind=collision", "domain.periodic=[true, false]", "walls.y_min.velocity=[0.3, 0]",
          "time.step=1e-4", "sph.kernel=poly6_spiky", "sph.density_method=summation"}) {
        SCOPED_TRACE(option);
        succeed({"run", "--set", option, "dam.toml", "--out", "a", "--overwrite"});
        const auto first = results_in("a");
        EXPECT_THAT(first.at("scene.toml"), HasSubstr("sound_speed = "));
        succeed({"run", "a/scene.toml", "--out", "a", "--overwrite"});
        EXPECT_TRUE(results_in("a") == first);
    }
}

TEST_F(CommandLine, OverwriteLeavesNoStaleFrames) {
    succeed({"run", "dam.toml", "--out", "a"});
    EXPECT_THAT(refusal({"run", "dam.toml", "--out", "a"}), HasSubstr("--overwrite"));
    EXPECT_THAT(refusal({"run", "dam.toml", "--out", "a", "--overwrite", "--set", "time.end=-1"}), HasSubstr("end"));
    succeed({"run", "dam.toml", "--out", "a", "--overwrite", "--set", "time.end=0.01"});
    EXPECT_EQ(contents_of(home / "a/particles").size(), 2);
}

TEST_F(CommandLine, BadInputIsRefusedBeforeAnythingIsWritten) {
    write_text(home / "scene.toml", small_dam);
    write_text(home / "outside.toml", small_dam_with("min = [0, 0], max = [0.1, 0.2]", "min = [1, 1], max = [2, 2]"));
    const std::vector<std::pair<Words, const char*>> cases{
        {{}, "SUBCOMMAND"},
        {{"rnu", "dam.toml"}, "the nearest is 'run'"},
        {{"run"}, "SCENE is required"},
        {{"run", "dam.toml", "--fast"}, "--fast"},
        {{"run", "dam.toml", "--kokkos-fast"}, "--kokkos-fast"},
        {{"run", "dam.toml", "--kokkos-num-threads=0"}, "positive number of threads"},
        {{"run", "dam.toml", "--wall-time", "soon"}, "--wall-time soon: expected a positive time"},
        {{"run", "dam.toml", "--set", "output.fields=['speed']"}, "expected any of id, velocity, density, pressure"},
        {{"run", "dam.toml", "--set", "output.thin=0"}, "output.thin: must be at least 1"},
        {{"run", "absent.toml"}, "absent.toml: cannot read"},
        {{"run", "outside.toml"}, "outside.toml:9: fluid[0]"},
        {{"run", "dam.toml", "--set", "sph.spacing=-1"}, "--set sph.spacing=-1: sph.spacing: "},
        {{"run", "dam.toml", "--set", "sph.spacing=5e-6", "--set", "fluid[0].box.max=[0.4, 0.3]"}, "memory"},
        {{"check", "dam.toml", "--set", "output.interval=1e-12"}, "the limit is 1000000"},
        {{"run", "scene.toml", "--out", ".", "--overwrite"}, "scene.toml is in the way"},
    };
    for (const auto& [arguments, message] : cases) {
        EXPECT_THAT(refusal(arguments), HasSubstr(message));
    }
}

TEST_F(CommandLine, CheckEstimatesAndWritesNothing) {
    const Outcome outcome = krene({"check", "dam.toml", "--set", "time.step=1e-4"});
    EXPECT_EQ(outcome.status, 0);
    for (const char* row : {"fluid particles +200\n", "sound speed +[0-9.]+ m/s", "estimated steps +300\n",
                            "estimated output +[0-9.]+ kB", "estimated memory +[0-9.]+ .B"}) {
        EXPECT_THAT(outcome.out, ContainsRegex(row));
    }
    EXPECT_FALSE(fs::exists(home / "out"));
}

TEST_F(CommandLine, FramesHoldTheChosenFieldsOfEveryNthParticle) {
    succeed({"run", "dam.toml", "--out", "all"});
    succeed(with({"run", "dam.toml", "--out", "some"}, {"output.fields=pressure", "output.thin=7"}));
    const Frame all = read_series(home / "all/particles.pvd").back();
    const Frame some = read_series(home / "some/particles.pvd").back();
    ASSERT_EQ(some.fields.size(), 2);
    EXPECT_EQ(some.fields[1].name, "pressure");
    std::vector<float> expected;
    for (std::size_t row = 0; row < 200; ++row) {
        if (std::get<2>(all.fields[0].values)[row] % 7 == 0) {
            expected.push_back(std::get<0>(all.fields[3].values)[row]);
        }
    }
    EXPECT_EQ(std::get<0>(some.fields[1].values), expected);
    EXPECT_EQ(std::get<0>(some.points.values).size(), 3 * 29);
}

TEST_F(CommandLine, InfoHelpAndVersion) {
    EXPECT_EQ(krene({"--version"}).out, "krene " KRENE_VERSION "\n");
    EXPECT_THAT(krene({"run", "--help"}).out, HasSubstr("--overwrite"));
    for (const char* flag : {"--kokkos-threads=1", "--kokkos-num-threads=1"}) {
        EXPECT_THAT(krene({"info", flag}).out, ContainsRegex("threads +1\n"));
    }
}

TEST_F(CommandLine, ABlowUpFailsAndKeepsItsFrames) {
    const Outcome outcome = krene({"run", "dam.toml", "--out", "a", "--set", "time.end=50", "--set", "time.step=0.002",
                                   "--set", "output.interval=1"});
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, HasSubstr("step"));
    EXPECT_FALSE(read_series(home / "a/particles.pvd").empty());
    EXPECT_THAT(read_text(home / "a/summary.json"), HasSubstr("\"complete\": false"));
}

TEST_F(CommandLine, AFullDiskFails) {
    const Outcome outcome =
        Child({"sh", "-c", "ulimit -f 8 && exec \"$0\" run dam.toml --out a", KRENE_PROGRAM}, home.path()).wait();
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, StartsWith("krene: cannot write a/"));
}

TEST_F(CommandLine, AnySignalLeavesReadableResultsAndAFreeFolder) {
    for (const int signal : {SIGINT, SIGTERM, SIGUSR1, SIGKILL}) {
        const std::string out = std::to_string(signal);
        Child child = start({"run", "dam.toml", "--out", out, "--set", "time.end=5000"});
        await_frames_in(out);
        EXPECT_THAT(krene({"run", "dam.toml", "--out", out, "--overwrite"}).err, HasSubstr("in use"));
        EXPECT_EQ(child.stop(signal).status, signal == SIGKILL ? -SIGKILL : 3);

        const std::vector<Frame> frames = read_series(home / out / "particles.pvd");
        ASSERT_GE(frames.size(), 3);
        EXPECT_THAT(read_text(home / out / "summary.json"), HasSubstr("\"complete\": false"));
        if (signal != SIGKILL) {
            EXPECT_GE(read_rows(home / out / "probes.csv").back()[0], frames.back().time);
        }
        succeed({"run", "dam.toml", "--out", out, "--overwrite"});
        EXPECT_EQ(contents_of(home / out / "particles").size(), 4);
    }
}

} // namespace
} // namespace krene::test
