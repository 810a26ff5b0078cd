#pragma once

#include <krene/core/block.hpp>

#ifdef KRENE_GPU_PATH
#include <krene/core/neighbors/detail/mask_cache.hpp>
#endif

#include <cstdint>
#include <optional>

namespace krene {

/// Lets the sums over a cloud's own points share one search, where its lists fit a budget: by default a CPU's
/// last-level cache, or an eighth of a GPU's free memory. A block whose lists do not fit searches again, to the same
/// result.
#ifdef KRENE_GPU_PATH
template <class Real>
using ListCache = detail::MaskCache<Real>;
#else
template <class Real>
class ListCache {
public:
    /// The index of a sorted point. As wide as a real, so that a mask of reals can compress it.
    using Entry = std::conditional_t<std::is_same_v<Real, float>, std::int32_t, std::int64_t>;

    struct Handle {
        Entry* entries = nullptr; ///< By block: the lists' lengths, then the lists, a pack of each at a time.
        int* longest = nullptr;   ///< By block, or zero if its lists are not kept.
        int capacity = 0;         ///< Of a list.
        int blocks_per_world = 0;
    };

    ListCache() = default;

    /// Has room for a quarter more than the usual number of neighbours, or else for nothing.
    ListCache(Extent extent, double usual_neighbors, std::optional<std::size_t> most_bytes = {})
        : blocks_(blocks_of<Real>(extent)) {
        constexpr int width = lane_count<Real>;
        capacity_ = (static_cast<int>(1.25 * usual_neighbors) / width + 1) * width;
        const std::size_t size = std::size_t{width} * (capacity_ + 1) * blocks_.total();
        if (size * sizeof(Entry) <= most_bytes.value_or(32 << 20)) {
            entries_ = allocate_view<Kokkos::View<Entry*>>("list cache", size);
            longest_ = Kokkos::View<int*>("list cache: longest", blocks_.total());
        }
    }

    /// Call it whenever the points have moved. The first sum then fills the lists.
    template <class Index>
    void refresh(const Index& /*index*/, Extent /*extent*/) const {
        Kokkos::deep_copy(longest_, 0);
    }

    [[nodiscard]] Handle handle() const { return {entries_.data(), longest_.data(), capacity_, blocks_.per_world}; }
    [[nodiscard]] std::size_t allocated_bytes() const { return entries_.size() * sizeof(Entry); }

private:
    Extent blocks_;
    int capacity_ = 0;
    Kokkos::View<Entry*> entries_;
    Kokkos::View<int*> longest_;
};
#endif

} // namespace krene
