#pragma once

#include <krene/core/geometry/solid.hpp>

#include <array>
#include <cstdint>
#include <functional>

namespace krene {

/// The centres of equal cells that tile a box from the origin, and continue beyond it. In 2D it is one cell deep,
/// with every point at z = 0.
struct Lattice {
    using Cell = std::array<std::int64_t, 3>;
    using Point = Vec<double, 3>;

    /// The cells from `first` up to but not including `last`.
    struct Range {
        Cell first;
        Cell last;
    };

    int dimensions = 3;
    Cell cells{1, 1, 1};
    Point pitch{};

    /// Each axis takes the pitch nearest to `spacing` that fits a whole number of cells.
    static Lattice fitting(int dimensions, const Point& size, double spacing);

    [[nodiscard]] Point point(const Cell& cell) const;
    [[nodiscard]] double cell_volume() const;
    [[nodiscard]] Range all() const { return {{}, cells}; }

    /// Calls `visit` with the offset to every point that is within a radius along each axis.
    void for_each_offset(double radius, const std::function<void(const Point&)>& visit) const;

    /// Visits the cells of a range at whose centre `distance` is at most zero, in runs along the axis `inner`.
    /// `distance` changes by no more than its argument does, so whole sub-ranges are settled by one evaluation
    /// and the work follows the cells found. Stops, and returns false, as soon as `visit` does.
    bool for_each_inside(const Range& range, int inner, const std::function<double(const Point&)>& distance,
                         const std::function<bool(const Cell&)>& visit) const;
};

} // namespace krene
