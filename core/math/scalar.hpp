#pragma once

// What a pass may do with its scalar besides arithmetic and comparison. Packs of lanes and differentiating
// scalars overload the same names.

#include <krene/core/portability.hpp>

#include <cmath>
#include <concepts>
#include <type_traits>

namespace krene {

template <class T>
concept Arithmetic = std::is_arithmetic_v<T>;

/// A pass branches with this, so that every lane follows the same instructions.
template <Arithmetic T>
KRENE_INLINE T select(bool condition, T if_true, T if_false) {
    return condition ? if_true : if_false;
}

template <class T>
KRENE_INLINE T min(const T& a, const std::type_identity_t<T>& b) {
    return select(b < a, b, a);
}

template <class T>
KRENE_INLINE T max(const T& a, const std::type_identity_t<T>& b) {
    return select(a < b, b, a);
}

template <class T>
KRENE_INLINE T abs(const T& x) {
    return max(x, -x);
}

template <class T>
KRENE_INLINE T square(const T& x) {
    return x * x;
}

template <std::floating_point T>
KRENE_INLINE T sqrt(T x) {
    return std::sqrt(x);
}

/// For terms of pairs. In single precision a GPU has it in one instruction, to within two units in the last
/// place.
template <class T>
KRENE_INLINE T quick_sqrt(const T& x) {
    return sqrt(x);
}

#ifdef __CUDA_ARCH__
KRENE_INLINE float quick_sqrt(float x) {
    asm("sqrt.approx.ftz.f32 %0, %0;" : "+f"(x));
    return x;
}
#endif

/// The nearest whole number.
template <std::floating_point T>
KRENE_INLINE T nearest(T x) {
    return std::rint(x);
}

/// The scalar without its derivatives.
template <class T>
KRENE_INLINE T value_of(const T& x) {
    return x;
}

KRENE_INLINE bool any(bool condition) {
    return condition;
}

KRENE_INLINE int count(bool condition) {
    return condition ? 1 : 0;
}

/// Lane k in bit k.
KRENE_INLINE unsigned lane_bits(bool condition) {
    return condition ? 1 : 0;
}

template <Arithmetic T>
KRENE_INLINE T least_lane(T x) {
    return x;
}

template <Arithmetic T>
KRENE_INLINE T greatest_lane(T x) {
    return x;
}

template <Arithmetic T>
KRENE_INLINE T sum_of_lanes(T x) {
    return x;
}

} // namespace krene
