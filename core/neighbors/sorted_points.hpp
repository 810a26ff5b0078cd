#pragma once

#include <krene/core/geometry/periodicity.hpp>

#include <limits>

namespace krene {

/// What every index has, besides `for_each_run`. It owns nothing.
template <class Real_, int D>
struct SortedPoints {
    using Real = Real_;
    static constexpr int dimensions = D;

    Real radius = 0;
    Real reach = 0; ///< The radius, plus all that rounding can add to a distance.
    Periodicity<Real, D> periodicity;
    Vec<const Real*, D> coordinates{}; ///< They are aligned to four, and a pack or four may be read from any on.

    /// How many reaches apart two queries may lie, and still do well to share their candidates.
    Vec<Real, D> span = Vec<Real, D>::filled(1);

    KRENE_INLINE void set_radius(Real value) {
        Real largest = value;
        for (int a = 0; a < D; ++a) {
            largest = max(largest, abs(periodicity.origin[a]) + periodicity.period[a]);
        }
        radius = value;
        reach = value + 8 * std::numeric_limits<Real>::epsilon() * largest;
    }

    [[nodiscard]] KRENE_INLINE Vec<Real, D> point(int j) const {
        Vec<Real, D> result;
        KRENE_UNROLL
        for (int a = 0; a < D; ++a) {
            result[a] = coordinates[a][j];
        }
        return result;
    }

    /// Whether a search around a box reaches through a periodic face.
    [[nodiscard]] KRENE_INLINE bool crosses_a_face(const Vec<Real, D>& low, const Vec<Real, D>& high) const {
        bool crosses = false;
        for (int a = 0; periodicity.any && a < D; ++a) {
            const Real origin = periodicity.origin[a];
            const Real period = periodicity.period[a];
            crosses |= period > 0 && (low[a] - reach < origin || high[a] + reach > origin + period);
        }
        return crosses;
    }
};

/// Throws InputError if a radius is negative or not finite, or could reach a point both ways round a period.
template <class Real, int D>
void check_radius(const Periodicity<Real, D>& periodicity, Real radius);

/// places[order[i]] = i, on the device: where a sort has put each point.
void invert_order(const char* label, const int* order, int count, int* places);

} // namespace krene
