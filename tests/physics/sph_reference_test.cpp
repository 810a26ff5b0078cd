// Steps against a plain all-pairs version of the equations in docs/sph.md, which shares no code with the solver.

#include <krene/core/math/vec.hpp>
#include <krene/tests/physics/sph_support.hpp>
#include <krene/tests/random.hpp>

#include <gtest/gtest.h>

#include <cmath>

namespace krene::test {
namespace {

using namespace sph;
using V = Vec<double, 3>;

struct Body {
    V x{};
    V v{};
    double rho = 0;
    V a{};
    double p = 0;
    V viscous_v{}; ///< The velocity that viscosity sees.
    bool slip = false;
};

/// Fluid in a channel that is periodic except along y.
class Reference {
public:
    Reference(const Definition& definition, const std::vector<Shown>& start)
        : d_(definition), s_(d_.sph), radius_(*s_.support * s_.spacing), ch_(*s_.sound_speed * radius_ / 2),
          c2_(square(*s_.sound_speed)), g_(vec<double, 3>(d_.gravity)) {
        for (const Shown& particle : start) {
            fluid_.push_back({vec<double, 3>(particle.position), vec<double, 3>(particle.velocity), particle.density});
        }
        const int depth = d_.dimensions == 3 ? 1 : 0;
        for_cells({-4, -4, -4 * depth}, {5, 5, 4 * depth + 1}, [&](const V& cell) {
            const double r = s_.spacing * std::sqrt(norm_squared(cell));
            weights_ += shape(r);
            moment_ -= r * gradient_shape(r) / d_.dimensions;
        });
        const int n = static_cast<int>(std::lround(d_.domain.max[0] / s_.spacing));
        const int layers = d_.walls.kind == WallKind::pressure ? static_cast<int>(std::ceil(*s_.support - 0.75)) : 0;
        for_cells({0, -layers, 0}, {n, n + layers, depth == 1 ? n : 1}, [&](const V& cell) {
            if (cell[1] < 0 || cell[1] >= n) {
                const Surface& side = d_.walls.sides[cell[1] < 0 ? 2 : 3];
                walls_.push_back({s_.spacing * (cell + V{0.5, 0.5, 0.5 * depth}), vec<double, 3>(side.velocity)});
                walls_.back().slip = side.slip.value_or(false);
            }
        });
        step(0);
    }

    void step(double dt) {
        const double late = d_.time.scheme == Scheme::verlet ? dt / 2 : 0;
        for (Body& i : fluid_) {
            i.v += (dt - late) * i.a;
            i.x += dt * i.v;
            i.viscous_v = i.v + late * i.a;
        }
        const std::vector<Body> before = fluid_;
        for (Body& i : fluid_) {
            s_.density_method == DensityMethod::summation ? sum_density(i) : integrate_density(i, before, dt);
        }
        for (Body& wall : walls_) {
            extrapolate(wall);
        }
        for (Body& i : fluid_) {
            accelerate(i);
            i.v += late * i.a;
        }
    }

    [[nodiscard]] const std::vector<Body>& fluid() const { return fluid_; }

    [[nodiscard]] V offset(const V& to, const V& from) const {
        V r = to - from;
        r[0] = std::remainder(r[0], d_.domain.max[0]);
        r[2] = std::remainder(r[2], d_.domain.max[0]);
        return r;
    }

private:
    template <class Visit>
    static void for_cells(std::array<int, 3> first, std::array<int, 3> last, const Visit& visit) {
        for (int x = first[0]; x < last[0]; ++x) {
            for (int y = first[1]; y < last[1]; ++y) {
                for (int z = first[2]; z < last[2]; ++z) {
                    visit(vec<double, 3>(std::array{x, y, z}));
                }
            }
        }
    }

    [[nodiscard]] double shape(double r) const {
        const double q = std::min(r / radius_, 1.0);
        if (s_.kernel == KernelKind::cubic) {
            return q < 0.5 ? 1 - 6 * q * q + 6 * q * q * q : 2 * std::pow(1 - q, 3);
        }
        return s_.kernel == KernelKind::wendland ? std::pow(1 - q, 4) * (1 + 4 * q) : std::pow(1 - q * q, 3);
    }

    /// By central differences, so that the solver's derivatives are checked too.
    [[nodiscard]] double gradient_shape(double r) const {
        const auto f = [&](double at) {
            return s_.kernel == KernelKind::poly6_spiky ? std::pow(std::max(1 - at / radius_, 0.0), 3) : shape(at);
        };
        return r == 0 ? 0 : (f(r + 1e-6 * radius_) - f(r - 1e-6 * radius_)) / (2e-6 * radius_);
    }

    [[nodiscard]] double w(const V& r) const { return shape(std::sqrt(norm_squared(r))) / weights_; }

    [[nodiscard]] double f(const V& r) const {
        const double length = std::sqrt(norm_squared(r));
        return length == 0 ? 0 : gradient_shape(length) / length / moment_;
    }

    [[nodiscard]] double tait(double rho) const {
        return s_.density * c2_ / s_.exponent * (std::pow(rho / s_.density, s_.exponent) - 1) + *s_.background_pressure;
    }

    void sum_density(Body& i) {
        double sum = 0;
        for (const auto* bodies : {&fluid_, &walls_}) {
            for (const Body& j : *bodies) {
                sum += w(offset(i.x, j.x));
            }
        }
        i.rho = s_.density * std::max(sum, 1.0);
        i.p = tait(i.rho);
    }

