#include <krene/physics/viscoelastic/worlds.hpp>

#include <krene/autodiff/adjoint.hpp>
#include <krene/physics/particles/probes.hpp>
#include <krene/physics/viscoelastic/materials.hpp>
#include <krene/physics/viscoelastic/solver.hpp>

#include <fmt/format.h>

namespace krene::viscoelastic {

namespace {

std::string key_of(const char* coefficient) {
    return std::string("viscoelastic.") + coefficient;
}

/// Counts the particles that are not finite, or whose next move would be absurdly long.
template <class Real>
struct Runaways {
    Real speed_squared;
    Real step;

    template <class T, int D>
    KRENE_INLINE Vec<T, 1> operator()(const Particle<T, D>& particle) const {
        return {
            select(norm_squared(particle.velocity + T(step) * particle.acceleration) < T(speed_squared), T(0), T(1))};
    }
};

template <class Real, int D>
void fill_frame(Frame& frame, const Domain& domain, const Crowd<Particle<Real, D>>& crowd,
                const Coefficients<double>& k) {
    const auto* particles = crowd.field.values;
    const int size = crowd.extent.per_world;
    begin_frame(frame, domain, particles, crowd.ids, size, 3);
    fill_field<Real>(
        frame.fields[1], "velocity", size, 3,
        KOKKOS_LAMBDA(std::int64_t i, int a) { return a < D ? particles[i].velocity[a] : 0; });
    fill_field<Real>(
        frame.fields[2], "density", size, 1,
        KOKKOS_LAMBDA(std::int64_t i, int) { return k.rest_density * (1.0 + particles[i].compression); });
    fill_field<Real>(
        frame.fields[3], "pressure", size, 1, KOKKOS_LAMBDA(std::int64_t i, int) {
            return k.stiffness * k.rest_density * particles[i].compression *
                   (particles[i].compression < 0 ? k.cohesion : 1);
        });
}

template <class Real, int D>
class Worlds final : public ClockedBatch {
public:
    Worlds(const Plan& plan, std::optional<int> batch)
        : ClockedBatch(batch.value_or(1), plan.definition.time.end, plan.definition.time.step), plan_(plan),
          filling_(filling_of(plan_.definition)), solver_(plan_, filling_, batch),
          probes_(
              plan_.definition,
              [&](const auto& visit) {
                  solver_.tank().setup().seeds([&](const Seed& seed) { visit(vec<double, D>(seed.position)); });
              },
              solver_.tank().particles().capacity(), settings()),
          runaways_(solver_.tank().particles().capacity()), constants_(worlds()) {
        solver_.tank().declare(settings());
        for_each_coefficient(
            [&](const char* name, std::optional<double> value) {
                settings().declare({key_of(name), 1, value > 0}, {*value});
            },
            coefficient_names, plan_.definition.viscoelastic);
    }

    [[nodiscard]] std::vector<std::string> probe_columns() const override { return plan_.definition.probe_columns(); }

    [[nodiscard]] std::vector<double> sample_probes() override {
        std::vector<double> values(probe_columns().size() * worlds());
        probes_.sample(crowd(), values);
        solver_.tank().bodies().sample(values);
        return values;
    }

    void allocate(int states, int records) override { solver_.allocate(states, records); }

    [[nodiscard]] Footprint footprint() const override {
        const auto [fixed, per_state, per_record] = Solver<Real, D>::bytes_each(plan_.definition);
        const std::int64_t count = plan_.particle_limit * worlds();
        return {fixed * count, per_state * count, per_record * count};
    }

    [[nodiscard]] std::vector<double> gradient(std::string_view name, int world) const override {
        std::vector<double> sum(settings().get(name, world).size());
        if (name == "target.center") {
            sum = probes_.by_target(world);
        } else if (name == "gravity") {
            sum = leading(D, by_constants_[world].gravity);
        }
        for_each_coefficient([&](const char* own, double gain) { sum[0] += name == key_of(own) ? gain : 0; },
                             coefficient_names, by_constants_[world].material);
        solver_.tank().add_gradient(name, world, sum);
        return sum;
    }

