// Each node is cut across its longest side, where the left child gets a whole number of leaves. The cut is found by
// counting alone, and the points then move once, in order, from one copy of the columns to the other.

#include <krene/core/neighbors/kd_tree.hpp>

#include <krene/core/crew.hpp>
#include <krene/core/error.hpp>

#include <algorithm>
#include <array>
#include <bit>

namespace krene {

namespace {

/// The coordinates, then the tags.
template <class Real, int D>
using Columns = Vec<Real*, D + 1>;

template <class Real, int D>
struct Bounds {
    using T = Lanes<Real>;
    Vec<T, D> low = Vec<T, D>::filled(std::numeric_limits<Real>::max());
    Vec<T, D> high = Vec<T, D>::filled(std::numeric_limits<Real>::lowest());

    KRENE_INLINE void join(const Bounds& other) {
        KRENE_UNROLL
        for (int a = 0; a < D; ++a) {
            low[a] = min(low[a], other.low[a]);
            high[a] = max(high[a], other.high[a]);
        }
    }
};

/// How many values lie below a pivot, and the nearest on either side of it.
template <class Real>
struct Census {
    Lanes<Real> below = std::numeric_limits<Real>::lowest();
    Lanes<Real> above = std::numeric_limits<Real>::max();
    int less = 0;

    KRENE_INLINE void join(const Census& other) {
        below = max(below, other.below);
        above = min(above, other.above);
        less += other.less;
    }
};

/// The left child takes the values below the pivot, and the first `ties` of those equal to it.
template <class Real>
struct Cut {
    Real pivot;
    int ties;
};

template <class Real, int D>
class Node {
    using T = Lanes<Real>;
    static constexpr int width = lane_count<Real>;

public:
    KRENE_INLINE Node(const Crew& crew, const Columns<Real, D>& columns, int first, int size)
        : crew_(crew), columns_(columns), first_(first), size_(size), packs_((size + width - 1) / width) {}

    [[nodiscard]] KRENE_INLINE Bounds<Real, D> bounds() const {
        return crew_.template reduce<Bounds<Real, D>>(packs_, [&](int pack, Bounds<Real, D>& result) {
            Vec<T, D> point;
            KRENE_UNROLL
            for (int a = 0; a < D; ++a) {
                point[a] = load(a, pack);
            }
            result.join({point, point});
        });
    }

    /// Interpolation finds the rank of evenly spread values in a few sweeps, and bisection covers for it elsewhere.
    [[nodiscard]] KRENE_INLINE Cut<Real> find_cut(int axis, int rank, Real low, Real high) const {
        int less_than_low = 0;
        int up_to_high = size_;
        for (int sweep = 0; low < high; ++sweep) {
            const bool bisects = sweep > 2 && sweep % 2 == 1;
            const Real share = bisects ? Real(0.5) : Real(rank - less_than_low) / Real(up_to_high - less_than_low);
            const Real guess = low + share * (high - low);
            const Real pivot = guess > low ? min(guess, high) : high;
            const auto census = crew_.template reduce<Census<Real>>(packs_, [&](int pack, Census<Real>& result) {
                const T x = load(axis, pack);
                const auto is_less = x < T(pivot);
                result.below = select(is_less, max(result.below, x), result.below);
                result.above = select(is_less, result.above, min(result.above, x));
                result.less += count_bits(lane_bits(is_less) & active(pack));
            });
            if (census.less == rank) {
                return {pivot, 0};
            }
            const bool too_few = census.less < rank;
            const Real above = least_lane(census.above);
            const Real below = greatest_lane(census.below);
            low = too_few ? above : low;
            high = too_few ? high : below;
            less_than_low = too_few ? census.less : less_than_low;
            up_to_high = too_few ? up_to_high : census.less;
        }
        return {low, rank - less_than_low};
    }

