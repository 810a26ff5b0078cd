#include <krene/physics/sph/defaults.hpp>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

namespace krene::sph {

namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

double length(const Triple& v) {
    return std::hypot(v[0], v[1], v[2]);
}

double smoothing_length(const Definition& definition) {
    return definition.sph.support.value() * definition.sph.spacing / 2;
}

/// The part of gravity along periodic axes, which drives a flow rather than filling a tank.
double driving_force(const Definition& definition) {
    Triple force{};
    for (int a = 0; a < definition.dimensions; ++a) {
        force[a] = definition.domain.periodic[a] ? definition.gravity[a] : 0;
    }
    return length(force);
}

/// A driven flow gains g t, until no-slip walls a width w apart hold it at g w^2 / (8 nu). With one such wall, or
/// a free surface, it is as if the channel were twice as wide.
double driven_speed(const Definition& definition, const Layout& layout) {
    if (driving_force(definition) == 0) {
        return 0;
    }
    double time = definition.time.end;
    for (int a = 0; a < definition.dimensions; ++a) {
        const auto grips = [&](int end) {
            return !definition.walls.sides[2 * a + end].slip.value_or(definition.walls.slip);
        };
        if (definition.walls.kind == WallKind::pressure && !definition.domain.periodic[a] &&
            definition.sph.viscosity > 0) {
            const bool both = grips(0) && grips(1);
            const bool floor = grips(definition.gravity[a] > 0 ? 1 : 0) && definition.gravity[a] != 0;
            const bool full = !layout.has_air();
            if (floor || (full && (grips(0) || grips(1)))) {
                time =
                    std::min(time, square(layout.size()[a] * (both && full ? 1 : 2)) / (8 * definition.sph.viscosity));
            }
        }
    }
    return driving_force(definition) * time;
}

double default_sound_speed(const Definition& definition, const Layout& layout) {
    const double speed = expected_speed(definition, layout);
    double narrowest = infinity;
    double longest = 0;
    for (int a = 0; a < definition.dimensions; ++a) {
        narrowest = std::min(narrowest, layout.size()[a]);
        longest = std::max(longest, layout.size()[a]);
    }
    // Each is a pressure per unit density: of inertia, of shear, and of a body force held back by obstacles. Sound
    // ten times faster than the root of the greatest keeps compression near 1% (Morris et al. 1997).
    const double pressure = std::max({square(speed), 10 * definition.sph.viscosity * speed / narrowest,
                                      definition.obstacles.empty() ? 0 : driving_force(definition) * longest});
    // Where nothing moves, any speed will do.
    return pressure > 0 ? 10 * std::sqrt(pressure) : longest / definition.time.end;
}

/// A body that is lighter than the layer of fluid that presses on it rings faster than the fluid does.
double share_of_step_for_bodies(const Definition& definition, const Layout& layout) {
    double share = 1;
    for (std::size_t body = 0; body < layout.rigids().size(); ++body) {
        if (const Rigid& rigid = layout.rigids()[body]; rigid.is_free()) {
            double shell = 0;
            layout.for_each_body_wall(body, [&](const Layout::WallPoint& /*point*/) {
                shell += particle_mass(definition, layout.lattice());
            });
            share = std::min(share, shell > 0 ? 3 * *rigid.body.density * rigid.volume / shell : 1);
        }
    }
    return share;
}

} // namespace

double expected_speed(const Definition& definition, const Layout& layout) {
    double speed = layout.expected_speed();
    for (const Surface& side : definition.walls.sides) {
        speed = std::max(speed, length(side.velocity));
    }
    for (const Obstacle& obstacle : definition.obstacles) {
        speed = std::max(speed, length(obstacle.surface.velocity));
    }
    // At full control, fluid gains the work done on it from one side of an actuator to the other.
    double work = 0;
    for (const Actuator& actuator : definition.actuators) {
        const auto solid = Solid<double, 3>::from(actuator.shape, {});
        for (int a = 0; a < definition.dimensions; ++a) {
            const double push = std::abs(actuator.gain[a]) * (1 + std::abs(actuator.control[a]));
            work += push * std::min(2 * solid.half_size[a], layout.size()[a]);
        }
    }
    return std::sqrt(square(speed) + 2 * work) + driven_speed(definition, layout);
}

