#pragma once

// A stick figure and its world, as a scene states them. docs/creatures.md describes each key.

#include <krene/core/geometry/shape.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace krene::linkage {

inline constexpr int max_rods = 64;
inline constexpr int max_points = max_rods + 1;
inline constexpr int max_ground_steps = 64;

/// A thin, uniform rod between two named points. Rods that name the same point are hinged there.
struct Rod {
    std::optional<std::string> name{}; ///< By default that of `to`.
    std::string from;
    std::string to;
    double length = 0;
    double mass = 0;
    double angle_degrees = 0; ///< From `from` to `to` at the start, anticlockwise from the x axis.

    /// How far its joint may turn from the start, each way. The first rod has no joint.
    std::optional<std::vector<double>> limits_degrees{};
};

/// A plane through the origin, whose height jumps at each step.
struct Ground {
    struct Step {
        double at = 0;
        double rise = 0; ///< Toward greater x.
    };

    double friction = 0.8;
    double slope_degrees = 0;
    std::vector<Step> steps{};
};

/// The centre of mass starts at x = 0.
struct Start {
    double height = 0; ///< Of the point nearest the ground, above it.
    Triple velocity{};
    double spin = 0;
};

struct Time {
    double end = 0;
    std::optional<double> step{};
};

enum class Precision : std::uint8_t { single, double_ };

struct Definition {
    Precision precision = Precision::single;
    Triple gravity{0, -9.81, 0};
    std::vector<Rod> rods{};
    Ground ground{};
    Start start{};
    Time time{};
};

} // namespace krene::linkage
