#pragma once

// The CPU's search. Tested against whole rows of cells, only one candidate in seven is a neighbour, so pair
// physics run on candidates would leave most lanes idle. Instead, for each block of queries:
//
//   1. Stage the points within the radius of the block's bounding box, packed side by side.
//   2. Test each query against those, a pack at a time, and compress the hits into that query's list.
//   3. Walk the lists in step, one query per lane, so that nine lanes in ten do useful work.
//
// The lists live in the first-level cache, and are gone when the block is done, unless a ListCache keeps them.

#include <krene/core/block.hpp>
#include <krene/core/math/detail/compress.hpp>
#include <krene/core/neighbors/list_cache.hpp>

#include <algorithm>
#include <cstring>
#include <functional>
#include <limits>
#include <utility>

namespace krene::detail {

template <class Real>
struct NeighborLists {
    using Entry = typename ListCache<Real>::Entry;

    static constexpr int width = lane_count<Real>;
    static constexpr int most_staged = 384;
    static constexpr int capacity = 2 * most_staged + width;

    int longest;
    alignas(Pack<Real>) Entry length[width];
    Entry entries[width][capacity]; ///< Valid up to `longest`. Past a list's length they repeat harmless points.
};

template <class Index>
class ListBuilder {
    using Real = typename Index::Real;
    using Lists = NeighborLists<Real>;
    using Entry = typename Lists::Entry;
    using Entries = xsimd::batch<Entry>;
    using T = Pack<Real>;
    static constexpr int D = Index::dimensions;
    static constexpr int width = Lists::width;
    static constexpr int most_runs = 64;
    static constexpr int most_packs = 256;

public:
    /// `consume` is called whenever the lists are full, and at the end, so a dense clump loses no neighbour.
    using Consume = std::function<void(const Lists&)>;

    /// `records` are what it will read, and are fetched into the cache meanwhile.
    template <class Record>
    ListBuilder(const Index& index, const Consume& consume, const Record* records)
        : index_(index), consume_(consume), records_(records), record_bytes_(sizeof(Record)) {}

    [[gnu::noinline]] void search(const Block<Real>& block, const Vec<T, D>& queries,
                                  const typename ListCache<Real>::Handle& cache) {
        const std::ptrdiff_t slot = block.world * cache.blocks_per_world + block.number;
        Entry* const kept = cache.entries != nullptr ? cache.entries + slot * width * (cache.capacity + 1) : nullptr;
        if (kept != nullptr) {
            const int bytes = static_cast<int>(sizeof(T)) * (cache.capacity + 1);
            prefetch(kept, bytes, bytes); // The next block's.
        }
        if (kept != nullptr && cache.longest[slot] > 0) {
            lists_.longest = cache.longest[slot];
            for_each_pack(kept, [](Entry* own, const Entry* other) { std::memcpy(own, other, sizeof(T)); });
            return consume_(lists_);
        }
        const Vec<T, D> position = index_.periodicity.wrapped(queries);
        for (int a = 0; a < D; ++a) {
            position[a].store(query_[a]);
        }
        clear();
        for (last_ = 0; last_ < block.count;) {
            first_ = last_;
            last_ = std::min(end_of_group(position), block.count);
            search_group(block.world, position);
        }
        hand_over();
        if (kept != nullptr && whole_ && lists_.longest <= cache.capacity) {
            cache.longest[slot] = lists_.longest;
            for_each_pack(kept, [](const Entry* own, Entry* other) { std::memcpy(other, own, sizeof(T)); });
        }
    }

private:
    /// Pairs each pack of the lists with its place in a cache.
    template <class Copy>
    KRENE_INLINE void for_each_pack(Entry* kept, const Copy& copy) {
        copy(lists_.length, kept);
        for (int k = 0; k < lists_.longest; k += width) {
            for (auto& list : lists_.entries) {
                copy(list + k, kept += width);
            }
        }
    }

    /// A block may run past the end of a row or over a gap. Only queries that lie together share their candidates.
    [[nodiscard]] KRENE_INLINE int end_of_group(const Vec<T, D>& position) const {
        unsigned apart = ~0U << width;
        KRENE_UNROLL
        for (int a = 0; a < D; ++a) {
            apart |= (abs(position[a] - query_[a][first_]) > index_.span[a] * index_.reach).bits();
        }
        return first_ + std::countr_zero(apart >> first_);
    }

