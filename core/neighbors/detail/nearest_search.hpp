#pragma once

// The k nearest points to a block of queries. The lanes walk the tree together, nearest box first, and each keeps a
// sorted list of its best. A point is broadcast to all lanes, so nothing is gathered.

#include <krene/core/neighbors/tree_index.hpp>
#include <krene/core/record.hpp>

namespace krene::detail {

/// Points are ranked by distance, and then by index.
template <class T>
struct Rank {
    T distance_squared;
    T tag;

    KRENE_INLINE friend auto operator<(const Rank& a, const Rank& b) {
        return a.distance_squared < b.distance_squared || (a.distance_squared <= b.distance_squared && a.tag < b.tag);
    }
};

template <class Mask, class T>
KRENE_INLINE Rank<T> choose(const Mask& condition, const Rank<T>& if_true, const Rank<T>& if_false) {
    return {select(condition, if_true.distance_squared, if_false.distance_squared),
            select(condition, if_true.tag, if_false.tag)};
}

template <class Real, int D>
class NearestSearch {
    using T = Lanes<Real>;
    using Index = TreeIndex<Real, D>;
    static constexpr int fan = Index::fan;
    static constexpr int width = lane_count<Real>;

public:
    /// More than these are found in several rounds, each of which starts after the last of the one before.
    static constexpr int most_at_once = 32;

    KRENE_INLINE NearestSearch(const Index& index, int world, const Vec<T, D>& queries)
        : index_(index), world_(world), query_(queries) {
        KRENE_UNROLL
        for (int a = 0; a < D; ++a) {
            low_[a] = least_lane(queries[a]);
            high_[a] = greatest_lane(queries[a]);
            middle_[a] = (low_[a] + high_[a]) / 2;
        }
    }

    /// Calls `visit(n, rank)` for each of the `k` nearest in order. The world has at least that many points.
    template <class Visit>
    KRENE_INLINE void for_each(int k, const Visit& visit) {
        for (int found = 0; found < k; found += wanted_) {
            wanted_ = min(k - found, int{most_at_once});
            search();
            for (int n = 0; n < wanted_; ++n) {
                visit(found + n, best_[n]);
            }
            after_ = best_[wanted_ - 1];
        }
    }

private:
    /// The children of a node on the way down.
    struct Level {
        alignas(T) Real gap_squared[fan];
        alignas(T) Real priority[fan]; ///< Infinite once it is taken.
    };

    KRENE_INLINE static T infinity() { return std::numeric_limits<Real>::infinity(); }

    KRENE_FLATTEN void search() {
        for (int n = 0; n < wanted_; ++n) {
            best_[n] = {infinity(), infinity()};
        }
        bound_ = std::numeric_limits<Real>::max();
        Level path[Index::most_levels];
        int level = index_.levels - 1;
        int parent = 0;
        open(path[level], level, parent);
        while (level < index_.levels) {
            const int child = take_nearest(path[level]);
            if (child < 0) {
                ++level;
                parent >>= Index::heights_per_level;
            } else if (any(rank_of_box(index_.siblings[index_.place_of(world_, level, parent)], child) < worst())) {
                if (level == 0) {
                    scan_leaf(parent * fan + child);
                } else {
                    parent = parent * fan + child;
                    --level;
                    open(path[level], level, parent);
                }
            }
        }
    }

    [[nodiscard]] KRENE_INLINE const Rank<T>& worst() const { return best_[wanted_ - 1]; }

    KRENE_INLINE void open(Level& children, int level, int parent) const {
        const auto& boxes = index_.siblings[index_.place_of(world_, level, parent)];
        const T existing = Real(count_bits(index_.children_of(level, parent)));
        for (int first = 0; first < fan; first += width) {
            store_lanes(children.gap_squared + first, index_.gap_squared(boxes, first, low_, high_));
            store_lanes(children.priority + first,
                        select(lane_numbers<Real>() + Real(first) < existing,
                               index_.gap_squared(boxes, first, middle_, middle_), infinity()));
        }
    }

