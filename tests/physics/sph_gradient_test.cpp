// Adjoints of whole runs, against central differences and against forward mode.

#include <krene/autodiff/adjoint.hpp>
#include <krene/autodiff/tangent.hpp>
#include <krene/physics/sph/coefficients.hpp>
#include <krene/physics/sph/solver.hpp>
#include <krene/tests/device.hpp>
#include <krene/tests/physics/sph_support.hpp>
#include <krene/tests/random.hpp>

#include <gtest/gtest.h>

#include <map>
#include <numeric>

namespace krene::test {
namespace {

using namespace sph;
using Values = std::vector<double>;

Values random_values(Random& random, std::size_t size, double scale) {
    Values values(size);
    std::generate(values.begin(), values.end(), [&] { return random.real(-scale, scale); });
    return values;
}

double inner(const Values& a, const Values& b) {
    return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

Values moved(Values values, double amount, const Values& direction) {
    std::transform(values.begin(), values.end(), direction.begin(), values.begin(),
                   [&](double value, double along) { return value + amount * along; });
    return values;
}

/// Water that is thrown at a wall and an obstacle. Over the seeds, every option meets every other.
Definition splash(unsigned seed) {
    Random random(seed);
    Definition d = small_dam_break(seed % 5 == 0 ? 3 : 2);
    const auto place = [&](double x, double height) {
        return d.dimensions == 2 ? Triple{x, height, 0} : Triple{x, 0.06, height};
    };
    d.precision = Precision::double_;
    d.sph.spacing = 0.02;
    d.sph.viscosity = 1e-3;
    d.sph.sound_speed = 8;
    d.sph.artificial_viscosity = 0.05;
    d.sph.exponent = random.integer(1, 7);
    d.sph.kernel = static_cast<KernelKind>(seed % 3);
    d.sph.density_method = static_cast<DensityMethod>(seed / 3 % 2);
    d.walls.kind = static_cast<WallKind>(seed / 6 % 2);
    d.walls.slip = random.flip();
    d.domain.periodic[0] = random.flip();
    d.time.scheme = static_cast<Scheme>(random.integer(0, 1));
    if (d.walls.kind == WallKind::pressure) {
        d.walls.sides[2 * d.dimensions - 2] = {false, {0.3, 0, 0}};
    }
    d.fluids[0].velocity = place(0.8, -0.9);
    d.obstacles = {{Sphere{place(0.22, 0.05), 0.037}}};
    d.actuators = {{Sphere{place(0.05, 0.05), 0.05}, {5, 6, d.dimensions == 3 ? 7.0 : 0}}};
    d.target = place(0.3, 0.25);
    d.probes = {{"p", ProbeKind::pressure, place(0.1, 0)},
                {"v", ProbeKind::velocity, place(0.1, 0.02)},
                {"h", ProbeKind::height, place(0.15, 0)},
                {"x", ProbeKind::position, place(0.05, 0.05)},
                {"near", ProbeKind::distance},
                {"far", ProbeKind::farthest, place(0.1, 0.1)},
                {"energy", ProbeKind::energy}};
    d.time.end = 0.02;
    if (random.flip()) {
        d.time.step = 0.002;
    }
    return d;
}

/// A batch whose loss is a fixed random combination of every probe at every step, under random controls.
class Experiment {
public:
    Experiment(const Definition& definition, int worlds, int most_steps)
        : batch_(make_batch(definition, worlds)), columns_(batch_->probe_columns().size()) {
        Random random(99);
        batch_->allocate(most_steps + 1, most_steps);
        weights_ = random_values(random, columns_ * most_steps, 1);
        controls = random_values(random, static_cast<std::size_t>(batch_->controls()) * most_steps, 1);
        // Off the lattice, where ties and clamps would put the run on a kink.
        const std::size_t size = batch_->parameter("initial.positions", 0).size();
        batch_->set_parameter("initial.positions", worlds - 1, random_values(random, size, 0.003));
    }

    Batch& batch() { return *batch_; }

    /// Of the last world.
    double loss() {
        batch_->start();
        double sum = 0;
        double time = -1;
        weighed_.clear();
        for (int step = 0; step == 0 || !batch_->finished(); ++step) {
            batch_->step({step, step + 1, step}, in_last_world(controls, step, batch_->controls()));
            Values weights = in_last_world(weights_, step, columns_);
            weights[weights.size() - columns_] /= 1000; // The pressure.
            if (batch_->times().back() == time) {
                std::fill(weights.begin(), weights.end(), 0);
            }
            time = batch_->times().back();
            const Values probes = batch_->sample_probes();
            for (std::size_t k = probes.size() - columns_; k < probes.size(); ++k) {
                sum = std::fma(weights[k], probes[k], sum);
            }
            weighed_.push_back(weights);
        }
        return sum;
    }

    /// Returns the derivative by the controls.
    Values reverse() {
        Values by_controls(controls.size());
        for (int step = static_cast<int>(weighed_.size()) - 1; step >= 0; --step) {
            const Values by_step = batch_->reverse(step, {step, step + 1, step}, weighed_[step]);
            std::copy(by_step.end() - batch_->controls(), by_step.end(),
                      by_controls.begin() + std::ptrdiff_t{step} * batch_->controls());
        }
        return by_controls;
    }

    Values controls;

private:
    [[nodiscard]] Values in_last_world(const Values& by_step, int step, std::size_t size) const {
        Values values(size * (batch_->worlds() - 1));
        for (std::size_t k = 0; k < size; ++k) {
            values.push_back(by_step.at(step * size + k));
        }
        return values;
    }

    std::unique_ptr<Batch> batch_;
    std::size_t columns_;
    Values weights_;
    std::vector<Values> weighed_;
};

/// The relative error along a random direction, at the best of several perturbations.
template <class Set>
double error_of(Experiment& experiment, const Values& at, const Values& gradient, double scale, const Set& set) {
    Random random(5);
    const Values direction = random_values(random, at.size(), scale);
    double best = INFINITY;
    for (double h = 1e-3; h > 1e-9 && best > 1e-7; h /= 10) {
        set(moved(at, h, direction));
        const double above = experiment.loss();
        set(moved(at, -h, direction));
        const double difference = (above - experiment.loss()) / (2 * h);
        best = std::min(best, std::abs(inner(gradient, direction) / difference - 1));
    }
    set(at);
    return best;
}

void expect_central_differences(const Definition& definition, int most_steps, double tolerance) {
    Experiment experiment(definition, 1, most_steps);
    Batch& batch = experiment.batch();
    experiment.loss();
    const Values by_controls = experiment.reverse();
    std::map<std::string, Values> gradients;
    for (const auto& parameter : batch.parameters()) {
        gradients[parameter.name] = batch.gradient(parameter.name, 0);
    }
    batch.freeze_steps(true);
    for (const auto& [key, gradient] : gradients) {
        const std::string& name = key;
        const double scale = name == "sph.viscosity" || name == "initial.positions" ? 0.01 : 1;
        EXPECT_LT(error_of(experiment, batch.parameter(name, 0), gradient, scale,
                           [&](const Values& values) { batch.set_parameter(name, 0, values); }),
                  tolerance)
            << name;
    }
    EXPECT_LT(error_of(experiment, Values(experiment.controls), by_controls, 1,
                       [&](const Values& values) { experiment.controls = values; }),
              tolerance);
}

TEST(SphGradient, MatchesCentralDifferencesOverTenStepsUnderEveryOption) {
    for (unsigned seed = 0; seed < 24; ++seed) {
        SCOPED_TRACE(seed);
        expect_central_differences(splash(seed), 40, 1e-5);
    }
}

TEST(SphGradient, MatchesCentralDifferencesOver127Steps) {
    for (const unsigned seed : {3, 6, 11, 12}) {
        SCOPED_TRACE(seed);
        Definition definition = splash(seed);
        definition.time.step = 0.001;
        definition.time.end = 0.127;
        expect_central_differences(definition, 128, 1e-3);
    }
}

TEST(SphGradient, AWorldHasTheSameBitsInAnyBatch) {
    for (const unsigned seed : {0, 1, 2, 9, 11}) {
        Definition definition = splash(seed);
        definition.precision = Precision::single;
        definition.time.step.reset();
        definition.domain.max[definition.dimensions - 1] = seed % 2 == 0 ? 0.3 : 30;
        definition.domain.max[0] = seed % 2 == 0 ? 0.4 : 4;
        Experiment alone(definition, 1, 60);
        Experiment together(definition, 3, 60);
        together.batch().set_parameter("sph.sound_speed", 0, Values{20});
        EXPECT_EQ(alone.loss(), together.loss());
        EXPECT_EQ(alone.reverse(), together.reverse());
        for (const auto& parameter : alone.batch().parameters()) {
            EXPECT_EQ(alone.batch().gradient(parameter.name, 0), together.batch().gradient(parameter.name, 2))
                << parameter.name;
        }
    }
}

TEST(SphGradient, IsFiniteForCoincidentParticlesOnTheTarget) {
    for (unsigned seed = 0; seed < 12; ++seed) {
        Definition definition = splash(seed);
        definition.precision = Precision::single;
        const std::vector<Shown> start = particles_of(*make_model(definition));
        definition.target = start[0].position;
        Experiment experiment(definition, 1, 60);
        Values offsets(start.size() * definition.dimensions);
        for (int a = 0; a < definition.dimensions; ++a) {
            offsets[definition.dimensions + a] = start[0].position[a] - start[1].position[a];
        }
        experiment.batch().set_parameter("initial.positions", 0, offsets);
        experiment.loss();
        experiment.reverse();
        for (const auto& parameter : experiment.batch().parameters()) {
            const Values gradient = experiment.batch().gradient(parameter.name, 0);
            EXPECT_TRUE(std::isfinite(inner(gradient, gradient))) << parameter.name << ", seed " << seed;
        }
    }
}

template <class Record>
Record random_record(Random& random, double scale) {
    return from_fields<Record>(random.point<double, field_count<Record>>(-scale, scale));
}

template <class Record>
double inner(const std::vector<Record>& a, const std::vector<Record>& b) {
    return std::inner_product(a.begin(), a.end(), b.begin(), 0.0, std::plus{},
                              [](const Record& x, const Record& y) { return dot(to_fields(x), to_fields(y)); });
}

/// For the run's Jacobian J, a change u of all its inputs and weights w on its end state, w . (J u) = (J^T w) . u.
template <int D>
void expect_forward_mode(const Definition& definition) {
    constexpr int steps = 10;
    Random random(7);
    const Plan planned = plan(definition);
    const Layout layout(planned.definition);
    Solver<double, D> solver({planned, {}, false}, layout);
    solver.allocate(steps + 1, steps);

    std::vector<Particle<double, D>> start;
    std::vector<Particle<double, D>> change;
    std::vector<Particle<double, D>> weights;
    layout.for_each_fluid([&](const Layout::FluidPoint& point) {
        start.push_back({vec<double, D>(point.position) + random.point<double, D>(-0.003, 0.003),
                         random.real(0, 0.01),
                         vec<double, D>(point.velocity),
                         {}});
        change.push_back(random_record<Particle<double, D>>(random, 0.01));
        weights.push_back(random_record<Particle<double, D>>(random, 1));
    });
    std::vector<std::int64_t> ids(start.size());
    std::iota(ids.begin(), ids.end(), 0);
    copy_to(solver.particles(0), start.data());
    copy_to(solver.ids(0), ids.data());

    auto k = coefficients_of(Physics<double, D>{vec<double, D>(definition.gravity), 1e-3, 8}, planned.definition.sph);
    k.step = 0.002, k.inverse_step = 500, k.late = 0.001;
    const std::vector<Drive<double, D>> drive{{k.step, k.late, {random.point<double, D>(-5, 5)}}};
    const std::vector k_change{random_record<Coefficients<double, D>>(random, 1e-3)};
    const std::vector drive_change{random_record<Drive<double, D>>(random, 1e-3)};

    auto& shadows = solver.shadows();
    copy_to(shadows.state, change.data());
    copy_to(Kokkos::View<Coefficients<double, D>*>(shadows.coefficients.partials().values, 1), k_change.data());
    copy_to(Kokkos::View<Drive<double, D>*>(shadows.drives.partials().values, 1), drive_change.data());
    Phases phases;
    for (int step = 0; step < steps; ++step) {
        solver.prepare({step, step + 1, step}, {&k, 1}, drive);
        solver.advance({step, step + 1, step}, phases);
        solver.with_passes({step, step + 1, step}, [](const auto&... passes) { run_tangents(passes...); });
    }
    const double forward = inner(weights, on_host(shadows.state));

    Kokkos::deep_copy(shadows.drifted, Particle<double, D>{});
    Kokkos::deep_copy(shadows.samples, FluidSample<double, D>{});
    Kokkos::deep_copy(shadows.wall_samples, WallSample<double, D>{});
    shadows.coefficients.collect();
    shadows.drives.collect();
    copy_to(shadows.state, weights.data());
    Adjoint<double> adjoint;
    for (int step = steps - 1; step >= 0; --step) {
        solver.prepare({step, step + 1, step}, {&k, 1}, drive);
        solver.reverse({step, step + 1, step}, adjoint);
    }
    const double backward = inner(change, on_host(shadows.state)) + inner(k_change, shadows.coefficients.collect()) +
                            inner(drive_change, shadows.drives.collect());
    EXPECT_NEAR(backward / forward, 1, 1e-10);
}

TEST(SphGradient, MatchesForwardModeUnderEveryOption) {
    for (unsigned seed = 0; seed < 24; ++seed) {
        SCOPED_TRACE(seed);
        const Definition definition = splash(seed);
        definition.dimensions == 2 ? expect_forward_mode<2>(definition) : expect_forward_mode<3>(definition);
    }
}

} // namespace
} // namespace krene::test
