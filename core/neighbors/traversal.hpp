#pragma once

// The one neighbour loop. Physics supplies a term for a pair, and never sees how pairs are found.

#include <krene/core/block.hpp>
#include <krene/core/neighbors/list_cache.hpp>
#include <krene/core/neighbors/list_index.hpp>
#include <krene/core/neighbors/pair.hpp>

#ifndef KRENE_GPU_PATH
#include <krene/core/neighbors/detail/neighbor_lists.hpp>

#include <span>
#endif

namespace krene {

/// Calls `visit(j)` once for each sorted point j that is closer to `query` than the radius.
template <class Index, class Real, int D, class Visit>
KRENE_INLINE void for_each_neighbor(const Index& index, int world, const Vec<Real, D>& query, const Visit& visit) {
    const Vec<Real, D> position = index.periodicity.wrapped(query);
    const Real radius_squared = square(index.radius);
    index.for_each_run(world, position, position, [&](int first, int last) {
        for (int j = first; j < last; ++j) {
            if (pair_between(index.periodicity, position, index.point(j)).distance_squared < radius_squared) {
                visit(j);
            }
        }
    });
}

/// Calls `visit(lane, j)` for the same points, for each lane of a block. It is fastest if the lanes lie together.
template <class Index, class Real, int D, class Visit>
KRENE_INLINE void for_each_neighbor(const Index& index, const Block<Real>& block, const Vec<Lanes<Real>, D>& position,
                                    const Visit& visit) {
#ifdef KRENE_GPU_PATH
    for_each_neighbor(index, block.world, position, [&](int j) { visit(0, j); });
#else
    const auto visit_lists = [&](const detail::NeighborLists<Real>& lists) {
        for (int lane = 0; lane < block.count; ++lane) {
            for (const auto j : std::span(lists.entries[lane], lists.length[lane])) {
                visit(lane, static_cast<int>(j));
            }
        }
    };
    const typename detail::ListBuilder<Index>::Consume consume = std::cref(visit_lists);
    detail::ListBuilder<Index>(index, consume, index.coordinates[0]).search(block, position, {});
#endif
}

/// For each lane of a block, the sum of `term(neighbor)` over the points within the radius of `position`. A point
/// at the position itself counts. `neighbor(records)` loads the neighbour's record from an array in sorted order,
/// of which `most_read` is fetched ahead. A cache serves only queries that are the index's own points.
/// Terms are added in an order that depends only on the neighbours' places and ids.
template <class Sum, class Index, class Real, int D, class Record, class Term>
KRENE_INLINE Sum fold_neighbors(const Index& index, const Block<Real>& block, const Vec<Lanes<Real>, D>& position,
                                [[maybe_unused]] const Record* most_read, const Term& term,
                                const typename ListCache<Real>::Handle& cache = {}) {
    auto total = Fields<Sum>::filled(0);
#ifdef KRENE_GPU_PATH
    detail::walk_neighbors(index, block.world, position, cache.of(block), [&](int j) {
        total += to_fields(term([j](const auto* records) { return gather(records, [j](int /*lane*/) { return j; }); }));
    });
#else
    using Lists = detail::NeighborLists<Real>;
    const auto add_lists = [&](const Lists& lists) __attribute__((flatten)) {
        Real lengths[Lists::width];
        std::copy_n(lists.length, Lists::width, lengths);
        auto remaining = Lanes<Real>::load(lengths);
        Fields<Sum> sum = total;
        for (int k = 0; k < lists.longest; ++k) {
            const auto neighbor = [&](const auto* records) {
                return gather(records, [&](int lane) { return lists.entries[lane][k]; });
            };
            sum = select(Real(0) < remaining, sum + to_fields(term(neighbor)), sum);
            remaining = remaining - Real(1);
        }
        total = sum;
    };
    const typename detail::ListBuilder<Index>::Consume consume = std::cref(add_lists);
    detail::ListBuilder<Index>(index, consume, most_read).search(block, position, cache);
#endif
    return from_fields<Sum>(total);
}

/// The same over the lists of the block's own items.
template <class Sum, class Real, int D, class Record, class Term>
KRENE_INLINE Sum fold_neighbors(const ListIndex<Real, D>& index, const Block<Real>& block,
                                const Vec<Lanes<Real>, D>& /*position*/, const Record* /*most_read*/, const Term& term,
                                const typename ListCache<Real>::Handle& /*cache*/ = {}) {
    int first[lane_count<Real>];
    int last[lane_count<Real>];
    Real lengths[lane_count<Real>];
    for (int lane = 0; lane < lane_count<Real>; ++lane) {
        const int* start = index.rows.starts + block.first + min(lane, block.count - 1);
        first[lane] = start[0];
        last[lane] = max(start[1] - 1, 0);
        lengths[lane] = Real(start[1] - start[0]);
    }
    const Lanes<Real> length = load_lanes(lengths);
    const int longest = static_cast<int>(greatest_lane(length));
    auto total = Fields<Sum>::filled(0);
    for (int k = 0; k < longest; ++k) {
        const auto neighbor = [&](const auto* records) {
            return gather(records, [&](int lane) { return index.rows.entries[min(first[lane] + k, last[lane])]; });
        };
        total = select(Real(k) < length, total + to_fields(term(neighbor)), total);
    }
    return from_fields<Sum>(total);
}

/// For each lane, the sum of `term(pair, self, other)` over its neighbours. Records have a `position`, and
/// `others` is in the index's sorted order.
template <class Index, class Real, class Self, class Other, class Term>
KRENE_INLINE auto sum_pairs(const Index& index, const Block<Real>& block, const Self& self, const Other* others,
                            const Term& term, const typename ListCache<Real>::Handle& cache = {}) {
    using Sum = decltype(term(Pair<Lanes<Real>, Index::dimensions>{}, self, WithScalar<Other, Lanes<Real>>{}));
    return fold_neighbors<Sum>(
        index, block, self.position, others,
        [&](const auto& neighbor) {
            const auto other = neighbor(others);
            return term(pair_between(index.periodicity, self.position, other.position), self, other);
        },
        cache);
}

} // namespace krene
