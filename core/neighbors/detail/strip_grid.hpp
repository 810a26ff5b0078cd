#pragma once

#include <krene/core/math/vec.hpp>

namespace krene::detail {

/// Space cut into rows along x, a radius across or half of one. A row is cut into strips, and a strip into thin bins.
/// Only strips that hold points get bins, and a directory finds them: a plain array while the points' bounding box has
/// few enough strips, and a hash table otherwise.
template <class Real, int D>
struct StripGrid {
    using Key = unsigned long long; // The type that every back end's atomics take.
    using Cell = Vec<int, D>;       ///< The bin along x, then the row. Counted from `first`.

    static constexpr int bins_per_radius = 4;
    static constexpr int bins_per_strip = 32;
    static constexpr Key no_key = ~Key{0};
    static constexpr int longest_probe = 64;

    Real row_width = 0;
    Vec<Real, D> cells_per_length{};
    Vec<Real, D> low{}; ///< The points' bounding box.
    Vec<Real, D> high{};
    Cell first{};  ///< Cells are anchored at zero, so their faces do not depend on the points.
    Cell strips{}; ///< How many there are along each axis of the bounding box.

    int slots = 0;             ///< Directory entries per world.
    const Key* keys = nullptr; ///< Null while the directory is a plain array.

    [[nodiscard]] KRENE_INLINE int cell(int axis, Real coordinate) const {
        return static_cast<int>(std::floor(coordinate * cells_per_length[axis])) - first[axis];
    }

    /// The number of the strip that holds a cell, counting along x first.
    [[nodiscard]] KRENE_INLINE Key key(const Cell& at) const {
        Key row = 0;
        KRENE_UNROLL
        for (int a = D - 1; a > 0; --a) {
            row = row * static_cast<Key>(strips[a]) + static_cast<Key>(at[a]);
        }
        return row * static_cast<Key>(strips[0]) + static_cast<unsigned>(at[0]) / bins_per_strip;
    }

    /// Where linear probing starts. The table ends in `longest_probe` spare slots, so a probe never wraps.
    [[nodiscard]] KRENE_INLINE int home(int world, Key strip) const {
        constexpr Key golden_ratio = 0x9E3779B97F4A7C15ULL;
        const Key mixed = ((strip * golden_ratio) ^ (strip * golden_ratio >> 29U)) * golden_ratio >> 32U;
        return world * slots + static_cast<int>(mixed * static_cast<Key>(slots - longest_probe) >> 32U);
    }

    /// A strip's place in the directory, or -1 if the hash table lacks it.
    [[nodiscard]] KRENE_INLINE int slot(int world, Key strip) const {
        if (keys == nullptr) {
            return world * slots + static_cast<int>(strip);
        }
        int at = home(world, strip);
        const int last = at + longest_probe - 1;
        while (at < last && keys[at] < strip) {
            ++at;
        }
        return keys[at] == strip ? at : -1;
    }
};

} // namespace krene::detail
