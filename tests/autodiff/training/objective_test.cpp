#include <krene/autodiff/training/objective.hpp>

#include <gtest/gtest.h>

#include <array>
#include <cmath>

namespace krene::test {
namespace {

const ObservedColumns columns(std::vector<std::string>{"a", "b"}, 0);

/// Uneven steps, and then one of a world that has finished.
Trace uneven_trace() {
    Trace trace(3);
    for (const auto& [time, a, b] : {std::array{0.0, 3.0, 4.0}, {1, -1, 0}, {4, 5, 12}, {4, 99, 99}}) {
        trace.append(time, std::array{a, b}, {});
    }
    return trace;
}

TEST(Objective, TermsHaveTheirValuesAndDerivatives) {
    const auto term = [](std::vector<std::string> names, Reduction reduction, std::vector<double> goal = {},
                         std::vector<ObjectiveTerm::Measurement> measurements = {}) {
        return ObjectiveTerm{"", std::move(names), -2, reduction, std::move(goal), std::move(measurements)};
    };
    const std::vector<ObjectiveTerm::Measurement> measured{{0.5, {0, 0}}, {2, {NAN, 1}}, {4, {5, 10}}};
    const std::vector<std::pair<ObjectiveTerm, double>> cases{
        {term({"a"}, Reduction::min), -1},
        {term({"a"}, Reduction::max), 5},
        {term({"a"}, Reduction::mean), (1.0 + (3 * 2)) / 4},
        {term({"b"}, Reduction::final), 12},
        {term({"a", "b"}, Reduction::max), 13},
        {term({"a"}, Reduction::min, {2.5}), 0.25},
        {term({"a", "b"}, Reduction::final, {4, 9}), 5},
        {term({"a", "b"}, Reduction::mean, {}, measured), (2.5 + 9 + 2) / 3},
        {term({"a", "b"}, Reduction::max, {}, measured), 9},
    };
    for (const auto& [own, expected] : cases) {
        Trace trace = uneven_trace();
        Trace by_trace(3, trace.steps());
        const Score score = score_of({own, own}, columns, trace, &by_trace);
        EXPECT_NEAR(score.terms.at(1), expected, 1e-14);
        EXPECT_NEAR(score.loss, -4 * expected, 1e-13);
        for (int i = 0; i < 2 * trace.steps(); ++i) {
            double& value = trace[i / 2][1 + (i % 2)];
            value += 1e-6;
            const double above = score_of({own, own}, columns, trace).loss;
            value -= 2e-6;
            const double below = score_of({own, own}, columns, trace).loss;
            value += 1e-6;
            EXPECT_NEAR(by_trace[i / 2][1 + (i % 2)], (above - below) / 2e-6, 1e-7) << expected << ", " << i;
        }
    }
}

TEST(Objective, AVectorOfLengthZeroHasAFiniteDerivative) {
    Trace trace = uneven_trace();
    trace[1][1] = 0;
    Trace by_trace(3, trace.steps());
    EXPECT_EQ(score_of({{"", {"a", "b"}, 1, Reduction::min}}, columns, trace, &by_trace).loss, 0);
    EXPECT_EQ(by_trace[1][1], 0);
}

TEST(Objective, NoReductionHidesANaN) {
    Trace trace = uneven_trace();
    trace[1][1] = NAN;
    for (const Reduction reduction : {Reduction::min, Reduction::max, Reduction::mean, Reduction::final}) {
        EXPECT_TRUE(std::isnan(score_of({{"", {"a"}, 1, reduction}}, columns, trace).loss));
    }
}

} // namespace
} // namespace krene::test
