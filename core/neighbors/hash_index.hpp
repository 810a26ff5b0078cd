#pragma once

#include <krene/core/neighbors/detail/strip_grid.hpp>
#include <krene/core/neighbors/sorted_points.hpp>
#include <krene/core/prefetch.hpp>

namespace krene {

/// What a kernel needs of a built SpatialHash. It owns nothing, and is valid until the next build.
template <class Real_, int D>
struct HashIndex : SortedPoints<Real_, D> {
    using Real = Real_;
    using Grid = detail::StripGrid<Real, D>;
    using SortedPoints<Real, D>::reach;
    using SortedPoints<Real, D>::periodicity;

    Grid grid;
    const int* strips_before = nullptr; ///< Per slot, how many of the earlier ones hold points.
    const int* bin_start = nullptr;     ///< Per bin, its first sorted point.

    /// Calls `visit(first, last)` on ranges of sorted points that together hold, once each, all those within the
    /// radius of a box. Any two points come in the same order whatever the box: by row, bin and id.
    /// The box lies inside the period.
    template <class Visit>
    KRENE_INLINE void for_each_run(int world, const Vec<Real, D>& low, const Vec<Real, D>& high,
                                   const Visit& visit) const {
        if (grid.slots == 0) {
            return;
        }
        if (grid.keys == nullptr && !this->crosses_a_face(low, high)) {
            return for_each_whole_row(world, low, high, visit);
        }
        const Cells xs = cells_near(0, low[0], high[0]);
        const Cells ys = cells_near(1, low[1], high[1]);
        const Cells zs = D == 3 ? cells_near(D - 1, low[D - 1], high[D - 1]) : Cells{0, 0, 0, 0};
        for (int z = zs.first; z <= zs.last; z = zs.after(z)) {
            for (int y = ys.first; y <= ys.last; y = ys.after(y)) {
                typename Grid::Cell cell{};
                cell[D - 1] = z;
                cell[1] = y;
                for_each_strip(world, cell, xs, visit);
            }
        }
    }

private:
    /// The cells from `first` to `last`. Across a periodic face, those strictly inside a gap are left out.
    struct Cells {
        int first;
        int gap_after;
        int gap_before;
        int last;

        [[nodiscard]] KRENE_INLINE int after(int cell) const {
            return cell == gap_after ? max(gap_before, cell + 1) : cell + 1;
        }
    };

    [[nodiscard]] KRENE_INLINE Cells cells_between(int axis, Real from, Real to) const {
        from = max(from, grid.low[axis]);
        to = min(to, grid.high[axis]);
        if (!(from <= to)) {
            return {0, -1, -1, -1};
        }
        const int last = grid.cell(axis, to);
        return {grid.cell(axis, from), last, last, last};
    }

    [[nodiscard]] KRENE_INLINE Cells cells_near(int axis, Real low, Real high) const {
        const Real from = low - reach;
        const Real to = high + reach;
        const Real period = periodicity.period[axis];
        const bool below = from < periodicity.origin[axis];
        const bool above = to > periodicity.origin[axis] + period;
        if (period == 0 || !(below || above)) {
            return cells_between(axis, from, to);
        }
        const Cells lower = cells_between(axis, grid.low[axis], below ? to : to - period);
        const Cells upper = cells_between(axis, below ? from + period : from, grid.high[axis]);
        if (lower.last < 0 || upper.last < 0) {
            return lower.last < 0 ? upper : lower;
        }
        return {lower.first, lower.last, upper.first, upper.last};
    }

    /// The usual case. A plain directory keeps a row's points together, so each row is one run.
    template <class Visit>
    KRENE_INLINE void for_each_whole_row(int world, const Vec<Real, D>& low, const Vec<Real, D>& high,
                                         const Visit& visit) const {
        Vec<Cells, 3> cells{};
        KRENE_UNROLL
        for (int a = 0; a < D; ++a) {
            cells[a] = cells_between(a, low[a] - reach, high[a] + reach);
            if (cells[a].last < 0) {
                return;
            }
        }
        const HashIndex local = *this; // Which the visitor's stores cannot alias.
        for (int z = cells[2].first; z <= cells[2].last; ++z) {
            int row = world * local.grid.slots + (z * local.grid.strips[1] + cells[1].first) * local.grid.strips[0];
            for (int y = cells[1].first; y <= cells[1].last; ++y, row += local.grid.strips[0]) {
                Cells xs = cells[0];
#ifdef KRENE_GPU_PATH // A CPU's boxes are long, and gain nothing.
                const Real aside =
                    square(gap_to_row(1, y, low, high)) + (D == 3 ? square(gap_to_row(D - 1, z, low, high)) : 0);
                const Real along = quick_sqrt(max(square(reach) - aside, 0));
                xs = cells_between(0, low[0] - along, high[0] + along);
#endif
                visit(local.points_before(row, xs.first), local.points_before(row, xs.last + 1));
            }
        }
    }

    /// No more than the distance along an axis from a box to the points of a row, however their cells were rounded.
    [[nodiscard]] KRENE_INLINE Real gap_to_row(int axis, int row, const Vec<Real, D>& low,
                                               const Vec<Real, D>& high) const {
        const Real scale = grid.cells_per_length[axis];
        const auto start = Real(row + grid.first[axis]);
        const Real slack = 4 * std::numeric_limits<Real>::epsilon() * (abs(start) + 4);
        return max(max(start - high[axis] * scale, low[axis] * scale - (start + 1)) - slack, 0) * grid.row_width;
    }

    /// A hash table keeps only a strip's points together.
    template <class Visit>
    KRENE_INLINE void for_each_strip(int world, typename Grid::Cell cell, const Cells& xs, const Visit& visit) const {
        constexpr int in_strip = Grid::bins_per_strip - 1;
        for (cell[0] = xs.first; cell[0] <= xs.last;) {
            const int last = min(cell[0] | in_strip, cell[0] <= xs.gap_after ? xs.gap_after : xs.last);
            const int slot = grid.slot(world, grid.key(cell));
            if (slot >= 0) {
                visit(points_before(slot, cell[0] & in_strip), points_before(slot, (last & in_strip) + 1));
            }
            cell[0] = xs.after(last);
        }
    }

    /// How many sorted points precede a bin, which is counted from the start of a slot and may lie past its end.
    [[nodiscard]] KRENE_INLINE int points_before(int slot, int bin) const {
        const int* before = strips_before + slot + static_cast<unsigned>(bin) / Grid::bins_per_strip;
        const int occupied = before[1] - before[0];
        const int* start =
            bin_start + (before[0] * Grid::bins_per_strip + (-occupied & bin & (Grid::bins_per_strip - 1)));
        prefetch(start, 64, 1);
        return *start;
    }
};

} // namespace krene
