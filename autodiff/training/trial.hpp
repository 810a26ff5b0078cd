#pragma once

#include <krene/autodiff/training/controller.hpp>
#include <krene/autodiff/training/objective.hpp>

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace krene {

/// Values of a Batch's parameters, by name.
using ParameterValues = std::map<std::string, std::vector<double>, std::less<>>;

/// The parameter that controllers see as the target.
inline constexpr const char* target_parameter = "target.center";

/// What one world runs with.
struct Trial {
    const Controller* controller = nullptr;
    ParameterValues parameters{};   ///< The others keep the values that the batch came with.
    std::vector<double> controls{}; ///< Added to the controller's, from step 0 for as long as they last.
};

/// A trial's score, and the derivative of its loss by everything in the trial.
struct TrialGradient {
    Score score;
    std::vector<double> weights;
    ParameterValues parameters;
    std::vector<double> controls;
};

/// What training finds.
struct Candidate {
    std::optional<Controller> controller{};
    ParameterValues parameters{};

    /// The trial refers to this candidate. An empty `target` leaves the batch's own.
    [[nodiscard]] Trial trial(const std::vector<double>& target = {}) const {
        Trial result{.controller = controller ? &*controller : nullptr, .parameters = parameters};
        if (!target.empty()) {
            result.parameters[target_parameter] = target;
        }
        return result;
    }
};

} // namespace krene
