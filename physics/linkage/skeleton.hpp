#pragma once

#include <krene/core/math/plane.hpp>
#include <krene/physics/linkage/figure.hpp>
#include <krene/physics/linkage/joint.hpp>

namespace krene::linkage {

/// A figure, for kernels. It turns joint angles into shapes: the offsets of its points from the centre of mass.
template <class Real>
struct Skeleton {
    struct Link {
        int base;
        Real length;
        Real share; ///< Of the mass.
        Real heading;
        Real min_angle;
        Real max_angle;
    };

    int rods;
    Link links[max_rods]{};

    explicit Skeleton(const Figure& figure) : rods(static_cast<int>(figure.links.size())) {
        for (int k = 0; k < rods; ++k) {
            const Figure::Link& link = figure.links[k];
            links[k] = {link.base,          Real(link.length),    Real(link.mass / figure.mass()),
                        Real(link.heading), Real(link.min_angle), Real(link.max_angle)};
        }
    }

    [[nodiscard]] KRENE_INLINE int points() const { return rods + 1; }
    [[nodiscard]] KRENE_INLINE int joints() const { return rods - 1; }

    /// The shape in which the first rod has its starting direction.
    template <class T>
    KRENE_INLINE void pose(const Joint<T>* angles, Vec<T, 2>* shape) const {
        T turns[max_points]; // Of the rod that leads to each point
        turns[0] = 0;
        shape[0] = {T(0), T(0)};
        Vec<T, 2> center = shape[0];
        for (int k = 0; k < rods; ++k) {
            const Link& link = links[k];
            turns[k + 1] = k == 0 ? T(0) : turns[link.base] + angles[k - 1].angle;
            shape[k + 1] = shape[link.base] + T(link.length) * rotation_by<Real>(T(link.heading) + turns[k + 1]);
            center += T(link.share / 2) * (shape[link.base] + shape[k + 1]);
        }
        for (int i = 0; i < points(); ++i) {
            shape[i] -= center;
        }
    }

    /// The means over the mass of a . b and a x b. Between a shape and itself, the first is the moment of inertia.
    template <class T>
    [[nodiscard]] KRENE_INLINE Vec<T, 2> overlap(const Vec<T, 2>* a, const Vec<T, 2>* b) const {
        const auto products = [](const Vec<T, 2>& u, const Vec<T, 2>& v) { return Vec<T, 2>{dot(u, v), cross(u, v)}; };
        Vec<T, 2> sum{T(0), T(0)};
        for (int k = 0; k < rods; ++k) {
            const int base = links[k].base;
            sum += T(links[k].share / 4) * products(a[k + 1] + a[base], b[k + 1] + b[base]);
            sum += T(links[k].share / 12) * products(a[k + 1] - a[base], b[k + 1] - b[base]);
        }
        return sum;
    }

    /// Turns `shape` so that the change from `before` has no angular momentum: the mean of before x shape is zero.
    /// Returns the moment of inertia per unit mass, midway between the two.
    template <class T>
    KRENE_INLINE T align(Vec<T, 2>* shape, const Vec<T, 2>* before) const {
        const Vec<T, 2> products = overlap(shape, before);
        const T inertia = sqrt(norm_squared(products));
        const Vec<T, 2> rotation = (T(1) / inertia) * products;
        for (int i = 0; i < points(); ++i) {
            shape[i] = rotated(shape[i], rotation);
        }
        return inertia;
    }
};

} // namespace krene::linkage
