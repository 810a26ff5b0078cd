#include <krene/core/clock.hpp>

#include <gtest/gtest.h>

namespace krene {
namespace {

TEST(Clock, AdaptiveStepsShareTheWayEvenlyAndLandExactly) {
    Clock clock({});
    while (!clock.reached(0.7)) {
        EXPECT_NEAR(clock.tick(0.7, 0.3), 0.7 / 3, 1e-15);
    }
    EXPECT_EQ(clock.steps(), 3);
    EXPECT_EQ(clock.time(), 0.7);
    EXPECT_EQ(clock.tick(INFINITY, 0.3), 0.3);
}

TEST(Clock, FixedStepsKeepTheirLengthAndStopAtTheNearest) {
    Clock clock(0.3);
    while (!clock.reached(1)) {
        EXPECT_EQ(clock.tick(1, 0.01), 0.3);
    }
    EXPECT_EQ(clock.steps(), 3);
}

} // namespace
} // namespace krene