void fill_defaults(Definition& definition, const Layout& layout) {
    Settings& sph = definition.sph;
    if (!sph.sound_speed) {
        sph.sound_speed = default_sound_speed(definition, layout);
    }
    if (!sph.background_pressure) {
        // Without a free surface the level of pressure is free. Keeping it positive stops voids from opening.
        sph.background_pressure = layout.has_air() ? 0 : 0.01 * sph.density * square(*sph.sound_speed);
    }
    if (!sph.artificial_viscosity) {
        // Only as much as the real viscosity leaves wanting, so a resolved viscous flow gets none.
        const double real =
            (2 * definition.dimensions + 4) * sph.viscosity / (*sph.sound_speed * smoothing_length(definition));
        sph.artificial_viscosity = std::max(0.02 - real, 0.0);
    }
    if (!definition.walls.restitution) {
        definition.walls.restitution = definition.walls.kind == WallKind::collision ? 0.5 : 0;
    }
}

double particle_mass(const Definition& definition, const Lattice& lattice) {
    return definition.sph.mass.value_or(definition.sph.density * lattice.cell_volume());
}

Kernel<double> normalised_kernel(const Definition& definition, const Lattice& lattice) {
    Kernel<double> kernel{definition.sph.kernel, 2 * smoothing_length(definition)};
    double weight = 0;
    double moment = 0;
    const auto add = [&](double distance_squared, double particles) {
        weight += particles * kernel.weight(distance_squared);
        moment -= particles * kernel.slope(distance_squared) * distance_squared / definition.dimensions;
    };
    if (const std::optional<double> mass = definition.sph.mass) {
        constexpr int shells = 2000;
        const double thickness = kernel.radius / shells;
        for (int shell = 0; shell < shells; ++shell) {
            const double r = (shell + 0.5) * thickness;
            const double area = 2 * std::numbers::pi * r * (definition.dimensions == 3 ? 2 * r : 1);
            add(r * r, area * thickness * definition.sph.density / *mass);
        }
    } else {
        lattice.for_each_offset(kernel.radius, [&](const Lattice::Point& offset) { add(norm_squared(offset), 1); });
    }
    kernel.weight_scale = 1 / weight;
    kernel.slope_scale = 1 / moment;
    return kernel;
}

StepLimit::StepLimit(const Definition& definition, const Layout& layout)
    : cfl_(definition.time.cfl * share_of_step_for_bodies(definition, layout)),
      smoothing_length_(smoothing_length(definition)), sound_speed_(definition.sph.sound_speed.value()) {
    const Lattice& lattice = layout.lattice();
    // A diffusivity k damps the shortest waves at about the rate 2 k sum |F|, and a step must not overshoot that.
    const Kernel<double> kernel = normalised_kernel(definition, lattice);
    double slopes = 0;
    lattice.for_each_offset(kernel.radius, [&](const Lattice::Point& offset) {
        slopes -= norm_squared(offset) > 0 ? kernel.slope(norm_squared(offset)) : 0;
    });
    const Settings& sph = definition.sph;
    const double numerical = sound_speed_ * smoothing_length_;
    const double momentum = sph.viscosity + sph.artificial_viscosity.value() * numerical / (2 * definition.dimensions);
    const bool continuity = sph.density_method == DensityMethod::continuity;
    const double density = continuity ? sph.density_diffusion * numerical : 0;
    // Verlet's predicted velocity halves the stable range for viscosity, and mirrored walls narrow it further.
    const double bulk = continuity ? sph.acoustic_damping * numerical / square(smoothing_length_) : 0;
    diffusive_rate_ = 2 * slopes * std::max(1.5 * momentum, 0.75 * density) + bulk;
}

double StepLimit::operator()(double speed, double acceleration) const {
    const double acoustic_rate = (sound_speed_ + speed) / smoothing_length_;
    const double forcing_rate = 3 * std::sqrt(acceleration / smoothing_length_);
    return cfl_ / std::max(std::hypot(acoustic_rate, diffusive_rate_), forcing_rate);
}

} // namespace krene::sph
