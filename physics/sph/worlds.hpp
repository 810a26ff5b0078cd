#pragma once

#include <krene/autodiff/adjoint.hpp>
#include <krene/core/clock.hpp>
#include <krene/core/parameters.hpp>
#include <krene/physics/sph/coefficients.hpp>
#include <krene/physics/sph/field_probes.hpp>
#include <krene/physics/sph/particle_probes.hpp>
#include <krene/physics/sph/watchdog.hpp>

namespace krene::sph {

/// The host's side of SPH: parameters, clocks and the log of steps, around the solver and its probes.
template <class Real, int D>
class Worlds final : public Batch {
public:
    explicit Worlds(const Problem& problem);

    [[nodiscard]] int worlds() const override { return solver_.extent().worlds; }
    [[nodiscard]] int controls() const override { return D * static_cast<int>(definition_.actuators.size()); }
    [[nodiscard]] std::vector<std::string> probe_columns() const override { return columns_; }

    [[nodiscard]] std::vector<Parameter> parameters() const override { return parameters_.list(); }

    [[nodiscard]] std::vector<double> parameter(std::string_view name, int world) const override {
        return parameters_.get(name, world);
    }

    void set_parameter(std::string_view name, int world, std::span<const double> values) override {
        parameters_.set(name, world, values);
    }

    void allocate(int states, int records) override { solver_.allocate(states, records); }
    [[nodiscard]] Footprint footprint() const override { return solver_.footprint(); }
    [[nodiscard]] std::optional<std::int64_t> step_count() const override;
    void freeze_steps(bool frozen) override;

    void start() override;
    void step(Slots slots, std::span<const double> controls) override;
    [[nodiscard]] bool finished() const override;
    [[nodiscard]] std::vector<double> times() const override { return log_.back().times; }
    [[nodiscard]] std::vector<double> sample_probes() override;

    void replay(std::int64_t step, Slots slots) override;
    std::vector<double> reverse(std::int64_t step, Slots slots, std::span<const double> by_probes) override;
    [[nodiscard]] std::vector<double> gradient(std::string_view name, int world) const override;

    /// A step that is not logged, for a run that will never be reversed.
    void step_toward(double target, Slots slots, std::span<const double> controls);

    [[nodiscard]] const Definition& definition() const { return definition_; }
    [[nodiscard]] const Clock& clock(int world) const { return worlds_[world].clock; }
    [[nodiscard]] Flow<Real, D> flow() const { return solver_.flow(last_slots_); }
    [[nodiscard]] const std::vector<PhaseTime>& phase_times() const { return phases_.times(); }

private:
    using Point = Vec<double, D>;

    /// All that it takes to repeat a step. Each member is by world.
    struct Step {
        std::vector<double> lengths;
        std::vector<double> times;
        std::vector<double> controls;
    };

    struct World {
        Physics<double, D> physics;
        std::vector<double> controls; ///< The actuators' own.
        StepLimit step_limit;
        Watchdog watchdog;
        Clock clock;
        Extremes<Real> extremes{};
        Coefficients<double, D> by_coefficients{};
        std::vector<double> by_controls{};
    };

    void declare_parameters();
    [[nodiscard]] World make_world(int world) const;
    void place_particles();
    [[nodiscard]] Step next_step(double target, std::span<const double> values);
    void prepare(const Step& step, Slots slots);
    void take(const Step& step, Slots slots);
    [[nodiscard]] std::vector<double> start_gradient(int world, Vec<Real, D> Particle<Real, D>::* member) const;

    Definition definition_;
    Layout layout_;
    Seeds seeds_;
    bool guard_compression_;
    std::vector<std::string> columns_;
    Parameters parameters_;
    FieldProbes<Real, D> field_probes_;
    Solver<Real, D> solver_;
    ParticleProbes<Real, D> particle_probes_;
    Adjoint<Real> adjoint_;
    Phases phases_;

    std::vector<World> worlds_;
    std::vector<Point> targets_;
    std::vector<Point> by_targets_;
    std::vector<int> fluid_ends_; ///< For each fluid, the id after its last.
    std::vector<Step> log_;
    std::vector<Step> last_whole_run_;
    bool frozen_ = false;
    bool shadows_used_ = false;
    Slots last_slots_;
};

} // namespace krene::sph
