#include <krene/app/common_files.hpp>
#include <krene/app/runner.hpp>
#include <krene/app/units.hpp>
#include <krene/core/error.hpp>
#include <krene/tests/app/fake_model.hpp>
#include <krene/tests/core/io/files.hpp>

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include <random>
#include <sstream>

namespace krene::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class Runner : public testing::Test {
protected:
    /// Returns why the run is not complete, if it is not.
    std::string run(double end, double interval) {
        app::Simulation simulation;
        simulation.schedule = {end, interval};
        simulation.scene = scene;
        simulation.series = series;
        simulation.counts = {{.name = "fluid_particles", .value = particles}};
        simulation.make_model = [&] {
            before_step(0);
            return std::make_unique<FakeModel>(particles, before_step);
        };
        io::OutputFolder folder(out.path(), app::with_common_files(app::run_files(simulation), simulation), true);
        app::Restarter restarter("run", simulation, {}, folder);
        std::ostringstream log;
        app::Progress progress(log, app::Progress::Style::lines);
        return app::run(simulation, folder, restarter, progress, stop).failure.value_or("");
    }

    std::string run_with_room_for(std::size_t file_bytes, double end, double interval) {
        const FileSizeLimit limit(file_bytes);
        return message_of<RunError>([&] { throw RunError(run(end, interval)); });
    }

    /// Also checks that each frame holds the state at its time.
    [[nodiscard]] std::vector<double> frame_times() const {
        std::vector<double> times;
        for (const Frame& frame : read_series(out / "particles.pvd")) {
            EXPECT_TRUE(std::get<0>(frame.points.values) == std::vector<float>(3 * particles, frame.time));
            times.push_back(frame.time);
        }
        return times;
    }

    [[nodiscard]] nlohmann::json summary() const { return nlohmann::json::parse(read_text(out / "summary.json")); }

    Scratch out;
    std::string scene = "model = 'fake'\n";
    std::vector<std::string> series = app::Simulation().series;
    std::int64_t particles = 10;
    FakeModel::Hook before_step = [](std::int64_t) {};
    std::atomic<bool> stop = false;
};

TEST_F(Runner, LeavesFramesProbesSceneAndSummary) {
    ASSERT_EQ(run(1.25, 0.5), "");
    EXPECT_THAT(frame_times(), ElementsAre(0, 0.5, 1, 1.25));
    EXPECT_EQ(read_text(out / "scene.toml"), scene);

    const auto rows = read_rows(out / "probes.csv");
    ASSERT_EQ(rows.size(), 11);
    for (std::size_t step = 0; step < rows.size(); ++step) {
        EXPECT_THAT(rows[step], ElementsAre(step / 8.0, step / 4.0));
    }

    nlohmann::json json = summary();
    EXPECT_EQ(json["complete"], true);
    EXPECT_EQ(json["phase_seconds"]["forces"], 3);
    for (const char* key : {"/version", "/backend", "/ranks", "/threads", "/peak_memory_bytes", "/phase_seconds/setup",
                            "/phase_seconds/probes", "/phase_seconds/output_wait"}) {
        EXPECT_TRUE(json.contains(nlohmann::json::json_pointer(key))) << key;
    }
    EXPECT_EQ(json["results"].erase("particle_steps_per_second"), 1);
    EXPECT_EQ(json["results"].dump(), R"({"fluid_particles":10,"frames":4,"simulated_time":1.25,"steps":10})");
}

TEST_F(Runner, WritesEachSeriesFromItsOwnSnapshot) {
    series.emplace_back("body");
    ASSERT_EQ(run(1, 0.5), "");
    EXPECT_THAT(frame_times(), ElementsAre(0, 0.5, 1));
    const std::vector<Frame> frames = read_series(out / "body.pvd");
    ASSERT_EQ(frames.size(), 3);
    EXPECT_EQ(std::get<0>(frames[1].points.values), std::vector<float>(3 * particles, 1.5));
}

TEST_F(Runner, AStepLongerThanTheIntervalRepeatsNoFrame) {
    ASSERT_EQ(run(0.25, 0.01), "");
    EXPECT_THAT(frame_times(), ElementsAre(0, 0.125, 0.25));
}

TEST_F(Runner, ABlowUpKeepsWhatCameBefore) {
    before_step = [](std::int64_t step) {
        if (step == 7) {
            throw RunError("step 7: \"boom\"");
        }
    };
    EXPECT_EQ(run(2, 0.25), "step 7: \"boom\"");
    EXPECT_THAT(frame_times(), ElementsAre(0, 0.25, 0.5, 0.75));
    EXPECT_EQ(read_rows(out / "probes.csv").size(), 7);
    EXPECT_EQ(summary()["complete"], false);
    EXPECT_EQ(summary()["message"], "step 7: \"boom\"");
    EXPECT_EQ(summary()["results"]["frames"], 4);
}

