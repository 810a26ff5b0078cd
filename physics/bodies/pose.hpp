#pragma once

#include <krene/core/record.hpp>

namespace krene {

/// An affine map from a body's frame to the world.
template <class T, int D>
struct Pose {
    Vec<T, D> center;
    Vec<T, D> axes[D];

    [[nodiscard]] KRENE_INLINE Vec<T, D> to_world(const Vec<T, D>& direction) const {
        Vec<T, D> result = direction[0] * axes[0];
        KRENE_UNROLL
        for (int a = 1; a < D; ++a) {
            result += direction[a] * axes[a];
        }
        return result;
    }

    [[nodiscard]] KRENE_INLINE Vec<T, D> to_body(const Vec<T, D>& direction) const {
        Vec<T, D> result;
        KRENE_UNROLL
        for (int a = 0; a < D; ++a) {
            result[a] = dot(axes[a], direction);
        }
        return result;
    }

    [[nodiscard]] KRENE_INLINE Vec<T, D> operator()(const Vec<T, D>& point) const { return center + to_world(point); }
};

/// A body over one step, as kernels see it.
template <class T, int D>
struct BodyMove {
    Pose<T, D> pose; ///< At the step's end.
    Pose<T, D> rate; ///< Its mean rate of change, which maps a point to its velocity.
};

/// A force, and then its moment: one component in 2D, and three in 3D.
template <class T, int D>
using Wrench = Vec<T, 3 * D - 3>;

} // namespace krene
