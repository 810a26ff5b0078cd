#pragma once

#include <krene/core/math/lanes.hpp>
#include <krene/core/neighbors/sorted_points.hpp>

#include <cstdint>
#include <cstring>

namespace krene {

/// A point's index as a real, so that lanes can move and compare it. Tags are in the order of their indices.
template <class Real>
struct Tag {
    using Bits = std::conditional_t<std::is_same_v<Real, float>, std::int32_t, std::int64_t>;
    static constexpr Bits least_normal = Bits{1} << (std::numeric_limits<Real>::digits - 1);

    KRENE_INLINE static Real of(int index) {
        const Bits bits = least_normal + index;
        Real tag;
        memcpy(&tag, &bits, sizeof(tag));
        return tag;
    }

    KRENE_INLINE static int index(Real tag) {
        Bits bits;
        memcpy(&bits, &tag, sizeof(tag));
        return static_cast<int>(bits - least_normal);
    }
};

/// What a kernel needs of a built KdTree. It owns nothing, and is valid until the next build.
///
/// The tree is implicit: node i at height h holds the world's sorted points from i * leaf_size * 2^h on. Boxes are kept
/// only at every few heights, the levels, so that a CPU tests all the children of a node with one pack.
template <class Real_, int D>
struct TreeIndex : SortedPoints<Real_, D> {
    using Real = Real_;
    using T = Lanes<Real>;

    static constexpr int leaf_size = 16;
    static constexpr int fan = lane_count<Real> > 2 ? lane_count<Real> : 2;
    static constexpr int heights_per_level = fan == 2 ? 1 : fan == 4 ? 2 : fan == 8 ? 3 : 4;
    static constexpr int most_levels = 25 / heights_per_level + 1;

    /// The children of one node.
    struct alignas(T) Siblings {
        Real low[D][fan];
        Real high[D][fan];
        Real least_tag[fan];
    };

    const Real* tags = nullptr;         ///< Of the sorted points.
    const Siblings* siblings = nullptr; ///< By level from the leaves up, then by parent, then by world.
    int points = 0;                     ///< Per world.
    int worlds = 1;
    int levels = 0;
    const int* level_starts = nullptr;
    Vec<Real, D> way_round{}; ///< The period, or on an open axis more than any distance.

    [[nodiscard]] KRENE_INLINE int nodes_at(int height) const { return ((points - 1) / leaf_size >> height) + 1; }

    [[nodiscard]] KRENE_INLINE int place_of(int world, int level, int parent) const {
        return (level_starts[level] + parent) * worlds + world;
    }

    /// A bit for each child that exists.
    [[nodiscard]] KRENE_INLINE unsigned children_of(int level, int parent) const {
        return (1U << min(nodes_at(level * heights_per_level) - parent * fan, int{fan})) - 1;
    }

    /// The squared distance between a box and those of a pack of children. Rounding may add to it, as to `reach`.
    [[nodiscard]] KRENE_INLINE T gap_squared(const Siblings& boxes, int first, const Vec<Real, D>& low,
                                             const Vec<Real, D>& high) const {
        Vec<T, D> gap;
        KRENE_UNROLL
        for (int a = 0; a < D; ++a) {
            const T above = load_lanes(boxes.low[a] + first) - high[a];
            const T below = low[a] - load_lanes(boxes.high[a] + first);
            gap[a] = max(min(max(above, below), min(above, below) + way_round[a]), T(0));
        }
        return norm_squared(gap);
    }

    /// Calls `visit(first, last)`, in ascending order, on ranges of sorted points that together hold all those
    /// within the radius of a box. The box lies inside the period.
    template <class Visit>
    KRENE_INLINE void for_each_run(int world, const Vec<Real, D>& low, const Vec<Real, D>& high,
                                   const Visit& visit) const {
        if (points == 0) {
            return;
        }
        const auto children_in_reach = [&](int level, int parent) {
            const Siblings& boxes = siblings[place_of(world, level, parent)];
            unsigned near = 0;
            for (int first = 0; first < fan; first += lane_count<Real>) {
                near |= lane_bits(gap_squared(boxes, first, low, high) < T(square(this->reach))) << first;
            }
            return near & children_of(level, parent);
        };
        unsigned waiting[most_levels];
        int level = levels - 1;
        int parent = 0;
        waiting[level] = children_in_reach(level, parent);
        while (level < levels) {
            if (waiting[level] == 0) {
                ++level;
                parent >>= heights_per_level;
            } else if (level <= 1) {
                // The families of leaves are all tested before any is visited, so that the tests overlap.
                unsigned leaves[fan];
                int firsts[fan];
                int families = 0;
                for (unsigned rest = level == 0 ? 1 : waiting[1]; rest != 0; rest &= rest - 1, ++families) {
                    const int family = parent * fan + lowest_bit(rest);
                    leaves[families] = children_in_reach(0, family);
                    firsts[families] = world * points + family * fan * leaf_size;
                }
                waiting[level] = 0;
                const int end = (world + 1) * points;
                for (int k = 0; k < families; ++k) {
                    for (unsigned rest = leaves[k]; rest != 0;) {
                        // Adjacent leaves make one run: adding the lowest bit carries to the end of it.
                        const unsigned carried = rest + (rest & -rest);
                        visit(firsts[k] + lowest_bit(rest) * leaf_size,
                              min(firsts[k] + lowest_bit(carried) * leaf_size, end));
                        rest &= carried;
                    }
                }
            } else {
                parent = parent * fan + lowest_bit(waiting[level]);
                waiting[level] &= waiting[level] - 1;
                --level;
                waiting[level] = children_in_reach(level, parent);
            }
        }
    }
};

} // namespace krene
