#pragma once

// All that passes between the simulation's thread and the window's. Neither ever waits for the other's work.

#include <krene/app/view/picture.hpp>

#include <mutex>
#include <utility>

namespace krene::app {

/// The last thing that the mouse took hold of.
struct Drag {
    enum class Kind : std::uint8_t { fluid, boid, body, obstacle, target };

    Kind kind = Kind::fluid;
    std::int64_t number = 0; ///< Of the body or the obstacle, or the boid's id.
    Triple from{};
    Triple to{};
    bool is_held = true;
    int serial = 0; ///< Counts the drags.
};

/// What is done once.
struct Requests {
    std::map<std::size_t, double> knobs{}; ///< By their number.
    int steps = 0;
    bool reset = false;
    bool restore_defaults = false;
    bool save_scene = false;
};

struct Wishes {
    bool quit = false;
    bool paused = false;
    double pace = 1; ///< Simulated seconds a second, at most.
    std::optional<bool> surface{};
    std::optional<bool> taps_open{};
    int mode = 0;
    std::optional<Drag> drag{};
    Requests requests{};
};

struct Status {
    std::string title{};
    std::string message = "Setting up";
    bool has_failed = false; ///< The message is then why, and only a reset goes on.
    double time = 0;
    std::int64_t particles = 0;
    double steps_per_second = 0;
    double frames_per_second = 0;
    double pace = 0;
    std::vector<Knob> knobs{};
    std::optional<bool> surface{}; ///< Unset where there can be none.
    std::optional<bool> taps_open{};
    int modes = 0;
};

/// Where things are in the window, in pixels, for whatever drives the window from outside.
struct Landmarks {
    using Pixel = std::array<double, 2>;

    std::map<std::string, std::array<Pixel, 2>> widgets{}; ///< Their corners, by label.
    std::array<double, 16> projection{};                   ///< From the scene, by rows, with the divisor last.
};

class Desk {
public:
    Desk() = default;
    Desk(const Desk&) = delete;
    Desk& operator=(const Desk&) = delete;
    virtual ~Desk() = default;

    /// Swaps it for one that is no longer needed.
    virtual void post(Picture& picture) {
        const std::lock_guard lock(mutex_);
        std::swap(picture, picture_);
        is_fresh_ = true;
    }

    /// Likewise, if there is a new one.
    bool fetch(Picture& picture) {
        const std::lock_guard lock(mutex_);
        if (is_fresh_) {
            std::swap(picture, picture_);
        }
        return std::exchange(is_fresh_, false);
    }

    void report(const Status& status) {
        const std::lock_guard lock(mutex_);
        status_ = status;
    }

    [[nodiscard]] Status status() const {
        const std::lock_guard lock(mutex_);
        return status_;
    }

    /// Calls `change(wishes)`, and returns what they then are.
    template <class Change>
    Wishes wish(const Change& change) {
        const std::lock_guard lock(mutex_);
        change(wishes_);
        return wishes_;
    }

    /// The requests then count as met.
    Wishes take_wishes() {
        const std::lock_guard lock(mutex_);
        Wishes wishes = wishes_;
        wishes_.requests = {};
        return wishes;
    }

    /// The window calls it after each of its frames.
    virtual void drawn(const Landmarks& /*landmarks*/) {}

private:
    mutable std::mutex mutex_;
    Picture picture_;
    bool is_fresh_ = false;
    Status status_;
    Wishes wishes_;
};

} // namespace krene::app
