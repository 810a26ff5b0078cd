#pragma once

#include <krene/physics/fluid/definition.hpp>

namespace krene::sph {

enum class KernelKind : std::uint8_t { wendland, cubic, poly6_spiky };
enum class DensityMethod : std::uint8_t { continuity, summation };
enum class Scheme : std::uint8_t { verlet, euler };
enum class WallKind : std::uint8_t { pressure, collision };

/// The liquid, and how it is discretised.
struct Settings {
    double spacing = 0;
    double density = 1000;
    std::optional<double> mass; ///< Of a particle. Unset, it is such that the lattice has exactly the density.
    double viscosity = 1e-6;    ///< Kinematic.
    std::optional<double> sound_speed;
    int exponent = 7; ///< Of Tait's equation.
    std::optional<double> background_pressure;
    KernelKind kernel = KernelKind::wendland;
    std::optional<double> support; ///< The kernel's radius, in spacings.
    DensityMethod density_method = DensityMethod::continuity;
    double density_diffusion = 0.1;
    double acoustic_damping = 0.3; ///< A bulk viscosity, in units of the sound speed times the smoothing length.
    std::optional<double> artificial_viscosity;
};

/// How a solid's surface drags on the fluid.
struct Surface {
    std::optional<bool> slip; ///< Follows Walls::slip when unset.
    Triple velocity{};        ///< The surface slides along itself, like a belt. The solid stays in place.
};

inline constexpr std::array<const char*, 6> side_names{"x_min", "x_max", "y_min", "y_max", "z_min", "z_max"};

struct Walls {
    WallKind kind = WallKind::pressure;
    std::optional<double> restitution; ///< The share of its normal speed that a colliding particle keeps.
    bool slip = false;
    std::array<Surface, 6> sides{}; ///< In the order of side_names.
};

struct Obstacle {
    Shape shape;
    Surface surface{};
};

/// Accelerates the fluid inside a shape by gain * (control + the controller's output), axis by axis.
struct Actuator {
    Shape shape;
    Triple gain{};
    Triple control{};
};

inline constexpr int most_actuators = 8;

struct Time {
    double end = 0;
    std::optional<double> step; ///< Adaptive when unset.
    double cfl = 0.8;           ///< In smoothing lengths, which are half the support.
    Scheme scheme = Scheme::verlet;
};

/// A whole SPH problem in SI units, laid out like a scene file. Unset values follow from the others.
struct Definition : FluidStage {
    Settings sph;
    Walls walls;
    std::vector<Obstacle> obstacles;
    std::vector<Actuator> actuators;
    Time time;
};

} // namespace krene::sph
