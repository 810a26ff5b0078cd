#pragma once

#include <krene/core/geometry/periodicity.hpp>
#include <krene/core/geometry/shape.hpp>

#include <limits>

namespace krene {

/// One rank's box of a domain that starts at zero. A point outside the domain counts as the nearest one inside, which
/// brings no two points further apart.
template <class Real, int D>
struct Region {
    Periodicity<Real, D> periodicity;
    Vec<Real, D> top{}; ///< The greatest coordinates in the domain.
    Vec<Real, D> low{};
    Vec<Real, D> high{};
    Vec<Real, D> shared_low{}; ///< The faces, but far away where no other region lies beyond them.
    Vec<Real, D> shared_high{};

    static Region of(const Box& box, const Triple& size, const Periodicity<Real, D>& periodicity) {
        constexpr Real far = std::numeric_limits<Real>::max() / 4;
        Region region{periodicity, {}, vec<Real, D>(box.min), vec<Real, D>(box.max)};
        for (int a = 0; a < D; ++a) {
            const bool is_lowest = box.min[a] == 0;
            const bool is_highest = box.max[a] == size[a];
            const bool wraps = periodicity.period[a] > 0 && !(is_lowest && is_highest);
            region.top[a] = std::nextafter(Real(size[a]), Real(0));
            region.shared_low[a] = is_lowest && !wraps ? -far : region.low[a];
            region.shared_high[a] = is_highest && !wraps ? far : region.high[a];
        }
        return region;
    }

    template <class T>
    [[nodiscard]] KRENE_INLINE Vec<T, D> in_domain(const Vec<T, D>& position) const {
        Vec<T, D> point = periodicity.wrapped(position);
        KRENE_UNROLL
        for (int a = 0; a < D; ++a) {
            point[a] = min(max(point[a], T(0)), T(top[a]));
        }
        return point;
    }

    /// True of exactly one rank's region.
    template <class T>
    [[nodiscard]] KRENE_INLINE auto holds(const Vec<T, D>& position) const {
        const Vec<T, D> point = in_domain(position);
        auto inside = !(point[0] < T(low[0])) && point[0] < T(high[0]);
        KRENE_UNROLL
        for (int a = 1; a < D; ++a) {
            inside = inside && !(point[a] < T(low[a])) && point[a] < T(high[a]);
        }
        return inside;
    }

    /// The distance to a box of this center and half size.
    template <class T>
    [[nodiscard]] KRENE_INLINE T gap(const Vec<T, D>& center, const Vec<Real, D>& half_size = {}) const {
        Vec<T, D> offset = periodicity.shortest(in_domain(center) - vec<T, D>(Real(0.5) * (low + high)));
        KRENE_UNROLL
        for (int a = 0; a < D; ++a) {
            offset[a] = max(abs(offset[a]) - T((high[a] - low[a]) / 2 + half_size[a]), T(0));
        }
        return sqrt(norm_squared(offset));
    }

    /// How far a point that it holds is from any other region.
    template <class T>
    [[nodiscard]] KRENE_INLINE T depth(const Vec<T, D>& position) const {
        const Vec<T, D> point = in_domain(position);
        T least(std::numeric_limits<Real>::max());
        KRENE_UNROLL
        for (int a = 0; a < D; ++a) {
            least = min(least, min(point[a] - T(shared_low[a]), T(shared_high[a]) - point[a]));
        }
        return least;
    }
};

} // namespace krene