    /// Returns -1 if no child is left within the bound.
    KRENE_INLINE int take_nearest(Level& children) const {
        Vec<T, fan / width> priority;
        Real least = std::numeric_limits<Real>::max();
        for (int pack = 0; pack < fan / width; ++pack) {
            priority[pack] = select(load_lanes(children.gap_squared + pack * width) <= T(bound_),
                                    load_lanes(children.priority + pack * width), infinity());
            least = min(least, least_lane(priority[pack]));
        }
        for (int pack = 0; pack < fan / width; ++pack) {
            if (const unsigned nearest = lane_bits(priority[pack] <= T(least)); nearest != 0) {
                const T lane = Real(lowest_bit(nearest));
                const auto others = lane < lane_numbers<Real>() || lane_numbers<Real>() < lane;
                store_lanes(children.priority + pack * width, select(others, priority[pack], infinity()));
                return pack * width + lowest_bit(nearest);
            }
        }
        return -1;
    }

    /// No point of the box ranks before this, rounding included.
    [[nodiscard]] KRENE_INLINE Rank<T> rank_of_box(const typename Index::Siblings& boxes, int child) const {
        Vec<T, D> past_low;
        Vec<T, D> past_high;
        KRENE_UNROLL
        for (int a = 0; a < D; ++a) {
            past_low[a] = query_[a] - boxes.low[a][child];
            past_high[a] = query_[a] - boxes.high[a][child];
        }
        const Vec<T, D> to_low = index_.periodicity.shortest(past_low);
        const Vec<T, D> to_high = index_.periodicity.shortest(past_high);
        Vec<T, D> gap;
        KRENE_UNROLL
        for (int a = 0; a < D; ++a) {
            gap[a] = select(past_low[a] < T(0) || T(0) < past_high[a], min(abs(to_low[a]), abs(to_high[a])), T(0));
        }
        return {norm_squared(gap), boxes.least_tag[child]};
    }

    KRENE_INLINE void scan_leaf(int leaf) {
        const int first = world_ * index_.points + leaf * Index::leaf_size;
        const int size = min(index_.points - leaf * Index::leaf_size, int{Index::leaf_size});
        // Sifting first leaves one unpredictable branch for the leaf, rather than one for each point.
        T distances[Index::leaf_size];
        unsigned useful = 0;
        const T limit = worst().distance_squared;
        for (int j = 0; j < size; ++j) {
            distances[j] = norm_squared(index_.periodicity.shortest(query_ - vec<T, D>(index_.point(first + j))));
            useful |= (any(distances[j] <= limit) ? 1U : 0U) << j;
        }
        for (; useful != 0; useful &= useful - 1) {
            const Rank<T> point{distances[lowest_bit(useful)], index_.tags[first + lowest_bit(useful)]};
            insert({select(after_ < point, point.distance_squared, infinity()), point.tag});
        }
        const Real reach = sqrt(greatest_lane(worst().distance_squared)) * Real(1.00001) + index_.reach;
        bound_ = min(square(reach), std::numeric_limits<Real>::max());
    }

    KRENE_INLINE void insert(const Rank<T>& point) {
        Rank<T> displaced = point;
        // Once the lists are nearly right, most points enter only their second halves.
        const int half = wanted_ / 2;
        for (int n = half > 0 && !any(point.distance_squared <= best_[half - 1].distance_squared) ? half : 0;
             n < wanted_; ++n) {
            const Rank<T> held = best_[n];
            const auto moves = point < held;
            best_[n] = choose(moves, displaced, held);
            displaced = choose(moves, held, point);
        }
    }

    const Index& index_;
    int world_;
    int wanted_ = 0;
    Real bound_ = 0; ///< No lane has use for a box whose squared gap is greater.
    Vec<Real, D> low_;
    Vec<Real, D> high_;
    Vec<Real, D> middle_;
    Vec<T, D> query_;
    Rank<T> after_{T(-1), T(0)};
    Rank<T> best_[most_at_once];
};

} // namespace krene::detail
