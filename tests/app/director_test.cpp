// The simulation's side of the viewer, a set number of steps at a time.

#include <krene/app/view/director.hpp>
#include <krene/tests/app/program.hpp>
#include <krene/tests/app/view_scenes.hpp>
#include <krene/tests/random.hpp>

#include <gmock/gmock.h>

#include <cmath>

namespace krene::test {
namespace {

using app::Drag;
using app::Look;
using app::Wishes;

struct Theatre {
    explicit Theatre(app::Options given) : options(std::move(given)), director(options) {
        director.raise_curtain();
        play(0);
    }

    void play(int steps, const std::function<void(Wishes&)>& change = [](Wishes&) {}) {
        desk.wish([&](Wishes& wishes) {
            wishes.paused = true;
            wishes.requests.steps = steps;
            change(wishes);
        });
        director.play_frame(desk);
        desk.fetch(picture);
    }

    void turn(const std::string& label, double value, int steps = 0) {
        const std::vector<app::Knob> knobs = desk.status().knobs;
        play(steps, [&](Wishes& wishes) {
            wishes.requests.knobs[std::ranges::find(knobs, label, &app::Knob::label) - knobs.begin()] = value;
        });
    }

    [[nodiscard]] std::vector<Triple> points() const { return rows_in(picture.layers[0].frame.points); }

