#pragma once

#include <krene/core/batch.hpp>

#include <cstdint>
#include <functional>

namespace krene {

/// The room in which a run is differentiated.
struct Storage {
    int states = 2;
    int records = 0;

    static Storage unrolled(std::int64_t steps) { return {static_cast<int>(steps + 1), static_cast<int>(steps)}; }

    /// The start is one of the snapshots. Steps between snapshots alternate between two more states.
    static Storage with_snapshots(std::int64_t snapshots) { return {static_cast<int>(snapshots + 2), 1}; }

    /// Unrolled if that fits `budget`, else with as many snapshots as fit. If one does not, throws InputError with
    /// the bytes that it needs.
    static Storage within(std::int64_t budget, const Batch::Footprint& footprint, std::int64_t steps);

    [[nodiscard]] int snapshots() const { return states - 2; }
    [[nodiscard]] bool unrolls(std::int64_t steps) const { return records >= steps; }

    [[nodiscard]] std::int64_t bytes(const Batch::Footprint& footprint) const {
        return footprint.fixed + (states * footprint.per_state) + (records * footprint.per_record);
    }
};

using StepVisitor = std::function<void(std::int64_t step, Batch::Slots slots)>;

/// Visits each step `backward`, last first, going `forward` as often as `storage` makes necessary. The run starts in
/// state 0, and goes forward through all of its steps once before the first step back.
///
/// With n steps and s snapshots, r n - C(s + r, s + 1) forward steps go unrecorded, where r is the least number with
/// C(s + r, s) >= n. No schedule takes fewer (Griewank and Walther 2000).
void walk_there_and_back(std::int64_t steps, Storage storage, const StepVisitor& forward, const StepVisitor& backward);

} // namespace krene
