#pragma once

#include <krene/core/math/plane.hpp>
#include <krene/physics/linkage/definition.hpp>

#include <algorithm>
#include <cmath>

namespace krene::linkage {

/// The ground as a point meets it: the floor below, and the nearest riser beside it.
template <class T>
struct Surroundings {
    T height;      ///< Above the floor, measured vertically.
    T riser_gap;   ///< Huge if no step reaches the point's height.
    T riser_faces; ///< The x component of the riser's normal: 1 or -1.
};

/// The ground, for kernels.
template <class Real>
struct Terrain {
    struct Step {
        Real at;
        Real rise;
        Real top; ///< Of the higher side, above the sloping plane.
    };

    Real friction;
    Real gradient;
    Vec<Real, 2> normal; ///< Of the floor.
    Real skin;           ///< A point that is less deep than this inside a riser is still in front of it.
    int step_count = 0;
    Step steps[max_ground_steps]{};

    Terrain(const Ground& ground, double slope, double figure_length)
        : friction(Real(ground.friction)), gradient(Real(std::tan(slope))),
          normal{Real(-std::sin(slope)), Real(std::cos(slope))}, skin(Real(figure_length / 20)) {
        double level = 0;
        for (const auto& [at, rise] : ground.steps) {
            if (rise != 0) { // A riser of no height would still catch a point that rests a hair below the floor.
                skin = step_count == 0 ? skin : std::min(skin, (Real(at) - steps[step_count - 1].at) / 2);
                steps[step_count++] = {Real(at), Real(rise), Real(level + std::max(rise, 0.0))};
                level += rise;
            }
        }
    }

    /// The height of the floor.
    template <class T>
    [[nodiscard]] KRENE_INLINE T level(const T& x) const {
        T sum = T(gradient) * x;
        for (int k = 0; k < step_count; ++k) {
            sum = sum + select(x > T(steps[k].at), T(steps[k].rise), T(0));
        }
        return sum;
    }

    template <class T>
    [[nodiscard]] KRENE_INLINE Surroundings<T> around(const Vec<T, 2>& point) const {
        const T above_plane = point[1] - T(gradient) * point[0];
        Surroundings<T> result{.height = above_plane, .riser_gap = T(Real(1e18)), .riser_faces = T(1)};
        for (int k = 0; k < step_count; ++k) {
            const bool climbs = steps[k].rise > 0;
            const T faces = climbs ? -1 : 1;
            const T gap = faces * (point[0] - T(steps[k].at));
            // Inside the corner of a step, the point belongs to the face that it is nearer to.
            const auto faces_riser = above_plane - T(steps[k].top) < min(gap, T(0)) && gap > T(-skin);
            const auto on_low_side = faces_riser || gap > T(0);
            result.height = result.height - select(climbs ? !on_low_side : on_low_side, T(steps[k].rise), T(0));
            const auto is_nearest = faces_riser && gap < result.riser_gap;
            result.riser_gap = select(is_nearest, gap, result.riser_gap);
            result.riser_faces = select(is_nearest, faces, result.riser_faces);
        }
        return result;
    }
};

} // namespace krene::linkage