    template <bool Periodic>
    [[nodiscard]] KRENE_INLINE Vec<T, D> shortest(const Vec<T, D>& offset) const {
        return Periodic ? index_.periodicity.shortest(offset) : offset;
    }

    KRENE_INLINE void search_group(int world, const Vec<T, D>& position) {
        const T lane = lane_numbers<Real>();
        const auto in_group = lane >= Real(first_) && lane < Real(last_);
        KRENE_UNROLL
        for (int a = 0; a < D; ++a) {
            const T coordinate = select(in_group, position[a], query_[a][first_]);
            low_[a] = least_lane(coordinate);
            high_[a] = greatest_lane(coordinate);
        }
        int runs = 0;
        int points = 0;
        index_.for_each_run(world, low_, high_, [&](int first, int last) __attribute__((always_inline)) {
            run_first_[runs] = first;
            run_last_[runs] = last;
            points |= last - first;
            if (++runs == most_runs) [[unlikely]] {
                cut_into_packs(std::exchange(runs, 0));
            }
        });
        if (points != 0) {
            cut_into_packs(runs);
        }
    }

    /// Runs differ in length, and a loop over each would be mispredicted. Here one of usual length takes no branch.
    void cut_into_packs(int runs) {
        // From block to block each run slides on by about a block's length. Of every three rows, two were read a row
        // of blocks ago and are still in the cache.
        for (int run = 2; run < runs; run += 3) {
            prefetch(records_, std::ptrdiff_t{run_last_[run] - width} * record_bytes_, width * record_bytes_);
            KRENE_UNROLL
            for (int a = 0; a < D; ++a) {
                prefetch(index_.coordinates[a] + run_last_[run], sizeof(T), sizeof(T));
            }
        }
        unsigned packs = 0;
        for (int run = 0; run < runs; ++run) {
            int first = run_first_[run];
            const int last = run_last_[run];
            do {
                const Entries firsts = Entries(first) + lane_entries() * Entries(width);
                firsts.store_unaligned(pack_first_ + packs);
                xsimd::min(Entries(last) - firsts, Entries(width)).store_unaligned(pack_length_ + packs);
                packs += std::min(static_cast<unsigned>(last - first + width - 1) / width, unsigned{width});
                first += width * width;
                if (packs > most_packs - width) [[unlikely]] {
                    stage(std::exchange(packs, 0));
                }
            } while (first < last);
        }
        stage(packs);
    }

    KRENE_INLINE void stage(unsigned packs) {
        index_.crosses_a_face(low_, high_) ? stage_packs<true>(packs) : stage_packs<false>(packs);
    }

    template <bool Periodic>
    [[gnu::noinline]] void stage_packs(unsigned packs) {
        Vec<T, D> center;
        Vec<T, D> half_size;
        KRENE_UNROLL
        for (int a = 0; a < D; ++a) {
            const Real middle = (low_[a] + high_[a]) / 2;
            center[a] = middle;
            half_size[a] = std::max(high_[a] - middle, middle - low_[a]);
        }
        const T reach_squared = square(index_.reach * Real(1.0001));
        const Vec<const Real*, D> coordinates = index_.coordinates;

        const auto load = [&](Entry first) __attribute__((always_inline)) {
            Vec<T, D> point;
            KRENE_UNROLL
            for (int a = 0; a < D; ++a) {
                point[a] = T::load(coordinates[a] + first);
            }
            return point;
        };
        unsigned keep[most_packs];
        for (unsigned pack = 0; pack < packs; ++pack) {
            Vec<T, D> gap = shortest<Periodic>(load(pack_first_[pack]) - center);
            KRENE_UNROLL
            for (int a = 0; a < D; ++a) {
                gap[a] = max(abs(gap[a]) - half_size[a], T(0));
            }
            const unsigned in_run = (1U << pack_length_[pack]) - 1;
            keep[pack] = (norm_squared(gap) < reach_squared).bits() & in_run;
        }
        for (unsigned pack = 0; pack < packs;) {
            std::ptrdiff_t staged = 0;
            for (; pack < packs && staged <= Lists::most_staged - width; ++pack) {
                const Entry first = pack_first_[pack];
                const unsigned kept = keep[pack];
                const Vec<T, D> point = load(first);
                KRENE_UNROLL
                for (int a = 0; a < D; ++a) {
                    store_compressed(staged_[a] + staged, point[a], kept);
                }
                store_compressed(staged_entries_ + staged, std::bit_cast<T>(Entries(first) + lane_entries()), kept);
                staged += std::popcount(kept);
            }
            test_staged<Periodic>(static_cast<int>(staged));
        }
    }

