#pragma once

#include <krene/app/simulation.hpp>
#include <krene/app/view/desk.hpp>

namespace krene::app {

/// What is on stage. After a call has thrown, only `retune` has left it as it was.
class Show {
public:
    virtual ~Show() = default;

    /// Goes on from the present state, under the same scene with other values.
    virtual void retune(const Simulation& simulation) = 0;

    [[nodiscard]] virtual double time() const = 0;
    [[nodiscard]] virtual bool reached(double target) const { return time() >= target * (1 - 1e-9); }
    [[nodiscard]] virtual std::int64_t particles() const = 0;
    [[nodiscard]] virtual int modes() const { return 0; }

    /// One step, as Model's.
    virtual void step(double target, const Touch& hand) = 0;

    /// Sets the layers, and anything in which it differs from the backdrop. Heeds the surface and the mode.
    virtual void draw(Picture& picture, const Wishes& wishes) = 0;
};

/// Any model, as `krene run` runs it.
std::unique_ptr<Show> make_running_show(const Simulation& simulation);

/// A creature with each of some genomes, or else with the scene's.
std::unique_ptr<Show> make_gait_show(const Simulation& simulation, const std::vector<InputFile>& genomes);

/// A soft body's modes, and its reduced and full solutions.
std::unique_ptr<Show> make_reduced_show(const Simulation& simulation);

} // namespace krene::app
