#pragma once

#include <krene/app/view/desk.hpp>

#include <Eigen/Geometry>

namespace krene::app {

using Point = Eigen::Vector3d;
using Pixel = Eigen::Vector2d; ///< From the top left of the canvas.

inline Point point_of(const Triple& triple) {
    return Point(triple.data());
}

inline Triple triple_of(const Point& point) {
    return {point[0], point[1], point[2]};
}

/// All is drawn from here, so that floats hold survey coordinates.
inline Point origin_of(const Picture& picture) {
    return point_of(picture.bounds.min);
}

inline Point size_of(const Picture& picture) {
    return point_of(picture.bounds.max) - origin_of(picture);
}

} // namespace krene::app
