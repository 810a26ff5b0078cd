#include <krene/physics/sph/checks.hpp>

#include <krene/core/error.hpp>
#include <krene/core/geometry/solid.hpp>

#include <fmt/core.h>

#include <cmath>
#include <set>

namespace krene::sph {

namespace {

// Squares and products of values in this range stay well inside single precision.
constexpr double smallest = 1e-9;
constexpr double largest = 1e9;

constexpr std::array<char, 3> axis_names{'x', 'y', 'z'};

void require(bool holds, const std::string& key, const std::string& cause) {
    if (!holds) {
        throw InputError(key, cause);
    }
}

void check_range(const std::string& key, double value, double low, double high) {
    require(value >= low && value <= high, key, fmt::format("must be from {:g} to {:g}, not {}", low, high, value));
}

void check_positive(const std::string& key, double value, double low = smallest) {
    require(value > 0, key, fmt::format("must be positive, not {}", value));
    check_range(key, value, low, largest);
}

class Checker {
public:
    explicit Checker(const Definition& definition) : d_(definition) {}

    void check() const {
        require(d_.dimensions == 2 || d_.dimensions == 3, "dimensions", "must be 2 or 3");
        check_vector("gravity", d_.gravity);
        check_settings();
        check_domain();
        check_walls();
        check_time();
        require(!d_.fluids.empty(), "fluid", "the scene needs at least one [[fluid]]");
        for (std::size_t k = 0; k < d_.fluids.size(); ++k) {
            check_fluid(fmt::format("fluid[{}]", k), d_.fluids[k]);
        }
        for (std::size_t k = 0; k < d_.obstacles.size(); ++k) {
            check_shape(fmt::format("obstacle[{}]", k), d_.obstacles[k].shape);
            check_surface(fmt::format("obstacle[{}]", k), d_.obstacles[k].surface);
        }
        require(std::ssize(d_.actuators) <= most_actuators, "actuator",
                fmt::format("there may be at most {}", most_actuators));
        for (std::size_t k = 0; k < d_.actuators.size(); ++k) {
            const std::string key = fmt::format("actuator[{}]", k);
            check_shape(key, d_.actuators[k].shape);
            check_vector(key + ".gain", d_.actuators[k].gain);
            check_vector(key + ".control", d_.actuators[k].control);
        }
        if (d_.target) {
            check_place("target.center", *d_.target);
        }
        check_probes();
    }

private:
    void check_vector(const std::string& key, const Triple& vector) const {
        for (const double component : vector) {
            check_range(key, component, -largest, largest);
        }
        require(d_.dimensions == 3 || vector[2] == 0, key, "has a z component in a 2D scene");
    }

    void check_box(const std::string& key, const Triple& min, const Triple& max) const {
        check_vector(key + ".min", min);
        check_vector(key + ".max", max);
        for (int a = 0; a < d_.dimensions; ++a) {
            require(max[a] > min[a], key + ".max",
                    fmt::format("must be above min, but along {} the size is {:g}", axis_names[a], max[a] - min[a]));
        }
    }

    void check_settings() const {
        const Settings& sph = d_.sph;
        check_positive("sph.spacing", sph.spacing);
        check_positive("sph.density", sph.density);
        check_positive("sph.mass", sph.mass.value_or(1), 1e-30);
        check_range("sph.viscosity", sph.viscosity, 0, largest);
        check_positive("sph.sound_speed", sph.sound_speed.value_or(1));
        check_range("sph.exponent", sph.exponent, 1, 16);
        check_range("sph.background_pressure", sph.background_pressure.value_or(0), 0, largest * largest);
        check_range("sph.support", sph.support.value(), 1.5, 8);
        check_range("sph.density_diffusion", sph.density_diffusion, 0, 1);
        check_range("sph.acoustic_damping", sph.acoustic_damping, 0, 10);
        check_range("sph.artificial_viscosity", sph.artificial_viscosity.value_or(0), 0, 10);
    }

    void check_domain() const {
        require(d_.dimensions == 3 || !d_.domain.periodic[2], "domain.periodic", "has a z component in a 2D scene");
        check_box("domain", d_.domain.min, d_.domain.max);
        const double radius = d_.sph.support.value() * d_.sph.spacing;
        const bool single = d_.precision == Precision::single;
        for (int a = 0; a < d_.dimensions; ++a) {
            const double size = d_.domain.max[a] - d_.domain.min[a];
            const double spacings = size / d_.sph.spacing;
            require(spacings >= 2, "sph.spacing",
                    fmt::format("must be at most half of the domain, which is {:g} m along {}", size, axis_names[a]));
            require(!d_.domain.periodic[a] || size >= 2 * radius, "domain.periodic",
                    fmt::format("the period along {} is {:g} m, but must be at least two kernel radii, {:g} m",
                                axis_names[a], size, 2 * radius));
            // At these limits a float still resolves a hundredth of a spacing, and a strip's number fits 64 bits.
            require(spacings <= (single ? 1e5 : 4e6), "sph.spacing",
                    fmt::format("the domain is {:.3g} spacings along {}, which is too many: the limit is 1e5 in single "
                                "precision and 4e6 in double, if the particles fit in memory",
                                spacings, axis_names[a]));
        }
    }

