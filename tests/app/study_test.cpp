// `krene study`, through the program. No time is asserted.

#include <krene/tests/app/program.hpp>
#include <krene/tests/app/scenes.hpp>

#include <gmock/gmock.h>

namespace krene::test {
namespace {

using nlohmann::json;
using testing::HasSubstr;
using testing::Not;

class Study : public Program {
protected:
    Study() { write_text(home / "dam.toml", small_dam); }

    /// Of one size, precision and structure unless `more` adds others.
    static Words study(const std::string& out, const Words& more = {}, const std::string& scene = "dam.toml") {
        return Words{"study",     scene, "--out",        out,      "--sizes",     "400",
                     "--threads", "1",   "--develop",    "30",     "--steps",     "2",
                     "--repeats", "2",   "--precisions", "single", "--neighbors", "tree"} +
               more;
    }

    [[nodiscard]] json table(const std::string& out, const std::string& name) const {
        return json_in(out + "/study.json")["tables"][name];
    }

    void write_script(const std::string& name, const std::string& text) const {
        write_text(home / name, "#!/bin/sh\n" + text);
        fs::permissions(home / name, fs::perms::owner_all);
    }
};

TEST_F(Study, SweepsEveryVariantAndReportsIt) {
    succeed(study("it's a \"test\"", {"--sizes", "1.6e3", "--threads", "2", "--precisions", "double", "--neighbors",
                                      "hash", "--name", "<script>&"}));
    const std::string out = "it's a \"test\"";
    const json trials = table(out, "trials");
    EXPECT_EQ(trials.size(), 2 * 4 + 2); // The variants of each size, and one thread in strong and in weak scaling.
    for (const json& trial : trials) {
        EXPECT_NEAR(trial["particles"], trial["size"], 0.05 * trial["size"].get<double>());
        EXPECT_TRUE(trial["rate_min"] <= trial["rate"] && trial["rate"] <= trial["rate_max"] && trial["repeats"] == 2);
    }
    EXPECT_EQ(table(out, "scaling").size(), 4);
    EXPECT_EQ(table(out, "passes").size(), 2 * 4 * 4);
    EXPECT_EQ(table(out, "answers").size(), 3 + 4);
    for (const json& answer : table(out, "answers")) {
        const bool is_single = answer["job"].get<std::string>().find("single-tree") != std::string::npos;
        EXPECT_EQ(answer["distance"] == 0, is_single) << answer; // Threads change no bit, and all else does.
    }
    const json machine = table(out, "machines").at(0);
    EXPECT_TRUE(machine["bytes_per_second"] > 0 && machine["single_operations_per_second"] > 0);
    EXPECT_THAT(krene({"info"}).out, HasSubstr(machine["commit"].get<std::string>()));

    const std::string html = read_text(home / out / "report.html");
    EXPECT_THAT(html, testing::AllOf(HasSubstr("Weak scaling"), HasSubstr("Operations per byte"),
                                     Not(HasSubstr("<script")), Not(HasSubstr("src=")), Not(HasSubstr("href="))));
    EXPECT_EQ(std::ranges::count(read_text(home / out / "trials.csv"), '\n'), 1 + trials.size());
    EXPECT_TRUE(fs::is_empty(home / out / "states"));
    EXPECT_EQ(json_in(out + "/summary.json")["complete"], true);
}

TEST_F(Study, EveryParticleModelKeepsItsNeighboursAsItIsRefined) {
    for (const char* scene : {"/flock.toml", "/jelly_drop.toml"}) {
        succeed(study("a", {"--overwrite", "--sizes", "3200", "--precisions", "double"},
                      KRENE_SCENES + std::string(scene)));
        std::map<int, double> neighbors;
        for (const json& pass : table("a", "passes")) {
            neighbors[pass["size"]] += pass["pairs"].get<double>() / pass["size"].get<double>();
        }
        EXPECT_NEAR(neighbors[3200] / neighbors[400], 1, 0.5) << scene;
    }
}

TEST_F(Study, ResumesWithoutRepeatingWhatIsDone) {
    // It holds the second trial until it is stopped.
    write_script("launch",
                 "case \"$*\" in *double*) test -e held || { touch held; exec sleep 100; };; esac\nexec \"$@\"\n");
    const Words command = study("a", {"--precisions", "double", "--launcher", "./launch"});
    Child child = start(command);
    await([&] { return fs::exists(home / "held"); });
    const Outcome stopped = child.stop(SIGTERM);
    EXPECT_EQ(stopped.status, 3) << stopped.err;
    const json before = table("a", "trials");
    EXPECT_EQ(before[1]["note"], "not run");

    EXPECT_THAT(refusal(command), HasSubstr("--resume"));
    EXPECT_THAT(refusal(with(command + Words{"--resume"}, {"gravity.1=-1"})), HasSubstr("gravity[1] was -9.81"));
    succeed(command + Words{"--resume"});
    EXPECT_EQ(table("a", "trials")[0], before[0]);
    EXPECT_EQ(table("a", "trials")[1]["repeats"], 2);

    succeed(command + Words{"--resume", "--neighbors", "hash"}); // Its state is gone, and is developed again.
    EXPECT_EQ(table("a", "trials").size(), 4);
    EXPECT_EQ(table("a", "trials")[0], before[0]);
}

TEST_F(Study, AJobThatFailsIsReportedAndTriedAgain) {
    write_script("launch",
                 "case \"$*\" in *single*) test -e mended || { echo 'no <nodes>'; exit 1; };; esac\nexec \"$@\"\n");
    const Words command = study("a", {"--precisions", "double", "--launcher", "./launch", "--resume"});
    const Outcome outcome = krene(command);
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, HasSubstr("trial-400-single-tree-1x1 failed: no <nodes>"));
    EXPECT_EQ(table("a", "trials")[1]["repeats"], 2);
    write_text(home / "mended", "");
    json machine = json_in("a/jobs/machine-1.json");
    machine["job"]["machine"]["processor"] = "an abacus";
    write_text(home / "a/jobs/machine-1.json", machine.dump());
    succeed(command);
    EXPECT_THAT(table("a", "trials")[0]["note"].get<std::string>(), HasSubstr("another kind of machine"));
    EXPECT_EQ(table("a", "trials")[1]["note"], "");
}

TEST_F(Study, SlurmJobsRunInOrderAndEndInTheReport) {
    succeed(study("a b", {"--slurm", "--threads", "2"}));
    EXPECT_EQ(table("a b", "trials")[0]["note"], "not run");
    EXPECT_THAT(read_text(home / "a b/jobs/trial-400-single-tree-1x2.sh"),
                HasSubstr("#SBATCH --ntasks=1\n#SBATCH --cpus-per-task=2\n"));

    write_script("srun", "shift 4\nexec \"$@\"\n");
    write_script("sbatch", "echo \"$*\" >>../submitted\nfor script; do :; done\n"
                           "sh $script >${script%.sh}.log 2>&1\necho \"$(wc -l <../submitted);cluster\"\n");
    const Outcome outcome = Child({"sh", "-c", "PATH=$PWD:$PATH sh 'a b/submit.sh' -A mine"}, home.path()).wait();
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_EQ(read_text(home / "submitted"),
              "--parsable -A mine jobs/machine-2.sh\n"
              "--parsable -A mine jobs/state-200.sh\n"
              "--parsable -A mine --dependency=afterany:2 jobs/trial-200-single-tree-1x1.sh\n"
              "--parsable -A mine jobs/state-400.sh\n"
              "--parsable -A mine --dependency=afterany:4 jobs/trial-400-single-tree-1x2.sh\n"
              "--parsable -A mine --dependency=afterany:4 jobs/trial-400-single-tree-1x1.sh\n"
              "-A mine --dependency=afterany:1:2:3:4:5:6 jobs/report.sh\n");
    EXPECT_EQ(json_in("a b/summary.json")["complete"], true);
    EXPECT_EQ(table("a b", "scaling").size(), 4);
}

TEST_F(Study, MergesMachinesThatDidTheSameWorkToTheSameAnswer) {
    succeed(study("a", {"--name", "same"}));
    succeed(study("b", {"--name", "same", "--sizes", "200"}));
    succeed({"study", "--merge", "a", "b/study.json", "--out", "both"});
    for (const json& row : table("both", "portability")) {
        EXPECT_DOUBLE_EQ(row["portability"],
                         2 / (1 / row["on same"].get<double>() + 1 / row["on same (2)"].get<double>()));
    }
    EXPECT_EQ(table("both", "portability").size(), 2 + 4);
    EXPECT_EQ(table("both", "answers").at(0)["distance"], 0);
    succeed({"study", "--merge", "both", "a", "--out", "three"});
    EXPECT_EQ(table("three", "machines").size(), 3);

    const auto edited = [&](const std::string& pointer, const json& value) {
        json file = json_in("a/study.json");
        file[json::json_pointer(pointer)] = value;
        write_text(home / "edited.json", file.dump());
        return Words{"study", "--merge", "b", "edited.json", "--out", "other"};
    };
    EXPECT_THAT(refusal(edited("/studies/0/workload/steps", 3)),
                HasSubstr("edited.json timed another workload than b"));
    EXPECT_THAT(refusal(edited("/studies/0/workload/scene", small_dam)), HasSubstr("and is now unset"));
    EXPECT_THAT(refusal(edited("/studies/0/sweep/sizes", {401})), HasSubstr("no size in common"));
    EXPECT_THAT(refusal(edited("/studies/0/sweep/threads", json::array())),
                HasSubstr("edited.json: this study's sweep is damaged"));
    EXPECT_THAT(refusal(edited("/version", 2)), HasSubstr("has version 2"));
    EXPECT_THAT(refusal({"study", "--merge", "a", "b", "--out", "a", "--overwrite"}), HasSubstr("would be replaced"));

    const Outcome outcome = krene(edited("/studies/0/jobs/1/opening/sketch/0", 100));
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, HasSubstr("the answer of state-400 differs"));
    EXPECT_THAT(read_text(home / "other/report.html"), HasSubstr("differs"));
}

