// Stopping and resuming, on one rank.

#include <krene/core/io/hdf5.hpp>
#include <krene/tests/app/pouring.hpp>
#include <krene/tests/random.hpp>

#include <gmock/gmock.h>

namespace krene::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

class Restart : public Pouring {
protected:
    [[nodiscard]] std::vector<fs::path> restarts_in(const std::string& folder) const {
        std::vector<fs::path> files(fs::directory_iterator(home / folder / "restart"), {});
        std::ranges::sort(files);
        return files;
    }
};

TEST_F(Restart, AnySignalStopsARunThatThenGoesOnToTheSameBytes) {
    for (const auto& [scene, signal] :
         {std::pair{"water.toml", SIGINT}, {"clay.toml", SIGTERM}, {"water.toml", SIGUSR1}}) {
        const Words command = with({"run", scene}, {"time.end=1.5"});
        const std::string out = std::to_string(signal);
        succeed(command + Words{"--out", "whole", "--overwrite"});
        Child child = start(command + Words{"--out", out});
        await_file(out + "/particles/000002.vtu");
        const Outcome outcome = child.stop(signal);
        EXPECT_EQ(outcome.status, 3);
        EXPECT_THAT(outcome.err, AllOf(HasSubstr("interrupted after step"), HasSubstr("--resume")));
        succeed(command + Words{"--out", out, "--resume"});
        EXPECT_TRUE(results_in(out) == results_in("whole")) << scene;
        EXPECT_EQ(restarts_in(out).size(), 2);
    }
}

TEST_F(Restart, EveryModelGoesOnToALaterEnd) {
    const std::map<std::string, Words> scenes{{"flock", {"time.step=0.02"}},
                                              {"five_rod_fred", {"start.velocity=[1, 2]"}},
                                              {"rabbit_drop", {"body.spacing=0.1", "time.step=0.01"}},
                                              {"fountain", {}}};
    for (const auto& [name, settings] : scenes) {
        const Words command = with(with({"run", KRENE_SCENES "/" + name + ".toml"}, settings), {"output.interval=0.1"});
        succeed(with(command, {"time.end=0.4"}) + Words{"--out", "whole", "--overwrite"});
        succeed(with(command, {"time.end=0.2"}) + Words{"--out", name});
        succeed(with(command, {"time.end=0.4"}) + Words{"--out", name, "--resume"});
        auto expected = results_in("whole");
        std::erase_if(expected, [](const auto& file) { return file.first.starts_with("inputs/"); });
        EXPECT_TRUE(results_in(name) == expected) << name;
    }
}

TEST_F(Restart, ALaterEndKeepsTheDefaultsOfTheEarlier) {
    write_text(home / "bare.toml", "model = 'viscoelastic'\ngravity = [0, -9.81]\nviscoelastic.spacing = 0.01\n"
                                   "domain = { min = [0, 0], max = [0.2, 0.2] }\ntime.end = 0.1\n"
                                   "tap = [{ at = [0.1, 0.15], direction = [0, -1], rate = 0.02, width = 0.03 }]\n");
    succeed({"run", "bare.toml", "--out", "a"});
    succeed(with({"run", "bare.toml", "--out", "a", "--resume"}, {"time.end=0.237"}));
    const auto rows = read_rows(home / "a/probes.csv");
    for (std::size_t step = 0; step < rows.size(); ++step) {
        ASSERT_NEAR(rows[step][0], static_cast<double>(step) * rows[1][0], 1e-12);
    }
    EXPECT_NEAR(rows.back()[0], 0.237, rows[1][0]);
}

TEST_F(Restart, AWallTimeStopsItInTime) {
    const Outcome outcome = krene(with({"run", "water.toml", "--out", "a", "--wall-time", "0.5s"}, {"time.end=1e4"}));
    EXPECT_EQ(outcome.status, 3);
    EXPECT_EQ(json_in("a/summary.json")["complete"], false);
    EXPECT_EQ(restarts_in("a").size(), 2);
}

/// With a restart at every step, most kills land in a write.
TEST_F(Restart, FiftyKillsEachLeaveAReadableSeriesAndLoseNothing) {
    Random random(8);
    const Words command = with({"run", "clay.toml"}, {"time.end=2", "output.interval=0.004"});
    fs::create_directory(home / "a");
    for (int kill = 0; kill < 50; ++kill) {
        Child child = start(command + Words{"--out", "a", "--resume", "--restart-interval", "0.0001"});
        await([&] { return child.out().find("output") != std::string::npos; });
        std::this_thread::sleep_for(std::chrono::microseconds(random.integer(0, 5000 + 2000 * kill)));
        const Outcome outcome = child.stop(SIGKILL);
        ASSERT_EQ(outcome.status, -SIGKILL);
        ASSERT_EQ(outcome.err, "");
        if (fs::exists(home / "a/particles.pvd")) {
            ASSERT_NO_THROW(read_series(home / "a/particles.pvd"));
        }
    }
    const Outcome last = krene(command + Words{"--out", "a", "--resume"});
    EXPECT_THAT(last.out, testing::ContainsRegex("resumed after step +[1-9]"));
    succeed(command + Words{"--out", "whole"});
    EXPECT_TRUE(results_in("a") == results_in("whole"));
}