    app::Options options;
    app::Director director;
    app::Desk desk;
    app::Picture picture;
};

std::vector<app::Options> small_scenes() {
    return {shipped("tap_2d", {"viscoelastic.spacing=0.02", "fluid=[{box={min=[0, 0], max=[1, 0.1]}}]"}),
            shipped("jelly_drop", {"viscoelastic.spacing=0.025"}), shipped("floating_box", {"sph.spacing=0.02"}),
            shipped("flock", {"flock.count=200"}), shipped("rabbit_drop", {"body.spacing=0.07", "body.order=1"})};
}

TEST(Director, ASliderSetToItsOwnValueChangesNoBit) {
    for (const app::Options& options : small_scenes()) {
        Theatre plain(options);
        Theatre tuned(options);
        plain.play(30);
        tuned.play(15);
        const app::Knob knob = tuned.desk.status().knobs.at(0);
        tuned.turn(knob.label(), knob.value, 15);
        EXPECT_EQ(tuned.desk.status().message, "");
        EXPECT_TRUE(tuned.points() == plain.points()) << options.scene;
    }
}

TEST(Director, AnotherStepGoesOnFromTheSameTimeAndPlaces) {
    Theatre theatre(small_scenes()[0]);
    theatre.play(100);
    const app::Status before = theatre.desk.status();
    const std::vector<Triple> points = theatre.points();
    const double step = theatre.director.simulation().time_step;
    theatre.turn("viscoelastic.radius", 0.035);
    EXPECT_LT(theatre.director.simulation().time_step, 0.9 * step);
    EXPECT_TRUE(theatre.points() == points);
    theatre.play(1);
    EXPECT_NEAR(theatre.desk.status().time, before.time + step, step);
    EXPECT_LE(theatre.desk.status().particles - before.particles, 2);
}

TEST(Director, AnUnstableStatePausesWithAMessageAndCanBeReset) {
    app::Options options = pond();
    options.overrides.emplace_back("time.step=0.0005");
    Theatre theatre(options);
    theatre.turn("viscoelastic.stiffness", 1e6, 200);
    const app::Status failed = theatre.desk.status();
    EXPECT_TRUE(failed.has_failed);
    EXPECT_THAT(failed.message, testing::HasSubstr("blew up"));
    theatre.play(5);
    EXPECT_EQ(theatre.desk.status().time, failed.time);
    theatre.play(200, [](Wishes& wishes) { wishes.requests.restore_defaults = true; });
    EXPECT_EQ(theatre.desk.status().message, "");
    EXPECT_NEAR(theatre.desk.status().time, 0.1, 1e-12);
}

TEST(Director, AValueThatTheSceneRefusesIsSaidAndLeftOut) {
    Theatre theatre(shipped("flock", {"flock.count=50"}));
    theatre.turn("flock.radius", 1, 3);
    EXPECT_THAT(theatre.desk.status().message, testing::HasSubstr("separation_radius"));
    EXPECT_GT(theatre.desk.status().time, 0);
    theatre.turn("flock.cohesion", 2);
    EXPECT_EQ(theatre.desk.status().message, "");
}

TEST(Director, NoSliderOrFlingLeavesAPictureThatIsNotFinite) {
    Random random(5);
    for (const app::Options& options : small_scenes()) {
        SCOPED_TRACE(options.scene);
        Theatre theatre(options);
        const app::Backdrop backdrop = theatre.director.simulation().backdrop;
        int serial = 0;
        for (const app::Knob& knob : theatre.desk.status().knobs) {
            for (const double value : {knob.low, knob.high}) {
                const Drag::Kind kind = backdrop.look == Look::birds
                                            ? (serial % 2 == 0 ? Drag::Kind::boid : Drag::Kind::obstacle)
                                        : serial % 2 == 0 && !backdrop.bodies.empty() ? Drag::Kind::body
                                                                                      : Drag::Kind::fluid;
                const Drag fling{
                    kind, 0,       theatre.points()[0], {random.real(-1e9, 1e9), serial % 3 == 0 ? NAN : -HUGE_VAL, 1},
                    true, ++serial};
                theatre.play(0, [&](Wishes& wishes) { wishes.drag = fling; });
                theatre.turn(knob.label(), value, 6);
                EXPECT_TRUE(std::ranges::all_of(theatre.points(),
                                                [](const Triple& p) { return std::isfinite(p[0] + p[1] + p[2]); }));
                if (theatre.desk.status().has_failed) {
                    theatre.play(1, [](Wishes& wishes) { wishes.requests.restore_defaults = true; });
                    EXPECT_EQ(theatre.desk.status().message, "");
                }
            }
        }
    }
}

TEST(Director, AFlungBoardKeepsBothFluidsStable) {
    for (const app::Options& options : {pond(), shipped("floating_box", {"sph.spacing=0.02"})}) {
        Theatre theatre(options);
        const Triple start = mean_of(frame_in(theatre.picture, Look::bodies).points);
        theatre.play(400, [&](Wishes& wishes) { wishes.drag = Drag{Drag::Kind::body, 0, start, {0.15, 0.12, 0}}; });
        EXPECT_EQ(theatre.desk.status().message, "");
        EXPECT_NEAR(mean_of(frame_in(theatre.picture, Look::bodies).points)[0], 0.15, 0.04);
    }
}

using Gaits = Program;

TEST_F(Gaits, EveryChampionRunsBesideTheOthersAsFarAsItsFitness) {
    succeed(with({"evolve", KRENE_SCENES "/five_rod_fred.toml", "--out", "evolved"},
                 {"evolve.population=64", "evolve.generations=3", "evolve.champions=3", "time.end=2"}));
    app::Options options;
    options.scene = home / "evolved/scene.toml";
    app::Director director(options);
    director.raise_curtain();
    app::Picture picture;
    director.play_until(2, picture);
    const auto champions = json_in("evolved/summary.json")["results"]["champions"];
    ASSERT_EQ(champions.size(), 3);
    ASSERT_EQ(picture.layers.size(), 6);
    for (std::size_t k = 0; k < 3; ++k) {
        const std::string& label = picture.layers[k].label;
        EXPECT_THAT(champions[k]["file"].get<std::string>(), testing::EndsWith(label.substr(0, 7)));
        EXPECT_NEAR(std::stod(label.substr(8)), champions[k]["fitness"].get<double>(), 0.05);
    }
}

} // namespace
} // namespace krene::test
