// A counting sort in two levels: find the strips that hold points, then count the points of those strips' bins.

#include <krene/core/neighbors/spatial_hash.hpp>

#include <krene/core/error.hpp>

#include <algorithm>
#include <limits>

namespace krene {

namespace {

using Items = Kokkos::RangePolicy<Kokkos::IndexType<int>>;

template <class Real, int D>
struct Bounds {
    Vec<Real, D> low = Vec<Real, D>::filled(std::numeric_limits<Real>::max());
    Vec<Real, D> high = Vec<Real, D>::filled(std::numeric_limits<Real>::lowest());
    int out_of_range = 0;

    KRENE_INLINE void join(const Bounds& other) {
        for (int a = 0; a < D; ++a) {
            low[a] = min(low[a], other.low[a]);
            high[a] = max(high[a], other.high[a]);
        }
        out_of_range |= other.out_of_range;
    }
};

/// The points, as the grid sees them.
template <class Real, int D>
struct Cloud {
    Points<Real, D> points;
    Periodicity<Real, D> periodicity;
    Extent extent;

    [[nodiscard]] KRENE_INLINE int world(int i) const { return extent.worlds == 1 ? 0 : i / extent.per_world; }

    [[nodiscard]] KRENE_INLINE Vec<Real, D> position(int i) const {
        Vec<Real, D> point;
        KRENE_UNROLL
        for (int a = 0; a < D; ++a) {
            point[a] = points(i, a);
        }
        return periodicity.any ? periodicity.wrapped(point) : point;
    }

