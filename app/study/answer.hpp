#pragma once

#include <krene/core/distributed/ranks.hpp>
#include <krene/core/model.hpp>

namespace krene::app::study {

/// What a few steps did to the particles' velocities, in few enough numbers to keep.
struct Answer {
    /// Each component of each velocity is added to one of these, with a sign. Both follow from the particle's id, so
    /// the distance between two sketches estimates that between two whole fields (Charikar and others 2002).
    std::vector<double> sketch;

    /// How far the steps moved the sketch. For a scene at rest, what a thousandth of its top speed would.
    double scale = 0;

    /// How far `other` is from this one, as a share of what the steps changed.
    [[nodiscard]] double distance_to(const Answer& other) const;

    /// Rounding stays well below this, and an error in the physics of a few particles does not.
    static constexpr double tolerance = 0.01;
};

/// All the model's ranks call these. The first returns the sum of the particles of each step.
double take_steps(Model& model, int steps);
Answer step_to_answer(Model& model, const Ranks& ranks, int steps, double top_speed);

} // namespace krene::app::study
