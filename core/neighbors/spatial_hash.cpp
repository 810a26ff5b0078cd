// A counting sort in two levels: find the strips that hold points, then count the points of those strips' bins.

#include <krene/core/neighbors/spatial_hash.hpp>

#include <krene/core/error.hpp>
#include <krene/core/neighbors/detail/bounds.hpp>
#include <krene/core/scan.hpp>

#include <algorithm>
#include <limits>

namespace krene {

namespace {

using Items = Kokkos::RangePolicy<Kokkos::IndexType<int>>;

using detail::Bounds;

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
            bounds.include(cloud.periodicity.wrapped(given));
            for (int a = 0; a < D; ++a) {
                bounds.out_of_range |= count(!(abs(given[a]) < farthest));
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

void clear(const Kokkos::View<int*>& values, int size) {
    Kokkos::parallel_for("hash: clear", Items(0, size), KOKKOS_LAMBDA(int i) { values(i) = 0; });
}

/// Calls `write(i, read(i))` for every point. A CPU thread does several reads first, since a load that follows a
/// store to a computed address may have to wait for that address.
template <class Read, class Write>
void read_then_write(const char* label, int size, const Read& read, const Write& write) {
    constexpr int batch = lane_count<float>;
    Kokkos::parallel_for(
        label, Items(0, (size + batch - 1) / batch), KOKKOS_LAMBDA(int k) {
            const int first = k * batch;
            const int count = min(size - first, int{batch});
            decltype(read(0)) values[batch];
            for (int i = 0; i < count; ++i) {
                values[i] = read(first + i);
            }
            for (int i = 0; i < count; ++i) {
                write(first + i, values[i]);
            }
        });
}

template <class Real, int D>
void mark_strips(const Cloud<Real, D>& cloud, const detail::StripGrid<Real, D>& grid, int* occupied, int* slot_of,
                 int* bin_in_strip) {
    read_then_write(
        "hash: mark strips", cloud.extent.total(),
        KOKKOS_LAMBDA(int i) {
            const auto cell = cloud.cell(grid, i);
            bin_in_strip[i] = cell[0] & (detail::StripGrid<Real, D>::bins_per_strip - 1);
            return slot_of[i] = grid.slot(cloud.world(i), grid.key(cell));
        },
        KOKKOS_LAMBDA(int, int slot) { occupied[slot] = 1; });
}

/// Turns each point's slot into its bin, and its bin within the strip into its turn in that bin.
void count_bins(Extent extent, int bins_per_strip, const int* strips_before, int* counts, int* bin_of, int* turn) {
    const auto find_bin = KOKKOS_LAMBDA(int i) {
        return bin_of[i] = strips_before[bin_of[i]] * bins_per_strip + turn[i];
    };
    // Worlds share no bins, so with enough of them to go round there is no need for atomics.
    if (extent.worlds % ExecutionSpace().concurrency() == 0) {
        Kokkos::parallel_for(
            "hash: count bins", Items(0, extent.worlds), KOKKOS_LAMBDA(int world) {
                const int first = world * extent.per_world;
                for (int i = first; i < first + extent.per_world; ++i) {
                    find_bin(i);
                }
                for (int i = first; i < first + extent.per_world; ++i) {
                    turn[i] = counts[bin_of[i]]++;
                }
            });
        return;
    }
    read_then_write(
        "hash: count bins", extent.total(), find_bin,
        KOKKOS_LAMBDA(int i, int bin) { turn[i] = Kokkos::atomic_fetch_add(&counts[bin], 1); });
}

KRENE_INLINE std::int64_t id_of(const std::int64_t* ids, int point) {
    return ids != nullptr ? ids[point] : point;
}

void fill_bins(int size, const std::int64_t* ids, const int* bin_start, const int* bin_of, const int* turn,
               std::int64_t* arrivals) {
    read_then_write(
        "hash: fill bins", size, KOKKOS_LAMBDA(int i) { return bin_start[bin_of[i]] + turn[i]; },
        KOKKOS_LAMBDA(int i, int place) { arrivals[place] = id_of(ids, i); });
}

/// Ids are compared this many at a time, so that a bin of usual size takes no unpredictable branch.
constexpr int ids_at_once = lane_count<double>;

KRENE_INLINE int count_less(const std::int64_t* values, [[maybe_unused]] int size, std::int64_t bound) {
#ifdef KRENE_GPU_PATH
    return count(*values < bound);
#else
    using Batch = xsimd::batch<std::int64_t>;
    const auto less = std::bit_cast<xsimd::batch_bool<double>>(Batch::load_unaligned(values) < Batch(bound));
    return std::popcount(detail::PackMask<double>{less}.bits() & ((1U << min(size, ids_at_once)) - 1));
#endif
}

/// Points reach their bin in an order that depends on the threads. Ranking them by id makes it reproducible.
template <class Real, int D>
void order_bins(const Cloud<Real, D>& cloud, const std::int64_t* ids, const int* bin_start, const int* bin_of,
                const std::int64_t* arrivals, int* order, Vec<Real*, D> coordinates) {
    read_then_write(
        "hash: order bins", cloud.extent.total(),
        KOKKOS_LAMBDA(int i) {
            if (lane_count<Real> > 1 && i + 64 < cloud.extent.total()) { // For points that come in no order.
                prefetch(bin_start + bin_of[i + 64], 0, 1);
                prefetch(arrivals + bin_start[bin_of[i + 32]], 0, 128);
            }
            const std::int64_t id = id_of(ids, i);
            const int last = bin_start[bin_of[i] + 1];
            int place = bin_start[bin_of[i]];
            for (int first = place; first < last; first += ids_at_once) {
                place += count_less(arrivals + first, last - first, id);
            }
            return place;
        },
        KOKKOS_LAMBDA(int i, int place) {
            const Vec<Real, D> position = cloud.position(i);
            order[place] = i;
            for (int a = 0; a < D; ++a) {
                coordinates[a][place] = position[a];
            }
        });
}

} // namespace

template <class Real, int D>
SpatialHash<Real, D>::SpatialHash(Real radius, const Periodicity<Real, D>& periodicity, double usual_neighbors) {
    if (!(radius > 0 && std::isfinite(radius))) {
        throw InputError("the search radius must be positive and finite");
    }
    index_.periodicity = periodicity;
    check_radius(periodicity, radius);
    index_.set_radius(radius);
    index_.span[0] = 6;
    // Narrow rows have fewer candidates, which pays a GPU for visiting more of them once they are well filled.
    index_.grid.row_width = index_.reach / (lane_count<Real> == 1 && usual_neighbors > 120 ? 2 : 1);
    index_.grid.cells_per_length = Vec<Real, D>::filled(1 / index_.grid.row_width);
    index_.grid.cells_per_length[0] = 1 / index_.reach * HashIndex<Real, D>::Grid::bins_per_radius;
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
    Bounds<Real, D> bounds = find_bounds(cloud, Real(1e8) * index_.radius);
    if (bounds.out_of_range != 0) {
        throw InputError("a point's coordinate is not finite, or is over 1e8 search radii from zero");
    }
    if (confines_) {
        bounds.join({confines_->front(), confines_->back()});
    }
    const double strips_in_bounds = enclose(grid, bounds);
    if (strips_in_bounds >= 0x1p63) {
        throw InputError("the points' bounding box holds over 7e19 cubes of the search radius");
    }

    // In a fluid a strip holds some sixty points, so this is a plain array down to a box that is a sixteenth full.
    // A confined table has room for a strip per point, so that no world makes it grow.
    int budget = (confines_ ? 2 * extent_.per_world : extent_.per_world / 4) + 2048;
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

    const auto padded = (static_cast<std::size_t>(size) + lane_count<Real> + 3) / 4 * 4;
    reserve(coordinates_, "hash: coordinates", D * padded);
    reserve(order_, "hash: order", size);
    reserve(bin_of_, "hash: bin of each point", size);
    reserve(arrivals_, "hash: arrivals", padded);
    reserve(strips_before_, "hash: strips", static_cast<std::size_t>(budget) * worlds + 2);

    const int slots = grid.slots * worlds + 2;
    clear(strips_before_, slots);
    mark_strips(cloud, grid, strips_before_.data(), bin_of_.data(), order_.data());
    const std::int64_t bins =
        std::int64_t{exclusive_scan("hash: scan strips", strips_before_, slots)} * Grid::bins_per_strip + 1;
    if (bins > std::numeric_limits<int>::max()) {
        throw InputError("the points are scattered over more than 6e7 separate places");
    }

    reserve(bin_start_, "hash: bins", bins, bins / 4);
    clear(bin_start_, static_cast<int>(bins));
    count_bins(extent_, Grid::bins_per_strip, strips_before_.data(), bin_start_.data(), bin_of_.data(), order_.data());
    exclusive_scan("hash: scan bins", bin_start_, static_cast<int>(bins));
    fill_bins(size, ids.data(), bin_start_.data(), bin_of_.data(), order_.data(), arrivals_.data());

    Vec<Real*, D> coordinates;
    for (int a = 0; a < D; ++a) {
        index_.coordinates[a] = coordinates[a] = coordinates_.data() + a * padded;
    }
    order_bins(cloud, ids.data(), bin_start_.data(), bin_of_.data(), arrivals_.data(), order_.data(), coordinates);
    index_.strips_before = strips_before_.data();
    index_.bin_start = bin_start_.data();
}

template <class Real, int D>
std::size_t SpatialHash<Real, D>::allocated_bytes() const {
    return bytes_of(coordinates_, order_, keys_, strips_before_, bin_start_, bin_of_, arrivals_);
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
