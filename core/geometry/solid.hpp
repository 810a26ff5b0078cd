#pragma once

#include <krene/core/geometry/periodicity.hpp>
#include <krene/core/geometry/proximity.hpp>
#include <krene/core/geometry/sampled_mesh.hpp>

#include <cstdint>

namespace krene {

enum class Side : std::uint8_t { host, device };

/// A Shape as a signed distance that device code can evaluate.
template <class Real, int D>
struct Solid {
    enum class Kind : std::uint8_t { box, sphere, cylinder, mesh };

    Kind kind = Kind::box;
    Vec<Real, D> center{};
    Vec<Real, D> half_size{}; ///< Of the bounding box.
    Vec<Real, D> axis{};
    Real radius = 0; ///< Or a mesh's skin.
    Real half_length = 0;
    Real half_thickness = 0; ///< Of its thinnest part.
    Real sign = 1;           ///< With -1, it is all that lies outside the shape.
    DistanceGrid<Real, D> grid{};

    /// The shape in coordinates that start at `origin`. A mesh must have been sampled, and must outlive the solid,
    /// which can be evaluated on one side only. A flat shape in 3D reaches without end along z.
    static Solid from(const Shape& shape, const Triple& origin, Side side = Side::host) {
        const auto local = [&](const Triple& point) { return vec<double, D>(point) - vec<double, D>(origin); };
        Solid solid;
        if (const auto* box = std::get_if<Box>(&shape)) {
            solid.center = vec<Real, D>(0.5 * (local(box->min) + local(box->max)));
            solid.half_size = vec<Real, D>(0.5 * (local(box->max) - local(box->min)));
            solid.half_size[D - 1] =
                solid.half_size[D - 1] > 0 ? solid.half_size[D - 1] : solid.half_size[0] + solid.half_size[1];
            solid.half_thickness = min(min(solid.half_size[0], solid.half_size[1]), solid.half_size[D - 1]);
        } else if (const auto* mesh = std::get_if<Mesh>(&shape)) {
            const SampledMesh& sampled = *mesh->sampled;
            const DistanceGrid<double, 3>& field = side == Side::host ? sampled.on_host : sampled.on_device;
            const Vec<double, 3> middle =
                0.5 * (vec<double, 3>(sampled.bounds.min) + vec<double, 3>(sampled.bounds.max));
            solid.kind = Kind::mesh;
            solid.center = vec<Real, D>(middle - vec<double, 3>(origin));
            solid.half_size =
                vec<Real, D>(vec<double, 3>(sampled.bounds.max) - middle + Vec<double, 3>::filled(sampled.skin));
            solid.radius = Real(sampled.skin);
            solid.half_thickness = Real(0.25 * sampled.spacing);
            solid.grid = {vec<Real, D>(field.origin - middle),
                          Real(field.pitch),
                          Real(field.clearance),
                          vec<int, D>(field.cells),
                          field.coarse,
                          field.bricks,
                          field.fine};
        } else if (const auto* sphere = std::get_if<Sphere>(&shape)) {
            solid.kind = Kind::sphere;
            solid.center = vec<Real, D>(local(sphere->center));
            solid.half_thickness = solid.radius = Real(sphere->radius);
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
            solid.half_thickness = min(solid.radius, solid.half_length);
            for (int a = 0; a < D; ++a) {
                solid.half_size[a] = Real(abs(half[a]) + cylinder.radius * sqrt(max(1 - square(half[a] / length), 0)));
            }
        }
        return solid;
    }

    template <class T>
    [[nodiscard]] KRENE_INLINE Proximity<T, D> proximity(const Vec<T, D>& point,
                                                         const Periodicity<Real, D>& periodicity = {}) const {
        const Proximity<T, D> surface = to_shape(periodicity.shortest(point - vec<T, D>(center)));
        return {T(sign) * surface.distance, T(sign) * surface.normal};
    }

private:
    template <class T>
    [[nodiscard]] KRENE_OUT_OF_LINE Proximity<T, D> to_mesh(const Vec<T, D>& offset) const {
        if constexpr (D == 3 && std::is_same_v<decltype(value_of(offset[0])),
                                               double>) { // Set-up works in 3D, whatever the scene's dimensions.
            if (grid.cells[2] == 0) {
                const DistanceGrid<Real, 2> flat{vec<Real, 2>(grid.origin),
                                                 grid.pitch,
                                                 grid.clearance,
                                                 vec<int, 2>(grid.cells),
                                                 grid.coarse,
                                                 grid.bricks,
                                                 grid.fine};
                const Proximity<T, 2> surface = flat.proximity(vec<T, 2>(offset));
                return {surface.distance - T(radius), {surface.normal[0], surface.normal[1], T(0)}};
            }
        }
        const Proximity<T, D> surface = grid.proximity(offset);
        return {surface.distance - T(radius), surface.normal};
    }

    template <class T>
    [[nodiscard]] KRENE_INLINE Proximity<T, D> to_shape(const Vec<T, D>& offset) const {
        if (kind == Kind::mesh) {
            return to_mesh(offset);
        }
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
