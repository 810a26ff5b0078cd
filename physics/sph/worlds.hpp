#pragma once

#include <krene/autodiff/adjoint.hpp>
#include <krene/core/clocked_batch.hpp>
#include <krene/physics/particles/probes.hpp>
#include <krene/physics/sph/body_loads.hpp>
#include <krene/physics/sph/coefficients.hpp>
#include <krene/physics/sph/field_probes.hpp>
#include <krene/physics/sph/watchdog.hpp>

namespace krene::sph {

/// The host's side of SPH: each world's physics and controls, around the solver and its probes.
template <class Real, int D>
class Worlds final : public ClockedBatch {
public:
    explicit Worlds(const Problem& problem);

    [[nodiscard]] int controls() const override { return D * static_cast<int>(definition_.actuators.size()); }
    [[nodiscard]] std::vector<std::string> probe_columns() const override { return definition_.probe_columns(); }
    [[nodiscard]] std::vector<double> sample_probes() override;

    void allocate(int states, int records) override { solver_.allocate(states, records); }
    [[nodiscard]] Footprint footprint() const override { return solver_.footprint(); }
    [[nodiscard]] std::vector<double> gradient(std::string_view name, int world) const override;

    [[nodiscard]] std::int64_t particles() const override { return crowd().total; }
    [[nodiscard]] Traffic traffic() const override { return solver_.tank().particles().traffic(); }
    void touch(const Touch& hand) override { solver_.tank().touch(hand); }
    void snapshot(Frame& frame) override;
    void snapshot_bodies(Frame& frame) override { solver_.tank().bodies().snapshot(frame); }

private:
    struct World {
        Physics<double, D> physics;
        std::vector<double> controls; ///< The actuators' own.
        StepLimit step_limit;
        Watchdog watchdog;
        Extremes<Real> extremes{};
        Coefficients<double, D> by_coefficients{};
        std::vector<double> by_controls{};
    };

    void declare_parameters();
    [[nodiscard]] World make_world(int world) const;
    void begin() override;
    [[nodiscard]] double longest_stable_step(int world) const override;
    void keep_state(Archive& archive, int state) override;
    void prepare(const Step& step, Slots slots) override;
    void advance(const Step& step, Slots slots) override;
    void inspect(const Step& step, Slots slots) override;
    std::vector<double> step_back(const Step& step, Slots slots, std::span<const double> by_probes) override;

    [[nodiscard]] Flow<Real, D> flow() const { return solver_.flow(last_slots_); }
    [[nodiscard]] Crowd<Particle<Real, D>> crowd() const { return solver_.tank().particles().crowd(last_slots_.to); }

    Problem problem_;
    const Definition& definition_;
    Layout layout_;
    FieldProbes<Real, D> field_probes_;
    Solver<Real, D> solver_;
    BodyLoads<Real, D> loads_;
    ParticleProbes<Particle, Real, D> particle_probes_;
    Adjoint<Real> adjoint_;

    std::vector<World> worlds_;
    Slots last_slots_;
};

} // namespace krene::sph
