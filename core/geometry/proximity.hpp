#pragma once

#include <krene/core/math/vec.hpp>

namespace krene {

/// The nearest surface, as seen from a point.
template <class T, int D>
struct Proximity {
    T distance; ///< Negative inside.
    Vec<T, D> normal;
};

} // namespace krene
