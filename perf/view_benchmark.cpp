// The simulation's side of the viewer, paced as in a window: the time that a frame's steps and picture take.

#include <krene/app/view/director.hpp>
#include <krene/core/runtime.hpp>

#include <benchmark/benchmark.h>

#include <thread>

namespace {

using namespace krene;

/// The frames follow so many simulated milliseconds.
void frames(benchmark::State& state, const std::string& scene, bool surface) {
    app::Options options;
    options.scene = std::string(KRENE_SCENES "/") + scene + ".toml";
    app::Director director(options);
    director.raise_curtain();
    app::Picture picture;
    director.play_until(1e-3 * static_cast<double>(state.range(0)), picture);
    app::Desk desk;
    desk.wish([&](app::Wishes& wishes) { wishes.surface = surface; });
    for (int frame = 0; frame < 3; ++frame) {
        director.play_frame(desk);
    }
    const double start = desk.status().time;
    const app::Stopwatch whole;
    double busy = 0;
    double pictures = 0;
    for ([[maybe_unused]] auto iteration : state) {
        const app::Stopwatch watch;
        director.play_frame(desk);
        busy += watch.seconds();
        pictures += desk.fetch(picture) ? 1 : 0;
        std::this_thread::sleep_for(std::chrono::duration<double>(app::Director::frame_seconds - watch.seconds()));
    }
    state.counters = {{"particles", static_cast<double>(desk.status().particles)},
                      {"ms_a_picture", 1e3 * busy / pictures},
                      {"pictures_a_second", pictures / whole.seconds()},
                      {"pace", (desk.status().time - start) / whole.seconds()}};
}

} // namespace

int main(int argc, char** argv) {
    const Runtime runtime(argc, argv);
    benchmark::Initialize(&argc, argv);
    const auto add = [](const std::string& scene, int milliseconds, bool surface) {
        benchmark::RegisterBenchmark(("view/" + scene + (surface ? "/surface" : "")).c_str(), frames, scene, surface)
            ->Arg(milliseconds)
            ->Iterations(180)
            ->UseRealTime()
            ->Unit(benchmark::kMillisecond);
    };
    add("starlings", 10'000, false);
    for (const bool surface : {false, true}) {
        add("harbour", 5000, surface);
        add("tap_2d", 2000, surface);
        add("tap_3d", 1000, surface);
    }
    benchmark::RunSpecifiedBenchmarks();
    benchmark::Shutdown();
}
