#pragma once

#include <krene/core/batch.hpp>
#include <krene/tests/random.hpp>

#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <memory>
#include <numeric>

namespace krene::test {

using Values = std::vector<double>;

inline Values random_values(Random& random, std::size_t size, double scale) {
    Values values(size);
    std::generate(values.begin(), values.end(), [&] { return random.real(-scale, scale); });
    return values;
}

inline double inner(const Values& a, const Values& b) {
    return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

inline Values moved(Values values, double amount, const Values& direction) {
    std::transform(values.begin(), values.end(), direction.begin(), values.begin(),
                   [&](double value, double along) { return value + amount * along; });
    return values;
}

/// A batch whose loss is a fixed random combination of every probe at every step, under random controls.
class Experiment {
public:
    Experiment(std::unique_ptr<Batch> batch, int most_steps)
        : batch_(std::move(batch)), columns_(batch_->probe_columns().size()) {
        Random random(99);
        batch_->allocate(most_steps + 1, most_steps);
        weights_ = random_values(random, columns_ * most_steps, 1);
        controls = random_values(random, static_cast<std::size_t>(batch_->controls()) * most_steps, 1);
        // Off the lattice, where ties and clamps would put the run on a kink.
        for (const Batch::Parameter& parameter : batch_->parameters()) {
            if (parameter.name.starts_with("initial.")) {
                batch_->set_parameter(parameter.name, batch_->worlds() - 1,
                                      random_values(random, parameter.size, 0.003));
            }
        }
    }

    Batch& batch() { return *batch_; }

    /// Of the last world.
    double loss() {
        batch_->start();
        double sum = 0;
        double time = -1;
        weighed_.clear();
        for (int step = 0; step == 0 || !batch_->finished(); ++step) {
            batch_->step({step, step + 1, step}, in_last_world(controls, step, batch_->controls()));
            Values weights = in_last_world(weights_, step, columns_);
            weights[weights.size() - columns_] /= batch_->probe_columns()[0] == "p" ? 1000 : 1; // A pressure.
            if (batch_->times().back() == time) {
                std::fill(weights.begin(), weights.end(), 0);
            }
            time = batch_->times().back();
            const Values probes = batch_->sample_probes();
            for (std::size_t k = probes.size() - columns_; k < probes.size(); ++k) {
                sum = std::fma(weights[k], probes[k], sum);
            }
            weighed_.push_back(weights);
        }
        return sum;
    }

    /// Returns the derivative by the controls.
    Values reverse() {
        Values by_controls(controls.size());
        for (int step = static_cast<int>(weighed_.size()) - 1; step >= 0; --step) {
            const Values by_step = batch_->reverse(step, {step, step + 1, step}, weighed_[step]);
            std::copy(by_step.end() - batch_->controls(), by_step.end(),
                      by_controls.begin() + std::ptrdiff_t{step} * batch_->controls());
        }
        return by_controls;
    }

    Values controls;

private:
    [[nodiscard]] Values in_last_world(const Values& by_step, int step, std::size_t size) const {
        Values values(size * (batch_->worlds() - 1));
        for (std::size_t k = 0; k < size; ++k) {
            values.push_back(by_step.at(step * size + k));
        }
        return values;
    }

    std::unique_ptr<Batch> batch_;
    std::size_t columns_;
    Values weights_;
    std::vector<Values> weighed_;
};

/// The relative error along a random direction, at the best of several perturbations.
template <class Set>
double error_of(Experiment& experiment, const Values& at, const Values& gradient, double scale, const Set& set) {
    Random random(5);
    const Values direction = random_values(random, at.size(), scale);
    const double slope = inner(gradient, direction);
    double best = INFINITY;
    for (double h = 1e-3; h > 1e-9 && best > 1e-7; h /= 10) {
        set(moved(at, h, direction));
        const double above = experiment.loss();
        set(moved(at, -h, direction));
        const double difference = (above - experiment.loss()) / (2 * h);
        best = std::min(best, slope == difference ? 0 : std::abs(slope / difference - 1));
    }
    set(at);
    return best;
}

inline void expect_central_differences(std::unique_ptr<Batch> one_world, int most_steps, double tolerance) {
    Experiment experiment(std::move(one_world), most_steps);
    Batch& batch = experiment.batch();
    experiment.loss();
    const Values by_controls = experiment.reverse();
    std::map<std::string, Values> gradients;
    for (const auto& parameter : batch.parameters()) {
        gradients[parameter.name] = batch.gradient(parameter.name, 0);
    }
    batch.freeze_steps(true);
    for (const Batch::Parameter& parameter : batch.parameters()) {
        const std::string& name = parameter.name;
        const Values at = batch.parameter(name, 0);
        const double scale = parameter.positive ? at[0] : name == "initial.positions" ? 0.01 : 1;
        EXPECT_LT(error_of(experiment, at, gradients[name], scale,
                           [&](const Values& values) { batch.set_parameter(name, 0, values); }),
                  tolerance)
            << name;
    }
    if (batch.controls() > 0) {
        EXPECT_LT(error_of(experiment, Values(experiment.controls), by_controls, 1,
                           [&](const Values& values) { experiment.controls = values; }),
                  tolerance);
    }
}

} // namespace krene::test
