#include <krene/physics/elastic/newton.hpp>

#include <krene/core/error.hpp>

#include <fmt/format.h>

#include <utility>

namespace krene::elastic {

namespace {

/// Newton's method on the energy, with the exact Hessian.
///
/// A straight step along a rotation stretches a slender or incompressible body, and raises its energy even as it nears
/// the solution. A plain line search would creep. So a few steps may go uphill, and only if they then fail to beat the
/// best point does the search go back to it and backtrack (Chamberlain and others 1982).
class Minimiser {
public:
    Minimiser(System& system, const Vector& values, const Inertia& inertia)
        : system_(system), problem_(system.problem()), values_(values), inertia_(inertia) {}

    /// Starts from the better of the two.
    std::optional<Vector> from(const Vector& start, const Vector& guess) {
        Point now = at(start);
        if (Point other = guess.size() > 0 ? at(guess) : Point(); other.energy < now.energy) {
            now = std::move(other);
        }
        const double scale = system_.length(start);
        Point best = now;
        for (int iteration = 0, uphill = 0; iteration < (inertia_.factor > 0 ? 200 : 40) && now.is_valid();
             ++iteration) {
            const bool is_settling = take_chord(now);
            if (!is_settling && !take_newton(now)) {
                return std::nullopt;
            }
            const double enough = problem_.definition.solver.tolerance * std::max(scale, system_.length(now.x));
            if (shift_ == 0 && last_length_ <= enough + problem_.length_of(1e-14)) {
                return now.x + now.step;
            }
            if (is_settling || iteration == 0 || now.energy < best.energy) {
                best = now;
                uphill = 0;
            }
            now = ++uphill > 4 ? along(best, true) : along(now, false);
        }
        return std::nullopt;
    }

private:
    struct Point {
        Vector x;
        double energy = std::numeric_limits<double>::infinity();
        Vector gradient{};
        Vector step{};

        [[nodiscard]] bool is_valid() const { return std::isfinite(energy); }
    };

    Point at(Vector x) {
        Point point{std::move(x)};
        double energy = system_.energy({point.x, values_}, point.gradient);
        if (inertia_.factor > 0) {
            const Vector force = inertia_.factor * system_.mass_times(point.x - inertia_.target);
            energy += force.dot(point.x - inertia_.target) / 2;
            point.gradient += force;
        }
        point.energy = std::isfinite(energy) && point.gradient.allFinite() ? energy : point.energy;
        return point;
    }

    /// Near the solution the last factorisation still serves, for as long as its steps shrink fast. It must be from
    /// so near that it also vouches for the equilibrium's stability.
    bool take_chord(Point& point) {
        if (last_length_ == 0 || shift_ > 0 || !system_.is_direct()) {
            return false;
        }
        if (inertia_.factor == 0 && system_.length(point.x - factorised_at_) > 0.02 * system_.length(point.x)) {
            return false;
        }
        point.step = -point.gradient;
        const double length = system_.solve(point.step) ? system_.length(point.step) : last_length_;
        return length < 0.2 * std::exchange(last_length_, length);
    }

    /// Where the Hessian is not positive definite, enough of the mass is added to make it so.
    bool take_newton(Point& point) {
        const double least_shift = std::max({shift_ / 16, 1e-5 * problem_.rate_squared, 0.1 * inertia_.factor});
        const double progress = last_length_ > 0 ? last_length_ / system_.length(point.x) : 1;
        factorised_at_ = point.x;
        shift_ = 0;
        for (int tries = 0; tries < 16; ++tries, shift_ = std::max(6 * shift_, least_shift)) {
            point.step = -point.gradient;
            if (system_.factorise({point.x, values_}, inertia_.factor + shift_) &&
                system_.solve(point.step, std::clamp(progress, 1e-4, 1e-3))) {
                last_length_ = system_.length(point.step);
                if (shift_ > 0 && last_length_ < problem_.length_of(0.01)) {
                    leave_saddle(point);
                }
                return std::isfinite(last_length_);
            }
        }
        return false;
    }

