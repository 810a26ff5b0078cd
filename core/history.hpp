#pragma once

#include <krene/core/block.hpp>

#include <cstdint>
#include <string>

namespace krene {

/// One record per item, world and step. Steps wrap around the depth: at depth 2 this is double buffering, and at
/// a depth above the step count it is the whole simulation. A pass reads one step and writes the next either way.
template <class Record>
class History {
public:
    History() = default;
    History(const std::string& label, int depth, Extent extent) { reset(label, depth, extent); }

    /// Frees the old records first. The new ones are not initialised, so memory is taken only as steps are written.
    void reset(const std::string& label, int depth, Extent extent) {
        records_ = {};
        records_ = allocate_view<Storage>(label, depth, extent.worlds, extent.per_world);
    }

    /// Keeps the records of a single world.
    void grow(int items) { Kokkos::resize(records_, depth(), 1, items); }

    [[nodiscard]] int depth() const { return records_.extent_int(0); }
    [[nodiscard]] Extent extent() const { return {records_.extent_int(2), records_.extent_int(1)}; }

    /// All the worlds' records at a step, one world after another.
    [[nodiscard]] Kokkos::View<Record*> operator[](std::int64_t step) const {
        const auto size = static_cast<std::size_t>(extent().total());
        return Kokkos::View<Record*>(records_.data() + static_cast<std::size_t>(step % depth()) * size, size);
    }

private:
    using Storage = Kokkos::View<Record***, Kokkos::LayoutRight>;

    Storage records_; ///< By step modulo depth, world and item.
};

} // namespace krene