    /// Both children keep their points in order, so each node's first has its least index.
    KRENE_INLINE void partition(int axis, int rank, const Cut<Real>& cut, const Columns<Real, D>& to) const {
        // By value, since every store could otherwise have changed a pointer.
        crew_.scan(packs_, [*this, axis, rank, cut, to](int pack, std::int64_t& counts, bool is_final) {
            const T key = load(axis, pack);
            unsigned left = lane_bits(key < T(cut.pivot)) & active(pack);
            unsigned tied = cut.ties > 0 ? lane_bits(key <= T(cut.pivot)) & active(pack) & ~left : 0;
            const int less_before = static_cast<int>(counts & 0xFFFFFFFF);
            const int ties_before = min(static_cast<int>(counts >> 32), cut.ties);
            counts += count_bits(left) + (std::int64_t{count_bits(tied)} << 32);
            if (!is_final) {
                return;
            }
            for (int ties = ties_before; tied != 0 && ties < cut.ties; ++ties, tied &= tied - 1) {
                left |= 1U << lowest_bit(tied);
            }
            Vec<T, D + 1> values;
            KRENE_UNROLL
            for (int c = 0; c <= D; ++c) {
                values[c] = load_lanes(columns_[c] + first_ + pack * width);
            }
            const int left_before = less_before + ties_before;
            append(to, left_before, rank, values, left);
            append(to, rank + pack * width - left_before, size_, values, ~left & active(pack));
        });
    }

private:
    /// Stores the lanes in `keep` from `next` on. A CPU fills a child in order, so it may spill up to the child's
    /// `end`, which without masked stores is far quicker.
    KRENE_INLINE void append(const Columns<Real, D>& to, int next, [[maybe_unused]] int end,
                             const Vec<T, D + 1>& values, unsigned keep) const {
#if !defined(KRENE_GPU_PATH) && !defined(__AVX512F__)
        if (next + width <= end) {
            KRENE_UNROLL
            for (int c = 0; c <= D; ++c) {
                detail::store_compressed(to[c] + first_ + next, values[c], keep);
            }
            return;
        }
#endif
        KRENE_UNROLL
        for (int c = 0; c <= D; ++c) {
            store_kept(to[c] + first_ + next, values[c], keep);
        }
    }

    [[nodiscard]] KRENE_INLINE unsigned active(int pack) const {
        return (1U << min(size_ - pack * width, int{width})) - 1;
    }

    /// Lanes past the end repeat the first point.
    [[nodiscard]] KRENE_INLINE T load(int axis, int pack) const {
        const T values = load_lanes(columns_[axis] + first_ + pack * width);
        if ((pack + 1) * width > size_) [[unlikely]] {
            return select(lane_numbers<Real>() < T(Real(size_ - pack * width)), values, T(columns_[axis][first_]));
        }
        return values;
    }

    const Crew& crew_;
    Columns<Real, D> columns_;
    int first_;
    int size_;
    int packs_;
};

/// Takes each node at height `top`, and its descendants down to `bottom`. The points of even heights are in the
/// first copy of the columns.
template <class Real, int D>
struct Splitter {
    using Index = TreeIndex<Real, D>;

    Index index;
    typename Index::Siblings* siblings;
    Columns<Real, D> copies[2];
    int top;
    int bottom;

    KRENE_FLATTEN void operator()(const Crew& crew, int task) const {
        const int world = task / index.nodes_at(top);
        const int root = task % index.nodes_at(top);
        for (int height = top; height >= bottom; --height) {
            const int last = min((root + 1) << (top - height), index.nodes_at(height));
            for (int number = root << (top - height); number < last; ++number) {
                split(crew, world, height, number);
            }
        }
    }

    KRENE_INLINE void split(const Crew& crew, int world, int height, int number) const {
        const int capacity = Index::leaf_size << height;
        const int first = world * index.points + number * capacity;
        const int size = min(capacity, index.points - number * capacity);
        const Node<Real, D> node(crew, copies[height % 2], first, size);
        const Bounds<Real, D> bounds = node.bounds();
        Vec<Real, D> low;
        Vec<Real, D> high;
        int axis = 0;
        Real longest = 0;
        KRENE_UNROLL
        for (int a = 0; a < D; ++a) {
            low[a] = least_lane(bounds.low[a]);
            high[a] = greatest_lane(bounds.high[a]);
            axis = high[a] - low[a] > longest ? a : axis;
            longest = max(longest, high[a] - low[a]);
        }
        const int level = height / Index::heights_per_level;
        if (height % Index::heights_per_level == 0 && level < index.levels) {
            auto& boxes = siblings[index.place_of(world, level, number / Index::fan)];
            for (int a = 0; a < D; ++a) {
                boxes.low[a][number % Index::fan] = low[a];
                boxes.high[a][number % Index::fan] = high[a];
            }
            boxes.least_tag[number % Index::fan] = copies[height % 2][D][first];
        }
        if (height > 0) {
            const int rank = min(size, capacity / 2);
            const Cut<Real> cut = rank < size ? node.find_cut(axis, rank, low[axis], high[axis])
                                              : Cut<Real>{std::numeric_limits<Real>::max(), 0};
            node.partition(axis, rank, cut, copies[1 - height % 2]);
        }
    }
};

struct FirstBad {
    int index = std::numeric_limits<int>::max();

