#pragma once

// Duals of duals carry higher derivatives: one more for each level.

#include <krene/autodiff/dual.hpp>
#include <krene/core/math/lanes.hpp>

namespace krene {

template <class T>
inline constexpr int dual_depth = 0;

template <class T>
inline constexpr int dual_depth<Dual<T>> = 1 + dual_depth<T>;

/// The value, without any level of derivatives.
template <class T>
KRENE_INLINE auto innermost(const T& x) {
    if constexpr (dual_depth<T> == 0) {
        return x;
    } else {
        return innermost(x.value);
    }
}

/// The derivative along the directions of all levels together.
template <class T>
KRENE_INLINE auto highest_derivative(const T& x) {
    if constexpr (dual_depth<T> == 0) {
        return x;
    } else {
        return highest_derivative(x.tangent);
    }
}

template <class T, class Value>
KRENE_INLINE T constant(const Value& value) {
    if constexpr (dual_depth<T> == 0) {
        return T(value);
    } else {
        return T(constant<decltype(T::value)>(value));
    }
}

/// `factor * x`, without the products by the constant's zero derivatives.
template <class T, class Factor>
KRENE_INLINE T scaled(const Factor& factor, const T& x) {
    if constexpr (dual_depth<T> == 0) {
        return T(factor) * x;
    } else {
        return {scaled(factor, x.value), scaled(factor, x.tangent)};
    }
}

/// x - log(1 + x). It and its derivatives keep their digits where x is small.
template <class T>
KRENE_INLINE T log_remainder(const T& x) {
    if constexpr (dual_depth<T> > 0) {
        using Inner = decltype(T::value);
        return {log_remainder(x.value), x.value / (Inner(1) + x.value) * x.tangent};
    } else {
        const T series = x * x * (T(1.0 / 2) - x * (T(1.0 / 3) - x * (T(1.0 / 4) - x * T(1.0 / 5))));
#ifdef KRENE_GPU_PATH
        return abs(x) < 1e-3 ? series : x - ::log1p(x);
#else
        return select(abs(x) < T(1e-3), series, x - T(xsimd::log1p(x.batch())));
#endif
    }
}

} // namespace krene
