#pragma once

#include <krene/core/geometry/periodicity.hpp>
#include <krene/core/geometry/proximity.hpp>
#include <krene/core/geometry/shape.hpp>

#include <cstdint>

namespace krene {

/// A Shape as a signed distance that device code can evaluate.
template <class Real, int D>
struct Solid {
    enum class Kind : std::uint8_t { box, sphere, cylinder };

    Kind kind = Kind::box;
    Vec<Real, D> center{};
    Vec<Real, D> half_size{}; ///< Of the bounding box.
    Vec<Real, D> axis{};
    Real radius = 0;
    Real half_length = 0;

    /// The shape in coordinates that start at `origin`.
    static Solid from(const Shape& shape, const Triple& origin) {
        const auto local = [&](const Triple& point) { return vec<double, D>(point) - vec<double, D>(origin); };
        Solid solid;
        if (const auto* box = std::get_if<Box>(&shape)) {
            solid.center = vec<Real, D>(0.5 * (local(box->min) + local(box->max)));
            solid.half_size = vec<Real, D>(0.5 * (local(box->max) - local(box->min)));
        } else if (const auto* sphere = std::get_if<Sphere>(&shape)) {
            solid.kind = Kind::sphere;
            solid.center = vec<Real, D>(local(sphere->center));
            solid.radius = Real(sphere->radius);
            solid.half_size = Vec<Real, D>::filled(solid.radius);
        } else {
            const auto& cylinder = std::get<Cylinder>(shape);
            const Vec<double, D> half = 0.5 * (local(cylinder.to) - local(cylinder.from));
            const double length = sqrt(norm_squared(half));
            solid.kind = Kind::cylinder;
            solid.center = vec<Real, D>(local(cylinder.from) + half);
            solid.axis = vec<Real, D>(1 / length * half);
            solid.radius = Real(cylinder.radius);
            solid.half_length = Real(length);
            for (int a = 0; a < D; ++a) {
                solid.half_size[a] = Real(abs(half[a]) + cylinder.radius * sqrt(max(1 - square(half[a] / length), 0)));
            }
        }
        return solid;
    }

    template <class T>
    [[nodiscard]] KRENE_INLINE Proximity<T, D> proximity(const Vec<T, D>& point,
                                                         const Periodicity<Real, D>& periodicity = {}) const {
        const Vec<T, D> offset = periodicity.shortest(point - vec<T, D>(center));
        if (kind == Kind::box) {
            return to_box(offset, vec<T, D>(half_size));
        }
        if (kind == Kind::sphere) {
            const Proximity<T, D> from_center = to_point(offset);
            return {from_center.distance - T(radius), from_center.normal};
        }
        // A cylinder is a rectangle in the half plane through its axis.
        const T along = dot(offset, vec<T, D>(axis));
        const Proximity<T, D> across = to_point(offset - along * vec<T, D>(axis));
        const Proximity<T, 2> flat = to_box(Vec<T, 2>{along, across.distance}, Vec<T, 2>{T(half_length), T(radius)});
        return {flat.distance, flat.normal[0] * vec<T, D>(axis) + flat.normal[1] * across.normal};
    }

private:
    template <class T, int N>
    KRENE_INLINE static Proximity<T, N> to_point(const Vec<T, N>& offset) {
        const T length_squared = norm_squared(offset);
        const T length = sqrt(length_squared);
        return {length, length * guarded_inverse(length_squared) * offset};
    }

    /// Outside, the nearest point is the clamped one. Inside, it is on the nearest face.
    template <class T, int N>
    KRENE_INLINE static Proximity<T, N> to_box(const Vec<T, N>& offset, const Vec<T, N>& half) {
        Vec<T, N> beyond;
        Proximity<T, N> inside{abs(offset[0]) - half[0], {}};
        KRENE_UNROLL
        for (int a = 0; a < N; ++a) {
            const T excess = abs(offset[a]) - half[a];
            Vec<T, N> face{};
            face[a] = select(offset[a] < T(0), T(-1), T(1));
            beyond[a] = face[a] * max(excess, T(0));
            inside.normal = select(inside.distance <= excess, face, inside.normal);
            inside.distance = max(inside.distance, excess);
        }
        const Proximity<T, N> outside = to_point(beyond);
        const auto is_outside = T(0) < inside.distance;
        return {select(is_outside, outside.distance, inside.distance),
                select(is_outside, outside.normal, inside.normal)};
    }
};

} // namespace krene
