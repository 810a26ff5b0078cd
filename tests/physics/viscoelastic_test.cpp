#include <krene/core/error.hpp>
#include <krene/physics/viscoelastic/materials.hpp>
#include <krene/tests/physics/fluid_support.hpp>
#include <krene/tests/physics/gradients.hpp>

#include <gmock/gmock.h>

#include <map>

namespace krene::test {
namespace {

using viscoelastic::Definition;
using viscoelastic::Material;
using Point = Vec<double, 3>;

constexpr std::array materials{Material::water, Material::honey, Material::jelly, Material::clay};

/// A square or cube of `across` particles a side and size 1, in the middle of a weightless space without walls.
Definition blob(Material material, int dimensions, int across) {
    const double z = dimensions == 3 ? 1 : 0;
    Definition definition;
    definition.dimensions = dimensions;
    definition.domain = {{}, {4, 4, 4 * z}, {true, true, dimensions == 3}};
    definition.viscoelastic.spacing = 1.0 / across;
    definition.viscoelastic.material = material;
    definition.fluids = {{Box{{1.5, 1.5, 1.5 * z}, {2.5, 2.5, 2.5 * z}}}};
    definition.time.end = 1;
    return definition;
}

/// The blob's particles, jittered and stirred.
Definition stirred(Definition definition, unsigned seed, double speed) {
    Random random(seed);
    ParticleTable given;
    for (Shown particle : particles_of(*viscoelastic::make_model(definition))) {
        for (int a = 0; a < definition.dimensions; ++a) {
            particle.position[a] += random.real(-0.2, 0.2) * definition.viscoelastic.spacing;
            particle.velocity[a] = random.real(-speed, speed) + speed * (a == 0 ? 2 : -2) * (particle.position[a] - 2);
        }
        given.positions.push_back(particle.position);
        given.velocities.push_back(particle.velocity);
    }
    definition.fluids.clear();
    definition.particles = {"", std::make_shared<ParticleTable>(given)};
    definition.precision = Precision::double_;
    return definition;
}

/// The paper's step over all pairs, with a spring for every pair that has come within the radius.
class Reference {
public:
    explicit Reference(const Definition& filled)
        : k_(filled.viscoelastic), h_(*k_.radius), dt_(*filled.time.step),
          most_viscosity_(most_viscosity(k_, filling_of(filled).lattice(), dt_)) {
        for (std::size_t i = 0; i < filled.particles->table->positions.size(); ++i) {
            x_.push_back(vec<double, 3>(filled.particles->table->positions[i]));
            v_.push_back(vec<double, 3>(filled.particles->table->velocities[i]));
        }
    }

    [[nodiscard]] const Point& position(std::size_t i) const { return x_[i]; }

    void step(bool is_first) {
        const std::vector<Point> previous = x_;
        std::vector<double> density(x_.size());
        std::vector<double> near(x_.size());
        for (std::size_t i = 0; i < x_.size(); ++i) {
            x_[i] += dt_ * v_[i];
        }
        for_each_pair([&](std::size_t i, std::size_t j, double r, const Point& /*e*/) {
            for (const std::size_t end : {i, j}) {
                density[end] += std::pow(std::max(1 - r / h_, 0.0), 2);
                near[end] += std::pow(std::max(1 - r / h_, 0.0), 3);
            }
        });
        const auto pressure = [&](std::size_t i) {
            return *k_.stiffness * (density[i] - *k_.rest_density) * (density[i] < *k_.rest_density ? *k_.cohesion : 1);
        };
        std::vector<Point> next = x_;
        for_each_pair([&](std::size_t i, std::size_t j, double r, const Point& e) {
            const double w = std::max(1 - r / h_, 0.0);
            const double u = std::max(dot(v_[i] - v_[j], e), 0.0);
            const double apart = w * u * std::min(*k_.linear_viscosity + *k_.quadratic_viscosity * u, most_viscosity_) +
                                 (pressure(i) + pressure(j)) * w + *k_.near_stiffness * (near[i] + near[j]) * w * w +
                                 spring(i, j, r, is_first);
            next[i] -= dt_ * dt_ * apart / 2 * e;
            next[j] += dt_ * dt_ * apart / 2 * e;
        });
        x_ = next;
        for (std::size_t i = 0; i < x_.size(); ++i) {
            v_[i] = 1 / dt_ * (x_[i] - previous[i]);
        }
    }

private:
    template <class Visit>
    void for_each_pair(const Visit& visit) const {
        for (std::size_t i = 0; i < x_.size(); ++i) {
            for (std::size_t j = 0; j < i; ++j) {
                const double r = std::sqrt(norm_squared(x_[j] - x_[i]));
                visit(i, j, r, 1 / r * (x_[j] - x_[i]));
            }
        }
    }

