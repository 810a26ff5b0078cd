// One world of SPH behind the model interface.

#include <krene/physics/sph/problem.hpp>

#include <krene/core/frame_fill.hpp>
#include <krene/physics/sph/worlds.hpp>

namespace krene::sph {

namespace {

/// Pressures are given above the background, as probes give them.
template <class Real, int D>
void fill_frame(Frame& frame, const Definition& definition, const Flow<Real, D>& flow) {
    const auto* particles = flow.particles.values;
    const auto* ids = flow.ids;
    const auto* k = flow.coefficients.values;
    const int size = flow.fluid.extent.per_world;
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
    explicit Simulation(const Problem& problem) : world_(problem), controls_(world_.controls()) {
        world_.start();
        world_.step(slots_, controls_);
    }

    void step(double target) override {
        std::swap(slots_.from, slots_.to);
        world_.step_toward(target, slots_, controls_);
    }

    [[nodiscard]] bool reached(double target) const override { return world_.clock(0).reached(target); }
    [[nodiscard]] double time() const override { return world_.clock(0).time(); }
    [[nodiscard]] std::int64_t steps() const override { return world_.clock(0).steps(); }
    [[nodiscard]] std::int64_t particles() const override { return world_.flow().fluid.extent.per_world; }
    [[nodiscard]] std::vector<std::string> probe_columns() const override { return world_.probe_columns(); }
    [[nodiscard]] std::vector<double> sample_probes() override { return world_.sample_probes(); }
    [[nodiscard]] int controls() const override { return world_.controls(); }
    void set_controls(std::span<const double> values) override { controls_.assign(values.begin(), values.end()); }

    void snapshot(Frame& frame) override {
        frame.time = time();
        fill_frame(frame, world_.definition(), world_.flow());
    }

    [[nodiscard]] std::vector<PhaseTime> phase_times() const override { return world_.phase_times(); }

private:
    Worlds<Real, D> world_;
    Batch::Slots slots_;
    std::vector<double> controls_;
};

template <class Interface, template <class, int> class Implementation>
std::unique_ptr<Interface> make(const Problem& problem) {
    const Plan& plan = problem.plan;
    const auto with = [&]<class Real>(Real) -> std::unique_ptr<Interface> {
        if (plan.definition.dimensions == 2) {
            return std::make_unique<Implementation<Real, 2>>(problem);
        }
        return std::make_unique<Implementation<Real, 3>>(problem);
    };
    return plan.definition.precision == Precision::single ? with(float{}) : with(double{});
}

} // namespace

std::unique_ptr<Model> make_simulation(const Problem& problem) {
    return make<Model, Simulation>(problem);
}

std::unique_ptr<Batch> make_simulations(const Problem& problem) {
    return make<Batch, Worlds>(problem);
}

} // namespace krene::sph
