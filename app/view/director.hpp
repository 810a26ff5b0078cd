#pragma once

#include <krene/app/stopwatch.hpp>
#include <krene/app/view/album.hpp>
#include <krene/app/view/grip.hpp>
#include <krene/app/view/show.hpp>

namespace krene::app {

/// The simulation's side of the viewer. It runs on the thread that Kokkos was started on.
class Director {
public:
    static constexpr double frame_seconds = 1.0 / 60;

    /// Accepts the scene, or throws InputError.
    explicit Director(const Options& options);

    [[nodiscard]] const Simulation& simulation() const { return tuning_.simulation(); }
    [[nodiscard]] Album& album() { return album_; }

    /// Sets the show up, which may take long. Throws what a model's set-up throws.
    void raise_curtain() { show_ = show_of(simulation()); }

    /// Meets the wishes, steps for most of a frame or until it has caught up with the clock, and posts a picture. What
    /// goes wrong becomes a message. Returns false once it is to quit.
    bool play_frame(Desk& desk);

    /// Without a clock or a window. Throws RunError.
    void play_until(double time, Picture& picture);

private:
    [[nodiscard]] std::unique_ptr<Show> show_of(const Simulation& scene) const;
    bool meet(const Wishes& wishes);
    std::int64_t advance(const Wishes& wishes, double elapsed);
    void draw(Picture& picture, const Wishes& wishes);
    void update_status(const Wishes& wishes);

    Tuning tuning_;
    Album album_;
    std::vector<InputFile> champions_;
    std::unique_ptr<Show> show_;
    Grip grip_;
    Picture picture_;
    Status status_;
    Wishes last_wishes_{.mode = -1};
    double due_ = 0;             ///< The simulated time that the clock asks for.
    double drawing_seconds_ = 0; ///< Of the last picture.
    Stopwatch since_last_frame_;

    /// Since the rates were last worked out.
    struct Tally {
        Stopwatch watch;
        double time = 0;
        double steps = 0;
        double frames = 0;
    } tally_;
};

} // namespace krene::app
