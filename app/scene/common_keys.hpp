#pragma once

#include <krene/app/scene/keys.hpp>
#include <krene/core/geometry/shape.hpp>

#include <optional>

namespace krene::app {

struct Output {
    std::optional<double> interval;
    bool surface = false;
};

/// `[output]`. Only a fluid has a surface.
void declare_output(Keys& scene, Output& output, bool is_fluid = false);

/// `min` and `max`.
void declare_box(Keys& keys, Box& box);

/// One of `box`, `sphere`, `cylinder` and `mesh`.
void declare_shape(Keys& keys, Shape& shape);

} // namespace krene::app
