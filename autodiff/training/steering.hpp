#pragma once

#include <krene/autodiff/training/trial.hpp>

#include <cstdint>
#include <span>
#include <vector>

namespace krene {

/// The controllers of a batch during one run. Neighbouring worlds that share one are evaluated in one product.
class Steering {
public:
    /// Keeps `trials` and `columns`. Throws InputError for a controller that does not fit.
    Steering(std::span<const Trial> trials, const ObservedColumns& columns, int controls);

    /// The controls of `step`, from the observations after the step before it.
    std::vector<double> controls(std::int64_t step, std::span<const Trace> traces);

    /// Adds to `by_traces` what the derivative by the controls of `step` implies for the probes that they came from.
    void feed_back(std::int64_t step, std::span<const Trace> traces, std::span<const double> by_controls,
                   std::span<Trace> by_traces) const;

    /// Given a world's derivative by all its controls, finds that by its weights, and completes that by its target.
    void pull_back(std::size_t world, const Trace& trace, TrialGradient& gradient) const;

private:
    struct Group {
        const Network* network;
        Senses senses;
        std::size_t first;
        std::size_t end;
        std::vector<double> outputs{};

        [[nodiscard]] std::vector<double> inputs(std::int64_t step, std::span<const Trace> traces) const;
    };

    std::span<const Trial> trials_;
    const ObservedColumns& columns_;
    std::size_t controls_;
    std::vector<Group> groups_;
};

} // namespace krene