TEST_F(Restart, ADamagedOneFallsBackToTheOneBefore) {
    Random random(9);
    const Words command = with({"run", "clay.toml"}, {"time.end=0.05"});
    succeed(command + Words{"--out", "whole"});
    int noticed = 0;
    for (int trial = 0; trial < 30; ++trial) {
        fs::remove_all(home / "a");
        fs::copy(home / "whole", home / "a", fs::copy_options::recursive);
        const fs::path latest = restarts_in("a").back();
        std::string bytes = read_text(latest);
        const int place = random.integer(0, trial % 3 == 0 ? 5000 : static_cast<int>(bytes.size()) - 1);
        if (trial < 5) {
            bytes.resize(place * trial / 4);
        } else {
            bytes[place] ^= 4;
        }
        write_text(latest, bytes);
        const Outcome outcome = krene(command + Words{"--out", "a", "--resume"});
        ASSERT_EQ(outcome.status, 0) << outcome.err;
        ASSERT_TRUE(results_in("a") == results_in("whole"));
        noticed += outcome.err.find(latest.filename().string() + ": ") != std::string::npos ? 1 : 0;
    }
    EXPECT_GE(noticed, 25); // A file has some bytes that nothing reads.
    for (const fs::path& file : restarts_in("a")) {
        write_text(file, "?");
    }
    EXPECT_THAT(refusal(command + Words{"--out", "a", "--resume"}), HasSubstr("no restart can be read"));
}

TEST_F(Restart, AnotherSceneOrVersionIsRefusedByName) {
    write_text(home / "drops.csv", "x,y\n0.4,0.3\n");
    const Words command = with({"run", "water.toml", "--out", "a"}, {"particles.file=drops.csv", "time.end=0.02"});
    const Words resume = command + Words{"--resume"};
    succeed(command);
    EXPECT_THAT(refusal(with(resume, {"tap[0].rate=0.03"})), HasSubstr("tap[0].rate was 0.02, and is now 0.03"));
    EXPECT_THAT(refusal(with(resume, {"time.end=0.01"})), HasSubstr("time.end was 0.02, and is now 0.01"));
    EXPECT_THAT(refusal({"run", "clay.toml", "--out", "a", "--resume"}), HasSubstr("model was \"sph\""));
    write_text(home / "drops.csv", "x,y\n0.41,0.3\n");
    EXPECT_THAT(refusal(resume), HasSubstr("the file drops.csv is not the same"));

    for (const fs::path& path : restarts_in("a")) {
        Datasets common = io::Hdf5File(path, io::Hdf5File::Mode::read).read("common");
        common["version"].values = std::vector<std::int64_t>{2};
        io::Hdf5File(path, io::Hdf5File::Mode::create).write("common", common);
    }
    EXPECT_THAT(refusal(resume), HasSubstr("has version 2, and Krene reads version 1"));
    fs::remove_all(home / "a/restart");
    EXPECT_THAT(refusal(resume), HasSubstr("holds no run to resume"));
}

TEST_F(Restart, AReductionTakesUpWhereItStopped) {
    const Words command = with({"reduce", KRENE_SCENES "/rabbit_pod.toml"}, {"body.spacing=0.04", "reduce.tests=3"});
    succeed(command + Words{"--out", "whole"});
    for (const std::string sign : {"restart", "model.h5"}) {
        Child child = start(command + Words{"--out", sign, "--restart-interval", "0.001"});
        await_file(fs::path(sign) / sign);
        EXPECT_EQ(child.stop(SIGTERM).status, 3);
        succeed(command + Words{"--out", sign, "--resume"});
        EXPECT_TRUE(results_in(sign) == results_in("whole")) << sign;
    }
}

TEST_F(Restart, AReductionStoppedBeforeItsFirstRestartLeavesTheEarlierResults) {
    const Words command{"reduce", KRENE_SCENES "/rabbit_pod.toml", "--out", "a"};
    succeed(with(command, {"body.spacing=0.04", "reduce.tests=1"}));
    const auto before = results_in("a");
    Child child = start(with(command, {"body.spacing=0.01"}) + Words{"--overwrite", "--restart-interval", "1h"});
    await([&] { return child.out().find("output") != std::string::npos; });
    EXPECT_THAT(child.stop(SIGTERM).err, HasSubstr("the earlier results remain"));
    EXPECT_TRUE(results_in("a") == before);
}

} // namespace
} // namespace krene::test