    [[nodiscard]] std::int64_t particles() const override { return crowd().total; }
    [[nodiscard]] Traffic traffic() const override { return solver_.tank().particles().traffic(); }
    void touch(const Touch& hand) override { solver_.tank().touch(hand); }
    void snapshot(Frame& frame) override {
        fill_frame(frame, plan_.definition.domain, crowd(), constants_[0].material);
    }
    void snapshot_bodies(Frame& frame) override { solver_.tank().bodies().snapshot(frame); }

private:
    void begin() override {
        for (int world = 0; world < worlds(); ++world) {
            constants_[world].gravity = vec<double, D>(settings().held("gravity", world));
            for_each_coefficient(
                [&](const char* name, double& value) { value = settings().held(key_of(name), world)[0]; },
                coefficient_names, constants_[world].material);
        }
        by_constants_.assign(worlds(), {});
        probes_.start(settings());
        solver_.start(settings());
    }

    [[nodiscard]] double longest_stable_step(int /*world*/) const override { return plan_.stable_step; }

    void keep_state(Archive& archive, int state) override { solver_.keep(archive, state); }

    void prepare(const Step& step, Slots slots) override {
        for (int world = 0; world < worlds(); ++world) {
            constants_[world].step = step.lengths[world];
        }
        phases().time("sort", [&] { solver_.prepare(slots, step.times[0], step.number == 0, constants_); });
        last_state_ = slots.to;
    }

    void advance(const Step& /*step*/, Slots slots) override { solver_.advance(slots, phases()); }

    /// Walls bound every position, so an unstable run boils rather than overflows. It soon crosses radii in a step.
    void inspect(const Step& step, Slots /*slots*/) override {
        const double length = plan_.definition.time.step.value();
        const Runaways<Real> runaways{Real(square(3 * plan_.definition.viscoelastic.radius.value() / length)),
                                      Real(length)};
        for (Vec<double, 1>& count : runaways_.sum(crowd().extent, crowd().field.values, runaways)) {
            plan_.definition.ranks.sum(count.components);
            if (count[0] > 0) {
                throw RunError(
                    fmt::format("the run blew up at step {} (t = {:.6g} s): {} particles would cross three radii in a "
                                "step. Likely cause: {}",
                                step.number, step.times[0], count[0],
                                length > plan_.stable_step
                                    ? fmt::format("time.step is too long; use at most {:.3g} s", plan_.stable_step)
                                    : "the fluid is squeezed, or starts far too dense"));
            }
        }
    }

    std::vector<double> step_back(const Step& /*step*/, Slots slots, std::span<const double> by_probes) override {
        probes_.reverse(crowd(), by_probes);
        solver_.tank().bodies().reverse_probes(by_probes);
        const auto gains = solver_.reverse(slots, adjoint_);
        for (int world = 0; world < worlds(); ++world) {
            Add{}(by_constants_[world], gains[world]);
        }
        return {};
    }

    [[nodiscard]] Crowd<Particle<Real, D>> crowd() const { return solver_.tank().particles().crowd(last_state_); }

    Plan plan_;
    Filling filling_;
    Solver<Real, D> solver_;
    ParticleProbes<Particle, Real, D> probes_;
    Totals<Real, 1> runaways_;
    Adjoint<Real> adjoint_;
    std::vector<Constants<double, D>> constants_;
    std::vector<Constants<double, D>> by_constants_;
    int last_state_ = 0;
};

} // namespace

std::unique_ptr<ClockedBatch> make_worlds(const Plan& plan, std::optional<int> batch) {
    return plan.definition.with_space([&]<class Real, int D>() -> std::unique_ptr<ClockedBatch> {
        return std::make_unique<Worlds<Real, D>>(plan, batch);
    });
}

} // namespace krene::viscoelastic
