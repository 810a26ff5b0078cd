#pragma once

#include <krene/core/math/vec.hpp>

namespace krene {

/// Which axes wrap around, and where. The default wraps none.
template <class Real, int D>
struct Periodicity {
    Vec<Real, D> origin{};
    Vec<Real, D> period{}; ///< Zero on an open axis.
    Vec<Real, D> inverse_period{};
    bool any = false;

    /// Joins `min` to `max` along an axis.
    void wrap_axis(int axis, Real min, Real max) {
        origin[axis] = min;
        period[axis] = max - min;
        inverse_period[axis] = 1 / period[axis];
        any = true;
    }

    /// The shortest of the offsets that differ from this one by whole periods.
    template <class T>
    [[nodiscard]] KRENE_INLINE Vec<T, D> shortest(Vec<T, D> offset) const {
        if (any) {
            KRENE_UNROLL
            for (int a = 0; a < D; ++a) {
                offset[a] = offset[a] - T(period[a]) * nearest(offset[a] * T(inverse_period[a]));
            }
        }
        return offset;
    }

    /// The image of a point in the period that starts at the origin, both ends included.
    template <class T>
    [[nodiscard]] KRENE_INLINE Vec<T, D> wrapped(Vec<T, D> point) const {
        KRENE_UNROLL
        for (int a = 0; a < D; ++a) {
            if (any && period[a] > 0) {
                const T low(origin[a]);
                const T high(origin[a] + period[a]);
                const T turns = nearest((point[a] - low) * T(inverse_period[a]) - T(Real(0.5)));
                // Rounding may leave the image a hair outside.
                const T image = min(max(point[a] - T(period[a]) * turns, low), high);
                point[a] = select(point[a] < low || high < point[a], image, point[a]);
            }
        }
        return point;
    }
};

} // namespace krene
