#pragma once

#include <krene/app/scene/keys.hpp>
#include <krene/core/geometry/shape.hpp>

#include <optional>

namespace krene::app {

struct Output {
    std::optional<double> interval;
    bool surface = false;
    Keys::List<std::string> fields{};
    int thin = 1;
};

/// `[output]`. Only particles have fields to choose and can be thinned, and only a fluid has a surface.
void declare_output(Keys& scene, Output& output, bool has_particles = false, bool is_fluid = false);

void declare_box(Keys& keys, Box& box);
void declare_sphere(Keys& keys, Sphere& sphere);
void declare_cylinder(Keys& keys, Cylinder& cylinder);

/// One of `box`, `sphere`, `cylinder` and `mesh`.
void declare_shape(Keys& keys, Shape& shape);

} // namespace krene::app
