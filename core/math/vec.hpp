#pragma once

#include <krene/core/math/scalar.hpp>

namespace krene {

/// A small vector of any scalar. `Vec<T, N>{}` is zero.
template <class T, int N>
struct Vec {
    T components[N];

    KRENE_INLINE T& operator[](int i) { return components[i]; }
    KRENE_INLINE const T& operator[](int i) const { return components[i]; }

    KRENE_INLINE static Vec filled(const T& value) {
        Vec result;
        KRENE_UNROLL
        for (int i = 0; i < N; ++i) {
            result[i] = value;
        }
        return result;
    }

    KRENE_INLINE Vec& operator+=(const Vec& other) {
        KRENE_UNROLL
        for (int i = 0; i < N; ++i) {
            components[i] = components[i] + other[i];
        }
        return *this;
    }

    KRENE_INLINE Vec& operator-=(const Vec& other) {
        KRENE_UNROLL
        for (int i = 0; i < N; ++i) {
            components[i] = components[i] - other[i];
        }
        return *this;
    }

    KRENE_INLINE friend Vec operator+(Vec a, const Vec& b) { return a += b; }
    KRENE_INLINE friend Vec operator-(Vec a, const Vec& b) { return a -= b; }

    KRENE_INLINE friend Vec operator*(const T& scale, Vec v) {
        KRENE_UNROLL
        for (int i = 0; i < N; ++i) {
            v[i] = scale * v[i];
        }
        return v;
    }
};

/// The first N components of `v`, converted: a constant into lanes, or a scene's doubles into a solver's reals.
template <class T, int N, class From>
KRENE_INLINE Vec<T, N> vec(const From& v) {
    Vec<T, N> result;
    KRENE_UNROLL
    for (int i = 0; i < N; ++i) {
        result[i] = T(v[i]);
    }
    return result;
}

/// The components of `a`, then those of `b`.
template <class T, int N, int M>
KRENE_INLINE Vec<T, N + M> joined(const Vec<T, N>& a, const Vec<T, M>& b) {
    Vec<T, N + M> result;
    KRENE_UNROLL
    for (int i = 0; i < N + M; ++i) {
        result[i] = i < N ? a[i] : b[i - N];
    }
    return result;
}

template <class T, int N>
KRENE_INLINE T dot(const Vec<T, N>& a, const Vec<T, N>& b) {
    T sum = a[0] * b[0];
    KRENE_UNROLL
    for (int i = 1; i < N; ++i) {
        sum = sum + a[i] * b[i];
    }
    return sum;
}

template <class T, int N>
KRENE_INLINE T norm_squared(const Vec<T, N>& v) {
    return dot(v, v);
}

/// In 2D, the component along z.
template <class T, int N>
KRENE_INLINE Vec<T, 2 * N - 3> cross(const Vec<T, N>& a, const Vec<T, N>& b) {
    if constexpr (N == 2) {
        return {a[0] * b[1] - a[1] * b[0]};
    } else {
        return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
    }
}

/// Two unit vectors that make a right-handed frame with a third. If it lies in the plane z = 0, so does the first.
template <class T>
KRENE_INLINE Vec<Vec<T, 3>, 2> across(const Vec<T, 3>& unit) {
    const bool upright = 0.9 < abs(value_of(unit[2]));
    const Vec<T, 3> side = cross(Vec<T, 3>{T(upright ? 1 : 0), T(0), T(upright ? 0 : 1)}, unit);
    const Vec<T, 3> first = T(1) / sqrt(norm_squared(side)) * side;
    return {first, cross(unit, first)};
}

/// 1 / length^2, kept finite at zero length along with its derivative. It is exact for lengths above 1e-9.
template <class T>
KRENE_INLINE T guarded_inverse(const T& length_squared) {
    return T(1) / max(length_squared, T(1e-18F));
}

/// The same for terms of pairs, as `quick_sqrt` is.
template <class T>
KRENE_INLINE T quick_inverse(const T& length_squared) {
    return guarded_inverse(length_squared);
}

#ifdef __CUDA_ARCH__
KRENE_INLINE float quick_inverse(float length_squared) {
    float x = max(length_squared, 1e-18F);
    asm("rcp.approx.ftz.f32 %0, %0;" : "+f"(x));
    return x;
}
#endif

template <class Mask, class T, int N>
KRENE_INLINE Vec<T, N> select(const Mask& condition, Vec<T, N> if_true, const Vec<T, N>& if_false) {
    KRENE_UNROLL
    for (int i = 0; i < N; ++i) {
        if_true[i] = select(condition, if_true[i], if_false[i]);
    }
    return if_true;
}

} // namespace krene