    double spring(std::size_t i, std::size_t j, double r, bool is_first) {
        if (r < h_) {
            springs_.try_emplace(i * x_.size() + j, is_first ? r : h_);
        }
        const auto found = springs_.find(i * x_.size() + j);
        if (found == springs_.end()) {
            return 0;
        }
        double& length = found->second;
        const double tolerance = *k_.yield * length;
        length +=
            dt_ * *k_.plasticity * (std::max(r - length - tolerance, 0.0) - std::max(length - tolerance - r, 0.0));
        if (length > h_) {
            springs_.erase(found);
            return 0;
        }
        return *k_.spring_stiffness * (1 - length / h_) * (length - r);
    }

    viscoelastic::Settings k_;
    double h_;
    double dt_;
    double most_viscosity_;
    std::vector<Point> x_;
    std::vector<Point> v_;
    std::map<std::size_t, double> springs_;
};

TEST(Viscoelastic, StepsEqualAllPairsWithSpringsThatFormYieldAndBreak) {
    for (unsigned seed = 0; seed < 8; ++seed) {
        SCOPED_TRACE(seed);
        Definition given =
            stirred(blob(materials[seed % 4], 2 + static_cast<int>(seed / 4), seed < 4 ? 12 : 6), seed, 1);
        given.neighbors = seed % 3 == 0 ? Structure::tree : Structure::hash;
        if (given.viscoelastic.material == Material::clay) {
            given.viscoelastic.spring_stiffness = 50; // So weak that the flow tears them.
            given.viscoelastic.plasticity = 60;
        }
        const Definition definition = viscoelastic::plan(given).definition;
        const auto model = viscoelastic::make_model(definition);
        Reference reference(definition);
        for (int step = 0; step < 40; ++step) {
            model->step(1);
            reference.step(step == 0);
        }
        const std::vector<Shown> particles = particles_of(*model);
        for (std::size_t i = 0; i < particles.size(); ++i) {
            ASSERT_LT(std::sqrt(norm_squared(vec<double, 3>(particles[i].position) - reference.position(i))), 1e-9)
                << i;
        }
    }
}

TEST(Viscoelastic, MomentumIsConservedToRounding) {
    for (unsigned seed = 0; seed < 8; ++seed) {
        const auto model =
            viscoelastic::make_model(stirred(blob(materials[seed % 4], 2 + static_cast<int>(seed / 4), 8), seed, 1));
        const Point before = mean_of(particles_of(*model), &Shown::velocity);
        run_until(*model, 1);
        EXPECT_LT(std::sqrt(norm_squared(mean_of(particles_of(*model), &Shown::velocity) - before)), 1e-13) << seed;
    }
}

/// The farthest particle's distance from the middle, over the root mean square: 1.41 for a disc, and 1.73 for a square.
double corner_ratio(const std::vector<Shown>& particles) {
    const Point middle = mean_of(particles, &Shown::position);
    double greatest = 0;
    double sum = 0;
    for (const Shown& particle : particles) {
        const double squared = norm_squared(vec<double, 3>(particle.position) - middle);
        greatest = std::max(greatest, squared);
        sum += squared;
    }
    return std::sqrt(greatest / sum * static_cast<double>(particles.size()));
}

TEST(Viscoelastic, ASquareBlobBecomesRound) {
    for (const int across : {12, 30}) {
        Definition definition = blob(Material::water, 2, across);
        const auto model = viscoelastic::make_model(definition);
        EXPECT_GT(corner_ratio(particles_of(*model)), 1.58);
        run_until(*model, definition.time.end);
        EXPECT_LT(corner_ratio(particles_of(*model)), 1.47) << across;
    }
}

/// Along an axis, as of a uniform block.
double extent_of(const std::vector<Shown>& particles, int axis) {
    const double middle = mean_of(particles, &Shown::position)[axis];
    double sum = 0;
    for (const Shown& particle : particles) {
        sum += square(particle.position[axis] - middle);
    }
    return std::sqrt(12 * sum / static_cast<double>(particles.size()));
}

TEST(Viscoelastic, JellyRecoversFromASqueezeAndClayKeepsTheDent) {
    for (const double size : {0.05, 3.0}) {
        const auto left_after_squeeze = [&](Material material) {
            const double period = 12 * std::sqrt(size / 9.81);
            sph::Definition scene = flat_tank(4 * size, 2 * size, size / (size < 1 ? 12 : 20), 2 * period);
            scene.fluids = {{Box{{1.5 * size, 0, 0}, {2.5 * size, size, 0}}}};
            scene.bodies = {{.shape = Box{{0, 1.05 * size, 0}, {4 * size, 1.3 * size, 0}},
                             .stroke = {0, -0.2 * size, 0},
                             .period = period,
                             .phase = -90,
                             .stop = period}};
            Definition definition = as_viscoelastic(scene, material);
            definition.viscoelastic.stickiness = 0;
            const auto model = viscoelastic::make_model(definition);
            run_until(*model, period / 2);
            EXPECT_LT(extent_of(particles_of(*model), 1), 0.72 * size);
            run_until(*model, 2 * period);
            return extent_of(particles_of(*model), 1) / size;
        };
        EXPECT_GT(left_after_squeeze(Material::jelly), 0.9) << size;
        EXPECT_NEAR(left_after_squeeze(Material::clay), 0.7, 0.08) << size;
    }
}

TEST(Viscoelastic, MaterialsKeepTheirCharacterAtAnySizeAndSpacing) {
    for (const auto& [size, across] : {std::pair{0.01, 14}, {40.0, 30}}) {
        std::map<Material, double> widths;
        for (const Material material : materials) {
            sph::Definition scene = flat_tank(5 * size, 2 * size, size / across, 25 * std::sqrt(size / 9.81));
            scene.fluids = {{Box{{2 * size, 0, 0}, {3 * size, size, 0}}}};
            const auto model = viscoelastic::make_model(as_viscoelastic(scene, material));
            run_until(*model, scene.time.end / 10);
            widths[material] = extent_of(particles_of(*model), 0) / size;
            if (material == Material::water) {
                run_until(*model, scene.time.end);
                EXPECT_NEAR(2 * mean_of(particles_of(*model), &Shown::position)[1] / size, 0.2, 1.0 / across) << size;
            }
        }
        EXPECT_GT(widths[Material::water], 4) << size;
        EXPECT_NEAR(widths[Material::honey], 2.3, 0.8) << size;
        EXPECT_NEAR(widths[Material::jelly], 1.05, 0.1) << size;
        EXPECT_NEAR(widths[Material::clay], 1.05, 0.1) << size;
    }
}

TEST(Viscoelastic, FrictionBrakesAndStickinessHoldsAgainstGravity) {
    const auto mean_after = [](double gravity, double friction, double stickiness) {
        sph::Definition scene = flat_tank(2, 0.3, 0.01, 0.15);
        scene.gravity[1] = gravity;
        scene.fluids = {{Box{{0.1, 0, 0}, {0.3, 0.03, 0}}, {1, 0, 0}}};
        Definition definition = as_viscoelastic(scene, Material::jelly);
        definition.viscoelastic.friction = friction;
        definition.viscoelastic.stickiness = stickiness;
        const auto model = viscoelastic::make_model(definition);
        run_until(*model, scene.time.end);
        return mean_of(particles_of(*model), &Shown::position);
    };
    EXPECT_NEAR(mean_after(-9.81, 0, 0)[0], 0.35, 1e-4);
    EXPECT_LT(mean_after(-9.81, 1, 0)[0], 0.26);
    EXPECT_GT(mean_after(9.81, 0, 0)[1], 0.1);
    EXPECT_LT(mean_after(9.81, 0, 3e4)[1], 0.025);
}

Definition probed_splash(unsigned seed) {
    Definition definition = blob(materials[seed % 4], seed < 4 ? 2 : 3, seed < 4 ? 8 : 4);
    const double z = seed < 4 ? 0 : 1;
    definition.precision = Precision::double_;
    definition.domain.min[1] = 1.5;
    definition.domain.periodic[1] = false;
    definition.gravity = {0.5, -9.81, 0};
    definition.fluids[0].velocity = {2, -2, 0};
    definition.obstacles = {{Sphere{{2.9, 2, 2 * z}, 0.4}}};
    definition.viscoelastic.friction = 0.3;
    if (definition.viscoelastic.material == Material::jelly) {
        definition.viscoelastic.plasticity = 1; // At zero it has a slope on one side only.
    }
    definition.probes = {{"energy", ProbeKind::energy}, {"x", ProbeKind::position, Triple{2.4, 2, 2 * z}}};
    definition.time.end = 25 * viscoelastic::plan(definition).stable_step;
    return definition;
}

TEST(Viscoelastic, GradientsMatchCentralDifferences) {
    for (unsigned seed = 0; seed < 8; ++seed) {
        SCOPED_TRACE(seed);
        expect_central_differences(viscoelastic::make_batch(probed_splash(seed), 1), 30, 1e-5);
    }
}

TEST(Viscoelastic, AWorldsBitsDoNotDependOnItsBatch) {
    Experiment alone(viscoelastic::make_batch(probed_splash(3), 1), 30);
    Experiment three(viscoelastic::make_batch(probed_splash(3), 3), 30);
    three.batch().set_parameter("viscoelastic.yield", 0, std::vector{0.3});
    EXPECT_EQ(three.loss(), alone.loss());
    three.reverse();
    alone.reverse();
    EXPECT_EQ(three.batch().gradient("viscoelastic.yield", 2), alone.batch().gradient("viscoelastic.yield", 0));
}

TEST(Viscoelastic, RowsOfSpringsGrowWhenTheyMust) {
    Definition definition = stirred(blob(Material::jelly, 2, 12), 1, 0.1);
    definition.viscoelastic.spacing *= 2.5; // Six times as many neighbours as usual.
    definition.viscoelastic.rest_density = 18;
    definition.viscoelastic.stiffness = 1;
    definition = viscoelastic::plan(definition).definition;
    *definition.time.step /= 4;
    const auto model = viscoelastic::make_model(definition);
    Reference reference(definition);
    for (int step = 0; step < 5; ++step) {
        model->step(1);
        reference.step(step == 0);
    }
    EXPECT_LT(std::sqrt(norm_squared(vec<double, 3>(particles_of(*model)[70].position) - reference.position(70))),
              1e-12);
}

TEST(Viscoelastic, AStepThatIsTooLongStopsTheRunWithItsCause) {
    Definition definition = stirred(blob(Material::water, 2, 20), 1, 1);
    definition.time.step = 8 * viscoelastic::plan(definition).stable_step;
    EXPECT_THAT([&] { run_until(*viscoelastic::make_model(definition), 1); },
                testing::ThrowsMessage<RunError>(testing::HasSubstr("time.step is too long")));
}

} // namespace
} // namespace krene::test