    void check_surface(const std::string& key, const Surface& surface) const {
        check_vector(key + ".velocity", surface.velocity);
        if (surface.velocity != Triple{}) {
            require(d_.walls.kind == WallKind::pressure, key + ".velocity",
                    "collision walls have no grip to drag the fluid with; use walls.kind = \"pressure\"");
            require(!surface.slip.value_or(d_.walls.slip), key + ".velocity",
                    "a slip surface cannot drag the fluid; set slip = false");
        }
    }

    void check_walls() const {
        check_range("walls.restitution", d_.walls.restitution.value_or(0), 0, 1);
        for (int side = 0; side < 2 * d_.dimensions; ++side) {
            const std::string key = fmt::format("walls.{}", side_names[side]);
            const Surface& surface = d_.walls.sides[side];
            check_surface(key, surface);
            require(surface.velocity[side / 2] == 0, key + ".velocity",
                    fmt::format("a wall slides along itself, so the {} component must be 0", axis_names[side / 2]));
            require(!d_.domain.periodic[side / 2] || surface.velocity == Triple{}, key + ".velocity",
                    "this axis is periodic, so it has no wall");
        }
    }

    void check_time() const {
        check_positive("time.end", d_.time.end, 1e-15);
        check_positive("time.step", d_.time.step.value_or(1), 1e-15);
        require(d_.time.step.value_or(0) <= d_.time.end, "time.step", "is longer than the whole run");
        check_positive("time.cfl", d_.time.cfl);
    }

    /// Returns the key of the shape.
    std::string check_shape(const std::string& owner, const Shape& shape) const {
        if (const auto* box = std::get_if<Box>(&shape)) {
            check_box(owner + ".box", box->min, box->max);
            return owner + ".box";
        }
        if (const auto* sphere = std::get_if<Sphere>(&shape)) {
            check_vector(owner + ".sphere.center", sphere->center);
            check_positive(owner + ".sphere.radius", sphere->radius);
            return owner + ".sphere";
        }
        const auto& cylinder = std::get<Cylinder>(shape);
        require(d_.dimensions == 3, owner + ".cylinder", "needs three dimensions; in 2D a sphere is a disc");
        check_vector(owner + ".cylinder.from", cylinder.from);
        check_vector(owner + ".cylinder.to", cylinder.to);
        check_positive(owner + ".cylinder.radius", cylinder.radius);
        require(norm_squared(vec<double, 3>(cylinder.to) - vec<double, 3>(cylinder.from)) >= square(smallest),
                owner + ".cylinder.to", "is the same point as from, so the length is zero");
        return owner + ".cylinder";
    }

    void check_in_domain(const std::string& key, int axis, double coordinate) const {
        const double tolerance = 1e-3 * d_.sph.spacing;
        require(coordinate >= d_.domain.min[axis] - tolerance && coordinate <= d_.domain.max[axis] + tolerance, key,
                fmt::format("reaches {} = {:.12g}, outside the domain, which runs from {} to {}", axis_names[axis],
                            coordinate, d_.domain.min[axis], d_.domain.max[axis]));
    }

    void check_place(const std::string& key, const Triple& place) const {
        check_vector(key, place);
        for (int a = 0; a < d_.dimensions; ++a) {
            check_in_domain(key, a, place[a]);
        }
    }

    void check_fluid(const std::string& key, const Fluid& fluid) const {
        const std::string shape_key = check_shape(key, fluid.shape);
        check_vector(key + ".velocity", fluid.velocity);
        const auto solid = Solid<double, 3>::from(fluid.shape, {});
        for (int a = 0; a < d_.dimensions; ++a) {
            check_in_domain(shape_key, a, solid.center[a] - solid.half_size[a]);
            check_in_domain(shape_key, a, solid.center[a] + solid.half_size[a]);
        }
    }

    void check_probes() const {
        std::set<std::string> columns{"time"};
        for (std::size_t k = 0; k < d_.probes.size(); ++k) {
            const Probe& probe = d_.probes[k];
            const std::string key = fmt::format("probe[{}]", k);
            require(!probe.name.empty(), key + ".name", "is empty");
            for (const std::string& column : columns_of(probe, d_.dimensions)) {
                require(columns.insert(column).second, key + ".name",
                        fmt::format("the column \"{}\" is already taken", column));
            }
            const bool is_distance = probe.kind == ProbeKind::distance || probe.kind == ProbeKind::farthest;
            if (probe.kind == ProbeKind::energy) {
                require(!probe.at, key + ".at", "an energy probe covers the whole fluid, and takes no place");
            } else if (probe.at) {
                check_place(key + ".at", *probe.at);
            } else {
                require(is_distance && d_.target, key + ".at",
                        is_distance ? "is missing, and so is target.center" : "is missing");
            }
        }
    }

    const Definition& d_;
};

} // namespace

void check_values(const Definition& definition) {
    Checker(definition).check();
}

} // namespace krene::sph