    [[nodiscard]] KRENE_INLINE Vec<int, D> cell(const detail::StripGrid<Real, D>& grid, int i) const {
        const Vec<Real, D> point = position(i);
        Vec<int, D> at;
        KRENE_UNROLL
        for (int a = 0; a < D; ++a) {
            at[a] = grid.cell(a, point[a]);
        }
        return at;
    }
};

template <class Real, int D>
Bounds<Real, D> find_bounds(const Cloud<Real, D>& cloud, Real farthest) {
    return reduce_blocks<Real, Bounds<Real, D>>(
        "hash: bounds", cloud.extent, KOKKOS_LAMBDA(const Block<Real>& block, Bounds<Real, D>& bounds) {
            const auto given = load_points<Real, D>(block, cloud.points);
            const auto position = cloud.periodicity.wrapped(given);
            for (int a = 0; a < D; ++a) {
                bounds.out_of_range |= count(!(abs(given[a]) < farthest));
                if (any(position[a] < bounds.low[a] || position[a] > bounds.high[a])) {
                    bounds.low[a] = min(bounds.low[a], least_lane(position[a]));
                    bounds.high[a] = max(bounds.high[a], greatest_lane(position[a]));
                }
            }
        });
}

/// Fits the grid around the points, and returns how many strips that takes.
template <class Real, int D>
double enclose(detail::StripGrid<Real, D>& grid, const Bounds<Real, D>& bounds) {
    constexpr int per_strip = detail::StripGrid<Real, D>::bins_per_strip;
    grid.low = bounds.low;
    grid.high = bounds.high;
    grid.first = {};
    double strips = 1;
    for (int a = 0; a < D; ++a) {
        grid.first[a] = grid.cell(a, grid.low[a]) & (a == 0 ? -per_strip : -1);
        grid.strips[a] = grid.cell(a, grid.high[a]) / (a == 0 ? per_strip : 1) + 1;
        strips *= grid.strips[a];
    }
    return strips;
}

/// Linear probing in which the smaller key keeps a contested slot. The table then comes out the same in whatever
/// order threads insert (Shun and Blelloch 2014). Returns false if it is too full.
template <class Real, int D>
bool insert_strips(const Cloud<Real, D>& cloud, const detail::StripGrid<Real, D>& grid,
                   const Kokkos::View<unsigned long long*>& keys) {
    using Grid = detail::StripGrid<Real, D>;
    Kokkos::deep_copy(keys, Grid::no_key);
    int lost = 0;
    Kokkos::parallel_reduce(
        "hash: insert strips", Items(0, cloud.extent.total()),
        KOKKOS_LAMBDA(int i, int& lost_here) {
            const int world = cloud.world(i);
            auto key = grid.key(cloud.cell(grid, i));
            if (lost_here > 0 || grid.slot(world, key) >= 0) {
                return;
            }
            for (int at = grid.home(world, key); at < grid.home(world, key) + Grid::longest_probe; ++at) {
                const auto held = Kokkos::atomic_fetch_min(&keys(at), key);
                if (held == key || held == Grid::no_key) {
                    return;
                }
                key = max(key, held);
            }
            lost_here = 1;
        },
        lost);
    return lost == 0;
}

/// Replaces the first `size` values by the sum of those before them, and returns the last of these sums.
int exclusive_scan(const char* label, const Kokkos::View<int*>& values, int size) {
    Kokkos::parallel_scan(
        label, Items(0, size), KOKKOS_LAMBDA(int i, int& sum, bool is_final) {
            const int value = values(i);
            if (is_final) {
                values(i) = sum;
            }
            sum += value;
        });
    int last = 0;
    Kokkos::deep_copy(last, Kokkos::subview(values, size - 1));
    return last;
}

void clear(const Kokkos::View<int*>& values, int size) {
    Kokkos::parallel_for("hash: clear", Items(0, size), KOKKOS_LAMBDA(int i) { values(i) = 0; });
}

template <class Real, int D>
void mark_strips(const Cloud<Real, D>& cloud, const detail::StripGrid<Real, D>& grid,
                 const Kokkos::View<int*>& occupied, const Kokkos::View<int*>& slot_of,
                 const Kokkos::View<int*>& bin_in_strip) {
    Kokkos::parallel_for(
        "hash: mark strips", Items(0, cloud.extent.total()), KOKKOS_LAMBDA(int i) {
            const auto cell = cloud.cell(grid, i);
            const int slot = grid.slot(cloud.world(i), grid.key(cell));
            slot_of(i) = slot;
            bin_in_strip(i) = cell[0] & (detail::StripGrid<Real, D>::bins_per_strip - 1);
            occupied(slot) = 1;
        });
}

/// Turns each point's slot into its bin, and its bin within the strip into its turn in that bin.
void count_bins(int size, int bins_per_strip, const Kokkos::View<int*>& strips_before, const Kokkos::View<int*>& counts,
                const Kokkos::View<int*>& bin_of, const Kokkos::View<int*>& turn) {
    Kokkos::parallel_for(
        "hash: count bins", Items(0, size), KOKKOS_LAMBDA(int i) {
            const int bin = strips_before(bin_of(i)) * bins_per_strip + turn(i);
            bin_of(i) = bin;
            turn(i) = Kokkos::atomic_fetch_add(&counts(bin), 1);
        });
}

void fill_bins(int size, const Kokkos::View<int*>& bin_start, const Kokkos::View<int*>& bin_of,
               const Kokkos::View<int*>& turn, const Kokkos::View<int*>& arrivals) {
    Kokkos::parallel_for(
        "hash: fill bins", Items(0, size), KOKKOS_LAMBDA(int i) { arrivals(bin_start(bin_of(i)) + turn(i)) = i; });
}

/// Points reach their bin in an order that depends on the threads. Ranking them by id makes it reproducible.
template <class Real, int D>
void order_bins(const Cloud<Real, D>& cloud, const Kokkos::View<const std::int64_t*>& ids,
                const Kokkos::View<int*>& bin_start, const Kokkos::View<int*>& bin_of,
                const Kokkos::View<int*>& arrivals, const Kokkos::View<int*>& order, Vec<Real*, D> coordinates) {
    const bool has_ids = ids.size() > 0;
    Kokkos::parallel_for(
        "hash: order bins", Items(0, cloud.extent.total()), KOKKOS_LAMBDA(int i) {
            const auto id = [&](int point) -> std::int64_t { return has_ids ? ids(point) : point; };
            const int first = bin_start(bin_of(i));
            const int last = bin_start(bin_of(i) + 1);
            int place = first;
            for (int k = first; k < last; ++k) {
                place += count(id(arrivals(k)) < id(i));
            }
            order(place) = i;
            const Vec<Real, D> position = cloud.position(i);
            for (int a = 0; a < D; ++a) {
                coordinates[a][place] = position[a];
            }
        });
}

} // namespace

template <class Real, int D>
SpatialHash<Real, D>::SpatialHash(Real radius, const Periodicity<Real, D>& periodicity) {
    if (!(radius > 0 && std::isfinite(radius))) {
        throw InputError("the search radius must be positive and finite");
    }
    Real largest = radius;
    for (int a = 0; a < D; ++a) {
        largest = std::max(largest, std::abs(periodicity.origin[a]) + periodicity.period[a]);
    }
    index_.radius = radius;
    index_.reach = radius + 8 * std::numeric_limits<Real>::epsilon() * largest;
    index_.periodicity = periodicity;
    index_.grid.cells_per_length = Vec<Real, D>::filled(1 / index_.reach);
    index_.grid.cells_per_length[0] *= HashIndex<Real, D>::Grid::bins_per_radius;
}

template <class Real, int D>
void SpatialHash<Real, D>::build(const Points<Real, D>& points, const Ids& ids, int worlds) {
    using Grid = typename HashIndex<Real, D>::Grid;
    const int size = points.extent_int(0);
    if (worlds < 1 || size % worlds != 0 || (ids.size() > 0 && ids.extent_int(0) != size)) {
        throw InputError("every world must have equally many points, and every point an id");
    }
    Grid& grid = index_.grid;
    grid.slots = 0;
    grid.keys = nullptr;
    extent_ = {size / worlds, worlds};
    if (size == 0) {
        return;
    }

    const Cloud<Real, D> cloud{points, index_.periodicity, extent_};
    const Bounds<Real, D> bounds = find_bounds(cloud, Real(1e8) * index_.radius);
    if (bounds.out_of_range != 0) {
        throw InputError("a point's coordinate is not finite, or is over 1e8 search radii from zero");
    }
    const double strips_in_bounds = enclose(grid, bounds);
    if (strips_in_bounds >= 0x1p63) {
        throw InputError("the points' bounding box holds over 7e19 cubes of the search radius");
    }

    // In a fluid a strip holds some sixty points, so this is a plain array down to a box that is a sixteenth full.
    int budget = extent_.per_world / 4 + 4 * Grid::longest_probe;
    for (;; budget *= 3) {
        grid.slots = static_cast<int>(std::min<double>(strips_in_bounds, budget));
        if (strips_in_bounds <= budget) {
            grid.keys = nullptr;
            break;
        }
        reserve(keys_, "hash: keys", static_cast<std::size_t>(budget) * worlds);
        grid.keys = keys_.data();
        if (insert_strips(cloud, grid, keys_)) {
            break;
        }
    }

    const auto padded = static_cast<std::size_t>(size) + lane_count<Real>;
    reserve(coordinates_, "hash: coordinates", D * padded);
    reserve(order_, "hash: order", size);
    reserve(bin_of_, "hash: bin of each point", size);
    reserve(arrivals_, "hash: arrivals", size);
    reserve(strips_before_, "hash: strips", static_cast<std::size_t>(budget) * worlds + 2);

    const int slots = grid.slots * worlds + 2;
    clear(strips_before_, slots);
    mark_strips(cloud, grid, strips_before_, bin_of_, order_);
    const std::int64_t bins =
        std::int64_t{exclusive_scan("hash: scan strips", strips_before_, slots)} * Grid::bins_per_strip + 1;
    if (bins > std::numeric_limits<int>::max()) {
        throw InputError("the points are scattered over more than 6e7 separate places");
    }

    reserve(bin_start_, "hash: bins", bins, bins / 4);
    clear(bin_start_, static_cast<int>(bins));
    count_bins(size, Grid::bins_per_strip, strips_before_, bin_start_, bin_of_, order_);
    exclusive_scan("hash: scan bins", bin_start_, static_cast<int>(bins));
    fill_bins(size, bin_start_, bin_of_, order_, arrivals_);

    Vec<Real*, D> coordinates;
    for (int a = 0; a < D; ++a) {
        index_.coordinates[a] = coordinates[a] = coordinates_.data() + a * padded;
    }
    order_bins(cloud, ids, bin_start_, bin_of_, arrivals_, order_, coordinates);
    index_.strips_before = strips_before_.data();
    index_.bin_start = bin_start_.data();
}

template <class Real, int D>
std::size_t SpatialHash<Real, D>::allocated_bytes() const {
    const auto bytes = [](const auto&... views) { return (... + (views.size() * sizeof(*views.data()))); };
    return bytes(coordinates_, order_, keys_, strips_before_, bin_start_, bin_of_, arrivals_);
}

template <class Real, int D>
void SpatialHash<Real, D>::release_scratch() {
    bin_of_ = {};
    arrivals_ = {};
}

template class SpatialHash<float, 2>;
template class SpatialHash<float, 3>;
template class SpatialHash<double, 2>;
template class SpatialHash<double, 3>;

} // namespace krene