TEST_F(Study, BadInputIsRefusedBeforeAnythingIsWritten) {
    EXPECT_THAT(refusal({"study"}), HasSubstr("SCENE or --merge"));
    EXPECT_THAT(refusal({"study", "dam.toml", "--merge", "a"}), HasSubstr("excludes"));
    EXPECT_THAT(refusal({"study", "--merge", "nowhere"}), HasSubstr("nowhere: cannot read"));
    EXPECT_THAT(refusal({"study", "dam.toml", "--threads", "1,0"}), HasSubstr("--threads"));
    EXPECT_THAT(refusal({"study", "dam.toml", "--sizes", "nan"}), HasSubstr("--sizes"));
    EXPECT_THAT(refusal({"study", "dam.toml", "--sizes", "1e12", "--threads", "1"}),
                HasSubstr("with 1000000000000 particles"));
    EXPECT_THAT(refusal({"study", KRENE_SCENES "/rabbit_drop.toml"}), HasSubstr("a study times particles"));
    EXPECT_THAT(refusal({"study", KRENE_SCENES "/tap_2d.toml"}), HasSubstr("this has none"));
    EXPECT_THAT(refusal({"study", KRENE_SCENES "/murmuration.toml", "--neighbors", "hash"}),
                HasSubstr("only the tree"));
}

TEST_F(Study, BoundThreadsKeepTheirCoresInEveryProgramThatKreneStarts) {
    const auto bound = [&](const Words& arguments) {
        return Child(Words{"env", "-u", "GOMP_SPINCOUNT", "-u", "OMP_WAIT_POLICY", "OMP_PROC_BIND=spread",
                           KRENE_PROGRAM} +
                         arguments,
                     home.path())
            .wait()
            .status;
    };
    succeed({"run", "dam.toml", "--out", "free"});
    EXPECT_EQ(bound({"run", "dam.toml", "--out", "bound"}), 0);
    EXPECT_EQ(json_in("bound/summary.json")["threads"], json_in("free/summary.json")["threads"]);

    write_script("launch", "grep Cpus_allowed: /proc/self/status >cores\nexit 1\n");
    EXPECT_EQ(bound(study("a", {"--launcher", "./launch"})), 1);
    EXPECT_THAT(read_text("/proc/self/status"), HasSubstr(read_text(home / "cores")));
}

} // namespace
} // namespace krene::test
