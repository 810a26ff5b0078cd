// The program under a launcher.

#include <krene/tests/app/pouring.hpp>

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <sstream>

namespace krene::test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;

class Cluster : public Pouring {
protected:
    static Words launcher() {
        std::istringstream line(KRENE_LAUNCHER);
        return {std::istream_iterator<std::string>(line), {}};
    }

    static Words on(int ranks, const Words& arguments) {
        return Words{"-n", std::to_string(ranks), KRENE_PROGRAM} + arguments;
    }

    [[nodiscard]] Outcome launch(const Words& groups) const {
        return Child(Words{"timeout", "50"} + launcher() + groups, home.path()).wait();
    }

    Outcome succeed_on(int ranks, const Words& arguments) const {
        const Outcome outcome = launch(on(ranks, arguments));
        EXPECT_EQ(outcome.status, 0) << outcome.err;
        EXPECT_EQ(outcome.out.find('\x1b'), std::string::npos); // A log gets no progress bar.
        return outcome;
    }

    /// Krene's lines on standard error, without its warnings and without the launcher's own.
    static Words errors_in(const Outcome& outcome) {
        Words errors;
        std::istringstream lines(outcome.err);
        for (std::string line; std::getline(lines, line);) {
            if (line.starts_with("krene: ") && !line.starts_with("krene: warning")) {
                errors.push_back(line);
            }
        }
        return errors;
    }

    /// Both are in double precision.
    void expect_same_particles(const std::string& folder, const std::string& other) const {
        const auto by_id = [](const Frame& frame) {
            std::map<std::int64_t, std::array<double, 3>> points;
            const auto& ids = std::get<2>(frame.fields[0].values);
            for (std::size_t i = 0; i < ids.size(); ++i) {
                EXPECT_FALSE(points.contains(ids[i]));
                std::copy_n(&std::get<1>(frame.points.values)[3 * i], 3, points[ids[i]].begin());
            }
            return points;
        };
        const std::vector<Frame> frames = read_series(home / folder / "particles.pvd");
        const std::vector<Frame> others = read_series(home / other / "particles.pvd");
        ASSERT_EQ(frames.size(), others.size());
        for (std::size_t k = 0; k < frames.size(); ++k) {
            const auto expected = by_id(others[k]);
            ASSERT_EQ(by_id(frames[k]).size(), expected.size());
            for (const auto& [id, point] : by_id(frames[k])) {
                ASSERT_THAT(point, testing::Pointwise(testing::DoubleNear(1e-10), expected.at(id)));
            }
        }
        EXPECT_EQ(read_rows(home / folder / "probes.csv").size(), read_rows(home / other / "probes.csv").size());
    }
};

double length_of(const Frame& outline) {
    const auto& points = std::get<1>(outline.points.values);
    const auto& corners = outline.cells.value().corners;
    double length = 0;
    for (std::size_t k = 0; k < corners.size(); k += 2) {
        const double* from = &points[std::size_t{3} * corners[k]];
        const double* to = &points[std::size_t{3} * corners[k + 1]];
        length += std::hypot(to[0] - from[0], to[1] - from[1]);
    }
    return length;
}

TEST_F(Cluster, AnyRanksAndWritersGiveOneSeriesInTheEstimatedFiles) {
    const Words settings = with({}, {"precision=double", "time.end=0.06", "output.surface=true"});
    succeed(Words{"run", "water.toml", "--out", "alone"} + settings);
    for (const auto& [ranks, writers] : {std::pair{1, "1"}, {2, "1"}, {3, "2"}, {4, "4"}}) {
        const std::string out = std::to_string(ranks);
        succeed_on(ranks, Words{"run", "water.toml", "--out", out, "--writers", writers, "--restart-interval", "1h"} +
                              settings);
        expect_same_particles(out, "alone");
        EXPECT_EQ(json_in(out + "/summary.json")["ranks"], ranks);
        EXPECT_NEAR(length_of(read_series(home / out / "surface.pvd").back()),
                    length_of(read_series(home / "alone/surface.pvd").back()), 1e-9);
        EXPECT_EQ(read_series(home / out / "bodies.pvd").back().cells->corners,
                  read_series(home / "alone/bodies.pvd").back().cells->corners);
        EXPECT_THAT(krene(Words{"check", "water.toml", "--ranks", out, "--writers", writers} + settings).out,
                    ContainsRegex("estimated files +" + std::to_string(contents_of(home / out).size()) + "\n"));
    }
}

