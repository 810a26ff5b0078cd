#include <krene/autodiff/training/rollout.hpp>
#include <krene/tests/autodiff/training/toy.hpp>

#include <gmock/gmock.h>

#include <algorithm>

namespace krene::test {
namespace {

const Objective final_x{{.name = "x", .columns = {"x"}, .reduction = Reduction::final}};

std::int64_t unrecorded_steps(int steps, int snapshots) {
    Toy toy(1, steps);
    Rollout(toy, final_x, {.memory = Storage::with_snapshots(snapshots).bytes(Toy::bytes)}).differentiate({{}});
    EXPECT_EQ(toy.calls.recorded, steps);
    EXPECT_EQ(toy.calls.reversed, steps);
    return toy.calls.unrecorded;
}

TEST(Checkpoints, RecomputationIsGriewankAndWalthersOptimum) {
    EXPECT_EQ(unrecorded_steps(1000, 10), 3636);
    EXPECT_EQ(unrecorded_steps(1000, 50), 1948);
}

TEST(Checkpoints, NoPlacementOfSnapshotsRecomputesLess) {
    constexpr int most_steps = 70;
    std::vector<std::int64_t> with_fewer;
    for (int snapshots = 1; snapshots <= 8; ++snapshots) {
        // Go m steps, take a snapshot, reverse what follows it, and then what precedes it.
        std::vector<std::int64_t> best(most_steps + 1);
        for (int n = 2; n <= most_steps; ++n) {
            best[n] = n * (n - 1) / 2;
            for (int m = 1; m < n && snapshots > 1; ++m) {
                best[n] = std::min(best[n], m + with_fewer[n - m] + best[m]);
            }
            const bool unrolls =
                Storage::unrolled(n).bytes(Toy::bytes) <= Storage::with_snapshots(snapshots).bytes(Toy::bytes);
            ASSERT_EQ(unrecorded_steps(n, snapshots), unrolls ? 0 : best[n]) << n << " steps, " << snapshots;
        }
        with_fewer = best;
    }
}

TEST(Checkpoints, ALongRunNeedsNoDeepStack) {
    std::int64_t unrecorded = 0;
    walk_there_and_back(
        1'000'000, Storage::with_snapshots(999'999),
        [&](std::int64_t, Batch::Slots slots) { unrecorded += slots.record ? 0 : 1; }, [](std::int64_t, auto) {});
    EXPECT_EQ(unrecorded, 999'999);
}

TEST(Checkpoints, StorageStaysWithinItsBudgetAndUsesIt) {
    for (std::int64_t budget = 1060; budget < 2000; ++budget) {
        const Storage storage = Storage::within(budget, Toy::bytes, 20);
        ASSERT_LE(storage.bytes(Toy::bytes), budget);
        ASSERT_EQ(storage.unrolls(20), budget >= 1000 + (21 * 10) + (20 * 30));
        ASSERT_EQ(storage.states, std::min<std::int64_t>((budget - 1030) / 10, 21));
    }
}

TEST(Checkpoints, ABudgetTooSmallSaysWhatItNeeds) {
    Toy toy(1, 20);
    EXPECT_THAT([&] { Rollout(toy, final_x, {.memory = 1059}); },
                testing::ThrowsMessage<InputError>(testing::HasSubstr("needs at least 1060 bytes")));
}

} // namespace
} // namespace krene::test
