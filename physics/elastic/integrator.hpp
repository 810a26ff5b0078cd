#pragma once

#include <krene/physics/elastic/newton.hpp>

namespace krene::elastic {

/// The body after a step, in a system's coordinates. It also holds the derivatives by one.
struct Motion {
    Setting now;
    Vector velocity;
    Vector earlier_x;
    Vector earlier_velocity;
    Vector inertia{}; ///< The acceleration and the damping, whose product with the mass balances the energy's gradient.
};

/// The second-order backward difference formula, after one step of the first order. Each step minimises an energy. Step
/// 0 is the start, or for a problem without time the equilibrium.
class Integrator {
public:
    /// The system must outlive it. The problem's time has a step.
    explicit Integrator(System& system) : system_(system) {}

    [[nodiscard]] Motion zero() const;

    /// Step 0 takes no notice of `before`. Throws RunError if there is no convergence.
    Motion advance(std::int64_t step, const Motion& before, const Vector& values);

    /// Turns the derivatives by the motion `after` a step into those by the one before, and returns that by the values.
    Vector reverse(std::int64_t step, const Motion& after, Motion& by_motion);

    /// The steps of a whole run, and up to `most` of its motions, evenly spread and with the last.
    [[nodiscard]] std::int64_t steps() const;
    std::vector<Motion> run(const Vector& values, int most);

private:
    /// A rate of change is rate (y - last y_last - earlier y_earlier).
    struct Weights {
        double rate = 0;
        double last = 0;
        double earlier = 0;
        double inertia = 0;
    };

    [[nodiscard]] Weights weights(std::int64_t step) const;

    System& system_;
};

} // namespace krene::elastic