    KRENE_INLINE static Entries lane_entries() {
        static constexpr Entry numbers[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
        return Entries::load_unaligned(numbers);
    }

    template <bool Periodic>
    [[gnu::noinline]] void test_staged(int staged) {
        if (lists_.longest > Lists::most_staged) {
            hand_over();
            clear();
            whole_ = false;
        }
        filler_ = staged > 0 ? staged_entries_[0] : filler_;
        // The last pack is filled with points that fail every comparison.
        for (int a = 0; a < D; ++a) {
            T(std::numeric_limits<Real>::quiet_NaN()).store(staged_[a] + staged);
        }
        const T radius_squared = square(index_.radius);

        // Many queries share each load, which must wait for the addresses of the stores before it.
        // Where the group runs out, its last query is done twice over.
        constexpr int together = 8;
        for (int first = first_; first < last_; first += together) {
            Vec<T, D> query[together];
            Entry* end[together];
            KRENE_UNROLL
            for (int q = 0; q < together; ++q) {
                const int lane = std::min(first + q, last_ - 1);
                end[q] = lists_.entries[lane] + lists_.length[lane];
                KRENE_UNROLL
                for (int a = 0; a < D; ++a) {
                    query[q][a] = query_[a][lane];
                }
            }
            for (int k = 0; k < staged; k += width) {
                Vec<T, D> point;
                KRENE_UNROLL
                for (int a = 0; a < D; ++a) {
                    point[a] = T::load(staged_[a] + k);
                }
                const T entries = std::bit_cast<T>(Entries::load_unaligned(staged_entries_ + k));
                KRENE_UNROLL
                for (int q = 0; q < together; ++q) {
                    const unsigned hits = (norm_squared(shortest<Periodic>(query[q] - point)) < radius_squared).bits();
                    store_compressed(end[q], entries, hits);
                    end[q] += std::popcount(hits);
                }
            }
            KRENE_UNROLL
            for (int q = 0; q < together; ++q) {
                const int lane = std::min(first + q, last_ - 1);
                lists_.length[lane] = static_cast<Entry>(end[q] - lists_.entries[lane]);
                lists_.longest = std::max(lists_.longest, static_cast<int>(lists_.length[lane]));
            }
        }
    }

    KRENE_INLINE void clear() {
        lists_.longest = 0;
        Entries(0).store_unaligned(lists_.length);
    }

    void hand_over() {
        const int longest = lists_.longest;
        if (longest == 0) {
            return;
        }
        const Entries filler(filler_);
        for (int lane = 0; lane < width; ++lane) {
            Entry k = lists_.length[lane];
            do {
                filler.store_unaligned(lists_.entries[lane] + k);
                k += width;
            } while (k < longest);
        }
        consume_(lists_);
    }

    const Index& index_;
    const Consume& consume_;
    const void* records_;
    int record_bytes_;
    bool whole_ = true; ///< Whether the lists hold every neighbour found so far.
    Entry filler_ = 0;  ///< Any point that is in the cache anyway.
    int first_ = 0;     ///< The lanes of the present group.
    int last_ = 0;
    Vec<Real, D> low_; ///< Its bounding box.
    Vec<Real, D> high_;
    int run_first_[most_runs];
    int run_last_[most_runs];
    Entry pack_first_[most_packs];
    Entry pack_length_[most_packs];
    alignas(T) Real query_[D][width];
    alignas(T) Real staged_[D][Lists::most_staged + width];
    alignas(T) Entry staged_entries_[Lists::most_staged + width];
    Lists lists_;
};

} // namespace krene::detail
