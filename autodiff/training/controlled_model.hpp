#pragma once

#include <krene/autodiff/training/controller.hpp>
#include <krene/core/model.hpp>

#include <memory>
#include <vector>

namespace krene {

/// `model`, steered by `controller` as in training. `target` may be empty. Throws InputError if they do not fit.
std::unique_ptr<Model> with_controller(std::unique_ptr<Model> model, Controller controller, std::vector<double> target);

} // namespace krene