    KRENE_INLINE void join(const FirstBad& other) { index = min(index, other.index); }
};

/// Returns the least index of a point that is out of range, or else their number.
template <class Real, int D>
int copy_points(const Points<Real, D>& points, const Periodicity<Real, D>& periodicity, const Columns<Real, D>& to) {
    const int size = points.extent_int(0);
    const auto bad = reduce_blocks<Real, FirstBad>(
        "tree: copy points", {size}, KOKKOS_LAMBDA(const Block<Real>& block, FirstBad& result) {
            const auto given = load_points<Real, D>(block, points);
            const auto position = periodicity.wrapped(given);
            for (int a = 0; a < D; ++a) {
                if (const unsigned outside = lane_bits(!(abs(given[a]) < Real(1e18))); outside != 0) {
                    result.join(FirstBad{block.first + lowest_bit(outside)});
                }
                store_lanes(to[a] + block.first, position[a]);
            }
            for (int i = block.first; i < block.first + lane_count<Real>; ++i) {
                to[D][i] = Tag<Real>::of(i);
            }
        });
    return std::min(bad.index, size);
}

template <class Real>
void read_tags(int size, const Real* tags, int* order) {
    Kokkos::parallel_for("tree: order", size, KOKKOS_LAMBDA(int i) { order[i] = Tag<Real>::index(tags[i]); });
}

} // namespace

template <class Real, int D>
KdTree<Real, D>::KdTree(const Periodicity<Real, D>& periodicity)
    : level_starts_("tree: level starts", TreeIndex<Real, D>::most_levels) {
    index_.periodicity = periodicity;
    index_.span = Vec<Real, D>::filled(6);
    index_.level_starts = level_starts_.data();
    for (int a = 0; a < D; ++a) {
        index_.way_round[a] = periodicity.period[a] > 0 ? periodicity.period[a] : std::numeric_limits<Real>::max() / 2;
    }
}

template <class Real, int D>
void KdTree<Real, D>::lay_out(Extent extent) {
    using Index = TreeIndex<Real, D>;
    index_.points = extent.per_world;
    index_.worlds = extent.worlds;
    std::array<int, Index::most_levels> starts{};
    int parents = 0;
    int nodes = 0;
    index_.levels = 0;
    do {
        starts.at(index_.levels++) = parents;
        nodes = index_.nodes_at(index_.levels * Index::heights_per_level);
        parents += nodes;
    } while (nodes > 1);
    copy_to(level_starts_, starts.data());
    reserve(siblings_, "tree: boxes", static_cast<std::size_t>(parents) * extent.worlds);
    reserve(order_, "tree: order", extent.total());
    index_.siblings = siblings_.data();
}

template <class Real, int D>
void KdTree<Real, D>::build(const Points<Real, D>& points, int worlds) {
    using Index = TreeIndex<Real, D>;
    index_.points = 0;
    if (points.extent(0) > 500'000'000) {
        throw InputError("a tree holds at most 5e8 points");
    }
    const int size = points.extent_int(0);
    if (worlds < 1 || size % worlds != 0) {
        throw InputError("every world must have equally many points");
    }
    index_.worlds = worlds;
    if (size == 0) {
        return;
    }
    // Whole cache lines, and never a multiple of a page, at which the columns would contend for the same ones.
    const std::size_t stride = (static_cast<std::size_t>(size) / 32 + 1) * 32 + 16;
    reserve(columns_, "tree: columns", 2 * (D + 1) * stride);
    Columns<Real, D> copies[2];
    for (int c = 0; c < 2 * (D + 1); ++c) {
        copies[c / (D + 1)][c % (D + 1)] = columns_.data() + c * stride;
    }
    const int top = static_cast<int>(std::bit_width(static_cast<unsigned>(size / worlds - 1) / Index::leaf_size));
    if (const int bad = copy_points<Real, D>(points, index_.periodicity, copies[top % 2]); bad < size) {
        throw InputError("point " + std::to_string(bad) + " has a coordinate that is not finite, or is beyond 1e18");
    }
    lay_out({size / worlds, worlds});

    const int threads = ExecutionSpace().concurrency();
    for (int height = top; height >= 0;) {
        // A CPU thread finishes a subtree that fits its cache, once there are enough of them to go round.
        const int tasks = index_.nodes_at(height) * worlds;
        const bool finishes =
            lane_count<Real> > 1 && (tasks >= 8 * threads ? height <= 10 : tasks >= threads && height <= 5);
        const int bottom = finishes ? 0 : height;
        for_each_task("tree: split", tasks, Index::leaf_size << height,
                      Splitter<Real, D>{index_, siblings_.data(), {copies[0], copies[1]}, height, bottom});
        height = bottom - 1;
    }
    index_.coordinates = vec<const Real*, D>(copies[0]);
    index_.tags = copies[0][D];
    read_tags(size, index_.tags, order_.data());
}

template <class Real, int D>
TreeIndex<Real, D> KdTree<Real, D>::index(Real radius) const {
    check_radius(index_.periodicity, radius);
    TreeIndex<Real, D> result = index_;
    result.set_radius(radius);
    return result;
}

template class KdTree<float, 2>;
template class KdTree<float, 3>;
template class KdTree<double, 2>;
template class KdTree<double, 3>;

} // namespace krene
