#pragma once

#include <krene/app/view/viewer.hpp>

#include <gtest/gtest.h>

#include <X11/Xlib.h>
#include <X11/extensions/XTest.h>

#include <atomic>
#include <chrono>
#include <cmath>
#include <future>
#include <numeric>
#include <thread>

#undef Status // Xlib's.

namespace krene::test {

using Pixel = app::Landmarks::Pixel;

/// Sits at the real window of a display without a window manager, and works it through the X server's own mouse.
class Operator final : public app::Desk {
public:
    Operator() = default;
    Operator(const Operator&) = delete;
    Operator& operator=(const Operator&) = delete;
    ~Operator() override { XCloseDisplay(display_); }

    /// Runs the viewer on this thread, and `script` beside it from the first picture on.
    void watch(const app::Options& options, const std::function<void()>& script) {
        std::future<void> done = std::async(std::launch::async, [&] {
            try {
                await("a picture", [&] { return !picture().layers.empty() && !status().knobs.empty(); });
                settle();
                script();
            } catch (const std::exception& error) {
                ADD_FAILURE() << error.what() << ". The viewer says: " << status().message;
            }
            stalls = false;
            wish([](app::Wishes& wishes) { wishes.quit = true; });
        });
        app::view(options, *this);
    }

    /// Throws if it does not come about in a minute.
    static void await(const std::string& what, const std::function<bool()>& condition) {
        for (int tries = 0; !condition(); ++tries) {
            if (tries == 12'000) {
                throw std::runtime_error("waited in vain for " + what);
            }
            std::this_thread::sleep_for(std::chrono::milliseconds(5));
        }
    }

    void await_time(double seconds) const {
        await("time to pass", [&, until = status().time + seconds] { return status().time >= until; });
    }

    [[nodiscard]] app::Picture picture() const {
        const std::lock_guard lock(mutex_);
        return picture_;
    }

    [[nodiscard]] app::Landmarks landmarks() const {
        const std::lock_guard lock(mutex_);
        return landmarks_;
    }

    [[nodiscard]] double knob(const std::string& label) const {
        const std::vector<app::Knob> knobs = status().knobs;
        return knobs.at(std::ranges::find(knobs, label, &app::Knob::label) - knobs.begin()).value;
    }

    [[nodiscard]] Pixel pixel_of(const Triple& place) const {
        const auto matrix = landmarks().projection;
        const auto row = [&](std::size_t r) {
            return std::inner_product(place.begin(), place.end(), &matrix.at(4 * r), matrix.at(4 * r + 3));
        };
        return {row(0) / row(3), row(1) / row(3)};
    }

    /// A share of the way along it.
    void click(const std::string& widget, double share = 0.5) {
        await("the widget " + widget, [&] { return landmarks().widgets.contains(widget); });
        const auto [low, high] = landmarks().widgets.at(widget);
        const Pixel at{std::lerp(low[0] + 1, high[0] - 1, share), (low[1] + high[1]) / 2};
        hold(at, at);
        release();
    }

    void hold(const Pixel& from, const Pixel& to, unsigned button = Button1) {
        move(from);
        XTestFakeButtonEvent(display_, button, True, 0);
        settle();
        move(to);
    }

    void release(unsigned button = Button1) {
        XTestFakeButtonEvent(display_, button, False, 0);
        settle();
    }

    void move(const Pixel& to) {
        XTestFakeMotionEvent(display_, -1, static_cast<int>(to[0]), static_cast<int>(to[1]), 0);
        settle();
    }

    /// Returns once the simulation stands still.
    void pause() {
        click("Pause");
        await("a pause", [&] { return status().steps_per_second == 0 && status().time == picture().time; });
    }

    void post(app::Picture& next) override {
        {
            const std::lock_guard lock(mutex_);
            picture_ = next;
        }
        Desk::post(next);
        await("the end of a stall", [&] { return !(is_stalled = stalls.load()); });
    }

    void drawn(const app::Landmarks& now) override {
        const std::lock_guard lock(mutex_);
        landmarks_ = now;
        ++frames_;
    }

    std::atomic<bool> stalls = false; ///< Holds the simulation's thread, as a very slow step would.
    std::atomic<bool> is_stalled = false;

private:
    /// Until the window has drawn a whole frame since the last event.
    void settle() {
        XSync(display_, False);
        await("the window", [&, until = frames_ + 3] { return frames_ >= until; });
    }

    Display* display_ = (XInitThreads(), XOpenDisplay(nullptr));
    mutable std::mutex mutex_;
    app::Picture picture_;
    app::Landmarks landmarks_;
    std::atomic<int> frames_ = 0;
};

} // namespace krene::test
