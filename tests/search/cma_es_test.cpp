#include <krene/core/error.hpp>
#include <krene/perf/test_functions.hpp>
#include <krene/search/cma_es.hpp>

#include <gmock/gmock.h>

#include <cmath>

namespace krene::test {
namespace {

using search::CmaEs;

void take_generation(CmaEs& strategy, perf::TestFunction function) {
    std::vector<double> losses;
    for (const CmaEs::Point& point : strategy.ask()) {
        losses.push_back(function(point));
    }
    strategy.tell(losses);
}

/// The medians of cma 4.6.0 over 21 seeds, from `./dev bench --filter cma`.
TEST(CmaEs, NeedsNoMoreThanAFifthMoreEvaluationsThanTheReference) {
    EXPECT_LE(perf::median_evaluations(perf::sphere, 10), 1.2 * 1250);
    EXPECT_LE(perf::median_evaluations(perf::ellipsoid, 10), 1.2 * 3890);
    EXPECT_LE(perf::median_evaluations(perf::rosenbrock, 10), 1.2 * 4840);
}

TEST(CmaEs, SamplesHaveTheStatedMeanAndSpreads) {
    constexpr int samples = 40'000;
    std::array<double, 3> moments{};
    for (const CmaEs::Point& point : CmaEs({5, -1}, {2, 0.01}, samples, 1).ask()) {
        const double x = (point[0] - 5) / 2;
        const double y = (point[1] + 1) / 0.01;
        moments = {moments[0] + (x * x / samples), moments[1] + (y * y / samples), moments[2] + (x * y / samples)};
    }
    EXPECT_THAT(moments, testing::Pointwise(testing::DoubleNear(0.03), {1, 1, 0}));
}

TEST(CmaEs, LearnsTheInverseHessianOfATiltedValley) {
    CmaEs strategy({3, 1}, {1, 1}, 12, 2);
    while (strategy.state().generation < 60) {
        take_generation(strategy, [](std::span<const double> x) {
            return std::pow(x[0] + x[1], 2) + (1e4 * std::pow(x[0] - x[1], 2));
        });
    }
    const std::vector<double>& c = strategy.state().covariance;
    EXPECT_NEAR(std::log10((c[0] + c[3] + (2 * c[1])) / (c[0] + c[3] - (2 * c[1]))), 4, 0.7);
}

TEST(CmaEs, LossesThatAreNotFiniteRankLast) {
    for (const int population : {4, 5, 8, 50}) {
        CmaEs strategy({1}, {1}, population, 3);
        while (!strategy.has_converged() && strategy.state().generation < 2000) {
            take_generation(strategy, [](std::span<const double> x) {
                return x[0] < 0 ? std::nan("") : x[0] > 3 ? -HUGE_VAL : std::abs(x[0] - 0.25);
            });
        }
        EXPECT_TRUE(strategy.has_converged()) << population;
        EXPECT_NEAR(strategy.state().mean[0], 0.25, 1e-12) << population;
    }
}

TEST(CmaEs, ResumesToTheSameBits) {
    CmaEs whole({1, 2, 3}, {1, 1, 1}, 7, 4);
    CmaEs resumed = whole;
    while (whole.state().generation < 10) {
        take_generation(whole, perf::rosenbrock);
    }
    resumed.resume(whole.state());
    take_generation(whole, perf::rosenbrock);
    take_generation(resumed, perf::rosenbrock);
    EXPECT_EQ(resumed.ask(), whole.ask());
    EXPECT_THROW(CmaEs({1}, {1}, 7, 4).resume(whole.state()), InputError);
}

} // namespace
} // namespace krene::test
