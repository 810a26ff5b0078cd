#pragma once

#include <krene/core/geometry/detail/brick_layout.hpp>
#include <krene/core/geometry/proximity.hpp>

namespace krene {

/// A mesh as a distance that kernels can evaluate. It refers to the arrays of a DistanceField, which must outlive it.
template <class Real, int D>
struct DistanceGrid {
    Vec<Real, D> origin{};
    Real pitch = 1;
    Real clearance = 0;  ///< The mesh stays this many pitches from the grid's faces.
    Vec<int, D> cells{}; ///< Coarse ones.
    const float* coarse = nullptr;
    const int* bricks = nullptr;
    const float* fine = nullptr;

    /// The multilinear interpolant, and the direction of its gradient, which is zero where the field is level.
    /// Beyond the band the distance is a lower bound in magnitude. T is Real or its lanes, plain or differentiating.
    template <class T>
    [[nodiscard]] KRENE_INLINE Proximity<T, D> proximity(const Vec<T, D>& point) const {
        using Value = decltype(value_of(point[0]));
        const T farthest(Real(1e15) * pitch); // Its square in pitches is finite.
        Vec<T, D> within;
        Vec<T, D> beyond;
        Vec<Value, D> place;
        KRENE_UNROLL
        for (int a = 0; a < D; ++a) {
            const T x = T(1 / pitch) * min(max(point[a] - T(origin[a]), -farthest), farthest);
            within[a] = min(max(x, T(0)), T(Real(cells[a] * detail::brick_cells)));
            beyond[a] = x - within[a];
            place[a] = value_of(within[a]);
        }
        const Sample<T> inner = interpolate(cell_at(place), within);

        // At e beyond a point of the grid with distance d, the mesh is at least sqrt(d^2 + e^2 + 2 e clearance) away.
        const T excess_squared = norm_squared(beyond);
        const T excess = sqrt(excess_squared);
        const T outer = sqrt(square(inner.value) + excess_squared + T(2 * clearance) * excess);
        const T stretch = T(1) + T(clearance) / max(excess, T(1e-9F));
        const auto is_beyond = T(0) < excess_squared;
        Vec<T, D> slope;
        KRENE_UNROLL
        for (int a = 0; a < D; ++a) {
            const T outer_slope = select(T(0) < abs(beyond[a]), stretch * beyond[a], inner.value * inner.slope[a]);
            slope[a] = select(is_beyond, outer_slope, inner.slope[a]);
        }
        return {T(pitch) * select(is_beyond, outer, inner.value),
                T(1) / max(sqrt(norm_squared(slope)), T(1e-9F)) * slope};
    }

private:
    /// The finest cell at a place. Lengths are in pitches, and bit a of a corner's number is its side along axis a.
    template <class Value>
    struct Cell {
        Value low[D];
        Value inverse_size;
        Value corners[1 << D];
    };

    template <class T>
    struct Sample {
        T value;
        Vec<T, D> slope;
    };

    template <class T, class Value>
    KRENE_INLINE static Sample<T> interpolate(const Cell<Value>& cell, const Vec<T, D>& at) {
        Sample<T> samples[1 << D];
        KRENE_UNROLL
        for (int c = 0; c < 1 << D; ++c) {
            samples[c].value = T(cell.corners[c]);
        }
        KRENE_UNROLL
        for (int a = 0; a < D; ++a) {
            const T part = (at[a] - T(cell.low[a])) * T(cell.inverse_size);
            KRENE_UNROLL
            for (int c = 0; c < 1 << D; c += 2 << a) {
                Sample<T>& low = samples[c];
                const Sample<T>& high = samples[c + (1 << a)];
                for (int b = 0; b < a; ++b) {
                    low.slope[b] = low.slope[b] + part * (high.slope[b] - low.slope[b]);
                }
                const T rise = high.value - low.value;
                low.slope[a] = rise * T(cell.inverse_size);
                low.value = low.value + part * rise;
            }
        }
        return samples[0];
    }

    /// Lane by lane, and out of line, so that each kernel compiles only the interpolation.
    template <class Value>
    [[nodiscard]] KRENE_FLATTEN Cell<Value> cell_at(const Vec<Value, D>& place) const {
        constexpr int lanes = sizeof(Value) / sizeof(Real);
        Cell<Value> cell;
        for (int lane = 0; lane < lanes; ++lane) {
            const auto own = [lane](Value& value) -> Real& { return reinterpret_cast<Real*>(&value)[lane]; };
            int outer[D];
            int inner[D];
            int number = 0;
            for (int a = D - 1; a >= 0; --a) {
                const Real x = reinterpret_cast<const Real*>(&place[a])[lane];
                const int node = min(x > 0 ? static_cast<int>(x) : 0, cells[a] * detail::brick_cells - 1);
                outer[a] = node / detail::brick_cells;
                inner[a] = node % detail::brick_cells;
                number = number * cells[a] + outer[a];
            }
            const bool is_fine = bricks[number] >= 0;
            const float* first = is_fine ? fine + bricks[number] : coarse;
            int offsets[1 << D] = {};
            for (int a = 0, stride = 1; a < D; ++a) {
                first += stride * (is_fine ? inner[a] : outer[a]);
                own(cell.low[a]) = Real(outer[a] * detail::brick_cells + (is_fine ? inner[a] : 0));
                for (int c = 0; c < 1 << a; ++c) {
                    offsets[c + (1 << a)] = offsets[c] + stride;
                }
                stride *= is_fine ? int{detail::brick_nodes} : cells[a] + 1;
            }
            own(cell.inverse_size) = is_fine ? Real(1) : Real(1) / detail::brick_cells;
            for (int c = 0; c < 1 << D; ++c) {
                own(cell.corners[c]) = first[offsets[c]];
            }
        }
        return cell;
    }
};

} // namespace krene
