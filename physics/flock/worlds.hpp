#pragma once

#include <krene/core/clocked_batch.hpp>
#include <krene/physics/flock/probes.hpp>
#include <krene/physics/flock/solver.hpp>
#include <krene/physics/flock/start.hpp>

namespace krene::flock {

/// The host's side of a flock: its weights, around the solver and the probes.
template <class Real, int D>
class Worlds final : public ClockedBatch {
public:
    /// The definition has its defaults filled in.
    Worlds(Definition definition, int worlds);

    [[nodiscard]] std::vector<std::string> probe_columns() const override { return definition_.probe_columns(); }
    [[nodiscard]] std::vector<double> sample_probes() override;

    void allocate(int states, int records) override { solver_.allocate(states, records); }
    [[nodiscard]] Footprint footprint() const override { return Solver<Real, D>::footprint(definition_, worlds()); }
    [[nodiscard]] std::vector<double> gradient(std::string_view name, int world) const override;

    [[nodiscard]] std::int64_t particles() const override { return boids().total; }
    [[nodiscard]] Traffic traffic() const override { return solver_.boids().traffic(); }
    void snapshot(Frame& frame) override;

    [[nodiscard]] const Definition& definition() const { return definition_; }
    [[nodiscard]] const Start& room() const { return start_; }

    /// After the last step.
    [[nodiscard]] Crowd<Boid<Real, D>> boids() const { return solver_.boids().crowd(last_state_); }

private:
    void begin() override;
    [[nodiscard]] double longest_stable_step(int /*world*/) const override { return definition_.time.step.value(); }
    void keep_state(Archive& archive, int state) override;
    void prepare(const Step& step, Slots slots) override;
    void advance(const Step& /*step*/, Slots slots) override { solver_.advance(slots, phases()); }
    std::vector<double> step_back(const Step& step, Slots slots, std::span<const double> by_probes) override;
    void inspect(const Step& /*step*/, Slots /*slots*/) override {} // Speeds are limited, so a flock cannot blow up.

    Definition definition_;
    Start start_;
    Solver<Real, D> solver_;
    ParticleProbes<Boid, Real, D> particle_probes_;
    FlockProbes<Real, D> flock_probes_;
    Adjoint<Real> adjoint_;
    std::vector<Weights<Real, D>> weights_;
    std::vector<Weights<double, D>> by_weights_;
    int last_state_ = 0;
};

} // namespace krene::flock
