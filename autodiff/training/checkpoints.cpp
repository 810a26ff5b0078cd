#include <krene/autodiff/training/checkpoints.hpp>

#include <krene/core/error.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <vector>

namespace krene {
namespace {

/// How far to go before the next snapshot, with n >= 2 steps to reverse and s snapshots, the present one included.
///
/// s snapshots reverse C(s + r, s) steps if each may be repeated r times. The steps before the new snapshot have
/// then used one repetition, and those after it have one snapshot less.
std::int64_t steps_to_next_snapshot(std::int64_t n, std::int64_t s) {
    std::int64_t r = 1;
    std::int64_t reach = 1; // C(s + r - 1, s)
    for (; reach * (s + r) / r < n; ++r) {
        reach = reach * (s + r) / r;
    }
    return std::min(reach, n - (reach * s / (s + r - 1)));
}

void walk_unrolled(int steps, const StepVisitor& forward, const StepVisitor& backward) {
    for (int step = 0; step < steps; ++step) {
        forward(step, {.from = step, .to = step + 1, .record = step});
    }
    for (int step = steps - 1; step >= 0; --step) {
        backward(step, {.from = step, .to = step + 1, .record = step});
    }
}

void walk_binomially(std::int64_t steps, int snapshots, const StepVisitor& forward, const StepVisitor& backward) {
    const auto spare_state = [&](int busy) { return busy == snapshots ? snapshots + 1 : snapshots; };
    std::vector<std::int64_t> held{0}; // State k is the one before step held[k].

    for (std::int64_t last = steps - 1; last >= 0; --last) {
        if (held.back() > last) {
            held.pop_back();
        }
        int state = static_cast<int>(held.size()) - 1;
        for (std::int64_t step = held.back(); step < last;) {
            const int vacant = static_cast<int>(held.size());
            const std::int64_t stop =
                vacant < snapshots ? step + steps_to_next_snapshot(last + 1 - step, snapshots - vacant + 1) : last;
            for (; step < stop; ++step) {
                const int next = step + 1 == stop && stop < last ? vacant : spare_state(state);
                forward(step, {.from = state, .to = next});
                state = next;
            }
            if (stop < last) {
                held.push_back(stop);
            }
        }
        const Batch::Slots recorded{.from = state, .to = spare_state(state), .record = 0};
        forward(last, recorded);
        backward(last, recorded);
    }
}

} // namespace

Storage Storage::within(std::int64_t budget, const Batch::Footprint& footprint, std::int64_t steps) {
    if (unrolled(steps).bytes(footprint) <= budget) {
        return unrolled(steps);
    }
    const std::int64_t least = std::min(unrolled(steps).bytes(footprint), with_snapshots(1).bytes(footprint));
    if (least > budget) {
        throw InputError("train.memory",
                         fmt::format("a gradient needs at least {} bytes ({:.1f} MiB), but the budget is {} bytes",
                                     least, static_cast<double>(least) / 0x1p20, budget));
    }
    return with_snapshots(std::min(1 + ((budget - least) / footprint.per_state), steps - 1));
}

void walk_there_and_back(std::int64_t steps, Storage storage, const StepVisitor& forward, const StepVisitor& backward) {
    if (storage.unrolls(steps)) {
        walk_unrolled(static_cast<int>(steps), forward, backward);
    } else {
        walk_binomially(steps, storage.snapshots(), forward, backward);
    }
}

} // namespace krene
