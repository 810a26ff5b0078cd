// The real window under real mouse events. What is asserted is the simulation.

#include <krene/app/models.hpp>
#include <krene/tests/app/program.hpp>
#include <krene/tests/app/view_scenes.hpp>

#include <gmock/gmock.h>

#include <fstream>

#include <krene/tests/app/operator.hpp> // Last, for Xlib's macros.

namespace krene::test {
namespace {

using app::Look;
using testing::HasSubstr;

class Viewer : public Program {
protected:
    [[nodiscard]] Frame frame(Look look) const { return frame_in(user.picture(), look); }

    [[nodiscard]] std::ptrdiff_t particles_in(const Box& box) const {
        return std::ranges::count_if(rows_in(frame(Look::particles).points), [&](const Triple& p) {
            return p[0] > box.min[0] && p[0] < box.max[0] && p[1] > box.min[1] && p[1] < box.max[1];
        });
    }

    void drag(const Triple& from, const Triple& to) { user.hold(user.pixel_of(from), user.pixel_of(to)); }

    Operator user;
};

TEST_F(Viewer, TheBoardMovesParticlesAndStaysInTheSavedScene) {
    app::Options options = pond();
    options.out = home / "album";
    user.watch(options, [&] {
        const Box goal{{0.81, 0.06, 0}, {0.99, 0.14, 0}};
        EXPECT_GT(particles_in(goal), 25);
        const std::int64_t count = user.status().particles;
        drag({0.6, 0.45, 0}, {0.9, 0.1, 0});
        user.release();
        user.await("the board", [&] { return mean_of(frame(Look::bodies).points)[1] < 0.105; });
        EXPECT_NEAR(mean_of(frame(Look::bodies).points)[0], 0.9, 0.01);
        EXPECT_EQ(particles_in(goal), 0);
        EXPECT_EQ(user.status().particles, count);

        user.click("viscoelastic.friction", 1);
        user.await("the friction", [&] { return user.knob("viscoelastic.friction") == 1; });
        user.click("Scene");
        user.await("the scene", [&] { return user.status().message.starts_with("Saved"); });
        EXPECT_NEAR(mean_of(frame(Look::bodies).points)[0], 0.9, 0.01);
    });
    const app::Document saved(read_text(home / "album/scene-001.toml"), "saved");
    const app::SceneValues values = app::prepare(saved).backdrop.values;
    EXPECT_EQ(values.at("viscoelastic.friction")[0], 1);
    EXPECT_NEAR(values.at("body[0].box.min")[0], 0.8, 0.01);
}

TEST_F(Viewer, TheTapChangesTheCountAtTheRateOfItsSlider) {
    user.watch(pond(), [&] {
        const auto poured_a_second = [&] {
            const app::Status before = user.status();
            user.await_time(0.5);
            const app::Status after = user.status();
            return static_cast<double>(after.particles - before.particles) * 0.02 * 0.02 / (after.time - before.time);
        };
        EXPECT_EQ(poured_a_second(), 0);
        user.click("Taps open");
        user.await("the tap", [&] { return user.status().taps_open == true; });
        EXPECT_NEAR(poured_a_second(), 0.05, 0.003);

        user.click("tap[0].rate", 0.35);
        user.await("the rate", [&] { return user.knob("tap[0].rate") < 0.03; });
        EXPECT_NEAR(poured_a_second(), user.knob("tap[0].rate"), 0.003);

        user.click("Taps open");
        user.await("the tap", [&] { return user.status().taps_open == false; });
        EXPECT_EQ(poured_a_second(), 0);
    });
}

TEST_F(Viewer, ASliderChangesTheParameterOfTheRunningFluid) {
    user.watch(pond(), [&] {
        user.await_time(0.2);
        EXPECT_LT(mean_of(frame(Look::particles).points)[1], 0.12);
        user.click("gravity.y", 0.75);
        user.await("gravity", [&] { return user.knob("gravity.y") > 5; });
        EXPECT_GT(user.status().time, 0.2);
        user.await("the fluid to rise", [&] { return mean_of(frame(Look::particles).points)[1] > 0.6; });
    });
}

TEST_F(Viewer, TheMouseDragsTheFluidInThreeDimensions) {
    user.watch(shipped("tap_3d", {"viscoelastic.spacing=0.025", "tap=[]", "body=[]", "probe=[]", "gravity=[0, 0, 0]",
                                  "fluid=[{box={min=[0.1, 0.15, 0.2], max=[0.3, 0.35, 0.4]}}]"}),
               [&] {
                   user.await_time(0.2);
                   EXPECT_NEAR(mean_of(frame(Look::particles).points)[0], 0.2, 1e-3);
                   drag({0.2, 0.25, 0.3}, {0.7, 0.25, 0.3});
                   user.await("the fluid to follow", [&] { return mean_of(frame(Look::particles).points)[0] > 0.23; });
                   user.release();
                   EXPECT_GT(app::rows_of(frame(Look::surface).points), 100);
               });
}

TEST_F(Viewer, PausesStepsResetsAndSavesPicturesAndFilms) {
    app::Options options = pond();
    options.out = home / "album";
    user.watch(options, [&] {
        user.click("Film");
        user.await_time(0.1);
        user.click("End film");
        user.pause();
        const double paused_at = user.status().time;
        user.click("Picture");
        user.click("Smooth surface");
        user.await("metaballs", [&] { return user.picture().metaballs.has_value(); });
        user.click("Picture");
        user.click("Smooth surface");
        user.await("particles", [&] { return !user.picture().metaballs; });
        user.click("colour");
        user.click("id");
        user.click("Picture");
        EXPECT_EQ(user.status().time, paused_at);

        user.click("Step");
        user.await("a step", [&] { return user.status().time > paused_at; });
        EXPECT_LT(user.status().time, paused_at + 0.002);
        user.click("Reset");
        user.await("the start", [&] { return user.status().time == 0; });
    });
    const auto album = contents_of(home / "album");
    EXPECT_THAT(album.at("film-001.ogv"), testing::StartsWith("OggS"));
    EXPECT_THAT(album.at("picture-001.png"), testing::StartsWith("\x89PNG"));
    EXPECT_TRUE(album.at("picture-001.png") != album.at("picture-002.png"));
    EXPECT_TRUE(album.at("picture-001.png") != album.at("picture-003.png"));
}

TEST_F(Viewer, TheCameraAnswersWhileAStepTakesForEver) {
    user.watch(shipped("flock"), [&] {
        user.stalls = true;
        user.await("the stall", [&] { return user.is_stalled.load(); });
        const Triple corner{20, -20, 20};
        const Pixel before = user.pixel_of(corner);
        user.hold({50, 50}, {150, 50}, Button3);
        user.release(Button3);
        EXPECT_GT(std::abs(user.pixel_of(corner)[0] - before[0]), 20);
    });
}

TEST_F(Viewer, AFlocksObstacleIsDraggedAndABoidIsPushedAndFollowed) {
    user.watch(shipped("flock", {"flock.count=1", "probe=[]", "flock.heading=[0, 0, 1]",
                                 "flock.start={sphere={center=[12, 0, -10], radius=0.1}}"}),
               [&] {
                   user.pause();
                   drag({0, 0, 0}, {-10, 0, 0});
                   user.release();
                   user.await("the obstacle", [&] { return mean_of(frame(Look::obstacles).points)[0] < -7; });

                   const Triple boid = mean_of(frame(Look::birds).points);
                   drag(boid, {boid[0] - 8, boid[1], boid[2]});
                   user.wish([](app::Wishes& wishes) { wishes.requests.steps = 1; }); // The mouse is busy.
                   user.await("the push", [&] { return mean_of(frame(Look::birds).fields[1])[0] < -4; });
                   user.release();

                   user.click("Follow");
                   user.click("Play");
                   user.await_time(0.5);
                   user.pause();
                   user.move({0, 0});
                   EXPECT_NEAR(user.pixel_of(mean_of(frame(Look::birds).points))[0], 560, 1);
               });
}

TEST_F(Viewer, AControllerFollowsTheTargetThatIsDragged) {
    std::ofstream(home / "leaning.json")
        << R"({"format": "krene-controller", "version": 1, "parameters": {}, "network": {
        "inputs": [{"name": "target.x", "min": 0.05, "max": 0.45}], "activation": "linear",
        "layers": [{"weights": [[1], [0], [0]], "biases": [0, 1.6, 0]}]}})";
    const app::Options options =
        shipped("fountain", {"controller={}", "controller.file=" + (home / "leaning.json").string()});
    user.watch(options, [&] {
        const auto aim_at = [&](const Triple& place) {
            drag(*user.picture().target, place);
            user.release();
            user.await("the target", [&] { return std::abs(user.picture().target->at(0) - place[0]) < 0.07; });
            user.await_time(0.3);
            double sum = 0; // Over the particles that rise, of the velocity along x.
            double count = 0;
            for (const Triple& velocity : rows_in(frame(Look::particles).fields[1])) {
                sum += velocity[1] > 1 ? velocity[0] : 0;
                count += velocity[1] > 1 ? 1 : 0;
            }
            return sum / count;
        };
        EXPECT_LT(aim_at({0.05, 0.6, 0.25}), -0.1);
        EXPECT_GT(aim_at({0.45, 0.6, 0.25}), 0.1);
    });
}

