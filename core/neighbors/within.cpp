// The queries are sorted, so that blocks of them lie together, and searched twice: to count, and to fill.

#include <krene/core/neighbors/within.hpp>

#include <krene/core/error.hpp>
#include <krene/core/neighbors/traversal.hpp>
#include <krene/core/runtime.hpp>
#include <krene/core/scan.hpp>

#include <fmt/format.h>

namespace krene {

namespace {

template <class Index>
struct Search {
    using Real = typename Index::Real;
    static constexpr int D = Index::dimensions;

    Index index;
    const int* order;
    SortedPoints<Real, D> queries;
    const int* query_order;
    const Real* radii; ///< Null if they all have the index's.
    std::int64_t* starts;
    int* indices; ///< Null while counting.

    KRENE_INLINE void operator()(const Block<Real>& block) const {
        std::int64_t next[lane_count<Real>];
        for (int lane = 0; lane < block.count; ++lane) {
            next[lane] = starts[query_order[block.first + lane]];
        }
        if (indices == nullptr) {
            for_each_within(block, [&](int lane, int) { ++next[lane]; });
            for (int lane = 0; lane < block.count; ++lane) {
                starts[query_order[block.first + lane]] = next[lane];
            }
        } else {
            for_each_within(block, [&](int lane, int j) { indices[next[lane]++] = order[j]; });
        }
    }

    template <class Visit>
    KRENE_INLINE void for_each_within(const Block<Real>& block, const Visit& visit) const {
        const auto position = load_points(block, queries.coordinates);
        if (radii == nullptr) {
            return for_each_neighbor(index, block, position, visit);
        }
        Index widest = index;
        widest.set_radius(greatest_lane(block.load(radii, query_order)) * Real(1.00001));
        for_each_neighbor(widest, block, position, [&](int lane, int j) {
            const int query = block.first + lane;
            if (pair_between(index.periodicity, queries.point(query), index.point(j)).distance_squared <
                square(radii[query_order[query]])) {
                visit(lane, j);
            }
        });
    }
};

template <class Sorter, class Index, class Real, int D>
Within tabulate(const Sorter& structure, const Index& index, const Points<Real, D>& queries, const Real* radii) {
    KdTree<Real, D> sorted(index.periodicity);
    sorted.build(queries, structure.extent().worlds);
    const int size = queries.extent_int(0);
    Within result{Kokkos::View<std::int64_t*>("within: starts", size + 1), {}};
    const TreeIndex<Real, D> query_tree = sorted.index();
    const SortedPoints<Real, D>& sorted_queries = query_tree;
    Search<Index> search{index, structure.order().data(), sorted_queries, sorted.order().data(),
                         radii, result.starts.data(),     nullptr};
    for_each_block<Real>("within: count", sorted.extent(), search);
    const std::int64_t pairs = exclusive_scan("within: scan", result.starts, size + 1);
    if (pairs > available_memory() / std::int64_t{sizeof(int)}) {
        throw InputError(fmt::format("the search finds {} pairs, which do not fit in memory", pairs));
    }
    result.indices = allocate_view<Kokkos::View<int*>>("within: indices", pairs);
    search.indices = result.indices.data();
    if (pairs > 0) {
        for_each_block<Real>("within: fill", sorted.extent(), search);
    }
    return result;
}

} // namespace

template <class Real, int D>
Within find_within(const SpatialHash<Real, D>& hash, const Points<Real, D>& queries) {
    HashIndex<Real, D> index = hash.index();
    index.span = KdTree<Real, D>().index().span; // The queries are in a tree's order.
    return tabulate<SpatialHash<Real, D>, HashIndex<Real, D>, Real, D>(hash, index, queries, nullptr);
}

template <class Real, int D>
Within find_within(const KdTree<Real, D>& tree, const Points<Real, D>& queries, std::type_identity_t<Real> radius) {
    return tabulate<KdTree<Real, D>, TreeIndex<Real, D>, Real, D>(tree, tree.index(radius), queries, nullptr);
}

template <class Real, int D>
Within find_within(const KdTree<Real, D>& tree, const Points<Real, D>& queries, const Kokkos::View<Real*>& radii) {
    if (radii.size() != queries.extent(0)) {
        throw InputError(fmt::format("there are {} radii for {} queries", radii.size(), queries.extent(0)));
    }
    const TreeIndex<Real, D> index = tree.index();
    const auto on_host = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace{}, radii);
    for (std::size_t i = 0; i < on_host.size(); ++i) {
        check_radius(index.periodicity, on_host(i));
    }
    return tabulate<KdTree<Real, D>, TreeIndex<Real, D>, Real, D>(tree, index, queries, radii.data());
}

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are a type and a number.
#define KRENE_INSTANTIATE(Real, D)                                                                                     \
    template Within find_within(const SpatialHash<Real, D>&, const Points<Real, D>&);                                  \
    template Within find_within(const KdTree<Real, D>&, const Points<Real, D>&, Real);                                 \
    template Within find_within(const KdTree<Real, D>&, const Points<Real, D>&, const Kokkos::View<Real*>&);
// NOLINTEND(bugprone-macro-parentheses)
KRENE_FOR_EACH_SPACE(KRENE_INSTANTIATE)

} // namespace krene
