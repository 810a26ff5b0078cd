#include <krene/core/neighbors/nearest.hpp>

#include <krene/core/error.hpp>
#include <krene/core/neighbors/detail/nearest_search.hpp>
#include <krene/core/scan.hpp>

namespace krene {

namespace {

/// Calls `write(query, n, point, distance)` for the nearest points to each of the sorted queries, and
/// `announce(query)` well before.
template <class Real, int D, class Announce, class Write>
void search(const KdTree<Real, D>& tree, const KdTree<Real, D>& queries, int k, const Announce& announce,
            const Write& write) {
    const TreeIndex<Real, D> index = tree.index();
    const Vec<const Real*, D> coordinates = queries.index().coordinates;
    for_each_block<Real>(
        "tree: nearest", queries.extent(), KOKKOS_LAMBDA(const Block<Real>& block) {
            for (int lane = 0; lane < block.count; ++lane) {
                announce(block.first + lane);
            }
            detail::NearestSearch<Real, D>(index, block.world, load_points(block, coordinates))
                .for_each(min(k, index.points), [&](int n, const detail::Rank<Lanes<Real>>& rank) {
                    Real distances[lane_count<Real>];
                    Real tags[lane_count<Real>];
                    store_lanes(distances, sqrt(rank.distance_squared));
                    store_lanes(tags, rank.tag);
                    for (int lane = 0; lane < block.count; ++lane) {
                        write(block.first + lane, n, Tag<Real>::index(tags[lane]), distances[lane]);
                    }
                });
        });
}

template <class Real, int D>
void tabulate(const KdTree<Real, D>& tree, const KdTree<Real, D>& queries, int k, Nearest<Real>& result) {
    if (k < 0) {
        throw InputError("the number of nearest points must not be negative, but is " + std::to_string(k));
    }
    const int size = queries.extent().total();
    if (result.indices.extent_int(0) != size || result.indices.extent_int(1) != k) {
        result = {};
        result.indices = allocate_view<decltype(result.indices)>("nearest: indices", size, k);
        result.distances = allocate_view<decltype(result.distances)>("nearest: distances", size, k);
    }
    if (k > tree.extent().per_world) {
        Kokkos::deep_copy(result.indices, -1);
        Kokkos::deep_copy(result.distances, std::numeric_limits<Real>::infinity());
    }
    const int* order = queries.order().data();
    int* indices = result.indices.data();
    Real* distances = result.distances.data();
    search(
        tree, queries, k,
        KOKKOS_LAMBDA(int query) {
            prefetch(indices + std::int64_t{order[query]} * k, 0, min(k, 32) * int{sizeof(int)});
            prefetch(distances + std::int64_t{order[query]} * k, 0, min(k, 32) * int{sizeof(Real)});
        },
        KOKKOS_LAMBDA(int query, int n, int point, Real distance) {
            const std::int64_t at = std::int64_t{order[query]} * k + n;
            indices[at] = point;
            distances[at] = distance;
        });
}

template <class Real, int D>
void fill_rows(const KdTree<Real, D>& tree, int k, int* places, int* starts, int* rows) {
    const int* order = tree.order().data();
    Kokkos::parallel_for(
        "nearest: places", tree.extent().total(), KOKKOS_LAMBDA(int i) {
            places[order[i]] = i;
            starts[i + 1] = (i + 1) * k;
        });
    search(
        tree, tree, k, KOKKOS_LAMBDA(int){},
        KOKKOS_LAMBDA(int query, int n, int point, Real) { rows[query * k + n] = places[point]; });
}

/// Entries arrive in a column in an order that depends on the threads. Sorting makes it reproducible.
void fill_columns(int points, int k, const int* rows, const Kokkos::View<int*>& starts, int* turns, int* columns) {
    Kokkos::deep_copy(starts, 0);
    Kokkos::parallel_for(
        "nearest: count columns", points * k,
        KOKKOS_LAMBDA(int entry) { turns[entry] = Kokkos::atomic_fetch_add(&starts(rows[entry]), 1); });
    exclusive_scan("nearest: scan columns", starts, points + 1);
    Kokkos::parallel_for(
        "nearest: fill columns", points * k,
        KOKKOS_LAMBDA(int entry) { columns[starts(rows[entry]) + turns[entry]] = entry / k; });
    Kokkos::parallel_for(
        "nearest: sort columns", points, KOKKOS_LAMBDA(int point) {
            int* column = columns + starts(point);
            const int size = starts(point + 1) - starts(point);
            // Shell's sort, since in a heap of coincident points one column is as long as the heap.
            for (int gap = size / 3 + 1; gap > 0; gap = gap == 1 ? 0 : gap / 3 + 1) {
                for (int next = gap; next < size; ++next) {
                    const int value = column[next];
                    int at = next;
                    for (; at >= gap && column[at - gap] > value; at -= gap) {
                        column[at] = column[at - gap];
                    }
                    column[at] = value;
                }
            }
        });
}

} // namespace

template <class Real, int D>
void find_nearest(const KdTree<Real, D>& tree, int k, Nearest<Real>& result) {
    tabulate(tree, tree, k, result);
}

template <class Real, int D>
void find_nearest(const KdTree<Real, D>& tree, const Points<Real, D>& queries, int k, Nearest<Real>& result) {
    KdTree<Real, D> sorted(tree.index().periodicity);
    sorted.build(queries, tree.extent().worlds);
    tabulate(tree, sorted, k, result);
}

template <class Real, int D>
void NearestLists<Real, D>::build(const KdTree<Real, D>& tree, int k) {
    points_ = tree.extent().total();
    length_ = min(k, tree.extent().per_world);
    if (k < 0 || std::int64_t{points_} * length_ > 2'000'000'000) {
        throw InputError("lists of the nearest points hold from 0 to 2e9 entries");
    }
    reserve(places_, "nearest: places", points_);
    reserve(row_starts_, "nearest: row starts", points_ + 1);
    reserve(rows_, "nearest: rows", static_cast<std::size_t>(points_) * length_);
    fill_rows(tree, length_, places_.data(), row_starts_.data(), rows_.data());
    index_ = {tree.index().periodicity, {row_starts_.data(), rows_.data()}, {}};
}

template <class Real, int D>
void NearestLists<Real, D>::transpose() {
    reserve(column_starts_, "nearest: column starts", points_ + 1);
    reserve(turns_, "nearest: turns", rows_.size());
    reserve(columns_, "nearest: columns", rows_.size());
    fill_columns(points_, length_, rows_.data(), column_starts_, turns_.data(), columns_.data());
    index_.columns = {column_starts_.data(), columns_.data()};
}

#define KRENE_INSTANTIATE(Real, D)                                                                                     \
    template void find_nearest(const KdTree<Real, D>&, int, Nearest<Real>&);                                           \
    template void find_nearest(const KdTree<Real, D>&, const Points<Real, D>&, int, Nearest<Real>&);                   \
    template class NearestLists<Real, D>;
KRENE_FOR_EACH_SPACE(KRENE_INSTANTIATE)

} // namespace krene
