#pragma once

#include <krene/core/block.hpp>
#include <krene/core/neighbors/detail/neighbor_masks.hpp>
#include <krene/core/runtime.hpp>

#include <optional>

namespace krene::detail {

/// The ListCache of a GPU. Four consecutive points search once and walk the same stretches. So their threads load each
/// neighbour together, where scattered loads would queue at the banks of the first-level cache.
template <class Real>
class MaskCache {
public:
    static constexpr int group = 4;
    using OwnBits = Aligned<Vec<unsigned, group>>;

    /// The groups of a warp take turns in memory, so that the first to need a stretch fetches those of the others.
    static constexpr int interleaved = 8;

    struct Handle {
        Stretch* stretches = nullptr; ///< A group's start with one that has no bits if they are not kept.
        OwnBits* own = nullptr;
        int capacity = 0; ///< Of a group.
        int groups_per_world = 0;

        [[nodiscard]] KRENE_INLINE std::ptrdiff_t first_of(int world, int number) const {
            const std::ptrdiff_t place = std::ptrdiff_t{world} * groups_per_world + number;
            return (place & -interleaved) * capacity + (place & (interleaved - 1));
        }

        [[nodiscard]] KRENE_INLINE Masks of(const Block<Real>& block) const {
            const std::ptrdiff_t first = first_of(block.world, block.number / group);
            return stretches != nullptr && stretches[first].bits != 0
                       ? Masks{stretches + first, &own[first].value[block.number % group], interleaved,
                               interleaved * group}
                       : Masks{};
        }
    };

    MaskCache() = default;

    MaskCache(Extent extent, double usual_neighbors, std::optional<std::size_t> most_bytes = {})
        : capacity_(18 + static_cast<int>(usual_neighbors / 6)), groups_per_world_(groups_in(extent)) {
        const std::size_t size =
            static_cast<std::size_t>(capacity_) * (groups_per_world_ * extent.worlds + interleaved);
        if (size * (sizeof(Stretch) + sizeof(OwnBits)) <= most_bytes.value_or(available_memory() / 8)) {
            reserve(stretches_, "list cache: stretches", size);
            reserve(own_, "list cache: own bits", size);
        }
    }

    template <class Index>
    KRENE_LAUNCHES void refresh(const Index& index, Extent extent) const {
        const Handle cache = handle();
        const Extent groups{stretches_.size() > 0 ? groups_in(extent) : 0, extent.worlds};
        for_each_block<Real, std::is_same_v<Real, float>>(
            "list cache: search", groups, KOKKOS_LAMBDA(const Block<Real>& block) {
                const int first = block.world * extent.per_world + block.number * group;
                search(index, block, first, min(extent.per_world - block.number * group, int{group}), cache);
            });
    }

    [[nodiscard]] Handle handle() const { return {stretches_.data(), own_.data(), capacity_, groups_per_world_}; }
    [[nodiscard]] std::size_t allocated_bytes() const { return bytes_of(stretches_, own_); }

    /// At the end of a row or across a gap, each part of a group that lies together has stretches of its own.
    template <class Index>
    KRENE_INLINE static void search(const Index& index, const Block<Real>& block, int first, int count,
                                    const Handle& cache) {
        const std::ptrdiff_t start = cache.first_of(block.world, block.number);
        int kept = 0;
        bool is_whole = true;
        for (int begin = 0, end = 0; begin < count; begin = end) {
            auto queries = Vec<Vec<Real, Index::dimensions>, group>::filled(index.point(first + begin));
            for (int q = 0; q < group; ++q) {
                if (q == end && q < count &&
                    !(norm_squared(index.point(first + q) - queries[0]) > square(3 * index.radius))) {
                    queries[q] = index.point(first + end++);
                }
            }
            is_whole &= !search_stretches(index, block.world, queries, 0, cache.capacity - 1 - kept,
                                          [&](const Stretch& stretch, Vec<unsigned, group> bits) {
                                              for (int q = 0; q < group; ++q) {
                                                  bits[q] = q >= begin && q < end ? bits[q] : 0;
                                              }
                                              cache.stretches[start + kept * interleaved] = stretch;
                                              cache.own[start + kept++ * interleaved] = OwnBits{bits};
                                          });
        }
        cache.stretches[start + (is_whole ? kept * interleaved : 0)] = Stretch{};
    }

private:
    static int groups_in(Extent extent) { return (extent.per_world + group - 1) / group; }

    int capacity_ = 0;
    int groups_per_world_ = 0;
    Kokkos::View<Stretch*> stretches_;
    Kokkos::View<OwnBits*> own_;
};

} // namespace krene::detail
