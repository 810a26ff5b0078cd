#pragma once

#include <krene/core/record.hpp>

#include <numbers>

namespace krene {

/// A unit quaternion. It is a record.
template <class T, int D = 3>
struct Rotation {
    T real = T(1);
    Vec<T, 3> imaginary = Vec<T, 3>::filled(0);

    /// `b`, and then `a`.
    friend Rotation operator*(const Rotation& a, const Rotation& b) {
        return {a.real * b.real - dot(a.imaginary, b.imaginary),
                a.real * b.imaginary + b.real * a.imaginary + cross(a.imaginary, b.imaginary)};
    }

    [[nodiscard]] Rotation inverse() const { return {real, T(-1) * imaginary}; }

    [[nodiscard]] Vec<T, 3> operator()(const Vec<T, 3>& vector) const {
        const Vec<T, 3> twice = T(2) * cross(imaginary, vector);
        return vector + real * twice + cross(imaginary, twice);
    }

    /// Followed by a small rotation vector.
    [[nodiscard]] Rotation turned(const Vec<T, 3>& angle) const {
        const Rotation product = Rotation{T(1), T(0.5) * angle} * *this;
        const T scale = T(1) / sqrt(square(product.real) + norm_squared(product.imaginary));
        return {scale * product.real, scale * product.imaginary};
    }
};

inline constexpr double degree = std::numbers::pi / 180;

/// Of a rotation vector in degrees.
inline Rotation<double> rotation_by(const Vec<double, 3>& angle) {
    const double size = sqrt(norm_squared(angle));
    return {std::cos(size * degree / 2), (size > 0 ? std::sin(size * degree / 2) / size : 0) * angle};
}

} // namespace krene
