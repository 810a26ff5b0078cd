#pragma once

#include <krene/physics/linkage/figure.hpp>

#include <array>
#include <cstdint>

namespace krene::linkage {

/// A definition that has been checked, with its defaults filled in.
struct Plan {
    static constexpr double max_steps = 1e9;

    Definition definition;
    Figure figure;

    /// The strength of gravity, or the Earth's where there is none. It sets the scales of time, speed and force.
    [[nodiscard]] double gravity_scale() const;

    /// sqrt(length / gravity): about how long the figure takes to fall over.
    [[nodiscard]] double time_scale() const;

    /// The greatest of 1, 2 or 5 times a power of ten within a hundredth of the time scale.
    [[nodiscard]] double default_step() const;

    [[nodiscard]] double step() const { return definition.time.step.value(); }
    [[nodiscard]] std::int64_t steps() const;

    /// The corners of the ground from x = `left` to `right`.
    [[nodiscard]] std::vector<std::array<double, 2>> ground_outline(double left, double right) const;
};

/// Throws InputError with the key at fault.
Plan plan(Definition definition);

} // namespace krene::linkage