TEST_F(Cluster, AResumedRunHasTheBytesOfAnUnbrokenOne) {
    for (const char* scene : {"water.toml", "clay.toml"}) {
        const Words command = with({"run", scene, "--writers", "2"}, {"time.end=0.6"});
        succeed_on(3, command + Words{"--out", "whole", "--overwrite"});
        for (const int signal : {SIGUSR1, SIGTERM}) {
            const std::string out = scene + std::to_string(signal);
            // The launcher passes on the first, and kills its ranks at the second.
            Child child(launcher() + on(3, command + Words{"--out", out, "--restart-interval", "0.01"}), home.path());
            await_file(out + "/particles/000002.pvtu");
            const Outcome outcome = child.stop(signal);
            EXPECT_TRUE(signal == SIGTERM || (outcome.status == 3 && errors_in(outcome).size() == 1)) << outcome.err;
            EXPECT_GE(read_series(home / out / "particles.pvd").size(), 2);
            succeed_on(3, command + Words{"--out", out, "--resume"});
            EXPECT_TRUE(results_in(out) == results_in("whole")) << out;
        }
    }
}

TEST_F(Cluster, ARunGoesOnWithOtherRanksAndWriters) {
    for (const std::string scene : {"water", "clay"}) {
        const Words command =
            with({"run", scene + ".toml"}, {"precision=double", "time.step=2.5e-4", "output.interval=0.01"});
        succeed(with(command, {"time.end=0.04"}) + Words{"--out", "whole", "--overwrite"});
        fs::create_directory(home / scene);
        int stage = 0;
        for (const int ranks : {4, 1, 3, 2}) {
            succeed_on(ranks, with(command, {"time.end=0.0" + std::to_string(++stage)}) +
                                  Words{"--out", scene, "--resume", "--writers", "3"});
        }
        expect_same_particles(scene, "whole");
    }
}

TEST_F(Cluster, ADamagedPartFallsBackOnEveryRank) {
    const Words command =
        with({"run", "clay.toml", "--out", "a", "--writers", "2", "--restart-interval", "1h"}, {"time.end=0.05"});
    succeed_on(2, command);
    const auto whole = results_in("a");
    fs::resize_file(home / "a/restart/000002-1.h5", 3000);
    EXPECT_THAT(succeed_on(2, command + Words{"--resume"}).err,
                AllOf(HasSubstr("000002-1.h5: "), HasSubstr("Falling back")));
    EXPECT_TRUE(results_in("a") == whole);
}

TEST_F(Cluster, TrainingEvolutionAndReductionHaveTheSameBytesOnAnyRanks) {
    const Words fountain{"train.updates=2", "train.batch=5", "train.unseen=7", "time.end=0.1"};
    const std::vector<Words> commands{
        with({"train", KRENE_SCENES "/fountain.toml"}, fountain),
        with(with({"evolve", KRENE_SCENES "/fountain.toml"}, fountain),
             {"evolve.generations=1", "evolve.population=4", "train.batch=1"}),
        with({"evolve", KRENE_SCENES "/five_rod_fred.toml"},
             {"evolve.population=70", "evolve.generations=3", "time.end=1"}),
        with({"evolve", KRENE_SCENES "/five_rod_fred.toml"},
             {"evolve={ parameters = 'ground.friction', generations = 3 }", "start.velocity=[2, 0]", "time.end=0.3",
              "objective=[{ probe = 'center.x', reduce = 'final', value = 0.2 }]"}),
        with({"reduce", KRENE_SCENES "/rabbit_pod.toml"}, {"body.spacing=0.05", "reduce.tests=1"})};
    for (const Words& command : commands) {
        fs::remove_all(home / "alone");
        EXPECT_EQ(krene(command + Words{"--out", "alone"}).status, 0);
        for (const int ranks : {2, 3, 4}) {
            fs::remove_all(home / "split");
            succeed_on(ranks, command + Words{"--out", "split"});
            EXPECT_TRUE(results_in("split") == results_in("alone")) << testing::PrintToString(command) << ranks;
        }
    }
}

