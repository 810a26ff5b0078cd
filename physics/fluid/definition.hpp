#pragma once

// What the definitions of both fluid models have, laid out like a scene file.

#include <krene/core/particle_table.hpp>
#include <krene/physics/bodies/definition.hpp>
#include <krene/physics/particles/stage.hpp>

#include <memory>

namespace krene {

struct Fluid {
    Shape shape;
    Triple velocity{};
};

/// Particles at given places, besides those that fill shapes.
struct GivenParticles {
    std::string file;
    /// Whoever reads the file sets it. Definitions are copied freely, and this may be large.
    std::shared_ptr<const ParticleTable> table = std::make_shared<ParticleTable>();
};

/// A round nozzle, or in 2D a slit.
struct Tap {
    Triple at{};
    Triple direction{};
    double rate = 0;                               ///< The volume a second.
    double width = 0;                              ///< Its diameter.
    std::optional<std::vector<double>> schedule{}; ///< The times at which it opens, closes, opens and so on.
};

/// Removes the particles that enter a shape.
struct Sink {
    Shape shape;
};

struct FluidStage : Stage {
    Triple gravity{};
    std::vector<Fluid> fluids;
    std::optional<GivenParticles> particles;
    std::vector<Tap> taps;
    std::vector<Sink> sinks;
    std::vector<Body> bodies;
    std::optional<std::int64_t> particle_limit; ///< The most that there may be at once, if there are taps.

    /// Whether worlds can differ in their particles' number or in their solids, and so cannot share a launch.
    [[nodiscard]] bool has_fixtures() const { return !taps.empty() || !sinks.empty() || !bodies.empty(); }
};

} // namespace krene