TEST_F(Viewer, AnActuationMovesTheReducedBodyAndTheFullOneAlike) {
    user.watch(shipped("rabbit_spring", {"body.spacing=0.05"}), [&] {
        const auto reach = [&](std::size_t layer) {
            return std::ranges::max(rows_in(user.picture().layers.at(layer).frame.fields[0]))[0];
        };
        EXPECT_LT(reach(1), 1e-6);
        user.click("spring[0].rest_length", 0.5);
        user.await("the full solve", [&] { return reach(1) > 0.05; });
        EXPECT_NEAR(reach(1), (0.52 - user.knob("spring[0].rest_length")) / 2, 0.02);
        EXPECT_NEAR(reach(0), reach(1), 0.01);
        ASSERT_EQ(user.status().modes, 2);
        user.click("mode", 0.9);
        user.await("the second direction", [&] { return user.picture().layers[2].label.starts_with("direction 2"); });
        user.await("it to swing", [&, then = rows_in(user.picture().layers[2].frame.points)] {
            return rows_in(user.picture().layers[2].frame.points) != then;
        });
    });
}

TEST_F(Viewer, RecordsWithoutAWindowAndLosesNoFile) {
    const Words command = with({"view", KRENE_SCENES "/flock.toml"}, {"time.end=1"});
    succeed(command + Words{"--record", "a b.PNG"});
    succeed(command + Words{"--record", "a.ogv"});
    EXPECT_THAT(read_text(home / "a b.PNG"), testing::StartsWith("\x89PNG"));
    EXPECT_THAT(read_text(home / "a.ogv"), testing::StartsWith("OggS"));
    EXPECT_THAT(refusal(command + Words{"--record", "a.ogv"}), HasSubstr("--overwrite"));
    EXPECT_THAT(refusal(command + Words{"--record", "a.gif"}), HasSubstr(".png"));
    EXPECT_THAT(refusal(command + Words{"--record", "absent/a.png"}), HasSubstr("folder"));
}

TEST_F(Viewer, WithoutADisplayPointsToRunAndParaView) {
    const Outcome outcome = Child({"env", "-u", "DISPLAY", KRENE_PROGRAM, "view", pond().scene}, home.path()).wait();
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.err, testing::AllOf(HasSubstr("no display"), HasSubstr("krene run"), HasSubstr("ParaView")));
    EXPECT_TRUE(contents_of(home.path()).empty());
}

} // namespace
} // namespace krene::test
