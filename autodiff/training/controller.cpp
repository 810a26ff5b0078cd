#include <krene/autodiff/training/controller.hpp>

#include <krene/core/error.hpp>

#include <fmt/format.h>

namespace krene {

Senses::Senses(const Controller& controller, const ObservedColumns& columns, int controls) {
    if (controller.network.widths.back() != controls) {
        throw InputError(fmt::format("the controller has {} outputs, but the scene's actuators take {}",
                                     controller.network.widths.back(), controls));
    }
    for (const auto& [name, min, max] : controller.inputs) {
        const std::size_t column = columns.find(name);
        senses_.push_back({.column = column, .center = (min + max) / 2, .gain = max > min ? 2 / (max - min) : 1});
        if (column < columns.first_target()) {
            is_steady_ = false;
            has_feedback_ = has_feedback_ || column != ObservedColumns::time;
        }
    }
}

void Senses::append_inputs(std::span<const double> observation, std::vector<double>& inputs) const {
    for (const auto& [column, center, gain] : senses_) {
        inputs.push_back((observation[column] - center) * gain);
    }
}

void Senses::pull_back(std::span<const double> by_inputs, std::span<double> by_observation) const {
    for (std::size_t i = 0; i < senses_.size(); ++i) {
        by_observation[senses_[i].column] += by_inputs[i] * senses_[i].gain;
    }
}

} // namespace krene
