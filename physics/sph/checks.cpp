#include <krene/physics/sph/checks.hpp>

#include <krene/physics/fluid/checks.hpp>

#include <fmt/format.h>

namespace krene::sph {

namespace {

class SphChecker : Checker {
public:
    explicit SphChecker(Definition& definition) : Checker(definition), d_(definition) {}

    void check() {
        check_settings();
        check_domain("sph.spacing", d_.sph.spacing, d_.sph.support.value() * d_.sph.spacing);
        check_walls();
        check_time(d_.time.end, d_.time.step);
        check_positive("time.cfl", d_.time.cfl);
        check_fluid_stage(*this, d_, d_.sph.spacing);
        for (std::size_t k = 0; k < d_.obstacles.size(); ++k) {
            check_shape(indexed_key("obstacle", k), d_.obstacles[k].shape);
            check_surface(indexed_key("obstacle", k), d_.obstacles[k].surface);
        }
        require(std::ssize(d_.actuators) <= most_actuators, "actuator",
                fmt::format("there may be at most {}", most_actuators));
        for (std::size_t k = 0; k < d_.actuators.size(); ++k) {
            const std::string key = indexed_key("actuator", k);
            check_shape(key, d_.actuators[k].shape, ShapeUse::volume);
            check_vector(key + ".gain", d_.actuators[k].gain);
            check_vector(key + ".control", d_.actuators[k].control);
        }
        check_probes({ProbeKind::pressure, ProbeKind::velocity, ProbeKind::height, ProbeKind::energy, ProbeKind::force,
                      ProbeKind::torque, ProbeKind::center});
    }

private:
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
                    fmt::format("a wall slides along itself, so the {} component must be 0", "xyz"[side / 2]));
            require(!d_.domain.periodic[side / 2] || surface.velocity == Triple{}, key + ".velocity",
                    "this axis is periodic, so it has no wall");
        }
    }

    Definition& d_;
};

} // namespace

void check_values(Definition& definition) {
    SphChecker(definition).check();
}

} // namespace krene::sph