TEST_F(Cluster, AnInterruptedTrainingGoesOnWithOtherRanks) {
    const Words command = with({"train", KRENE_SCENES "/fountain.toml"},
                               {"train.updates=30", "train.batch=3", "train.unseen=2", "time.end=0.1"});
    EXPECT_EQ(krene(command + Words{"--out", "alone"}).status, 0);
    Child child(launcher() + on(3, command + Words{"--out", "a"}), home.path());
    await([&] { return child.out().find("10%") != std::string::npos; });
    EXPECT_EQ(child.stop(SIGUSR1).status, 3);
    succeed_on(2, command + Words{"--out", "a", "--resume"});
    EXPECT_TRUE(results_in("a") == results_in("alone"));
}

/// With stand-ins for Slurm's commands.
TEST_F(Cluster, TheManualsScriptRequeuesItselfUntilTheRunEnds) {
    fs::create_directory(home / "bin");
    for (const auto& [name, body] : {std::pair{"squeue", ""},
                                     {"scontrol", "echo \"$@\" >requeued"},
                                     {"srun", "shift 2; exec " KRENE_LAUNCHER " -n 2 " KRENE_PROGRAM " \"$@\""}}) {
        write_text(home / "bin" / name, std::string("#!/bin/sh\n") + body + "\n");
        fs::permissions(home / "bin" / name, fs::perms::owner_all);
    }
    const auto take_turn = [&](const std::string& time_left) {
        write_text(home / "bin/squeue", "#!/bin/sh\necho " + time_left + "\n");
        return Child({"env", "PATH=" + (home / "bin").string() + ":" + std::getenv("PATH"), "SLURM_JOB_ID=7", "bash",
                      fs::path(KRENE_SCENES) / "../docs/examples/requeue.sh", "water.toml", "a"},
                     home.path())
            .wait()
            .status;
    };
    EXPECT_EQ(take_turn("0.01"), 0);
    EXPECT_EQ(read_text(home / "requeued"), "requeue 7\n");
    fs::remove(home / "requeued");
    EXPECT_EQ(take_turn("3:59:58"), 0);
    EXPECT_FALSE(fs::exists(home / "requeued"));
    EXPECT_EQ(json_in("a/summary.json")["complete"], true);
}

TEST_F(Cluster, WorkThatCannotBeSplitSaysSoAndRunsOnce) {
    const Outcome outcome = succeed_on(3, with({"run", KRENE_SCENES "/five_rod_fred.toml"}, {"time.end=0.2"}));
    EXPECT_THAT(outcome.err, HasSubstr("the first runs this scene alone"));
    EXPECT_EQ(std::distance(fs::directory_iterator(home / "out"), {}), 1);

    const Outcome stranger = Child({"env", "PMI_SIZE=2", "PMI_RANK=0", "OMPI_MCA_ess_singleton_isolated=1",
                                    KRENE_PROGRAM, "run", "water.toml"},
                                   home.path())
                                 .wait();
    EXPECT_EQ(stranger.status, 2);
    EXPECT_THAT(stranger.err, HasSubstr("each would do the same work"));
}

