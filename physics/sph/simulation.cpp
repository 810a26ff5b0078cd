// SPH behind the model interface.

#include <krene/physics/sph/problem.hpp>

#include <krene/core/clock.hpp>
#include <krene/core/frame_fill.hpp>
#include <krene/physics/sph/probes.hpp>
#include <krene/physics/sph/watchdog.hpp>

namespace krene::sph {

namespace {

/// Pressures are given above the background, as probes give them.
template <class Real, int D>
void fill_frame(Frame& frame, const Definition& definition, const Solver<Real, D>& solver) {
    const auto* particles = solver.particles().data();
    const auto* ids = solver.ids().data();
    const auto* k = solver.flow().coefficients;
    const int size = solver.particles().extent_int(0);
    const auto origin = vec<double, D>(definition.domain.min);
    const double density = definition.sph.density;
    const Tait tait{definition.sph.exponent};

    const auto point = KOKKOS_LAMBDA(std::int64_t i, int a) {
        return a < D ? origin[a] + particles[i].position[a] : 0;
    };
    if (needs_double_points(definition)) {
        fill_field<double>(frame.points, "points", size, 3, point);
    } else {
        fill_field<Real>(frame.points, "points", size, 3, point);
    }
    frame.fields.resize(4);
    fill_field<std::int64_t>(frame.fields[0], "id", size, 1, KOKKOS_LAMBDA(std::int64_t i, int) { return ids[i]; });
    fill_field<Real>(
        frame.fields[1], "velocity", size, 3,
        KOKKOS_LAMBDA(std::int64_t i, int a) { return a < D ? particles[i].velocity[a] : 0; });
    fill_field<Real>(
        frame.fields[2], "density", size, 1,
        KOKKOS_LAMBDA(std::int64_t i, int) { return density * (1.0 + particles[i].compression); });
    fill_field<Real>(
        frame.fields[3], "pressure", size, 1, KOKKOS_LAMBDA(std::int64_t i, int) {
            return density * (tait.pressure(*k, particles[i].compression) - k->background_pressure);
        });
}

template <class Real, int D>
class Simulation final : public Model {
public:
    Simulation(const Plan& plan, const Seeds& seeds, bool guard_compression)
        : definition_(plan.definition), layout_(definition_), step_limit_(definition_, layout_.lattice()),
          watchdog_(definition_, layout_, guard_compression), clock_(definition_.time.step),
          solver_(plan, layout_, seeds), probes_(definition_, layout_) {
        Phases set_up;
        extremes_ = solver_.advance({}, set_up);
    }

    void step(double target) override {
        const double limit = step_limit_(std::sqrt(extremes_.speed_squared), std::sqrt(extremes_.acceleration_squared));
        const auto size = Real(clock_.tick(target, limit));
        extremes_ = solver_.advance({size, definition_.time.scheme == Scheme::verlet ? size / 2 : 0}, phases_);
        watchdog_.check({steps(), time(), std::sqrt(extremes_.speed_squared), extremes_.broken > 0,
                         extremes_.compressed / static_cast<double>(particles())});
    }

    [[nodiscard]] bool reached(double target) const override { return clock_.reached(target); }
    [[nodiscard]] double time() const override { return clock_.time(); }
    [[nodiscard]] std::int64_t steps() const override { return clock_.steps(); }
    [[nodiscard]] std::int64_t particles() const override { return solver_.particles().extent_int(0); }

    [[nodiscard]] std::vector<std::string> probe_columns() const override {
        std::vector<std::string> columns;
        for (const Probe& probe : definition_.probes) {
            const auto own = columns_of(probe, D);
            columns.insert(columns.end(), own.begin(), own.end());
        }
        return columns;
    }

    [[nodiscard]] std::vector<double> sample_probes() override { return probes_.sample(solver_.flow()); }

    void snapshot(Frame& frame) override {
        frame.time = time();
        fill_frame(frame, definition_, solver_);
    }

    [[nodiscard]] std::vector<PhaseTime> phase_times() const override { return phases_.times(); }

private:
    Definition definition_;
    Layout layout_;
    StepLimit step_limit_;
    Watchdog watchdog_;
    Clock clock_;
    Phases phases_;
    Solver<Real, D> solver_;
    Probes<Real, D> probes_;
    Extremes<Real> extremes_;
};

template <class Real>
std::unique_ptr<Model> make_with(const Plan& plan, const Seeds& seeds, bool guard_compression) {
    if (plan.definition.dimensions == 2) {
        return std::make_unique<Simulation<Real, 2>>(plan, seeds, guard_compression);
    }
    return std::make_unique<Simulation<Real, 3>>(plan, seeds, guard_compression);
}

} // namespace

std::unique_ptr<Model> make_simulation(const Plan& plan, const Seeds& seeds, bool guard_compression) {
    return plan.definition.precision == Precision::single ? make_with<float>(plan, seeds, guard_compression)
                                                          : make_with<double>(plan, seeds, guard_compression);
}

} // namespace krene::sph
