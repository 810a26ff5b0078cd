#pragma once

#include <krene/core/geometry/shape.hpp>

#include <cstdint>
#include <optional>

namespace krene {

/// What a hand does to a running model, in the scene's coordinates. A model ignores what it has no part for.
struct Touch {
    /// Draws the fluid in a ball toward a velocity: by `share` of the way at its center, and not at all at its edge.
    struct Stir {
        Sphere ball;
        Triple velocity{};
        double share = 1;
    };

    /// Gives a velocity to one body, or to the boid with an id.
    struct Push {
        std::int64_t number = 0;
        Triple velocity{};
    };

    std::optional<Stir> stir{};
    std::optional<Push> push{};
    std::optional<bool> taps_open{}; ///< From now on, whatever their schedules say.
};

} // namespace krene
