#pragma once

#include <krene/autodiff/training/network.hpp>
#include <krene/autodiff/training/trace.hpp>

#include <span>
#include <string>
#include <vector>

namespace krene {

/// A network that sets the controls of each step from the observation before it.
struct Controller {
    struct Input {
        std::string column;
        double min = -1; ///< This range is scaled to [-1, 1]. If it is a point, the input is the offset from it.
        double max = 1;
    };

    std::vector<Input> inputs;
    Network network;
};

/// Picks and scales a controller's inputs from observations.
class Senses {
public:
    /// Throws InputError if the controller does not fit a model with these columns and controls.
    Senses(const Controller& controller, const ObservedColumns& columns, int controls);

    /// Whether the inputs are the same in every step.
    [[nodiscard]] bool is_steady() const { return is_steady_; }
    [[nodiscard]] bool has_feedback() const { return has_feedback_; }

    void append_inputs(std::span<const double> observation, std::vector<double>& inputs) const;

    /// Adds to `by_observation` what a derivative by one sample's inputs implies.
    void pull_back(std::span<const double> by_inputs, std::span<double> by_observation) const;

private:
    struct Sense {
        std::size_t column;
        double center;
        double gain;
    };

    std::vector<Sense> senses_;
    bool is_steady_ = true;
    bool has_feedback_ = false;
};

} // namespace krene
