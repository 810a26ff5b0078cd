#pragma once

#include <array>
#include <variant>

namespace krene {

/// A point or vector as a scene gives it. In 2D the last component is zero.
using Triple = std::array<double, 3>;

struct Box {
    Triple min{};
    Triple max{};
};

/// A disc in 2D.
struct Sphere {
    Triple center{};
    double radius = 0;
};

/// Flat-ended, between the centres of its two ends. 3D only.
struct Cylinder {
    Triple from{};
    Triple to{};
    double radius = 0;
};

using Shape = std::variant<Box, Sphere, Cylinder>;

} // namespace krene