TEST_F(Runner, AStopEndsTheRunAfterItsStep) {
    before_step = [&](std::int64_t step) { stop = step == 3; };
    EXPECT_THAT(run(2, 0.25), HasSubstr("interrupted after step 3"));
    EXPECT_THAT(frame_times(), ElementsAre(0, 0.25));
    EXPECT_EQ(read_rows(out / "probes.csv").size(), 4);
}

TEST_F(Runner, AFailedSetUpKeepsTheEarlierResults) {
    ASSERT_EQ(run(1, 0.5), "");
    const auto before = contents_of(out.path());
    before_step = [](std::int64_t) { throw std::bad_alloc(); };
    EXPECT_THROW(run(1, 0.5), std::bad_alloc);
    EXPECT_EQ(contents_of(out.path()), before);
}

TEST_F(Runner, AFullDiskIsAnErrorForEveryFile) {
    EXPECT_THAT(run_with_room_for(200, 1, 1), HasSubstr("summary.json"));
    EXPECT_THAT(run_with_room_for(3000, 1, 1), HasSubstr("restart/000001.h5"));
    EXPECT_THAT(run_with_room_for(30000, 200, 0.125), HasSubstr("particles.pvd"));
    EXPECT_EQ(summary()["results"]["frames"], frame_times().size());
    EXPECT_THAT(run_with_room_for(30000, 1000, 1000), HasSubstr("probes.csv"));
    EXPECT_EQ(read_rows(out / "probes.csv").size(), 1);
    particles = 10000;
    EXPECT_THAT(run_with_room_for(30000, 1, 1), HasSubstr("000000.vtu"));
    EXPECT_THAT(frame_times(), ElementsAre());
    scene.resize(4000, '#');
    EXPECT_THAT(run_with_room_for(3000, 1, 1), HasSubstr("scene.toml"));
    EXPECT_EQ(summary()["complete"], false);
}

TEST(Schedule, AMultipleOfTheIntervalEndsOnItsLastFrame) {
    std::mt19937 random(3);
    for (int trial = 0; trial < 2000; ++trial) {
        const auto thousandths = 1 + static_cast<std::int64_t>(random() % 500);
        const auto intervals = 1 + static_cast<std::int64_t>(random() % 5000);
        const app::Schedule schedule(intervals * thousandths / 1000.0, thousandths / 1000.0);
        ASSERT_EQ(schedule.frames(), intervals + 1);
        for (const std::int64_t frame : {std::int64_t{0}, intervals / 2, intervals}) {
            ASSERT_EQ(schedule.time(frame), frame * thousandths / 1000.0);
        }
    }
}

TEST(Schedule, HasADefaultAndLimits) {
    EXPECT_EQ(app::Schedule(0.7, std::nullopt).frames(), 101);
    EXPECT_EQ(app::Schedule(1, 1e9).frames(), 2);
    for (const double interval : {0.0, -1.0, 1e-6, 5e-324}) {
        EXPECT_THROW(app::Schedule(1, interval), InputError) << interval;
    }
}

TEST(Units, TimesReadAsPeopleAndSlurmWriteThem) {
    for (const auto& [text, seconds] : std::map<std::string, double>{{"90", 90},
                                                                     {"0.5s", 0.5},
                                                                     {"30m", 1800},
                                                                     {"1.5h", 5400},
                                                                     {"2d", 172800},
                                                                     {"59:30", 3570},
                                                                     {"12:00:01", 43201},
                                                                     {"1-02:03:04", 93784}}) {
        EXPECT_EQ(app::seconds_in(text, "--time"), seconds) << text;
    }
    for (const char* text : {"", "0", "-5", "5 min", "1-2", "1:2:3:4", "nan"}) {
        EXPECT_THROW(app::seconds_in(text, "--time"), InputError) << text;
    }
}

TEST(Progress, ALogGetsAFewPlainLinesAndATerminalABar) {
    const auto shown = [](app::Progress::Style style) {
        std::ostringstream out;
        app::Progress progress(out, style);
        for (int i = 1; i <= 1000; ++i) {
            progress.update(
                {.fraction = i / 1e3, .time = i / 1e2, .steps = i, .particle_steps = i * 1e5, .elapsed = i / 10.0});
        }
        progress.finish();
        return out.str();
    };
    const std::string log = shown(app::Progress::Style::lines);
    EXPECT_EQ(std::ranges::count(log, '\n'), 10);
    EXPECT_EQ(log.find_first_of("\r\x1b"), std::string::npos);
    EXPECT_THAT(log, HasSubstr(" 20%  t = 2 s  1 M particle-steps/s  1:20 left  step 200\n"));

    const std::string bar = shown(app::Progress::Style::bar);
    EXPECT_EQ(std::ranges::count(bar, '\n'), 1);
    EXPECT_THAT(bar, HasSubstr("\r[########--------]  50%"));
}

} // namespace
} // namespace krene::test
