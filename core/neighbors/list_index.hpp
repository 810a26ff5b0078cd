#pragma once

#include <krene/core/geometry/periodicity.hpp>

namespace krene {

/// Neighbours that are listed for each item, as the k nearest are. It owns nothing.
template <class Real_, int D>
struct ListIndex {
    using Real = Real_;
    static constexpr int dimensions = D;

    struct Rows {
        const int* starts = nullptr; ///< Item i has the entries from `starts[i]` up to `starts[i + 1]`.
        const int* entries = nullptr;
    };

    Periodicity<Real, D> periodicity;
    Rows rows;
    Rows columns; ///< For each item, those that list it. Only an adjoint needs them.

    [[nodiscard]] KRENE_INLINE ListIndex transposed() const { return {periodicity, columns, rows}; }
};

} // namespace krene