    void integrate_density(Body& i, const std::vector<Body>& before, double dt) const {
        double rate = 0;
        for (const Body& j : before) {
            if (norm_squared(offset(i.x, j.x)) < square(radius_)) {
                const V r = offset(i.x, j.x) - dt / 2 * (i.v - j.v);
                const double excess = i.rho - j.rho - s_.density * dot(g_, r) / c2_;
                rate += f(r) * (s_.density * dot(i.v - j.v, r) + 2 * s_.density_diffusion * ch_ * excess);
            }
        }
        double from_walls = 0;
        for (const Body& wall : walls_) {
            if (norm_squared(offset(i.x, wall.x)) < square(radius_)) {
                const V r = offset(i.x, wall.x) - dt / 2 * i.v;
                from_walls += s_.density * f(r) * dot(i.v, r);
            }
        }
        const double slack = std::max(i.rho + dt * rate - s_.density + *s_.background_pressure / c2_, 0.0);
        rate += std::max(from_walls, dt > 0 ? -slack / dt : 0);
        i.rho += dt * rate;
        i.p = tait(i.rho) + s_.acoustic_damping * ch_ * rate;
    }

    void extrapolate(Body& wall) const {
        double weight = 0;
        double pressure = 0;
        V velocity{};
        for (const Body& j : fluid_) {
            const V r = offset(wall.x, j.x);
            weight += w(r);
            pressure += w(r) * (j.p + j.rho * dot(g_, r));
            velocity += w(r) * j.viscous_v;
        }
        weight = std::max(weight, 1e-12);
        wall.p = pressure / weight;
        wall.rho = s_.density + std::max(wall.p - *s_.background_pressure, 0.0) / c2_;
        wall.viscous_v = 2 * wall.v - 1 / weight * velocity;
    }

    void accelerate(Body& i) const {
        const auto push = [&](const Body& j) { return s_.density * (i.p / square(i.rho) + j.p / square(j.rho)); };
        i.a = g_;
        for (const Body& j : fluid_) {
            const V r = offset(i.x, j.x);
            const V v = i.viscous_v - j.viscous_v;
            if (&i != &j) {
                i.a += f(r) * ((*s_.artificial_viscosity * ch_ * dot(v, r) / norm_squared(r) - push(j)) * r +
                               2 * s_.viscosity * v);
            }
        }
        for (const Body& wall : walls_) {
            const V r = offset(i.x, wall.x);
            i.a += f(r) * ((wall.slip ? 0 : 2 * s_.viscosity) * (i.viscous_v - wall.viscous_v) -
                           std::max(push(wall), 0.0) * r);
        }
    }

    Definition d_;
    Settings s_;
    double radius_;
    double ch_;
    double c2_;
    V g_;
    double weights_ = 0;
    double moment_ = 0;
    std::vector<Body> fluid_;
    std::vector<Body> walls_;
};

Definition random_definition(Random& random) {
    Definition d;
    d.dimensions = random.integer(2, 3);
    d.precision = random.flip() ? Precision::single : Precision::double_;
    d.gravity = {1, -9, 0};
    d.domain = {{}, {0.7, 0.7, d.dimensions == 3 ? 0.7 : 0}, {true, false, d.dimensions == 3}};
    d.sph = {.spacing = 0.1,
             .density = random.real(500, 2000),
             .mass = {},
             .viscosity = 0.01,
             .sound_speed = 10,
             .exponent = random.integer(1, 7),
             .background_pressure = random.flip() ? 0 : 500,
             .kernel = static_cast<KernelKind>(random.integer(0, 2)),
             .support = random.real(2, 3),
             .density_method = static_cast<DensityMethod>(random.integer(0, 1)),
             .artificial_viscosity = 0.1};
    d.walls.kind = random.integer(0, 3) == 0 ? WallKind::collision : WallKind::pressure;
    d.walls.sides[2].slip = random.flip();
    d.walls.sides[3].velocity[0] = d.walls.kind == WallKind::pressure ? 0.7 : 0;
    d.fluids = {{Box{d.domain.min, d.domain.max}}};
    d.time = {.end = 0.005, .step = 0.001, .scheme = static_cast<Scheme>(random.integer(0, 1))};
    return d;
}

TEST(SphReference, FiveStepsAgreeUnderRandomOptions) {
    for (unsigned seed = 0; seed < 40; ++seed) {
        SCOPED_TRACE(seed);
        Random random(seed);
        const Definition definition = random_definition(random);
        std::vector<Shown> start = particles_of(*make_model(definition));
        for (Shown& particle : start) {
            particle.density = definition.sph.density * random.real(0.99, 1.02);
            for (int a = 0; a < definition.dimensions; ++a) {
                particle.position[a] += random.real(-0.025, 0.025);
                particle.velocity[a] = random.real(-1, 1);
            }
        }
        const auto model = make_model(definition, frame_of(start));
        Reference reference(definition, start);
        for (int step = 0; step < 5; ++step) {
            model->step(definition.time.end);
            reference.step(*definition.time.step);
        }

        const double tolerance = definition.precision == Precision::single ? 5e-5 : 1e-8;
        const std::vector<Shown> end = particles_of(*model);
        for (std::size_t i = 0; i < end.size(); ++i) {
            const Body& expected = reference.fluid()[i];
            ASSERT_LT(std::sqrt(norm_squared(reference.offset(vec<double, 3>(end[i].position), expected.x))),
                      tolerance);
            ASSERT_LT(std::sqrt(norm_squared(vec<double, 3>(end[i].velocity) - expected.v)), tolerance);
            ASSERT_NEAR(end[i].density / expected.rho, 1, tolerance);
        }
    }
}

} // namespace
} // namespace krene::test