    /// A column under too great a load is in equilibrium while it is straight. Inverse iteration finds how it buckles.
    void leave_saddle(Point& point) {
        Vector mode = linear::noise(system_.size(), 1, 1);
        for (int iteration = 0; iteration < 8; ++iteration) {
            mode = system_.mass_times(mode);
            if (!system_.solve(mode, 1e-3)) {
                return;
            }
            mode /= system_.length(mode);
        }
        const double curvature =
            mode.dot(system_.curvature({point.x, values_}, {mode, 0 * values_}).x) + inertia_.factor;
        for (double reach = problem_.length_of(0.02); curvature < 0 && reach > last_length_ + problem_.length_of(1e-6);
             reach /= 2) {
            const Vector step = point.step - std::copysign(reach, mode.dot(point.gradient)) * mode;
            if (at(point.x + step).energy < point.energy) {
                point.step = step;
                return;
            }
        }
    }

    Point along(const Point& start, bool must_descend) {
        const double slope = start.step.dot(start.gradient);
        double share = std::min(1.0, problem_.length_of(0.2) / system_.length(start.step));
        for (int tries = 0; tries < (must_descend || inertia_.factor > 0 ? 30 : 6); ++tries, share /= 2) {
            Point next = at(start.x + share * start.step);
            if (must_descend ? next.energy < start.energy + 1e-4 * share * slope : next.is_valid()) {
                last_length_ = must_descend || share < 1 ? 0 : last_length_;
                return next;
            }
        }
        return {};
    }

    System& system_;
    const Problem& problem_;
    const Vector& values_;
    const Inertia& inertia_;
    Vector factorised_at_;
    double shift_ = 0;
    double last_length_ = 0; ///< Of the last step, if it was taken whole.
};

/// Pins that move would crush the elements beside them, unless the rest of the body moves to first order too.
Vector predicted(System& system, const Setting& now, const Vector& values, const Inertia& inertia) {
    if (linear::times(system.problem().pins, values - now.a).isZero(0)) {
        return inertia.target;
    }
    Vector change = system.curvature(now, {0 * now.x, values - now.a}).x;
    return system.factorise(now, inertia.factor) && system.solve(change, 1e-6) ? Vector(now.x - change) : Vector();
}

constexpr const char* unstable = "the Hessian is not positive definite: the body is unstable there, or is not held";

} // namespace

Vector equilibrium(System& system, const Setting& start, const Vector& end, const Inertia& inertia) {
    const double longest = inertia.factor > 0 ? 1 : 1.0 / system.problem().definition.solver.load_steps;
    Setting now = start;
    double done = 0;
    double stride = longest;
    for (int failures = 0; done < 1;) {
        const double next = done + stride > 1 - 1e-9 ? 1 : done + stride;
        const Vector values = next == 1 ? end : Vector(start.a + next * (end - start.a));
        if (auto x = Minimiser(system, values, inertia).from(now.x, predicted(system, now, values, inertia))) {
            now = {std::move(*x), values};
            stride = std::min(2 * (next - done), longest);
            done = next;
        } else if (stride = (next - done) / 4; ++failures > 20 || stride < 1e-7 || start.a == end) {
            throw RunError(
                inertia.factor > 0
                    ? "Newton's method did not converge. Likely cause: time.step is too long, or an element is crushed"
                    : fmt::format("Newton's method did not converge beyond {:.3g}% of the load. Likely cause: the load "
                                  "crushes an element, or is more than the material can bear",
                                  100 * done));
        }
    }
    return now.x;
}

Vector equilibrium(System& system, const Vector& values) {
    const Setting rest{Vector::Zero(system.size()), system.problem().unloaded};
    return values == rest.a ? rest.x : equilibrium(system, rest, values);
}

void factorise_stable(System& system, const Setting& at, double shift) {
    if (!system.factorise(at, shift)) {
        throw RunError(unstable);
    }
}

Matrix solved(System& system, Matrix columns) {
    if (!system.solve(columns)) {
        throw RunError(unstable);
    }
    return columns;
}

} // namespace krene::elastic
