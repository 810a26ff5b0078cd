#pragma once

#include <krene/core/math/lanes.hpp>
#include <krene/core/prefetch.hpp>
#include <krene/core/record.hpp>

#ifndef KRENE_GPU_PATH
#include <krene/core/math/detail/transpose.hpp>
#endif

#include <bit>

namespace krene {

/// How many items there are. The worlds of a batch lie one after another in every array.
struct Extent {
    int per_world = 0;
    int worlds = 1;

    [[nodiscard]] KRENE_INLINE int total() const { return per_world * worlds; }
};

/// Lane k of the result is `records[index(k)]`.
template <class Record, class Index>
KRENE_INLINE WithScalar<Record, Lanes<ScalarOf<Record>>> gather(const Record* records, const Index& index) {
#ifdef KRENE_GPU_PATH
    const auto record = reinterpret_cast<const Aligned<Record>*>(records)[index(0)];
    return record.value;
#else
    using Real = ScalarOf<Record>;
    return from_fields<WithScalar<Record, Lanes<Real>>>(detail::load_transposed<Real, field_count<Record>>(
        [&](int lane) { return reinterpret_cast<const Real*>(records + index(lane)); }));
#endif
}

/// Consecutive items of one world, one per lane. Lanes past `count` repeat the last item and are never stored.
template <class Real>
struct Block {
    int world;
    int number; ///< Among the world's blocks.
    int first;
    int count;

    /// Which lanes hold an item of their own.
    [[nodiscard]] KRENE_INLINE auto active() const { return lane_numbers<Real>() < Lanes<Real>(Real(count)); }

    /// The block's items of an array, one per lane. A short block copies them to `spare` and fills that up.
    template <class Item>
    [[nodiscard]] KRENE_INLINE const Item* items(const Item* array, [[maybe_unused]] Item* spare) const {
        if constexpr (lane_count<Real> > 1) {
            if (count < lane_count<Real>) [[unlikely]] {
                for (int lane = 0; lane < lane_count<Real>; ++lane) {
                    spare[lane] = array[first + min(lane, count - 1)];
                }
                return spare;
            }
        }
        constexpr int bytes = sizeof(Item) * lane_count<Real>;
        prefetch(array + first, 2 * std::ptrdiff_t{bytes}, bytes);
        return array + first;
    }

    template <class Record>
    [[nodiscard]] KRENE_INLINE WithScalar<Record, Lanes<Real>> load(const Record* records) const {
        Record spare[lane_count<Real>];
        const Record* own = items(records, spare);
        if constexpr (field_count<Record> == 1 && lane_count<Real> > 1) {
            return from_fields<WithScalar<Record, Lanes<Real>>>(
                {Lanes<Real>::load(reinterpret_cast<const Real*>(own))});
        } else {
            return gather(own, [](int lane) { return lane; });
        }
    }

    /// Item i takes `records[order[i]]`.
    template <class Record>
    [[nodiscard]] KRENE_INLINE WithScalar<Record, Lanes<Real>> load(const Record* records, const int* order) const {
        int spare[lane_count<Real>];
        const int* own = items(order, spare);
        return gather(records, [own](int lane) { return own[lane]; });
    }

    template <class Record>
    KRENE_INLINE void store(Record* records, const WithScalar<Record, Lanes<Real>>& values) const {
#ifdef KRENE_GPU_PATH
        reinterpret_cast<Aligned<Record>*>(records)[first] = {values};
#else
        Record spare[lane_count<Real>];
        prefetch(records + first, 2 * sizeof(spare), sizeof(spare));
        const bool full = count == lane_count<Real>;
        detail::store_transposed(reinterpret_cast<Real*>(full ? records + first : spare), to_fields(values));
        if (!full) [[unlikely]] {
            std::memcpy(records + first, spare, sizeof(Record) * static_cast<std::size_t>(count));
        }
#endif
    }
};

/// How many blocks the items make.
template <class Real>
KRENE_INLINE Extent blocks_of(Extent items) {
    return {(items.per_world + lane_count<Real> - 1) / lane_count<Real>, items.worlds};
}

namespace detail {
template <class Real>
struct Blocks {
    Extent extent;

    [[nodiscard]] KRENE_INLINE int per_world() const { return blocks_of<Real>(extent).per_world; }

    /// Blocks differ in their neighbour counts, so threads take them in chunks. Each chunk costs a lock.
    template <bool Crowded = false>
    [[nodiscard]] auto policy() const {
        using Policy =
            Kokkos::RangePolicy<Kokkos::Schedule<Kokkos::Dynamic>, Kokkos::IndexType<int>, LaunchBounds<Crowded>>;
        const int blocks = per_world() * extent.worlds;
        const unsigned chunk = min(max(blocks / (8 * ExecutionSpace().concurrency()), 16), 256);
        return Policy(0, blocks, Kokkos::ChunkSize(static_cast<int>(std::bit_floor(chunk))));
    }

    [[nodiscard]] KRENE_INLINE Block<Real> operator[](int block) const {
        const int world = extent.worlds == 1 ? 0 : block / per_world();
        const int offset = (block - world * per_world()) * lane_count<Real>;
        return {world, offset / lane_count<Real>, world * extent.per_world + offset,
                min(int{lane_count<Real>}, extent.per_world - offset)};
    }
};
} // namespace detail

/// Launches `body(block)` over all items.
template <class Real, bool Crowded = false, class Body>
KRENE_LAUNCHES void for_each_block(const char* label, Extent extent, const Body& body) {
    if (extent.total() == 0) {
        return;
    }
    const detail::Blocks<Real> blocks{extent};
    Kokkos::parallel_for(label, blocks.template policy<Crowded>(), KOKKOS_LAMBDA(int block) { body(blocks[block]); });
}

/// Launches `body(block, result)` over all items. `Result{}` is the identity, and results `join` in any
/// order, so only exact operations (least, greatest, whole counts) give the same bits on any number of threads.
template <class Real, class Result, class Body>
KRENE_LAUNCHES Result reduce_blocks(const char* label, Extent extent, const Body& body) {
    const detail::Blocks<Real> blocks{extent};
    Result result{};
    Kokkos::parallel_reduce(
        label, blocks.policy(), KOKKOS_LAMBDA(int block, Result& partial) { body(blocks[block], partial); },
        Joined<Result>(result));
    return result;
}

} // namespace krene
