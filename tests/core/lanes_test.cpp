// Lanes, blocks and histories.

#include <krene/core/history.hpp>
#include <krene/tests/device.hpp>
#include <krene/tests/random.hpp>

#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>

namespace krene::test {
namespace {

template <class Real>
class LanesOf : public testing::Test {};

using Reals = testing::Types<float, double>;
TYPED_TEST_SUITE(LanesOf, Reals, );

template <class Real>
void apply_functions(int size, const Real* x, Vec<Real, 5>* results) {
    for_each_block<Real>(
        "test: functions", {size}, KOKKOS_LAMBDA(const Block<Real>& block) {
            using T = Lanes<Real>;
            const T v = block.load(x);
            const T piecewise = select((v < T(0) && v > T(-50)) || !(v <= T(50)), min(v, T(70)), max(-v, T(-20)));
            block.store(results, {sqrt(abs(v)), guarded_inverse(square(v)), nearest(v), T(1) / v, piecewise});
        });
}

TYPED_TEST(LanesOf, FunctionsAgreeWithTheStandardLibrary) {
    Random random(1);
    std::vector<TypeParam> x(1001);
    std::generate(x.begin(), x.end(), [&] { return static_cast<TypeParam>(random.real(-100, 100)); });
    const auto input = on_device(x);
    const Kokkos::View<Vec<TypeParam, 5>*> output("results", x.size());
    apply_functions(input.extent_int(0), input.data(), output.data());

    const auto results = on_host(output);
    for (std::size_t i = 0; i < x.size(); ++i) {
        const TypeParam v = x[i];
        EXPECT_EQ(results[i][0], std::sqrt(std::abs(v)));
        EXPECT_EQ(results[i][1], 1 / (v * v));
        EXPECT_EQ(results[i][2], std::rint(v));
        EXPECT_EQ(results[i][3], 1 / v);
        EXPECT_EQ(results[i][4],
                  (v < 0 && v > -50) || v > 50 ? std::min<TypeParam>(v, 70) : std::max<TypeParam>(-v, -20));
    }
}

/// Each field is scaled differently, so that a field in the wrong place cannot find its way back unnoticed.
template <class Real, int N>
void permute_and_scale(Extent extent, const Vec<Real, N>* from, const int* order, Vec<Real, N>* to) {
    for_each_block<Real>(
        "test: permute", extent, KOKKOS_LAMBDA(const Block<Real>& block) {
            auto record = block.load(from, order) + block.load(from);
            for (int f = 0; f < N; ++f) {
                record[f] = record[f] * Real(f + 1) + Real(block.world);
            }
            block.store(to, record);
        });
}

template <class Real, int N>
void expect_records_survive(Extent extent) {
    Random random(N);
    std::vector<Vec<Real, N>> records(extent.total());
    std::iota(&records.front()[0], &records.back()[N - 1] + 1, Real(0));
    std::vector<int> order(records.size());
    std::iota(order.begin(), order.end(), 0);
    std::shuffle(order.begin(), order.end(), random.engine());
    const auto from = on_device(records);
    const auto device_order = on_device(order);
    const Kokkos::View<Vec<Real, N>*> to("to", records.size() + 1);
    permute_and_scale(extent, from.data(), device_order.data(), to.data());

    const auto results = on_host(to);
    for (int f = 0; f < N; ++f) {
        for (int i = 0; i < extent.total(); ++i) {
            const int world = i / extent.per_world;
            ASSERT_EQ(results[i][f], (records[order[i]][f] + records[i][f]) * Real(f + 1) + Real(world));
        }
        ASSERT_EQ(results.back()[f], 0) << "written past the end";
    }
}

TYPED_TEST(LanesOf, RecordsOfEveryWidthSurviveBlocksOfEveryLength) {
    for (int size = 1; size <= 35; ++size) {
        [&]<int... N>(std::integer_sequence<int, N...>) {
            (expect_records_survive<TypeParam, N>({size, 3}), ...);
        }(std::integer_sequence<int, 1, 2, 3, 4, 7, 8, 10, 17>{});
    }
}

/// x' = 2 x + world, from the same start in every world.
std::vector<double> run_recurrence(History<double>& history, int steps) {
    Kokkos::deep_copy(history[0], 1);
    for (int step = 0; step < steps; ++step) {
        const double* before = history[step].data();
        double* after = history[step + 1].data();
        for_each_block<double>(
            "test: recurrence", history.extent(), KOKKOS_LAMBDA(const Block<double>& block) {
                block.store(after, 2.0 * block.load(before) + static_cast<double>(block.world));
            });
    }
    return on_host(history[steps]);
}

TEST(History, APassGivesTheSameAtAnyDepthAndADeepOneKeepsEveryStep) {
    const Extent extent{19, 3};
    History<double> shallow("shallow", 2, extent);
    History<double> deep("deep", 11, extent);
    EXPECT_EQ(run_recurrence(shallow, 10), run_recurrence(deep, 10));

    for (int step = 0; step <= 10; ++step) {
        const std::vector<double> kept = on_host(deep[step]);
        for (int world = 0; world < extent.worlds; ++world) {
            EXPECT_EQ(kept[world * extent.per_world + 18], (1 << step) * (1 + world) - world);
        }
    }
}

} // namespace
} // namespace krene::test
