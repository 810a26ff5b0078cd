#include <krene/physics/elastic/integrator.hpp>

#include <krene/core/clock.hpp>
#include <krene/core/error.hpp>

#include <fmt/format.h>

namespace krene::elastic {

Motion Integrator::zero() const {
    const Vector none = Vector::Zero(system_.size());
    return {{none, 0 * system_.problem().values}, none, none, none, none};
}

Integrator::Weights Integrator::weights(std::int64_t step) const {
    if (step == 0) {
        return {};
    }
    const Definition& definition = system_.problem().definition;
    const double rate = (step == 1 ? 1 : 1.5) / definition.time->step.value();
    return {rate, step == 1 ? 1 : 4.0 / 3, step == 1 ? 0 : -1.0 / 3, rate * (rate + definition.body.damping)};
}

Motion Integrator::advance(std::int64_t step, const Motion& before, const Vector& values) {
    const Problem& problem = system_.problem();
    if (step == 0) {
        Motion start = zero();
        if (!problem.definition.time) {
            start.now = {equilibrium(system_, values), values};
            return start;
        }
        start.now.a = problem.unloaded;
        if (const Triple& velocity = problem.definition.body.velocity; velocity != Triple{}) {
            start.velocity = system_.coordinates_of(
                linear::vector_of(velocity).head(problem.dimensions()).replicate(problem.pattern.rows(), 1));
        }
        return start;
    }
    const Weights k = weights(step);
    const Vector base = k.last * before.now.x + k.earlier * before.earlier_x;
    const Inertia inertia{k.inertia,
                          base + k.rate / k.inertia * (k.last * before.velocity + k.earlier * before.earlier_velocity)};
    try {
        const Vector x = equilibrium(system_, before.now, values, inertia);
        return {{x, values}, k.rate * (x - base), before.now.x, before.velocity, k.inertia * (x - inertia.target)};
    } catch (const RunError& error) {
        throw RunError(fmt::format("at step {} (t = {:.6g} s): {}", step,
                                   static_cast<double>(step) * *problem.definition.time->step, error.what()));
    }
}

/// The step solves g(x, a) + inertia M (x - target) = 0, so one solve with its Hessian carries a derivative back.
Vector Integrator::reverse(std::int64_t step, const Motion& after, Motion& by_motion) {
    if (step == 0 && system_.problem().definition.time) {
        return 0 * after.now.a;
    }
    const Weights k = weights(step);
    factorise_stable(system_, after.now, k.inertia);
    const Vector multiplier = solved(system_, by_motion.now.x + k.rate * by_motion.velocity);
    Vector by_values = by_motion.now.a - system_.curvature(after.now, {multiplier, 0 * after.now.a}).a;

    const Vector momentum = system_.mass_times(multiplier);
    const Vector by_base = k.inertia * momentum - k.rate * by_motion.velocity;
    by_motion = {{k.last * by_base + by_motion.earlier_x, 0 * after.now.a},
                 k.last * k.rate * momentum + by_motion.earlier_velocity,
                 k.earlier * by_base,
                 k.earlier * k.rate * momentum};
    return by_values;
}

std::int64_t Integrator::steps() const {
    const std::optional<Time>& time = system_.problem().definition.time;
    return time ? static_cast<std::int64_t>(Clock(time->step).steps_to(time->end).value()) : 0;
}

std::vector<Motion> Integrator::run(const Vector& values, int most) {
    std::vector<Motion> kept;
    Motion motion;
    for (std::int64_t step = 0; step <= steps(); ++step) {
        motion = advance(step, motion, values);
        if (step * most >= (std::ssize(kept) + 1) * steps()) {
            kept.push_back(motion);
        }
    }
    return kept;
}

} // namespace krene::elastic
