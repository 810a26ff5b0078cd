#pragma once

#include <krene/app/scene/keys.hpp>
#include <krene/core/geometry/shape.hpp>

#include <optional>

namespace krene::app {

struct Output {
    std::optional<double> interval;
};

/// `[output]`
void declare_output(Keys& scene, Output& output);

/// `min` and `max`.
void declare_box(Keys& keys, Box& box);

/// One of `box`, `sphere`, `cylinder` and `mesh`.
void declare_shape(Keys& keys, Shape& shape);

} // namespace krene::app