TEST_F(Cluster, PhasesAreGivenOverTheRanks) {
    EXPECT_THAT(succeed_on(3, with({"run", "water.toml", "--out", "a"}, {"time.end=0.02"})).out,
                ContainsRegex("forces +[0-9.]+ s +[0-9.]+ s +[0-9.]+ s"));
    const nlohmann::json summary = json_in("a/summary.json");
    for (const char* name : {"setup", "sort", "forces", "ghosts"}) {
        const nlohmann::json& phase = summary["phase_seconds_over_ranks"][name];
        EXPECT_TRUE(phase["min"] < phase["mean"] && phase["mean"] < phase["max"]) << name << phase;
        EXPECT_EQ(phase["mean"], summary["phase_seconds"][name]);
    }
}

TEST_F(Cluster, AStudyScalesOverRanksUnderTheSitesLauncher) {
    const Words command{"study",        "clay.toml", "--sizes",     "900",     "--threads", "1",         "--ranks",
                        "1,3",          "--develop", "20",          "--steps", "2",         "--repeats", "1",
                        "--precisions", "double",    "--neighbors", "hash",    "--launcher"};
    succeed(with(command + Words{KRENE_LAUNCHER " -n {ranks}", "--out", "a"}, {"tap=[]"}));
    const nlohmann::json tables = json_in("a/study.json")["tables"];
    ASSERT_EQ(tables["scaling"].size(), 4);
    EXPECT_EQ(tables["scaling"][1]["ranks"], 3);
    EXPECT_EQ(tables["scaling"][2]["size"], 300);
    EXPECT_LT(tables["answers"].at(0)["distance"], 1e-9);

    const Outcome forgetful = krene(with(command + Words{"nice", "--out", "b"}, {"tap=[]"}));
    EXPECT_EQ(forgetful.status, 1);
    EXPECT_THAT(forgetful.err, HasSubstr("the launcher started 1 ranks and not 3"));
}

TEST_F(Cluster, BindingsArePrintedAndCrowdingIsReported) {
    const Outcome outcome =
        launch(Words{"--bind-to", "none"} +
               on(2, {"info", "--kokkos-num-threads=" + std::to_string(std::thread::hardware_concurrency())}));
    EXPECT_THAT(outcome.out, ContainsRegex("rank 1 +[^\n]*threads? on cores? [0-9]"));
    EXPECT_THAT(outcome.err, HasSubstr("ranks 0, 1 share cores"));
}

TEST_F(Cluster, AnErrorOnAnyRanksEndsAllWithOneMessage) {
    const auto expect_one = [&](const Words& groups, int status, const std::string& cause) {
        const Outcome outcome = launch(groups);
        EXPECT_EQ(outcome.status, status) << cause;
        EXPECT_THAT(errors_in(outcome), testing::ElementsAre(HasSubstr(cause)));
    };
    expect_one(on(3, {"run", "water.toml", "--fast"}), 2, "--fast");
    expect_one(on(3, with({"run", "water.toml"}, {"sph.spacing=-1"})), 2, "sph.spacing");
    expect_one(on(3, with({"run", "water.toml", "--out", "boom"}, {"time.step=0.01"})), 1, "blew up");
    EXPECT_FALSE(read_series(home / "boom/particles.pvd").empty());

    // One rank is in a folder of its own, where it finds no scene, and then no place for its output.
    const Words command{"run", "water.toml", "--out", "a", "--writers", "3"};
    const Words apart = on(2, command) + Words{":", "-wdir", home / "elsewhere"} + on(1, command);
    fs::create_directory(home / "elsewhere");
    expect_one(apart, 2, "water.toml: cannot read");
    fs::copy(home / "water.toml", home / "elsewhere");
    expect_one(apart, 1, "cannot write a/restart/000001-2.h5");
    EXPECT_THAT(json_in("a/summary.json")["message"].get<std::string>(), HasSubstr("(rank 2)"));
}

} // namespace
} // namespace krene::test
