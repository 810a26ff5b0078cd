#pragma once

// Rotations of the plane, for reals and for lanes. A rotation is the unit vector that it turns (1, 0) into.

#include <krene/core/math/vec.hpp>

namespace krene {

template <class T>
KRENE_INLINE T cross(const Vec<T, 2>& a, const Vec<T, 2>& b) {
    return a[0] * b[1] - a[1] * b[0];
}

/// A quarter turn anticlockwise.
template <class T>
KRENE_INLINE Vec<T, 2> perpendicular(const Vec<T, 2>& v) {
    return {-v[1], v[0]};
}

template <class T>
KRENE_INLINE Vec<T, 2> rotated(const Vec<T, 2>& v, const Vec<T, 2>& rotation) {
    return rotation[0] * v + rotation[1] * perpendicular(v);
}

/// (cos, sin) to the precision of Real, from Taylor's series for half the angle.
template <class Real, class T>
KRENE_INLINE Vec<T, 2> rotation_by(const T& angle) {
    constexpr double full_turn = 6.283185307179586;
    constexpr int terms = sizeof(Real) == sizeof(float) ? 6 : 11;
    const T half = T(Real(0.5)) * (angle - T(Real(full_turn)) * nearest(angle * T(Real(1 / full_turn))));
    const T half_squared = half * half;
    T cosine = 1;
    T sine = 1;
    KRENE_UNROLL
    for (int n = 2 * terms; n > 0; n -= 2) {
        cosine = T(1) - half_squared * T(Real(1) / Real(n * (n - 1))) * cosine;
        sine = T(1) - half_squared * T(Real(1) / Real(n * (n + 1))) * sine;
    }
    sine = half * sine;
    return {T(1) - T(2) * sine * sine, T(2) * sine * cosine};
}

} // namespace krene
