#pragma once

#include <krene/core/geometry/shape.hpp>

namespace krene {

/// Degrees about x, y and z, or about z alone.
using Angles = std::optional<std::vector<double>>;

inline Triple triple_of(const Angles& angles) {
    if (!angles) {
        return {};
    }
    return angles->size() == 3 ? Triple{(*angles)[0], (*angles)[1], (*angles)[2]} : Triple{0, 0, angles->at(0)};
}

/// A rigid body. With a density it is free. Without one it follows a path, which by default stands still: at the time
/// t it has moved by velocity t + stroke w and turned by spin t + swing w, where
/// w = sin(360 t / period + phase) - sin(phase).
struct Body {
    Shape shape;
    std::optional<double> density{};
    Angles rotate{};       ///< At the start, about its centroid, and about each axis in turn.
    Triple velocity{};     ///< A free body's at the start.
    Angles spin{};         ///< A rotation vector a second, likewise.
    double friction = 0.5; ///< Coulomb's, on walls, obstacles and other bodies. A pair takes the lesser.

    Triple stroke{};
    Angles swing{}; ///< A rotation vector.
    std::optional<double> period{};
    double phase = 0;
    std::optional<double> stop{};  ///< The time from which it stands still.
    std::optional<Triple> pivot{}; ///< Unset, its centroid.
    bool hollow = false;           ///< A tank: the solid is all that lies outside the shape.
};

inline constexpr int most_bodies = 64;

} // namespace krene
